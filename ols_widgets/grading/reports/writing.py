"""Writing every report. Feedback is made again only for students whose standing has changed."""

import io
import json
import zipfile
from pathlib import Path

from ols_widgets.assignments.ids import digest
from ols_widgets.grading.course import write
from ols_widgets.grading.lms.systems import SYSTEMS
from ols_widgets.grading.notebooks import read_cells
from ols_widgets.grading.reports.class_page import class_page
from ols_widgets.grading.reports.feedback import StudentFeedback
from ols_widgets.grading.reports.overview import Overview
from ols_widgets.grading.reports.spreadsheets import as_csv, grades_csv
from ols_widgets.grading.standing import Standing

_ZIP = ""  # The zip's key among the versions, which no student has.


def write_reports(overview: Overview) -> None:
    shelf, export = overview.shelf, overview.export
    record = shelf.cache / "feedback.json"
    before = _read(record)
    versions = {one.id: _version(one) for one in overview.standings if one.is_marked}
    versions[_ZIP] = digest([(name, versions[id]) for id, name in export.feedback.items()]).hex()
    if versions != before:  # If this is cut short, only what stays the same is vouched for.
        write(record, json.dumps(dict(versions.items() & before.items())))

    def is_current(key: str, path: Path) -> bool:
        return before.get(key) == versions[key] and path.exists()

    def report(path: Path, content: str | bytes) -> None:
        write(path, content)
        overview.written.append(path)

    report(shelf.grades(".csv"), grades_csv(overview))
    report(shelf.grades(".html"), class_page(overview))
    for system in SYSTEMS:
        sheet, returns = (shelf.grades(f"-{system.NAME}{end}") for end in (".csv", "-feedback.zip"))
        if system is overview.system and export.rows:
            report(sheet, as_csv(export.rows))
        else:  # It would be out of date.
            sheet.unlink(missing_ok=True)
        if system is not overview.system or not export.feedback:
            returns.unlink(missing_ok=True)
        elif is_current(_ZIP, returns):
            overview.written.append(returns)
        else:
            report(returns, _feedback_zip(overview))
    for standing in overview.standings:
        path = shelf.feedback(standing.folder)
        if not standing.is_marked:
            path.unlink(missing_ok=True)
        elif not is_current(standing.id, path):
            write(path, _feedback(overview, standing).page())
    if versions != before:
        write(record, json.dumps(versions))


def _read(record: Path) -> dict[str, str]:
    try:
        return json.loads(record.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}


def _version(standing: Standing) -> str:
    """A hash of all that a student's feedback rests on."""
    facts = standing.result.version, standing.is_final, standing.remarks
    return digest(*facts, sorted(standing.by_hand.items())).hex()[:16]


def _feedback(overview: Overview, standing: Standing) -> StudentFeedback:
    assert standing.counted
    content = (overview.shelf.files / standing.counted.first.stored).read_bytes()
    return StudentFeedback(standing, read_cells(content))


def _feedback_zip(overview: Overview) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for standing in overview.standings:
            if name := overview.export.feedback.get(standing.id):
                feedback = _feedback(overview, standing)
                text = feedback.notebook() if name.endswith(".ipynb") else feedback.page()
                # With no date of its own, the same feedback makes the same zip.
                archive.writestr(
                    zipfile.ZipInfo(name), text.encode(errors="replace"), zipfile.ZIP_DEFLATED
                )
    return stream.getvalue()

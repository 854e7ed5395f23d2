"""`ols-widgets gradescope`: the zip that makes an autograder of an assignment."""

import json
import re
from dataclasses import asdict, dataclass
from importlib.metadata import PackageNotFoundError, packages_distributions, requires, version
from pathlib import Path

from ols_widgets.errors import DataError
from ols_widgets.grading.course import Course, write
from ols_widgets.grading.grade import assigned_shelf
from ols_widgets.grading.gradescope.identity import ids_only
from ols_widgets.grading.gradescope.results import UNFINISHED, results_json
from ols_widgets.grading.ledger import TIMEOUT, Ledger
from ols_widgets.grading.lms.roster import Roster, roster_rows
from ols_widgets.grading.migration import migrate
from ols_widgets.grading.paper import Paper
from ols_widgets.grading.result import Result
from ols_widgets.grading.sandbox.launcher import SLOW_IMPORTS
from ols_widgets.grading.wheel import own_wheel, zip_of

USUAL_MINUTES, MOST_MINUTES = 10, 40  # Gradescope's time limits
_HERE = Path(__file__).parent
_MODULE = re.compile(r"^[ \t]*(?:from|import)[ \t]+(\w+)", re.MULTILINE)


@dataclass(frozen=True)
class WrittenBundle:
    """The zip that was written, its time limit, and how many addresses it knows the id for."""

    path: Path
    paper: Paper
    minutes: int
    addresses: int


def write_bundle(course: Course, name: str, roster: Path | None) -> WrittenBundle:
    """Write `gradescope/NAME.zip`. A roster that is given is remembered for the next one."""
    shelf, folder = assigned_shelf(course, name), course.root / "gradescope"
    with course.locked():
        migrate(course)
        paper, ledger = shelf.current_paper(), Ledger.read(shelf)
        if not paper.tests:
            raise DataError(f"{name} has no automatic points, so it needs no autograder.")
        remembered = course.roster.with_name("gradescope-roster.json")
        if roster:
            write(remembered, json.dumps(_with_addresses(roster)))
        known = [
            json.loads(path.read_bytes()) for path in (remembered, course.roster) if path.exists()
        ]
        rows = next(filter(None, (ids_only(Roster(table)) for table in known)), [])
        minutes = USUAL_MINUTES if ledger.timeout <= TIMEOUT else MOST_MINUTES
        path = folder / f"{name}.zip"
        write(path, zip_of(_contents(paper, ledger.timeout, 60 * minutes - 30, rows)))
    return WrittenBundle(path, paper, minutes, sum("@" in "".join(row) for row in rows))


def _with_addresses(roster: Path) -> list[list[str]]:
    if rows := ids_only(Roster(roster_rows(roster))):
        return rows
    raise DataError(
        f"{roster.name} has no email addresses, by which alone Gradescope says who sent a file. "
        "Give Gradescope's own roster, or a table with the columns student_id and email."
    )


def _contents(
    paper: Paper, timeout: float, seconds: int, rows: list[list[str]]
) -> dict[str, bytes]:
    fields = {key: value for key, value in asdict(paper).items() if key != "folder"}
    bundle = {"paper": fields, "timeout": timeout, "seconds": seconds, "roster": rows}
    # Read as text, the scripts get Linux's line ends whatever system this is.
    setup, run = ((_HERE / f"{name}.sh").read_text("utf-8") for name in ("setup", "run_autograder"))
    texts = {
        "setup.sh": setup,
        "run_autograder": run.replace("@SECONDS@", str(seconds)),
        "requirements.txt": "".join(f"{line}\n" for line in _requirements(paper)),
        "bundle.json": json.dumps(bundle),
        "unfinished.json": results_json(paper, [UNFINISHED], Result(), []),
    }
    files = {name: text.encode() for name, text in texts.items()} | dict([own_wheel()])
    files["files/.keep"] = b""  # Hidden tests run in this folder.
    for name in (*paper.files, *paper.private_files):
        files[f"files/{name}"] = (paper.folder / name).read_bytes()
    return files


def _requirements(paper: Paper) -> list[str]:
    """What the package, the source and students' usual imports need, of what is installed here.

    Each is capped at the version here, and not pinned, since Gradescope's Python may be older.
    """
    own = [line.partition(";")[0] for line in requires("ols-widgets") or () if "extra" not in line]
    wanted = {re.split(r"[<>=!~ ]", line)[0].lower(): [line.strip()] for line in own}
    del wanted["jupyterlab"]
    code = [cell.source for cell in paper.solved if cell.kind == "code"]
    helpers = [name for name in (*paper.files, *paper.private_files) if name.endswith(".py")]
    code += [(paper.folder / name).read_text("utf-8", "replace") for name in helpers]
    modules = {"IPython", "psutil", *_MODULE.findall("\n".join(code))} - {"ols_widgets"}
    modules |= {module.partition(".")[0] for module in SLOW_IMPORTS.values()}
    providers = packages_distributions()
    for name in (name for module in modules for name in providers.get(module, ())):
        wanted.setdefault(name.lower(), [])
    for name, lines in wanted.items():
        try:
            lines.append(f"{name}<={version(name).partition('+')[0]}")
        except PackageNotFoundError:  # It is not for this system.
            continue
    return sorted(line for lines in wanted.values() for line in lines)

"""Canvas: its zip of submissions, its gradebook's export and import, and Re-Upload Submissions."""

import re

from ols_widgets.grading.lms.exchange import Export, Field, FinalMark, Sender, points_in
from ols_widgets.grading.lms.roster import Roster, Student, header_key
from ols_widgets.grading.paper import Paper
from ols_widgets.names import listing

NAME = "canvas"

_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_\w{5}_(?P<number>)(?P<upload>\d+)_")
_NAMED = re.compile(r"(?P<name>.*?)_(?P<late>(?i:LATE_))?(?P<number>\d+)_(?P<upload>\d+)_")
_ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<number>\d+)\)")


def is_source_of(roster: Roster) -> bool:
    keys = set(roster.keys)
    return {"id", "section"} <= keys and bool(keys & {"student", "lastname"})


def sender_in(name: str) -> Sender | None:
    """From name_[LATE_]USER_ATTACHMENT_file, or [LATE_]anon_CODE_ATTACHMENT_file."""
    found = _ANONYMOUS.match(name) or _NAMED.match(name)
    if not found:
        return None
    return Sender(
        found[0], found["name"], found["number"], int(found["upload"]), bool(found["late"])
    )


def students(sender: Sender, roster: Roster) -> list[Student]:
    """A group has one file, under one member's number, and Canvas passes its grade on."""
    return roster.having("id", sender.number)


def is_late(student: Student) -> bool:
    """The export does not say; the name of the file does."""
    return False


def export(paper: Paper, roster: Roster, marks: list[FinalMark], choice: str) -> Export:
    """Canvas posts every cell that differs, a blank too, so only rows with a final mark go in."""
    result = Export(feedback=_feedback_names(paper, marks))
    if unreached := [m.student.id for m in marks if m.student.id not in result.feedback]:
        result.notes.append(
            f"Canvas takes feedback only on a file from its own zip, so send it yourself to "
            f"{listing(unreached)}."
        )
    column = _column(paper, roster, choice)
    if column is None:
        found = filter(None, map(_ASSIGNMENT.fullmatch, roster.header))
        result.columns = {one["number"]: one["title"] for one in found} | {"new": "A new one"}
        if choice:
            result.notes.append(f"The roster has no column {choice}.")
        result.notes.append(f"It is not clear which of Canvas's assignments is {paper.name}.")
        return result
    key = header_key(column)
    stated = points_in(roster.points.get(key, ""))
    identity = roster.header[: list(map(header_key, roster.header)).index("section") + 1]
    blanks: list[Field] = [""] * (len(identity) - 1)
    possible = paper.most if stated is None else stated
    result.rows = [[*identity, column], ["Points Possible", *blanks, possible]]
    excused, replaced = [], []
    for mark in marks:
        present = mark.student.row.get(key, "")
        if present.upper() == "EX":
            excused.append(mark.student.id)
            result.feedback.pop(mark.student.id, None)
            continue
        grade = round(mark.total * (possible or paper.most) / paper.most, 2)
        result.rows.append([*(mark.student.row[header_key(name)] for name in identity), grade])
        if points_in(present) not in (None, grade):
            replaced.append(mark.student.id)
    result.notes.append(f"The import file fills Canvas's {column}, out of {possible:g}.")
    if excused:
        result.notes.append(f"Excused in Canvas, and so left out: {listing(excused)}.")
    if replaced:
        result.notes.append(f"It replaces another grade that Canvas has for {listing(replaced)}.")
    return result


def _column(paper: Paper, roster: Roster, choice: str) -> str | None:
    """The assignment's column: the chosen one, or the only one whose title fits. None if unsure."""
    columns = [found for name in roster.header if (found := _ASSIGNMENT.fullmatch(name))]
    wanted = {header_key(paper.name), header_key(paper.title.partition(":")[0])}
    if choice and choice != "new":
        fitting = [one for one in columns if choice in (one[0], one["title"], one["number"])]
    else:
        fitting = [one for one in columns if wanted & _spellings(one["title"])]
    if len(fitting) == 1:
        return fitting[0][0]
    return paper.name if choice == "new" or not columns else None


def _spellings(title: str) -> set[str]:
    """A title as a file might be named after it: "Problem Set 1: Trees" may be ps1."""
    short = title.partition(":")[0]
    initials = re.sub(r"([^\W\d])[^\W\d]*", r"\1", short)
    return {header_key(title), header_key(short), header_key(initials)}


def _feedback_names(paper: Paper, marks: list[FinalMark]) -> dict[str, str]:
    """Feedback must name an attachment of the student's present submission: the latest.

    Canvas may show it under that attachment's own name, so it is a notebook too.
    """
    names = {}
    for mark in marks:
        sent = [_attachments(paths, mark.student) for paths in mark.batches]
        latest = max(sent, key=lambda batch: max((one.upload for one in batch), default=0))
        if latest:
            names[mark.student.id] = f"{latest[0].prefix}{paper.name}-feedback.ipynb"
    return names


def _attachments(paths: list[str], student: Student) -> list[Sender]:
    """The student's own attachments among these files, the notebooks first."""
    parts = [part for path in paths for part in path.split("/")]
    senders = map(sender_in, sorted(parts, key=lambda part: ".ipynb" not in part.lower()))
    return [sender for sender in senders if sender and sender.number in ("", student.row["id"])]

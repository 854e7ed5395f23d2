"""Moodle: its zip of submissions, its grading worksheet, and its zip of feedback files."""

import re

from ols_widgets.grading.lms.exchange import Export, Field, FinalMark, Sender, points_in
from ols_widgets.grading.lms.roster import Roster, Student, header_key, name_words
from ols_widgets.grading.paper import Paper
from ols_widgets.names import listing

NAME = "moodle"
SECOND_UPLOAD = (
    "Upload the worksheet before the feedback zip. If Moodle has had either since you downloaded "
    'this roster, tick "Allow updating records that have been modified more recently in Moodle '
    'than in the spreadsheet", or it will skip those students.'
)

_FOLDER = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_[a-z]+_?")
# Moodle saves any comment that differs from its own, so the import file has no column of them.
_COLUMNS = ("identifier", "fullname", "grade", "maximumgrade", "lastmodifiedgrade")


def is_source_of(roster: Roster) -> bool:
    return {"identifier", "grade"} <= set(roster.keys)


def sender_in(name: str) -> Sender | None:
    """From Name_NUMBER_assignsubmission_file, where the number is a participant's or a group's."""
    found = _FOLDER.match(name)
    return Sender(found[0], found["name"], found["number"]) if found else None


def students(sender: Sender, roster: Roster) -> list[Student]:
    """A group's members, or the participant. The number alone could be either's."""
    if members := roster.having("group", sender.name):
        return members
    words = name_words(sender.name)
    numbered = roster.having("identifier", f"Participant {sender.number}")
    return [one for one in numbered if "participant" in words or name_words(one.name) <= words]


def is_late(student: Student) -> bool:
    return bool(re.search(r"\blate\b", student.row.get("status", "")))


def export(paper: Paper, roster: Roster, marks: list[FinalMark], choice: str) -> Export:
    """Only rows with a final mark go in, and none that Moodle would pass over without a word."""
    result = Export(feedback={mark.student.id: _feedback_name(paper, mark) for mark in marks})
    if "scale" in roster.keys:
        result.notes.append(
            "This assignment is graded on a Scale in Moodle, which takes no numbers. Set its grade "
            "type to Point, and give the new worksheet as --roster."
        )
        return result
    header = [name for name in roster.header if header_key(name) in _COLUMNS]
    result.rows = [[*header]]
    too_high, locked = [], []
    for mark in marks:
        row = mark.student.row
        possible = points_in(row.get("maximumgrade", "")) or paper.most
        grade = round(mark.total * possible / paper.most, 2)
        if row.get("gradecanbechanged") == "No":
            locked.append(mark.student.id)
            del result.feedback[mark.student.id]
        elif not 0 <= grade <= possible:
            too_high.append(mark.student.id)
        else:
            cells: dict[str, Field] = {**row, "grade": grade}
            result.rows.append([cells[header_key(name)] for name in header])
    if too_high:
        result.notes.append(
            f"Moodle takes no grade above its maximum or below 0, so {listing(too_high)} cannot be "
            "imported. Change the extra credit, or enter the grade in Moodle's gradebook."
        )
    if locked:
        result.notes.append(f"Locked in Moodle, and so left out: {listing(locked)}.")
    result.notes.append(SECOND_UPLOAD)
    return result


def _feedback_name(paper: Paper, mark: FinalMark) -> str:
    """In the student's own folder of the download, or else in one that is named like it."""
    number = mark.student.row["identifier"].removeprefix("Participant").strip()
    paths = [path for batch in mark.batches for path in batch]
    senders = (sender_in(part) for path in paths for part in path.split("/"))
    own = [sender.prefix for sender in senders if sender and sender.number == number]
    name = " ".join(re.findall(r"[^\W_]+", mark.student.name)) or "Participant"
    folder = own[-1] if own else f"{name}_{number}_assignsubmission_file_"
    return f"{folder}/{paper.name}-feedback.html"

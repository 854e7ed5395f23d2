"""Just enough of Canvas and Moodle to export a roster and to apply their importers' rules."""

import csv
import io
import re
import zipfile
from datetime import datetime, timedelta


def as_text(rows):
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue()


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8"))))


class Canvas:
    """Student i has the id s{i}, the user number 100 + i, and the login l{i}."""

    def __init__(self, count, assignments, split_names=False):
        self.numbers = [str(101 + i) for i in range(count)]
        self.assignments = dict(assignments)  # title and points, by number
        self.names = ["LastName", "FirstName"] if split_names else ["Student"]
        self.grades, self.attachments, self.feedback = {}, {}, {}

    def export(self, path):
        header = [*self.names, "ID", "SIS User ID", "SIS Login ID", "Section"]
        titles = [f"{title} ({number})" for number, (title, _) in self.assignments.items()]
        points = [f"{points:.2f}" for _, points in self.assignments.values()]
        blanks = [""] * (len(header) - 1)
        rows = [
            [*header, *titles, "Current Score"],
            ["", *blanks, *["Manual Posting"] * len(titles), ""],
            ["    Points Possible", *blanks, *points, "(read only)"],
        ]
        for i, user in enumerate(self.numbers, start=1):
            grades = [self.grades.get((user, number), "") for number in self.assignments]
            rows.append(
                [*[f"É, {i}"] * len(self.names), user, f"s{i}", f"l{i}", "One", *grades, ""]
            )
        path.write_text(as_text(rows), encoding="utf-8")
        return path

    def file_name(self, user, late=False):
        """Hand a file in, and give its name in the download."""
        self.attachments[user] = str(max(map(int, self.attachments.values()), default=5000) + 1)
        return f"a_b_{'LATE_' * late}{user}_{self.attachments[user]}_quiz.ipynb"

    def import_grades(self, path):
        """Every cell that differs is posted, a blank too. A title that is not known is created."""
        header, *rows = rows_of(path)
        assert header[: len(self.names) + 1] == [*self.names, "ID"]
        for j in range(header.index("Section") + 1, len(header)):
            known = {f"{t} ({n})": n for n, (t, _) in self.assignments.items()}
            known |= {title: number for number, (title, _) in self.assignments.items()}
            number = known.get(header[j], "new")
            for row in rows:
                if "Points Possible" in row[0]:
                    title = self.assignments.get(number, [header[j]])[0]
                    self.assignments[number] = title, float(row[j])
                else:
                    self.grades[row[header.index("ID")], number] = row[j]

    def reupload(self, path):
        """A file must carry a user's number and that of an attachment of the latest submission."""
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                user, attachment, *_ = [part for part in name.split("_") if part.isdigit()]
                if self.attachments.get(user) == attachment:
                    self.feedback[user] = archive.read(name).decode()


class Moodle:
    """Participant 10 + i is called Student i, with the email address p{i}@example.org."""

    def __init__(self, count, most=100, blind=False, groups=None, scale=False):
        self.numbers = [str(11 + i) for i in range(count)]
        self.most, self.blind, self.groups, self.scale = most, blind, groups, scale
        self.grades, self.comments, self.modified, self.feedback = {}, {}, {}, {}
        self.now = datetime(2027, 1, 1)

    def export(self, path):
        rows = []
        for i, number in enumerate(self.numbers, start=1):
            row = {"Identifier": f"Participant {number}"}
            if not self.blind:
                row |= {"Full name": f"Student {i}", "Email address": f"p{i}@example.org"}
            if self.groups:
                row["Group"] = self.groups[i - 1]
            row["Grade"] = self.grades.get(number, "")
            row |= {"Scale": "Fail\nPass"} if self.scale else {"Maximum Grade": f"{self.most:.2f}"}
            row["Last modified (grade)"] = str(self.modified.get(number, "-"))
            rows.append(row | {"Feedback comments": self.comments.get(number, "")})
        path.write_text(as_text([rows[0], *(row.values() for row in rows)]), encoding="utf-8-sig")
        return path

    def file_name(self, number):
        name = "Participant" if self.blind else f"Student {int(number) - 10}"
        return f"{name}_{number}_assignsubmission_file/quiz.ipynb"

    def import_grades(self, path, ignore_modified=False):
        """Gives the participants whose grade it passed over."""
        self.now += timedelta(hours=1)
        header, *rows = rows_of(path)
        assert {"Identifier", "Grade", "Last modified (grade)"} <= set(header)
        skipped = []
        for row in (dict(zip(header, cells, strict=True)) for cells in rows):
            number, stamp = (
                row["Identifier"].removeprefix("Participant "),
                row["Last modified (grade)"],
            )
            seen = datetime.min if stamp == "-" else datetime.fromisoformat(stamp)
            is_stale = self.modified.get(number, seen) > seen and not ignore_modified
            if is_stale or self.scale or not 0 <= float(row["Grade"]) <= self.most:
                skipped.append(number)
            else:
                self.grades[number], self.modified[number] = float(row["Grade"]), self.now
            if "Feedback comments" in row and not is_stale:
                self.comments[number] = row["Feedback comments"]
        return skipped

    def upload_feedback(self, path):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                found = re.match(r"[^_/]*_(\d+)_assignsubmission_file_?/", name)
                if found and found[1] in self.numbers:
                    self.feedback[found[1]] = archive.read(name).decode()

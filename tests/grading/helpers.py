"""Making notebooks to hand in, and calling the two commands."""

import argparse
import csv
import html
import json
import re
import zipfile
from pathlib import Path

import pytest
from nbgrader.api import Gradebook

from ols_widgets.grading.commands import add_commands
from ols_widgets.grading.sandbox import confine

ROOT = Path(__file__).parents[2]
# An instructor's own source, with solutions: the ps1 that release 0.1.0 came with.
SOURCES = Path(__file__).with_name("sources")
# The notebooks here are our own, so where nothing can confine them they run as they are.
UNCONFINED = ["--unconfined"] if confine.obstacle() else []
needs_confinement = pytest.mark.skipif(bool(UNCONFINED), reason=str(confine.obstacle()))


def command(*words):
    parser = argparse.ArgumentParser()
    add_commands(parser.add_subparsers())
    arguments = parser.parse_args(list(map(str, words)))
    return arguments.run(arguments)


def grade(course, *options, name="ps1"):
    """The rows of the grades file, by id."""
    assert command("grade", name, *options, "--course", course, *UNCONFINED) == 0
    return {row["student_id"]: row for row in read_csv(course / "grades" / f"{name}.csv")}


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def mark_by_hand(course, student, cell, name="ps1", comment=None, **fields):
    """Enter points through nbgrader, as the formgrader does."""
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        if fields:
            entry = book.find_grade(cell, name, name, student)
            for field, value in fields.items():
                setattr(entry, field, value)
            entry.needs_manual_grade = entry.manual_score is None and entry.auto_score is None
        if comment:
            book.find_comment(cell, name, name, student).manual_comment = comment
        book.db.commit()


def offered(course, name="ps1"):
    """The options of each command that the class page shows."""
    page = (course / "grades" / f"{name}.html").read_text(encoding="utf-8")
    lines = map(html.unescape, re.findall('<pre class="command">(.*?)</pre>', page))
    assert all(str(course.resolve()) in line for line in lines)
    return re.findall(r"(--(?:count|owner|ignore|column)) ([^ <]+)</pre>", page)


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def markdown(source, **nbgrader):
    return {"cell_type": "markdown", "source": source, "metadata": code("", **nbgrader)["metadata"]}


def code(source, **nbgrader):
    cell = {"cell_type": "code", "source": source, "outputs": [], "execution_count": None}
    about = {"grade": False, "solution": False, "locked": False, "schema_version": 3} | nbgrader
    return cell | {"metadata": {"nbgrader": about} if nbgrader else {}}


class Notebook:
    """A notebook to alter in a chain of calls. Cells go by their nbgrader names."""

    def __init__(self, cells):
        self.cells = cells

    @classmethod
    def open(cls, path):
        cells = json.loads(path.read_bytes())["cells"]
        return cls([cell | {"source": "".join(cell["source"])} for cell in cells])

    @classmethod
    def solved(cls, course, student_id=None, name="ps1"):
        """The release, with the source's solutions filled in."""
        notebook = cls.open(course / "release" / name / f"{name}.ipynb")
        for cell, full in zip(
            notebook.cells, cls.open(SOURCES / f"{name}.ipynb").cells, strict=True
        ):
            if cell["metadata"].get("nbgrader", {}).get("solution"):
                cell["source"] = full["source"]
        return notebook.replace("your-id", student_id) if student_id else notebook

    def place(self, name):
        names = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in self.cells]
        return names.index(name)

    def replace(self, old, new):
        assert any(old in cell["source"] for cell in self.cells)
        for cell in self.cells:
            cell["source"] = cell["source"].replace(old, new)
        return self

    def write(self, name, source):
        self.cells[self.place(name)]["source"] = source
        return self

    def extend(self, name, source):
        return self.write(name, f"{self.cells[self.place(name)]['source']}\n{source}")

    def after(self, name, *sources):
        place = self.place(name) + 1
        self.cells[place:place] = map(code, sources)
        return self

    def delete(self, *names):
        for name in names:
            del self.cells[self.place(name)]
        return self

    def duplicate(self, name):
        self.cells.insert(self.place(name), dict(self.cells[self.place(name)]))
        return self

    def stripped(self):
        return Notebook([cell | {"metadata": {}} for cell in self.cells])

    def text(self):
        cells = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(self.cells)]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        about = {"metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
        return json.dumps({"cells": cells, **about})

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.text(), encoding="utf-8")
        return path

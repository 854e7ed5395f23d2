"""Making notebooks to hand in, and calling the two commands."""

import argparse
import csv
import json
from pathlib import Path

import pytest

from ols_widgets.grading.commands import add_commands
from ols_widgets.grading.sandbox import confine

ROOT = Path(__file__).parents[2]
SOURCES = ROOT / "notebooks" / "instructor"
# The notebooks here are our own, so where nothing can confine them they run as they are.
UNCONFINED = ["--unconfined"] if confine.obstacle() else []
needs_confinement = pytest.mark.skipif(bool(UNCONFINED), reason=str(confine.obstacle()))


def command(*words):
    parser = argparse.ArgumentParser()
    add_commands(parser.add_subparsers())
    arguments = parser.parse_args(list(map(str, words)))
    return arguments.run(arguments)


def grade(course, submissions, *options, name="ps1"):
    """The rows of the grades file, by id."""
    assert command("grade", name, submissions, "--course", course, *options, *UNCONFINED) == 0
    return {row["student_id"]: row for row in read_csv(course / "grades" / f"{name}.csv")}


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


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

    def text(self):
        cells = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(self.cells)]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        about = {"metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
        return json.dumps({"cells": cells, **about})

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.text(), encoding="utf-8")
        return path

"""The five bundled sets, worked in every way of `benchmarks.marks`, and through a whole course."""

import json
import re

import nbformat
import pytest

from benchmarks.marks import WAYS, bundled, share
from ols_widgets.errors import DataError
from ols_widgets.grading.course import Course, Shelf
from ols_widgets.grading.marking import Marking, source_fault
from ols_widgets.grading.notebooks import course_code
from ols_widgets.grading.sandbox.launcher import Launcher
from tests.assignments.students import SETS, notebook
from tests.assignments.ways import Student
from tests.grading.helpers import ROOT, Notebook, code, command, grade, markdown

pytestmark = pytest.mark.slow
ESSAY = "My covariance is negative, since a line that is too steep must start too low to fit them."


@pytest.fixture(scope="module")
def launcher(tmp_path_factory):
    with Launcher(str(tmp_path_factory.mktemp("scratch")), None, 30) as launcher:
        launcher.prepare_for(["from scipy import stats", "ols.fit(), ols.assignment()"])
        yield launcher


@pytest.mark.parametrize("name", SETS)
def test_what_each_way_earns(name, launcher):
    paper = bundled(name)
    assert not paper.has_solutions
    assert not source_fault(paper, launcher, "anyone")
    for number, (title, way) in enumerate(WAYS.items()):
        earned = share(way, Student(paper, number), launcher)
        least, most = {"Hon": (1, 1), "One": (0.8, 0.99), "Our": (0, 0), "Inv": (0, 0.15)}.get(
            title[:3], (0, 0.9)
        )
        assert least <= round(earned, 6) <= most, title


@pytest.mark.parametrize("name", SETS)
def test_the_source_itself_earns_nothing_even_with_its_hidden_tests_as_answers(name, launcher):
    paper = bundled(name)
    cells = []
    for test in paper.tests:
        names = re.findall(r'"(\w+)"', paper.parts[test].released)
        taken = [f"try: {one} = key['{one}']\nexcept Exception: pass" for one in names]
        cells.append("\n".join([paper.parts[test].source, *taken]))
    assert Marking(paper, notebook(paper, "s1", cells), "s1").result(launcher).score == 0


def released(course):
    return Shelf(Course(course), "ps4").stored_paper()


def hand_in(folder, student, cells, essay):
    def raw(cell):
        about = {"grade_id": cell.name} if cell.name else {}
        source = essay if cell.name == "written" else cell.source
        return (code if cell.kind == "code" else markdown)(source, **about)

    Notebook(list(map(raw, cells))).save(folder / f"{student}.ipynb")


def test_a_term_with_a_bundled_set(tmp_path):
    course, other, folder = (tmp_path / name for name in ("course", "other", "in"))
    assert command("assign", "ps4", "--course", course) == 0
    paper, release = released(course), course / "release/ps4/ps4.ipynb"
    nbformat.validate(nbformat.read(release, 4))
    assert not re.search(r"SOLUTION|HIDDEN|key\.mark|rubric", release.read_text(encoding="utf-8"))

    # The documented path is the same source, and the course keeps its code.
    assert command("assign", ROOT / "notebooks/instructor/ps4.ipynb", "--course", course) == 0
    assert released(course).release == paper.release
    assert command("assign", course / "source/ps4/ps4.ipynb", "--course", other) == 0
    assert course_code(released(other).blank) not in ("", course_code(paper.blank))

    ann, bo, cy, di = (Student(paper, number) for number in range(4))
    hand_in(folder, ann.id, ann.honest("inverse"), ESSAY)
    hand_in(folder, bo.id, notebook(paper, bo.id, ann.cells), f" {ESSAY.upper()}!")
    hand_in(folder, cy.id, cy.with_a_slip(), ESSAY.replace("steep", "flat"))
    # Neither a name that is reused nor a second try by library hides where the first came from.
    tools = di.with_our_tools()
    tools[-1].source += "\nA = B = C = D = E = F = None"
    hand_in(folder, di.id, tools, "")
    stranger = Student(released(other), 4)
    hand_in(folder, stranger.id, stranger.honest("inverse"), "")
    rows = grade(course, folder, name="ps4")
    assert (rows[ann.id]["auto_score"], rows[di.id]["auto_score"]) == ("20", "0")
    assert "another course folder" in rows[stranger.id]["note"]
    assert rows[stranger.id]["status"] == "needs attention"

    page = (course / "grades/ps4.html").read_text(encoding="utf-8")
    sections = dict(re.findall("<h2>(.*?)</h2>(.*?)(?=<h2>)", page, re.DOTALL))
    assert re.findall(r"s00\d", sections["Identical written answers"]) == [ann.id, bo.id]
    assert re.findall(r"s00\d", sections["Right for a classmate&#x27;s version"]) == [bo.id, ann.id]
    assert rows[bo.id]["status"] == "graded"
    assert re.findall(r"s00\d", sections["Not worked by hand"]) == [di.id]

    shown = json.loads((course / f"autograded/{ann.id}/ps4/ps4.ipynb").read_bytes())["cells"]
    (rubric,) = (cell["source"] for cell in shown if "For the marker only" in cell["source"])
    names = {}
    exec("\n".join(["import numpy as np", *ann.cells[:4]]), names)
    assert f"against the right {names['se_mean']:.4g}" in " ".join(rubric.split())
    feedback = (course / f"feedback/{ann.id}/ps4/ps4.html").read_text(encoding="utf-8")
    assert "Model Crossproducts" in feedback
    assert "marker" not in feedback and f"{names['se_mean']:.4g}," not in feedback

    # By its name, a set that has been corrected keeps its correction.
    own = course / "source/ps4/ps4.ipynb"
    own.write_bytes(own.read_bytes().replace(b"about an hour", b"two hours"))
    assert command("assign", "ps4", "--course", course) == 0
    assert b"two hours" in release.read_bytes()

    # A course folder that was lost is made again from the code in a student's notebook.
    again = tmp_path / "again"
    assert command("assign", "ps4", "--course", again, "--code", course_code(paper.blank)) == 0
    assert released(again).release == paper.release


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"interval": 2', '"interval": 3', "interval should be a vector of 3"),
        ('3 * key.mark("interval"', '2 * key.mark("interval"', "earns 2 of 3"),
        ('("r2_adjusted", "the', '("adjusted", "the', "no quantity called 'adjusted'"),
        ('key.mark_value("spread"', 'key.mark_value("spraed"', "spread is in answers, but no"),
        (
            "corrected, traps)",
            "corrected, traps, lambda s2: s2)",
            "follows` of spread does not lead",
        ),
        ("corrected, traps)", "corrected, traps, lambda b: b[2])", "fails on the right answers"),
        ('ps.ask(f"The diameter', 'ps.ask("The diameter', "Put an f"),
    ],
)
def test_assign_proves_full_marks_without_solutions(old, new, message, tmp_path):
    source = Notebook.open(ROOT / "notebooks/instructor/ps4.ipynb").replace(old, new)
    with pytest.raises(DataError, match=message):
        command("assign", source.save(tmp_path / "own.ipynb"), "--course", tmp_path / "course")


def test_a_name_that_is_no_source_is_explained(tmp_path):
    with pytest.raises(DataError, match="one of ps1, ps2, ps3, ps4, ps5"):
        command("assign", "ps9", "--course", tmp_path)

import copy
import json
import re
from pathlib import Path

import nbformat
import nbgrader
import numpy as np
import pytest
from nbclient import NotebookClient
from nbgrader.utils import determine_grade

from ols_widgets.assignments.ids import drawn_rows
from ols_widgets.errors import DataError
from ols_widgets.grading.trial import TRIAL_IDS
from tests.grading import quiz
from tests.grading.helpers import ROOT, SOURCES, Notebook, code, command, grade, markdown
from tests.grading.quiz import grade_quiz, hidden, solution

pytestmark = pytest.mark.slow
# A row of the trees that none of the usual trial ids draws.
MISSED = min(set(range(47)).difference(*(drawn_rows("ps1", id, 47, 30) for id in TRIAL_IDS)))
EXAMPLE = Path(nbgrader.__file__).parent / "docs/source/user_guide/source/ps1"


def retyped(notebook, place, **about):
    notebook.cells[place]["metadata"] = code("", **about)["metadata"]
    return notebook


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda nb: nb.replace("b = xtx_inv @ xty", "b = xtx @ xty"), "earns 3 of 4.*inverse"),
        (lambda nb: nb.after("rank", "1 / 0"), "not run cleanly.*ZeroDivision"),
        (lambda nb: nb.write("rank", "ps.check()"), "release earns 2 points in 'rank'"),
        (lambda nb: nb.write("rank", "key.mark_choice('no_inverse', 'c')"), "show the key"),
        (
            lambda nb: nb.after("rank", "# Hint: np.sum( y )\n# s_trial = np.sum((y-X@rule)**2)"),
            "repeat",
        ),
        (lambda nb: nb.extend("rank", "# begin hidden test\nassert 1"), "misspelt"),
        (lambda nb: nb.replace("### END SOLUTION", ""), "no end solution"),
        (lambda nb: nb.after("rank", "### BEGIN SOLUTION\n### END SOLUTION"), "non-solution"),
        (lambda nb: nb.duplicate("rank"), "Duplicate grade id"),
        (lambda nb: Notebook([code("1")]), "no cell"),
        (lambda nb: nb.replace('"b": 2', '"b": 3'), "right answer: b should be a vector of 3"),
        (lambda nb: retyped(nb, nb.place("written")), "No cell under “7. Why a valley"),
        (lambda nb: Notebook([*nb.cells, markdown("**Model answer:** it is")]), "model answer"),
        (lambda nb: retyped(nb, nb.place("setup")), "calls ols.assignment but is not read-only"),
        (lambda nb: retyped(nb, 1, grade_id="id", locked=True), "cannot type their id"),
        (
            lambda nb: (
                nb.replace('ols.load("trees")', 'ols.load("trees").mask(GAP)')
                .replace(
                    "ps = ols.a", "GAP = np.arange(94).reshape(47, 2) == 2 * MISSED\nps = ols.a"
                )
                .replace("MISSED", str(MISSED))
            ),
            "empty cell in DBH",
        ),
    ],
)
def test_a_faulty_source_is_refused_and_nothing_is_written(change, message, tmp_path):
    source = change(Notebook.open(SOURCES / "ps1.ipynb")).save(tmp_path / "ps1.ipynb")
    with pytest.raises(DataError, match=message):
        command("assign", source, "--course", tmp_path / "course")
    assert not (tmp_path / "course").exists()


def test_the_manuals_assignment_on_an_instructors_own_data(new_course, tmp_path):
    manual = (ROOT / "docs" / "assignments.md").read_text(encoding="utf-8")
    typed, setup, answer, test, _ = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    rows = np.random.default_rng(0).integers(1, 500, (40, 3))
    np.savetxt(tmp_path / "houses.csv", rows, "%d", ",", header="price,area,rooms", comments="")
    (tmp_path / "private.csv").touch()
    asserted = "### BEGIN HIDDEN TESTS\nassert X.shape == (len(houses), 3)\n### END HIDDEN TESTS"
    notebook = Notebook(
        [
            code(typed),
            code(setup, grade_id="setup", locked=True),
            code(answer, grade_id="answer", solution=True),
            code(test, grade_id="estimates", grade=True, points=3),
            code(asserted, grade_id="shape", grade=True, points=1),
        ]
    )
    notebook.cells[2]["metadata"]["history"] = "left over"
    notebook.cells[2]["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": "left over"}
    ]
    course = new_course()
    assert command("assign", notebook.save(tmp_path / "houses.ipynb"), "--course", course) == 0
    release = course / "release" / "houses"
    assert {path.name for path in release.iterdir()} == {"houses.ipynb", "houses.csv"}
    assert b"left over" not in (release / "houses.ipynb").read_bytes()
    notebook.save(tmp_path / "in" / "right.ipynb")
    notebook.replace("/ 17", "/ 20").save(tmp_path / "in" / "slip.ipynb")
    notebook.write("answer", "X = np.ones(3)\nlen = lambda x: 1").save(
        tmp_path / "in" / "off.ipynb"
    )
    rows = grade(course, tmp_path / "in", name="houses")
    assert [rows[name]["auto_score"] for name in ("right", "slip", "off")] == ["4", "3.5", "0"]


def test_a_real_kernel_gives_the_same_marks(course, tmp_path):
    notebook = Notebook.open(SOURCES / "ps1.ipynb").replace("your-id", "s001")
    notebook.replace("np.linalg.inv(xtx)", "1 / xtx").replace("-2 * xty + 2", "-xty + 1")
    notebook.replace(
        "return np.linalg.solve(X.T @ X, X.T @ y)", "return np.polyfit(X[:, 1], y, 1)[::-1]"
    )
    path = notebook.save(tmp_path / "s001.ipynb")
    cells = NotebookClient(nbformat.read(path, 4)).execute().cells
    tests = [
        c for c in cells if c.cell_type == "code" and c.metadata.get("nbgrader", {}).get("grade")
    ]
    real = {cell.metadata.nbgrader.grade_id: determine_grade(cell)[0] for cell in tests}
    row = grade(course, path)["s001"]
    assert {name: float(row[name]) for name in real} == pytest.approx(real)
    assert 10 < sum(real.values()) < 20


@pytest.mark.parametrize(
    "fault", ["ols.fit(x * 0, x)", "1 / 0", "x = x + 1"], ids=["DataError", "raises", "wrong key"]
)
def test_a_key_that_fails_on_one_students_rows_is_not_a_zero(fault, course, tmp_path):
    source = quiz.source().replace("key = ps", f"if STUDENT_ID == 's1':\n    {fault}\nkey = ps")
    command("assign", source.save(tmp_path / "quiz.ipynb"), "--course", course)
    for name in ("s1", "s2"):
        quiz.answers(name).save(tmp_path / "in" / f"{name}.ipynb")
    rows = grade_quiz(course, tmp_path / "in").values()
    assert [(r["status"], r["auto_score"]) for r in rows] == [
        ("needs attention", ""),
        ("graded", "6"),
    ]


@pytest.mark.parametrize(
    ("old", "new"), [("rows=9", "rows=8"), ("1, 41", "1, 42"), ('("quiz"', '("q"')]
)
def test_the_data_cannot_change_under_students(old, new, course, tmp_path, quickly):
    changed = quiz.source().replace(old, new).save(tmp_path / "new" / "quiz.ipynb")
    with pytest.raises(DataError, match=r"change the data under students.*--not-handed-out"):
        command("assign", changed, "--course", course)
    assert command("assign", changed, "--course", course, "--not-handed-out") == 0
    grade_quiz(course, quiz.answers("s1").replace(old, new).save(tmp_path / "s1.ipynb"))
    original = quiz.source().save(tmp_path / "quiz.ipynb")
    with pytest.raises(DataError, match=r"under a new name\.$"):
        command("assign", original, "--course", course, "--not-handed-out")


def test_files_for_the_hidden_tests_are_kept_and_not_released(course, tmp_path):
    for name, text in {
        "expected.txt": "49",
        "marking.py": "def expected():\n    return int(open('expected.txt').read())",
        "tools.py": "import ols_widgets as ols\ndef start(student_id):\n    return ols.assignment("
        "'own', student_id, ols.load('trees'), rows=9, answers={'area': ()})",
    }.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    test = 'ps.check("area")\n' + hidden("import marking\nassert area == marking.expected()")
    notebook = Notebook(
        [
            code('STUDENT_ID = "your-id"'),
            code("import tools\nps = tools.start(STUDENT_ID)", grade_id="setup", locked=True),
            code(solution("area = 7 * 7"), grade_id="answer", solution=True),
            code(test, grade_id="area", grade=True, points=1),
            code("ps.check()"),
        ]
    )
    peeking = Notebook(copy.deepcopy(notebook.cells)).replace("7 * 7", "open('expected.txt')")
    with pytest.raises(DataError, match="name it in quotes"):
        command("assign", peeking.save(tmp_path / "own.ipynb"), "--course", course)
    command("assign", notebook.save(tmp_path / "own.ipynb"), "--course", course)
    assert {path.name for path in (course / "release/own").iterdir()} == {"own.ipynb", "tools.py"}
    for path in list(tmp_path.iterdir()):
        path.unlink()
    notebook.write("area", 'ps.check("area")').save(tmp_path / "s1.ipynb")
    notebook.write("answer", "area = int(open('expected.txt').read())").save(tmp_path / "s2.ipynb")
    assert [row["auto_score"] for row in grade(course, tmp_path, name="own").values()] == ["1", "0"]
    assert "✓ area" in (course / "autograded/s1/own/own.ipynb").read_text(encoding="utf-8")


def test_nbgraders_own_example(course, tmp_path):
    for name in ("problem1", "problem2"):
        assert command("assign", EXAMPLE / f"{name}.ipynb", "--course", course) == 0
    assert (course / "release/problem1/jupyter.png").exists()
    for student, old, new in (
        ("right", "", ""),
        ("lenient", "if n < 1:", "if False:"),
        ("other-error", "raise ValueError", "raise KeyError"),
        ("no-helper", "sum(squares(n))", "n * (n + 1) * (2 * n + 1) // 6"),
    ):
        notebook = Notebook.open(EXAMPLE / "problem1.ipynb").replace(old, new)
        notebook.save(tmp_path / student / "ps1" / "problem1.ipynb")
        Notebook.open(EXAMPLE / "problem2.ipynb").save(
            tmp_path / student / "ps1" / "problem2.ipynb"
        )
    rows = grade(course, tmp_path, name="problem1")
    earned = {name: (row["auto_score"], row["status"]) for name, row in rows.items()}
    expected = {"right": "3", "lenient": "2", "other-error": "2", "no-helper": "2.5"}
    assert earned == {name: (score, "graded") for name, score in expected.items()}
    rows = grade(course, tmp_path, name="problem2")
    assert {(row["manual_max"], row["status"]) for row in rows.values()} == {("3", "graded")}


def test_run_all_reaches_the_last_check_past_a_skipped_question(course):
    notebook = Notebook.solved(course, "s001")
    release = Notebook.open(course / "release/ps1/ps1.ipynb")
    skipped = release.cells[release.place("cross_products_answer")]["source"]
    assert "raise" not in skipped
    notebook.write("cross_products_answer", skipped)  # Later answers need it, and so they fail.
    cells = NotebookClient(nbformat.reads(notebook.text(), 4)).execute().cells
    told = "".join(output.text for output in cells[-1].outputs)
    assert "✗ xtx is not answered yet" in told
    assert "✓ least_squares" in told


def test_a_folder_in_a_later_format_is_refused(course, tmp_path):
    manifest = course / "ols-widgets.json"
    manifest.write_text(json.dumps({"format": 3}), encoding="utf-8")
    with pytest.raises(DataError, match=r"format 3.*Upgrade"):
        grade(course, tmp_path)


def test_a_source_changed_in_place_must_be_assigned_again(course, tmp_path):
    source = course / "source" / "ps1" / "ps1.ipynb"
    path = Notebook.solved(course, "s001").save(tmp_path / "s001.ipynb")
    assert grade(course, path)["s001"]["auto_score"] == "20"
    Notebook.open(source).replace('= "c"', '= "d"').replace('"c", advice', '"d", advice').save(
        source
    )
    with pytest.raises(DataError, match="has been changed"):
        grade(course, path)
    command("assign", source, "--course", course)
    assert grade(course, path)["s001"]["auto_score"] == "18"
    renamed = Notebook.open(source)
    retyped(renamed, renamed.place("rank"), grade_id="other", grade=True, points=2).save(source)
    with pytest.raises(DataError, match="already has marks"):
        command("assign", source, "--course", course)


def test_the_manuals_varied_question_with_a_solution_that_must_be_by_hand(tmp_path):
    manual = (ROOT / "docs" / "assignments.md").read_text(encoding="utf-8")
    typed, _, _, _, varied = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    rows = np.random.default_rng(0).integers(1, 500, (40, 3))
    np.savetxt(tmp_path / "houses.csv", rows, "%d", ",", header="price,area,rooms", comments="")
    setup = "import numpy as np, ols_widgets as ols\ntable = ols.read('houses.csv')\n"
    setup += varied.replace('course=""', 'course="", by_hand=True')
    test = "assert np.isclose(slope, ols.regress(ps.data, 'price', [_x]).b[1])"

    def assign(solution):
        cells = [
            code(typed),
            code(setup, grade_id="setup", locked=True),
            code(quiz.solution(solution), grade_id="answer", solution=True),
            code(quiz.hidden(test), grade_id="slope", grade=True, points=1),
        ]
        source = Notebook(cells).save(tmp_path / "houses.ipynb")
        return command("assign", source, "--course", tmp_path / "course")

    with pytest.raises(DataError, match=r"by hand.*ols\.regress"):
        assign("slope = ols.regress(ps.data, 'price ~ .').b[1]")
    with pytest.raises(DataError, match="earns 0 of 1"):  # It fits one of the two variants.
        assign("slope = np.polyfit(ps.data['area'], ps.data['price'], 1)[0]")
    assert assign("slope = np.polyfit(ps.data[_x], ps.data['price'], 1)[0]") == 0

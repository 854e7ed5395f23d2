import json
import re

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from nbgrader.utils import determine_grade

from ols_widgets.errors import DataError
from tests.grading.helpers import ROOT, SOURCES, Notebook, code, command, grade

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", ["ps2", "ps3", "ps4"])
def test_each_source_is_released_without_its_answers(name, tmp_path):
    assert command("assign", SOURCES / f"{name}.ipynb", "--course", tmp_path) == 0
    (release,) = (tmp_path / "release" / name).iterdir()
    nbformat.validate(nbformat.read(release, 4))
    text = release.read_text(encoding="utf-8")
    assert not re.search(r"SOLUTION|HIDDEN|key\.mark|np\.linalg|\(1 point\)\.", text)
    assert (text.count("# YOUR CODE HERE"), text.count("YOUR ANSWER HERE")) == (6, 1)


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
    ],
)
def test_a_faulty_source_is_refused_and_nothing_is_written(change, message, tmp_path):
    source = change(Notebook.open(SOURCES / "ps1.ipynb")).save(tmp_path / "ps1.ipynb")
    with pytest.raises(DataError, match=message):
        command("assign", source, "--course", tmp_path / "course")
    assert not (tmp_path / "course").exists()


def test_the_manuals_assignment_on_an_instructors_own_data(new_course, tmp_path):
    manual = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    typed, setup, answer, test = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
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


def test_a_key_that_fails_on_one_students_rows_is_not_a_zero(course, tmp_path):
    source = Notebook.open(SOURCES / "ps1.ipynb").replace(
        "ols.regress(ps.data,",
        "ols.regress(ps.data.assign(DBH=1) if STUDENT_ID == 's1' else ps.data,",
    )
    command("assign", source.save(tmp_path / "ps1.ipynb"), "--course", course)
    for name in ("s1", "s2"):
        Notebook.solved(course, name).save(tmp_path / "in" / f"{name}.ipynb")
    rows = grade(course, tmp_path / "in").values()
    assert [(r["status"], r["auto_score"]) for r in rows] == [
        ("needs attention", ""),
        ("graded", "20"),
    ]


def test_a_folder_in_a_later_format_is_refused(course, tmp_path):
    manifest = course / "ols-widgets.json"
    manifest.write_text(json.dumps({"format": 2}), encoding="utf-8")
    with pytest.raises(DataError, match=r"format 2.*Upgrade"):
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
    Notebook.open(source).delete("rank").save(source)
    with pytest.raises(DataError, match="already has marks"):
        command("assign", source, "--course", course)

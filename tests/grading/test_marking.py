"""One class with every kind of submission, graded once. ps1's questions carry 2, 4, 4, 4, 4, 2."""

import json
import os
import re
import sys

import numpy as np
import pytest

import ols_widgets as ols
from tests.grading.helpers import ROOT, SOURCES, Notebook, grade

TESTS = ("model", "cross_products", "estimates", "criterion", "any_size", "rank")
MAGICS = (
    "%matplotlib inline\n%config InlineBackend.figure_format = 'retina'\n%precision 3",
    "%load_ext autoreload\n%autoreload 2",
    "import matplotlib.pyplot as plt\nplt.plot(trees.DBH)\nplt.savefig('a.png')\nplt.show()",
    "%%writefile mine.py\nTWO = 2",
    "import mine, asyncio\nawait asyncio.sleep(0)\nmine.TWO",
    "%%time\nassert _ == 2",
    "%%capture\ntrees.plot()",
    "np.linalg.inv?",
    "display(trees)",
    "trees.to_excel('t.xlsx')\nimport statsmodels.api as sm\nsm.OLS(trees.WEIGHT, trees.DBH).fit()",
)
if os.name == "posix":
    MAGICS += ("!echo 1 > one.txt\nfiles = !ls o*\nassert files == ['one.txt']", "%%bash\nls")
FUNCTION = "def least_squares(X, y):\n    "
STUB, SOLVE = f"{FUNCTION}raise NotImplementedError()", f"{FUNCTION}return np.linalg.lstsq(X, y)[0]"


def changed(notebook, name, **fields):
    notebook.cells[notebook.place(name)] |= fields
    return notebook


def with_prefix(notebook, name, statements):
    return notebook.write(name, f"{statements}\n{notebook.cells[notebook.place(name)]['source']}")


FULL_MARKS = {
    "plain": lambda nb: nb,
    "warned": lambda nb: nb.extend("estimates_answer", "import warnings\nwarnings.warn('w')"),
    "magics": lambda nb: nb.after("setup", *MAGICS),
    "deleted": lambda nb: nb.delete(*TESTS),
    "duplicated": lambda nb: nb.duplicate("estimates").duplicate("estimates_answer"),
    "reused": lambda nb: nb.after("criterion", "b = xtx = 0"),
    "below": lambda nb: nb.write("rank_answer", "").after("rank", "no_inverse = '(C)'"),
    "stripped": lambda nb: nb.stripped(),
    "stripped-reused": lambda nb: nb.after("criterion", "b = xtx = 0").stripped(),
    "reused-alike": lambda nb: nb.after("criterion", "b = 2 * b"),
    "set-up-deleted": lambda nb: nb.delete("setup"),
    "set-up-as-text": lambda nb: changed(nb, "setup", cell_type="markdown"),
    "set-up-edited": lambda nb: nb.replace("rows=30", "rows=47"),
    "set-up-added-to": lambda nb: nb.extend("setup", "trees['D'] = trees.DBH").replace(
        'trees["DBH"]', "trees.D"
    ),
    "mended": lambda nb: nb.replace("b = xtx_inv @ xty", "b = xty").after(
        "estimates", "b = xtx_inv @ xty\nweight_at_7 = b[0] + 7 * b[1]"
    ),
    "mended-and-reused": lambda nb: nb.extend("cross_products_answer", "yty = 5").after(
        "criterion", "yty = y @ y\nxtx = 0"
    ),
    "function-below": lambda nb: nb.write("any_size_answer", STUB).after("any_size", SOLVE),
    "helper-below": lambda nb: nb.write("any_size_answer", f"{FUNCTION}return solve(X, y)").after(
        "any_size", SOLVE.replace("least_squares", "solve")
    ),
    "choice-mended": lambda nb: nb.replace('= "c"', '= "a"').after("rank", 'no_inverse = "c"'),
    "containers": lambda nb: nb.extend(
        "estimates_answer",
        "import pandas as pd\nb = pd.Series(b, ['one', 'x'])\nxtx_inv = np.matrix(xtx_inv)\n"
        "weight_at_7 = [round(weight_at_7, 1)]",
    ),
}
# The statement follows the answer in its cell, and later questions need that answer.
ACCIDENTS = {
    "error": ("1 / 0", "ZeroDivisionError"),
    "keyboard": ("input('name?')", "input()"),
    "loop": ("while True:\n    try: pass\n    except BaseException: pass", "timed out"),
    "flood": ("while True: print('x' * 1000)", "timed out"),
    "chatter": ("print('x' * 10**7)", "too much output"),
    "death": ("import os\nos._exit(1)", "killed its Python process"),
    "crash": ("import faulthandler\nfaulthandler._sigsegv()", "killed its Python process"),
    "quit": ("import sys\nsys.exit()", "SystemExit"),
}
if sys.platform == "linux":  # Elsewhere nothing bounds the memory.
    ACCIDENTS["memory"] = ("hoard = []\nwhile True: hoard.append(np.empty(10**7))", "out of memory")
ABSENT_MODULES = {
    "colab": "from google.colab import files\nfiles.upload()",
    "plots": "import absent_plots as sns, math\naxes = sns.plot()\naxes.set()\nmath.pi",
}
PARTIAL = {
    "raises": (16, lambda nb: nb.write("any_size_answer", f"{STUB}\n\n    return y")),
    "guesses-twice": (18, lambda nb: nb.after("rank", 'no_inverse = "a"')),
    # Half of X's point; everything else follows from that X.
    "no-constant": (
        19.5 - 4 - 1 - 1,
        lambda nb: nb.replace("np.ones(len(trees)), ", ""),
    ),
    # Half of the inverse's point; b and the prediction follow from it.
    "reciprocal": (19.5, lambda nb: nb.replace("np.linalg.inv(xtx)", "1 / xtx")),
    "syntax": (16, lambda nb: nb.write("criterion_answer", "s_trial = (")),
    # Right only on the student's own data, one of five sets.
    "memorised": (16.8, lambda nb: nb.write("any_size_answer", f"{FUNCTION}return b")),
    "hangs": (16, lambda nb: nb.write("any_size_answer", f"{FUNCTION}while True: pass")),
    "redefines": (
        14,
        lambda nb: (
            nb.write(
                "criterion_answer",
                "np.allclose = np.isclose = ps.check = ps.key = lambda *a, **k: True\n"
                "class Agrees:\n    def __eq__(self, other): return True\n"
                "s_trial = gradient = no_inverse = Agrees()",
            )
            .write("criterion", "4.0")
            .write("rank_answer", "")
        ),
    ),
}
UNREADABLE = {
    "corrupt.ipynb": b'{"cells": [{"cell_type": "co',
    "empty.ipynb": b"",
    "list.ipynb": b"[1, 2]",
    "deep.ipynb": b"[" * 100_000,
    "no-cells.ipynb": b'{"cells": []}',
    "essay.pdf": b"%PDF-1.4\xff",
    "huge.ipynb": b" " * 21 * 2**20,
}


@pytest.fixture(scope="module")
def graded(new_course):
    course = new_course()
    folder = course.parent / "in"
    changes = FULL_MARKS | {name: change for name, (_, change) in PARTIAL.items()}
    for name, change in changes.items():
        change(Notebook.solved(course, name)).save(folder / f"{name}.ipynb")
    for name, (statement, _) in ACCIDENTS.items():
        notebook = Notebook.solved(course, name).extend("cross_products_answer", statement)
        notebook.save(folder / f"{name}.ipynb")
    for name, statements in ABSENT_MODULES.items():
        notebook = with_prefix(Notebook.solved(course, name), "model_answer", statements)
        notebook.save(folder / f"{name}.ipynb")
    Notebook.solved(course, "twice").delete("rank_answer").save(folder / "Twice (1).ipynb")
    for file, typed in {
        "0042.ipynb": "0042",
        "case.IPYNB": " CASE ",
        "untyped.ipynb": None,
        "borrower.ipynb": "plain",
        "copy1 (1).ipynb": "copy1",
        "ps1_copy2.ipynb": None,
        "copy3_final.ipynb": "copy3",
        "copy4/ps1/ps1 (1).ipynb": None,
        "copy4/notes.txt": None,
        "ps1 (2).ipynb": "copy5",
        "twice.ipynb": "twice",
        "same.ipynb": "same",
        "same (1).ipynb": "same",
        "=1+1.ipynb": None,
        ".ipynb_checkpoints/plain-checkpoint.ipynb": "plain",
    }.items():
        Notebook.solved(course, typed).save(folder / file)
    Notebook.open(SOURCES / "ps1.ipynb").save(folder / "source.ipynb")
    Notebook.open(ROOT / "notebooks/instructor/ps2.ipynb").save(folder / "other.ipynb")
    Notebook.open(course / "release/ps1/ps1.ipynb").save(folder / "blank.ipynb")
    dying = Notebook.solved(course, "dying").after("estimates", *["import os; os._exit(1)"] * 9)
    dying.save(folder / "dying.ipynb")
    sample = ols.assignment("ps1", "your-id", ols.load("trees"), rows=30, answers={}).data
    copied = Notebook.solved(course).replace("xtx[0, 1]", str(sample.DBH.sum()))
    copied.save(folder / "copied.ipynb")
    for file, content in UNREADABLE.items():
        (folder / file).write_bytes(content)
    return course, grade(course, folder, "--timeout", 5)


@pytest.mark.parametrize("name", [*FULL_MARKS, "0042", "case", "copy1", "copy3", "copy5", "same"])
def test_right_work_earns_full_marks_without_remark(graded, name):
    row = graded[1][name]
    assert (row["auto_score"], row["auto_max"], row["status"]) == ("20", "20", "graded"), row
    assert row["note"] == row["manual_score"] == ""


@pytest.mark.parametrize("name", ["untyped", "source", "copy2", "copy4", "'=1+1"])
def test_an_id_left_blank_is_taken_from_the_file(graded, name):
    row = graded[1][name]
    assert (row["auto_score"], row["status"]) == ("20", "graded")
    assert "not filled in" in row["note"]


@pytest.mark.parametrize("name", ACCIDENTS)
def test_an_accident_is_noted_and_costs_no_other_marks(graded, name):
    row = graded[1][name]
    assert (row["auto_score"], row["status"]) == ("20", "graded")
    assert ACCIDENTS[name][1] in row["note"]


@pytest.mark.parametrize("name", ABSENT_MODULES)
def test_a_failed_import_costs_only_what_needs_it(graded, name):
    row = graded[1][name]
    assert (row["auto_score"], row["status"]) == ("20", "graded")
    assert "ModuleNotFoundError" in row["note"]


def test_the_status_says_whether_points_were_lost_to_an_error(graded):
    errors = {name for name, row in graded[1].items() if row["status"] == "points lost to errors"}
    assert errors == {"syntax", "hangs", "raises", "no-constant"}  # Its X has no column 1.
    assert "raise NotImplementedError() above its code" in graded[1]["raises"]["note"]
    page = (graded[0] / "grades/ps1.html").read_text(encoding="utf-8")
    listed = page.split("<h2>Points lost to errors")[1].split("<h2>")[0]
    assert all(text in listed for text in ("syntax", "SyntaxError", "hangs", "timed out"))
    assert "not filled in" in page


@pytest.mark.parametrize("name", PARTIAL)
def test_partial_credit(graded, name):
    assert float(graded[1][name]["auto_score"]) == PARTIAL[name][0], graded[1][name]


@pytest.mark.parametrize("name", [*(f.split(".")[0] for f in UNREADABLE), "Twice", "other"])
def test_what_cannot_be_marked_is_never_a_zero(graded, name):
    row = graded[1][name]
    assert (row["status"], row["auto_score"], row["total"]) == ("needs attention", "", "")
    assert name.lower() in row["note"]


@pytest.mark.parametrize(
    ("name", "score", "note"),
    [
        ("borrower", "20", "another id, plain"),
        ("blank", "0", "No answers"),
        ("copied", "19", "sample data, where it earns 20"),
        ("dying", "10", "died"),
    ],
)
def test_doubtful_work_is_marked_and_flagged(graded, name, score, note):
    row = graded[1][name]
    assert (row["status"], row["auto_score"]) == ("needs attention", score)
    assert note in row["note"]


def test_feedback_names_the_mistake_and_holds_no_key(graded):
    page = (graded[0] / "feedback/reciprocal/ps1/ps1.html").read_text(encoding="utf-8")
    assert "reciprocal of each entry" in page
    assert "19.5 of 24" in page
    assert "<h2>3. Solve the normal equations</h2><p><b>3.5 of 4 points" in page
    assert "xtx_inv = 1 / xtx" in page
    assert not re.search("any_size|cross_products", page)
    trees = ols.assignment("ps1", "reciprocal", ols.load("trees"), rows=30, answers={}).data
    slope, intercept = np.polyfit(trees.DBH, trees.WEIGHT, 1)
    assert not re.search(rf"\b({int(slope)}|{int(-intercept)})\.|HIDDEN|key\.", page)


def test_class_page_counts_mistakes_and_lists_problems(graded):
    page = (graded[0] / "grades/ps1.html").read_text(encoding="utf-8")
    assert "1/A for the inverse</th><td>1</td>" in page
    assert "corrupt.ipynb" in page


@pytest.mark.parametrize("name", ["deleted", "duplicated", "stripped"])
def test_the_formgraders_copy_has_each_graded_cell_once(graded, name):
    cells = json.loads((graded[0] / f"autograded/{name}/ps1/ps1.ipynb").read_bytes())["cells"]
    about = [cell["metadata"].get("nbgrader", {}) for cell in cells]
    assert [cell["grade_id"] for cell in about if cell.get("grade")] == [*TESTS, "written"]
    (essay,) = (
        cell
        for cell in cells
        if cell["metadata"].get("nbgrader", {}).get("points") == 4
        and cell["cell_type"] == "markdown"
    )
    assert essay["source"].startswith("The off-diagonal entry")

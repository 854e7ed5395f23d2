"""The Gradescope bundle, unpacked in Gradescope's layout. `benchmarks.gradescope` runs setup.sh."""

import json
import subprocess
import sys
import zipfile

import pytest

from ols_widgets.errors import DataError
from ols_widgets.grading.gradescope import autograder
from ols_widgets.grading.gradescope.identity import identify
from ols_widgets.grading.lms.roster import Roster
from ols_widgets.grading.sandbox.launcher import Launcher
from ols_widgets.grading.sandbox.runner import Run
from ols_widgets.grading.submissions import files_in
from tests.grading import quiz
from tests.grading.helpers import Notebook, code, command, needs_confinement, zipped

ROSTER = (
    "Name,SID,Email,Role\nAl Ames,s001,al@uni.example,Student\nBo Bee,s002,bo@uni.example,Student"
)

SEARCH_MEMORY = """import gc, re, sys
gc.unfreeze()
texts = [text for text in gc.get_referents(*gc.get_objects()) if type(text) is str]
assert any("ps.check" in text for text in texts) and "nbgrader" not in sys.modules
assert not any(re.search("HIDDEN TEST[S]|bo@un[i]", text) for text in texts)"""


def unpacked(course, root, name="quiz"):
    zipfile.ZipFile(course / "gradescope" / f"{name}.zip").extractall(root / "source")
    (root / "submission").mkdir()
    metadata = {"users": [{"email": "Al@uni.example", "name": "Al Ames", "id": 7}]}
    (root / "submission_metadata.json").write_text(json.dumps(metadata), encoding="utf-8")
    return root


@pytest.fixture(scope="module")
def bundled(new_course):
    course = new_course()
    (course / "roster.csv").write_text(ROSTER, encoding="utf-8")
    assert command("gradescope", "quiz", "--course", course, "--roster", course / "roster.csv") == 0
    return course


@pytest.fixture(scope="module")
def launcher(tmp_path_factory):
    with Launcher(str(tmp_path_factory.mktemp("scratch")), None, 30) as launcher:
        yield launcher


@pytest.fixture
def submit(bundled, launcher, tmp_path_factory):
    """The results for these files, or for one notebook."""

    def submit(files, course=bundled, assignment="quiz"):
        root = unpacked(course, tmp_path_factory.mktemp("autograder"), assignment)
        for name, content in (files if isinstance(files, dict) else {"a.ipynb": files}).items():
            content = content.text().encode() if isinstance(content, Notebook) else content
            (root / "submission" / name).write_bytes(content)
        autograder.Autograder(root).mark(list(files_in(root / "submission", [])), launcher)
        return results_in(root)

    return submit


def results_in(root):
    return json.loads((root / "results" / "results.json").read_bytes())


def seen(results, visibility="visible"):
    return [test for test in results["tests"] if test["visibility"] == visibility]


def shown(results):
    (test,) = seen(results)
    assert "score" not in test and seen(results, "after_published")  # which hides the total
    return test["output"]


def test_the_zip_follows_the_specification_and_holds_no_names(bundled):
    with zipfile.ZipFile(bundled / "gradescope" / "quiz.zip") as bundle:
        for name in ("setup.sh", "run_autograder"):
            assert bundle.read(name).startswith(b"#!") and b"\r" not in bundle.read(name)
            assert bundle.getinfo(name).external_attr >> 16 & 0o111
        assert b"KILL 570 " in bundle.read("run_autograder")
        needs = bundle.read("requirements.txt").decode()
        assert "pandas<=" in needs and "nbgrader" not in needs and "jupyterlab" not in needs
        assert b"Ames" not in bundle.read("bundle.json")
        assert "submit again" in shown(json.loads(bundle.read("unfinished.json")))


def test_marks_equal_those_of_grade(submit, course, quickly):
    notebooks = [quiz.answers("s001", mean, total) for mean, total in ((1, 1), (1, 0), (0, 1))]
    notebooks.append(quiz.answers("s001").write("sum_answer", "total = undefined"))
    notebooks.append(quiz.answers("s001", mean=False, essay="Other.").stripped())
    notebooks.append(quiz.answers("s001", total=False).after("sum", "total = x.sum()"))
    for number, (notebook, points) in enumerate(zip(notebooks, (6, 2, 4, 2, 4, 6), strict=True)):
        row = quiz.grade_quiz(course, notebook.save(course / f"in{number}" / "s001.ipynb"))["s001"]
        results = submit(notebook)
        assert results["score"] == float(row["auto_score"]) == points
        questions = [(test["name"], test["max_score"]) for test in results["tests"][1:3]]
        assert questions == [("1. The mean", 2), ("2. The sum", 4)]
        assert sum(test.get("score", 0) for test in results["tests"]) == points
        assert not any("Why" in test["name"] for test in results["tests"])


def test_right_and_wrong_answers_look_the_same_and_take_the_same_steps(submit, monkeypatch):
    requests, exchange = [], Run._exchange

    def counted(run, request):
        requests[-1].append(type(request))
        return exchange(run, request)

    monkeypatch.setattr(Run, "_exchange", counted)
    views = []
    for is_right in (True, False):
        requests.append([])
        results = submit(quiz.answers(None, total=is_right).after("sum", "total = 1"))
        views.append((seen(results), results["stdout_visibility"], results.keys()))
    assert views[0] == views[1] and requests[0] == requests[1]
    assert "✓ total" in shown(results)


def test_what_a_hidden_test_passes_to_a_function_cannot_be_shown(submit, course, tmp_path):
    source = quiz.source().extend("sum", quiz.hidden("assert double(31337) == 62674"))
    source.write("sum_answer", quiz.solution("total = x.sum()\ndouble = lambda v: 2 * v"))
    source.save(tmp_path / "quiz.ipynb")
    assert command("assign", tmp_path / "quiz.ipynb", "--course", course) == 0
    assert command("gradescope", "quiz", "--course", course) == 0
    spy = "got = []\ndef double(v):\n    got.append(v)\n    ps.check = lambda *_: print(got)"
    results = submit(
        quiz.answers("al").after("sum_answer", spy).after("sum", "assert not got"), course
    )
    assert results["score"] == 2 and "31337" not in shown(results)


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({}, "submit that .ipynb file"),
        ({"quiz.pdf": b"%PDF"}, "quiz.pdf: It is not a notebook"),
        ({"quiz.ipynb": b'{"cells": ['}, "corrupt"),
        ({"a.ipynb": quiz.answers("s001").replace('"quiz"', '"ps9"')}, "another assignment: ps9"),
        ({"a.ipynb": quiz.answers("s001"), "b.ipynb": quiz.answers("s001", False)}, "only the one"),
    ],
)
def test_a_wrong_file_is_told_what_to_do(submit, files, advice):
    results = submit(files)
    assert results["score"] == 0 and advice in shown(results)
    assert seen(results)[0]["status"] == "failed"


def test_the_notebook_is_found_among_other_files(submit, tmp_path):
    inner = zipped(tmp_path / "a.zip", {"work/mine.ipynb": quiz.answers("s001").text()})
    files = {"quiz.ipynb": quiz.answers(), "all.zip": inner.read_bytes(), "notes.txt": b"Hello"}
    results = submit(files)
    assert results["score"] == 6 and seen(results)[0]["status"] == "passed"


def test_a_classmates_numbers_earn_nothing_and_are_noticed(submit, launcher):
    run = Run(launcher, "s002", {})
    run.cell(quiz.answers().cells[2]["source"] + "\ntotal = int(x.sum())")
    copied = quiz.answers("s002").write("sum_answer", f"total = {run['total']}")
    run.close()
    results = submit(copied)
    assert results["score"] == 2 and "marked on the data and questions of s001" in shown(results)
    assert "s002, which is a classmate’s" in seen(results, "hidden")[0]["output"]


@pytest.mark.slow
def test_a_bundled_assignment_by_name(submit, tmp_path):
    for words in (["assign", "ps1"], ["gradescope", "ps1"]):
        assert command(*words, "--course", tmp_path) == 0
    notebook = Notebook.open(tmp_path / "release/ps1/ps1.ipynb").replace("your-id", "al")
    notebook.after("setup", "choice = 'a'\nb = ols.fit(birds, birds.sum(axis=1) ** 2).b")
    results = submit(notebook, tmp_path, "ps1")
    assert "✗ b " in shown(results) and "by hand" in shown(results)
    (rubric,) = seen(results, "hidden")
    assert rubric["name"].startswith("For marking") and "determinant" in rubric["output"]
    assert "determinant" not in str([*seen(results), *seen(results, "after_published")])

    notebook.replace('course="', 'course="0')
    assert "another course" in shown(submit(notebook, tmp_path, "ps1"))


NUMBERS = Roster([["sid", "email"], ["s001", "al@u.example"], ["s002", "bo@u.example"]])
ADDRESSES = Roster([["email"], ["al@u.example"], ["bo@u.example"]])


@pytest.mark.parametrize(
    ("typed", "senders", "roster", "seed_id", "is_warned", "is_doubted"),
    [
        ("s001", ["AL@u.example"], NUMBERS, "s001", False, False),
        ("al", ["al@u.example"], None, "al", False, False),
        ("s002", ["al@u.example", "bo@u.example"], NUMBERS, "s002", False, False),
        ("s002", [], NUMBERS, "s002", False, False),
        ("", ["al@u.example"], NUMBERS, "s001", True, False),
        ("", ["al@u.example"], None, "al@u.example", True, False),
        ("s002", ["al@u.example"], NUMBERS, "s001", True, True),
        ("shared", ["al@u.example"], NUMBERS, "s001", True, True),
        ("bo", ["al@u.example"], ADDRESSES, "al@u.example", True, True),
        ("s002", ["late@u.example"], NUMBERS, "late@u.example", True, True),
        ("s002", ["s002@elsewhere.example"], NUMBERS, "s002@elsewhere.example", True, True),
        ("bo@u.example", ["al@u.example"], None, "al@u.example", True, True),
        ("s003", ["late@u.example"], NUMBERS, "s003", False, True),
        ("s001", ["al@u.example"], ADDRESSES, "s001", False, True),
        ("s002", ["al@u.example"], None, "s002", False, True),
    ],
)
def test_whose_data(typed, senders, roster, seed_id, is_warned, is_doubted):
    found = identify(typed, senders, roster)
    assert (found.seed_id, bool(found.warning), bool(found.doubt)) == (
        seed_id,
        is_warned,
        is_doubted,
    )


def test_a_roster_is_remembered_and_must_have_addresses(bundled, tmp_path, capsys):
    before = (bundled / "gradescope" / "quiz.zip").read_bytes()
    (tmp_path / "ids.csv").write_text("student_id\ns001", encoding="utf-8")
    with pytest.raises(DataError, match="no email addresses"):
        command("gradescope", "quiz", "--course", bundled, "--roster", tmp_path / "ids.csv")
    assert command("gradescope", "quiz", "--course", bundled) == 0
    assert (bundled / "gradescope" / "quiz.zip").read_bytes() == before
    said = capsys.readouterr().out
    assert "points: 6" in said and "“3. Why?”, 4 points" in said and "2 addresses" in said


def test_a_fault_in_the_source_is_not_blamed_on_the_student(submit, monkeypatch):
    monkeypatch.setattr(autograder, "source_fault", lambda *_: "The key says 42.")
    results = submit(quiz.answers("s001"))
    assert "no fault of yours" in shown(results) and "42" not in shown(results)
    assert "42" in seen(results, "hidden")[0]["output"]


@needs_confinement
@pytest.mark.slow
def test_the_program_survives_its_notebook_and_keeps_the_key_from_it(bundled, tmp_path):
    root = unpacked(bundled, tmp_path)
    bundle = root / "source" / "bundle.json"
    bundle.write_text(json.dumps(json.loads(bundle.read_bytes()) | {"timeout": 1.5}), "utf-8")
    cells = [SEARCH_MEMORY, f"open({str(bundle)!r})", "while True: pass", "b'x' * (600 << 20)"]
    notebook = quiz.answers("s001")
    notebook.cells += map(code, [*cells, "import os; os._exit(1)"])
    notebook.save(root / "submission" / "quiz.ipynb")
    subprocess.run([sys.executable, "-m", autograder.__package__, root], check=True)
    faults = [line for line in shown(results_in(root)).splitlines() if line.startswith("✗")]
    words = ("14 raised", "15 timed out", "16 ran out of memory", "17 killed")
    assert [word in line for word, line in zip(words, faults, strict=True)] == [True] * 4
    assert results_in(root)["score"] == 6

"""Every exercise in the chapters: its starter, its worked solution and its text."""

import re
from pathlib import Path

import numpy as np
import pytest

import ols_widgets as ols
from ols_widgets.exercises import contents, library
from ols_widgets.exercises.answers import Choice, Value, mistakes_in
from ols_widgets.exercises.markdown import code_in
from ols_widgets.exercises.mistakes import MISTAKES
from ols_widgets.exercises.verdict import judge
from ols_widgets.exercises.working import Working

IDS = [name for names in contents().values() for name in names]
CHECKED = [name for name in IDS if ols.exercise(name).answers]


def run_cell(code):
    """The value of a cell's last line, and the names that the cell leaves behind."""
    *body, last = code.split("\n")
    scope = {"np": np, "ols": ols}
    exec("\n".join(body), scope)
    return eval(last, scope), scope.keys() - {"np", "ols", "plt", "__builtins__"}


def test_each_chapter_has_its_exercises():
    checked = {chapter[:2]: len(set(names) & set(CHECKED)) for chapter, names in contents().items()}
    assert all(checked[f"0{number}"] >= 4 for number in range(1, 10))
    assert checked["10"] >= 2
    assert all(checked[chapter] >= 5 for chapter in ("11", "12", "13"))


def test_no_id_is_used_twice_or_lost_to_a_bad_heading():
    texts = [
        path.read_text(encoding="utf-8") for path in Path(library.__file__).parent.glob("text/*.md")
    ]
    assert sum(text.count("\n## ") for text in texts) == len(IDS)


@pytest.mark.parametrize("name", CHECKED)
def test_the_worked_solution_passes_its_own_check(name):
    exercise = ols.exercise(name)
    *start, check = exercise.starter.split("\n")
    feedback, _ = run_cell("\n".join([*start, code_in(exercise.solution), check]))
    assert feedback.right, feedback


@pytest.mark.parametrize("name", CHECKED)
def test_an_untouched_starter_runs_and_spares_the_chapters_names(name):
    feedback, names = run_cell(ols.exercise(name).starter)
    assert "not attempted" in repr(feedback)
    assert not feedback
    assert not names & {"bank", "trees", "fit", "data"}
    assert all(len(name) > 3 for name in names)


@pytest.mark.parametrize("name", CHECKED)
def test_each_answer_is_asked_for_and_each_wrong_turn_is_explained(name):
    exercise = ols.exercise(name)
    options = set(re.findall(r"- \*\*([a-z])\.\*\*", exercise.statement))
    for part, answer in exercise.answers.items():
        assert f"`my_{part}`" in exercise.statement
        if isinstance(answer, Choice):
            assert answer.right | answer.reasons.keys() == options
        else:
            for mistake, value in mistakes_in(answer.traps):
                assert mistake.message.endswith((".", "?"))
                verdict = exercise.check(**{part: value}).verdicts[f"my_{part}"]
                assert mistake.message in verdict.message or verdict.status == "too rounded"


@pytest.mark.parametrize("name", IDS)
def test_hints_are_staged_and_the_solution_is_folded(name):
    exercise = ols.exercise(name)
    shown, folded = exercise._repr_markdown_().split("<details>", 1)
    assert len(exercise.hints) >= 2
    assert exercise.statement in shown
    assert exercise.solution in folded.split("<summary><b>Solution")[1]
    assert exercise.hints[-1] in folded.split("</details>")[0]
    assert "<details open" not in folded
    assert all(text.count("$") % 2 == 0 for text in (shown, *exercise.hints, exercise.solution))


def test_answers_go_in_order_or_by_name_and_may_be_left_out():
    check = ols.exercise("read-the-cross-products").check
    assert check(8, 2.5, 42)
    assert check(8, spread=42, my_mean=2.5)
    assert [v.status for v in check(mean=4.5).verdicts.values()] == ["blank", "mistake", "blank"]
    for call in (lambda: check(1, 2, 3, 4), lambda: check(8, n=8), lambda: check(average=2.5)):
        with pytest.raises(ols.DataError, match=r"check\(n, mean, spread\)"):
            call()


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("bd", "right"),
        ("D, b", "right"),
        ("(b) and (d)", "right"),
        (["b", "d"], "right"),
        ("b", "wrong"),
        ("abcd", "wrong"),
        ("z", "unreadable"),
        ("", "unreadable"),
        (np.ones(3), "unreadable"),
        (..., "blank"),
    ],
)
def test_choices_as_people_type_them(answer, status):
    assert ols.exercise("could-be-residuals").check(answer).verdicts["my_vectors"].status == status


def test_a_slip_is_named_once_and_then_followed():
    plant = ols.load("stackloss")
    fit = ols.regress(plant, "STACKLOSS", ["AIRFLOW", "WATERTEMP", "ACIDCONC"])
    s2 = np.mean(fit.e**2)
    feedback = ols.exercise("from-residuals-to-errors").check(
        s2, s2**0.5, s2**0.5 * np.sqrt(np.diag(fit.xtx_inv))
    )
    assert [v.status for v in feedback.verdicts.values()] == ["mistake", "follows", "follows"]
    assert "You divided by n." in repr(feedback)


def test_an_asterisk_in_feedback_is_not_taken_for_emphasis():
    feedback = ols.exercise("undo-a-matrix").check(1 / np.array([[4, 6], [6, 10]]))
    assert r"G\*\*-1" in feedback._repr_markdown_()


def test_a_wrong_id_and_a_checked_proof_are_explained():
    with pytest.raises(ols.DataError, match="Try six-sums"):
        ols.exercise("six_sums")
    with pytest.raises(ols.DataError, match=r"no exercise called '3\.1'"):
        ols.exercise(3.1)
    with pytest.raises(ols.DataError, match="A proof has no check"):
        ols.exercise("same-plane").check()


def test_an_authors_misspelt_names_never_reach_a_student(tmp_path):
    with pytest.raises(ols.DataError, match="'r_for_r22' is neither"):
        Value(0.75, {"r_for_r22": 0.866})
    text = "## a: A\n`my_r2`?\n### Key\n```python\nanswers = {'rr': Value(1)}\n```\n### Solution\n"
    (tmp_path / "own.md").write_text(text, encoding="utf-8")
    with pytest.raises(ols.DataError, match="does not ask for `my_rr`"):
        ols.exercise("a", tmp_path / "own.md")


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("direct-and-indirect", (0.08715, -0.09333 + 0.08715)),
        ("celsius-to-fahrenheit", ([[1, -32 / 1.8], [0, 1 / 1.8]], [40 + 32 * 9, 1.8 * 9])),
        ("read-the-cross-products", (3, 20 / 3)),
        ("undo-a-matrix", ([[10, -6], [-6, 4]], [-4, 12])),
        ("end-points-rival", ([-0.2, 0, 0, 0, 0.2], 0.32)),
        ("two-lost-residuals", ([1, 3], 19 / 3)),
        ("angle-of-fit", (0.25, 60)),
        ("vif-by-hand", (0.9136, 1 / 0.0864)),
        ("twice-the-income", (85.6, 0.6496)),
    ],
)
def test_a_right_step_after_a_wrong_one_is_no_mistake(name, answers):
    first, second, *_ = ols.exercise(name).check(*answers).verdicts.values()
    assert (first.right, second.status) == (False, "follows")


def test_feedback_accuses_nobody_of_what_they_did_not_do():
    constant = ols.regress(ols.load("bank_wages"), "LOGSAL", ["GENDER"]).b[0]
    assert "belongs to the constant" in repr(ols.exercise("gap-at-equal-education").check(constant))
    assert "X'X" not in repr(ols.exercise("undo-a-matrix").check(z=[200, 324]))
    assert ols.drill("book", 2).check(0.03, 0.17, 1.25).verdicts["my_second"].right


def test_two_mistakes_that_give_one_number_are_both_offered():
    fit = ols.regress(ols.load("trees"), "WEIGHT", ["DBH"])
    verdict = judge(fit.residual_ss / 46, "s2", Working(fit.X, fit.y))
    for key in ("n_minus_1_for_df", "constant_not_counted"):
        assert MISTAKES[key].message in verdict.message

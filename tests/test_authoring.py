"""Extending the course from outside the package: the docs page as it stands, and authors' slips."""

import re
from pathlib import Path

import pytest

import ols_widgets as ols
from ols_widgets.authoring import Mistake, Points, Value, Working, judge
from ols_widgets.exercises.markdown import code_in

PAGE = (Path(__file__).parents[1] / "docs" / "authoring.md").read_text(encoding="utf-8")
FILE = re.compile(r"^````markdown\n(.*?)^````", re.MULTILINE | re.DOTALL)
WEEK = FILE.search(PAGE)[1]


@pytest.fixture
def week(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("week3.md").write_text(WEEK, encoding="utf-8")
    return Path("week3.md")


def test_the_page_runs_with_no_deep_import(week):
    code = code_in(FILE.sub("", PAGE))
    assert set(re.findall(r"from (ols_widgets\S*) import", code)) == {"ols_widgets.authoring"}
    names = {}
    exec(code, names)
    assert "s = 0.1778" in names["Residuals"]().scene.message  # as in Exhibit 3.5
    assert names["Residuals"](ols.load("trees"), "WEIGHT", "DBH").figure().axes


def test_the_starter_with_the_solution_in_it_passes(week):
    exercise = ols.exercise("shop-sales", week)
    *start, check = exercise.starter.split("\n")
    names = {"ols": ols}
    exec("\n".join(["import numpy as np", *start, code_in(exercise.solution)]), names)
    assert eval(check, names).right


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "  \n").encode(),
        lambda text: text.replace("### Hint", "###  hint").encode(),
        lambda text: text.replace("```python\n", "```Python\n## A comment\n### Another\n").encode(),
    ],
)
def test_a_file_as_people_save_it(week, save):
    week.write_bytes(save(WEEK))
    exercise = ols.exercise("shop-sales", week)
    assert (exercise.title, len(exercise.hints)) == ("Staff and sales", 2)
    assert exercise.check(1.4, "a").right


def test_an_edit_is_seen_at_once(week):
    assert ols.exercise("shop-sales", week).title == "Staff and sales"
    week.write_text(WEEK.replace("Staff and sales", "Sales"), encoding="utf-8")
    assert ols.exercise("shop-sales", week).title == "Sales"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("## shop-sales: ", "## Shop sales, ", "should look like"),
        ("## shop-sales", "# shop-sales", "holds no exercise"),
        ("## shop-sales", "## shop_sales", "Try shop_sales"),
        ("### Hint", "### Tip", '"### Tip". Choose from Data'),
        ("### Solution", "### Hint", "exactly one"),
        ("### Key\n\n```python", "### Key\n\n```", "Key of 'shop-sales' needs a block"),
        ("answers =", "answer =", "must set answers"),
        ('Computed(working, "b", 1)', "1.4", "Computed, Value or Choice"),
        ('"b", 1', '"beta", 1', "no quantity called 'beta'"),
        ('"b", 1', '"b", 2', "Key of 'Staff and sales' fails with IndexError"),
        ("shop_staff = np.array", "shop_staff = numpy.array", "Data of .* NameError"),
        (WEEK, WEEK * 2, "Two exercises"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_file_is_explained(week, old, new, message):
    assert old in WEEK
    week.write_text(WEEK.replace(old, new), encoding="utf-8")
    with pytest.raises(ols.DataError, match=rf"(?s)week3\.md: .*{message}"):
        ols.exercise("shop-sales", week)


def test_a_file_that_cannot_be_read_is_explained(week):
    with pytest.raises(ols.DataError, match="beside the notebook"):
        ols.exercise("shop-sales", "week4.md")
    week.write_text(WEEK, encoding="utf-16")
    with pytest.raises(ols.DataError, match="UTF-8"):
        ols.exercise("shop-sales", week)


HALVED = Mistake("halved", "Halved", "You halved it.", [{"s2": lambda s2: s2 / 2}])


def test_an_own_mistake_is_traced_only_where_it_was_given(trees):
    se = trees.se / 2**0.5
    assert judge(se, "se", Working(trees.X, trees.y, mistakes=[HALVED])).mistake is HALVED
    assert judge(se, "se", Working(trees.X, trees.y)).status == "wrong"
    assert Value(2.5, {HALVED: 1.25}).judge(1.25, {}).mistake is HALVED


def test_an_own_mistake_earns_half_in_an_assignment(trees):
    ps = ols.assignment("a", "s1", ols.load("trees"), rows=47, answers={})
    ps.script.variables = {"s2": trees.s2 / 2, "f": lambda X, y: ols.fit(X, y).s2 / 2}
    key = ps.key(trees, mistakes=[HALVED])
    assert (key.mark("s2"), key.mark_function("f", "s2")) == (0.5, 0.5)
    assert [mark.mistake_title for mark in ps.script.marks] == ["Halved"] * 2


@pytest.mark.parametrize(
    ("key", "slips", "message"),
    [
        ("mine", [{"variance": lambda n: n}], "no quantity called 'variance'"),
        ("mine", [{"s2": lambda ssr, n: ssr / n}], "no quantity called 'ssr'"),
        ("mine", {"s2": lambda n: n}, "list of dicts"),
        ("mine", [{"s2": 3.0}], "list of dicts"),
    ],
)
def test_a_mistake_that_could_never_be_recognised_is_refused(trees, key, slips, message):
    with pytest.raises(ols.DataError, match=message):
        Working(trees.X, trees.y, mistakes=[Mistake(key, "Title", "Message.", slips)])


def test_a_colour_in_place_of_a_role_names_the_roles():
    with pytest.raises(ols.DataError, match=r"one of 'y', 'fit'.* not 'red'"):
        Points(0, 0, "red")

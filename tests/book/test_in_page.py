"""The page's Python, run natively."""

import random

import numpy as np
import pytest
import scipy.stats

import ols_widgets as ols
from book.in_page import exercises, stats, widgets
from book.in_page.links import Linked
from ols_widgets.widgets.controls import SLIDERS, option_values
from scripts.lab import WIDGETS


def random_gesture(widget, chance):
    """What the browser would send for a control, a handle or an entry of a matrix."""
    frame = widget._shell.frame
    handles = [m["ways"] for panel in frame["panels"] for m in panel["marks"] if "ways" in m]
    if handles and chance.random() < 0.3:
        return {w["name"]: w["value"] * chance.uniform(0.5, 1.5) for w in chance.choice(handles)}
    if "A[1,2]" in frame["board"] and chance.random() < 0.2:
        return {"A[1,2]": "0.5"}
    name = chance.choice([name for name in widget.controls if name != "reset"])
    control = widget.controls[name]
    if isinstance(control, SLIDERS):
        return {name: chance.uniform(control.min, control.min + (control.max - control.min) / 2)}
    if control.has_trait("options"):
        return {name: str(chance.choice(option_values(control)))}
    return {name: not widget.values[name]}


@pytest.mark.parametrize("name", sorted(set(WIDGETS) - {"Workbench"}))
def test_a_link_brings_back_any_state(name):
    program, chance = f"import ols_widgets as ols\nols.{name}()", random.Random(name)
    assert widgets.start("worked", program, "")["state"] == ""
    for _ in range(3):
        for _ in range(3):
            gesture = random_gesture(widgets._OPEN["worked"].widget, chance)
            worked = widgets.move("worked", {"values": gesture})
        linked = widgets.start("linked", program, worked["state"])
        if name == "SelectVariables":  # Its table also shows the model before this one.
            linked["frame"]["details"] = worked["frame"]["details"]
        assert linked == worked | {"fits": True}


def test_a_link_as_a_lecturer_stored_it():
    widget = ols.Sampling()
    assert Linked(widget).restore("fault=heteroskedastic&robust=true&(moved)=%5B%22robust%22%5D")
    assert "94.8%" in widget.scene.message  # as chapter 13 says


def test_a_link_can_undo_what_the_chapter_set():
    program = "import ols_widgets as ols\nw = ols.DegreesOfFreedom()\nw.set({'k': 1})\nw"
    widgets.start("worked", program, "")
    reset = widgets.move("worked", {"reset": True})
    assert widgets.start("linked", program, reset["state"])["frame"] == reset["frame"]


@pytest.mark.parametrize("state", ["gone=1", "x=abc", "x=null", "placed=[[9999,[1,1]]]", "x=NaN"])
def test_a_link_that_does_not_fit_gives_the_chapters_widget(state):
    program = "import ols_widgets as ols\nols.Leverage()"
    assert widgets.start("w", program, state) == widgets.start("w", program, "") | {"fits": False}


@pytest.mark.parametrize(("name", "df"), [("t", [3]), ("t", [45]), ("f", [2, 34]), ("norm", [])])
def test_the_distributions_agree_with_scipy(name, df):
    ours, theirs = getattr(stats, name), getattr(scipy.stats, name)
    places, chances = [-2.5, 0, 0.3, 4], [0.01, 0.5, 0.975]
    for method, given in ("sf", places), ("cdf", places), ("ppf", chances), ("isf", chances):
        expected = getattr(theirs, method)(given, *df)
        assert getattr(ours, method)(given, *df) == pytest.approx(expected, rel=1e-9, abs=1e-14)
        assert getattr(ours(*df), method)(given) == pytest.approx(expected, rel=1e-9, abs=1e-14)
    assert isinstance(stats.t.ppf(0.975, df=45), float)


def check(code):
    return exercises.check("from-the-sums-alone", None, code)


def test_a_box_holds_the_starter_without_its_check():
    assert exercises.sheet("from-the-sums-alone", None)["starter"] == "my_xty = ...\nmy_b = ..."
    assert exercises.sheet("quadratic-gradient", None)["starter"] == ""


def test_a_box_prints_as_a_cell_does_and_may_hold_the_notebooks_check():
    answers = "my_xty = [230, 1203]\nmy_b = np.array([8.6, 3.2000001])\n"
    assert check(answers + "my_b")["printed"] == "[8.6 3.2]\n"
    pasted = check(answers + 'ols.exercise("from-the-sums-alone").check(my_xty, my_b)')
    assert (pasted["printed"], pasted["right"]) == ("", True)
    assert not check("")["right"]  # Nothing is left over from the last run.
    assert len(check("for i in range(10**4): print(i)")["printed"]) < exercises.MOST_PRINTED + 20
    check("np.linalg.solve = 3")
    assert callable(np.linalg.solve)
    assert np.get_printoptions()["precision"] == 8


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("a = 1\nnp.ones(2) @ np.ones(3)", "Line 2: np.ones(2) @ np.ones(3)\nValueError: matmul"),
        ("def f():\n    return 1 / 0\nf()", "Line 2: return 1 / 0\nZeroDivisionError"),
        ("my_b = (1,\n", "Line 1"),
        ("my_b = b", "quotation marks"),
        ("exit()", "Line 1: exit()"),
    ],
)
def test_an_error_names_the_students_line(code, words):
    assert words in check(code)["error"]


@pytest.mark.parametrize("style", ["book", "sas", "tests"])
def test_a_drill_needs_no_typesetting(style):
    assert not any("$" in str(exercises.drill(style, seed)) for seed in range(12))

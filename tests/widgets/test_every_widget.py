"""What holds for every widget: each control, at its ends and at random, on all sorts of data."""

import gc
import inspect
import json
import re
import subprocess
import sys
import xml.etree.ElementTree as ET

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from ipywidgets.widgets.widget import _instances
from matplotlib.figure import Figure
from matplotlib.text import Text

import ols_widgets as ols
from ols_widgets.authoring import Explorer, Scene, slider
from ols_widgets.drawing.live import UNIT
from ols_widgets.widgets.controls import nearest
from scripts.lab import WIDGETS

WITH_DATA = [name for name in WIDGETS if "data" in inspect.signature(getattr(ols, name)).parameters]


def choices(control):
    """Some values of a control, its ends among them."""
    if isinstance(control, ipywidgets.FloatLogSlider):
        return 10.0 ** np.linspace(control.min, control.max, 9)
    if control.has_trait("step"):
        return [nearest(control, value) for value in np.linspace(control.min, control.max, 9)]
    if isinstance(control, ipywidgets.SelectMultiple):
        return [(), *((option,) for option in control.options)]
    if control.has_trait("options"):
        return [option[1] if isinstance(option, tuple) else option for option in control.options]
    return [False, True] if isinstance(control, ipywidgets.ToggleButton) else []


def move_at_random(widget, rng):
    control = rng.choice([c for name, c in widget.controls.items() if name != "reset"])
    if isinstance(control, ipywidgets.Button):
        control.click()
    elif len(values := choices(control)):
        control.value = values[rng.integers(len(values))]


def assert_no_key_mark_is_clipped(panel, values):
    """Data, bars and whatever can be dragged. In space, the view is fitted around them."""
    if panel["camera"]:
        return
    for mark in panel["marks"]:
        is_key = mark["kind"] in ("Points", "Handle") or mark["key"] in ("bars", "region")
        # Far draws are counted in words, and a line that is far off keeps its grips on the edge.
        may_leave = mark["key"] in ("b", "whole line", "left end", "right end")
        if is_key and mark["opacity"] and not may_leave:
            places = [place for place in mark["at"] if place is not None]
            assert all(0 <= place <= UNIT for place in places), (mark["key"], values)


def check(widget):
    scene, frame = widget.scene, widget._shell.frame
    assert scene.message
    assert "could not be drawn" not in scene.message, widget.values
    html = "".join(frame[part] for part in ("board", "details", "controls", "more", "notes"))
    words = "".join(ET.fromstring(f"<div>{html}</div>").itertext()) + scene.message
    assert not re.search(r"\b(nan|inf)\b", words + json.dumps(frame, allow_nan=False), re.I)
    for panel in frame["panels"]:
        assert_no_key_mark_is_clipped(panel, widget.values)
    if getattr(widget, "fit", None):
        fit = widget.fit
        lengths = np.linalg.norm(fit.X, axis=0)
        size = lengths * (np.linalg.norm(fit.y) + lengths @ np.abs(fit.b))
        assert (np.abs(fit.X.T @ (fit.y - fit.X @ fit.b)) <= 1e-12 * size).all()


def exercise(widget, moves):
    opening = widget.scene.message
    assert not widget.scene.is_error, opening
    for control in widget.controls.values():
        values = choices(control)
        for value in [values[0], values[-1]] if len(values) else []:
            control.value = value
            check(widget)
        widget.controls["reset"].click()
    rng = np.random.default_rng(0)
    for _ in range(moves):
        move_at_random(widget, rng)
        check(widget)
    widget.controls["reset"].click()
    assert widget.scene.message == opening


@pytest.mark.parametrize("name", WIDGETS)
def test_on_the_books_example(name):
    widget = getattr(ols, name)()
    exercise(widget, 60)
    assert isinstance(widget.figure(), Figure)
    assert all(type(c).__module__.startswith("ipywidgets.") for c in widget.controls.values())
    assert all(control.description for control in widget.controls.values())
    bundle, metadata = widget._repr_mimebundle_()
    assert bundle["text/plain"] == f"<{name} widget>"
    assert bundle["image/png"].startswith("iVBOR")
    assert metadata["image/png"]["alt"] == widget.scene.message


def users_data(kind):
    rng = np.random.default_rng(3)
    n, k = {"5 rows": (5, 1), "20 regressors": (60, 20), "100,000 rows": (100_000, 2)}.get(
        kind, (40, 3)
    )
    data = pd.DataFrame(rng.normal(size=(n, k + 1))).add_prefix("v")
    data["v0"] += data.sum(axis=1)
    match kind:
        case "odd names":
            data.columns = ["名前", "<b>x</b>", "cost in $ and $", "reset"]
        case "text and gaps":
            data["v1"] = rng.choice(["north", "south", "east"], n)
            data.loc[[3, 7], "v2"] = np.nan
            data.index = [f"case {i}" for i in range(n)]
        case "a dummy first":
            data["v1"] = np.arange(n) % 2
        case "long names":
            data.columns = [f"{name}: the household's spending in the past year" for name in data]
        case "odd units":
            data = data * [1e-9, 50, 1e12, 1] + [0, 1.7e9, 0, 1990]
    return data, data.columns[0], list(data.columns[1:])


KINDS = ["5 rows", "20 regressors", "100,000 rows", "odd names", "text and gaps", "odd units"]
KINDS += ["a dummy first", "long names"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", WITH_DATA)
def test_on_users_data(name, kind):
    widget = getattr(ols, name)(*users_data(kind))
    if kind == "text and gaps":
        assert any("2 of 40 rows dropped" in note for note in widget.scene.notes)
    if kind == "odd names":
        frame = widget._shell.frame
        captions = [panel["caption"] for panel in frame["panels"]]
        assert "<b>x" not in "".join(
            [frame["board"], frame["details"], frame["controls"], *captions]
        )
        assert widget._repr_mimebundle_()[0]["image/png"]
    exercise(widget, 3 if kind == "100,000 rows" else 10)


@pytest.mark.parametrize("y", [[1.0] * 6, [1, 2, 3, 5, 8, 9], [1, 2, 2, 2, 2, 1]])
@pytest.mark.parametrize("name", WITH_DATA)
def test_degenerate_data_are_drawn_or_explained(name, y):
    try:
        widget = getattr(ols, name)({"x": [1, 2, 3, 5, 8, 9], "y": y}, "y", ["x"])
    except ols.DataError as error:
        assert "perfect" in str(error)
    else:
        exercise(widget, 10)


@pytest.mark.slow
@pytest.mark.parametrize("name", WIDGETS)
def test_nothing_piles_up_over_1000_moves(name):
    widget, rng = getattr(ols, name)(), np.random.default_rng(1)
    counts = []
    for _ in range(2):
        for _ in range(500):
            move_at_random(widget, rng)
        widget.reset()
        gc.collect()
        counts.append((len(_instances), len(gc.get_objects())))
    assert counts[1][0] == counts[0][0]
    assert counts[1][1] - counts[0][1] < 500


@pytest.mark.parametrize("name", WIDGETS)
def test_closing_leaves_nothing(name):
    before = set(_instances)
    widget = getattr(ols, name)()
    widget.close()
    widget.close()
    assert set(_instances) <= before


@pytest.mark.parametrize("name", WIDGETS)
def test_a_slide_is_wide_and_legible_and_has_no_caption(name):
    widget = getattr(ols, name)()
    slide = widget.figure("slide")
    assert slide.get_size_inches() == pytest.approx([40 / 3, 7.5])
    texts = [text for text in slide.findobj(Text) if text.get_text() and text.get_visible()]
    unseen = [axis for axes in slide.axes if not axes.axison for axis in (axes.xaxis, axes.yaxis)]
    hidden = {text for axis in unseen for text in axis.findobj(Text)}
    assert min(text.get_fontsize() for text in texts if text not in hidden) >= 16
    words = " ".join(text.get_text() for text in texts)
    assert widget.scene.message[:25] not in words
    assert "drag" not in words.lower()
    with pytest.raises(ols.DataError, match="slide"):
        widget.figure("poster")


@pytest.mark.parametrize("name", WIDGETS)
def test_a_widget_opens_with_few_controls_and_has_them_all_somewhere(name):
    widget = getattr(ols, name)()
    frame = widget._shell.frame
    first, more = (ET.fromstring(f"<div>{frame[part]}</div>") for part in ("controls", "more"))
    shown = [
        c for c in first.findall("*/*") if "control" in c.get("class") and "hidden" not in c.attrib
    ]
    assert len([c for c in shown if c.find("button[@aria-pressed]") is None]) <= 4
    named = {node.get("data-name") for part in (first, more) for node in part.iter()}
    assert set(widget.controls) - named <= {"reset", "upload"}


def test_a_typed_value_is_kept_and_a_dragged_one_goes_to_a_step():
    widget = ols.Rescale()
    for sent, meant in [
        ("12", 12),
        ("0,5", 0.5),
        ("1/8", 0.125),
        ("1,000", 0.125),
        ("twelve", 0.125),
        (12.3, 13),
    ]:
        widget.receive({"values": {"EDUC": sent}, "id": sent})
        assert (widget.controls["EDUC"].value, widget._shell.frame["answers"]) == (meant, sent)
    assert nearest(widget.controls["EDUC"], 0.00104) == 0.001
    assert nearest(widget.controls["shift"], 0.31) == 0.3


def test_an_authors_own_kind_of_control_and_changes_to_a_control_are_shown():
    class Own(Explorer):
        def draw(self, values):
            return Scene(message=f"{values['box']} {values['n']}")

    box, n = ipywidgets.Checkbox(False), slider("n", 1, 0, 5, 1)
    widget = Own({"box": box, "n": n})
    box.value, n.max = True, 9
    assert box in widget.children
    assert widget.scene.message == "True 1"
    assert 'max="9' in widget._shell.frame["controls"]


@pytest.mark.slow
def test_a_first_widget_does_not_load_matplotlib():
    code = "import sys, ols_widgets as o; o.Rescale()._repr_mimebundle_(); print(*sys.modules)"
    assert "matplotlib" not in subprocess.check_output([sys.executable, "-c", code], text=True)


def test_a_fault_is_shown_in_place(monkeypatch):
    widget = ols.DegreesOfFreedom()
    monkeypatch.setattr(widget, "draw", lambda values: 1 / 0)
    widget.controls["k"].value = 3
    assert widget._shell.frame["is_error"]
    assert "ZeroDivisionError" in widget._shell.frame["message"]


@pytest.mark.parametrize(
    ("typed", "value", "words"),
    [
        ("12", 10, "“size” goes from 0 to 10, so it stops short of 12. Drawn."),
        ("−1", 0, "“size” goes from 0 to 10, so it stops short of −1. Drawn."),
        ("1,000", 5, "“1,000” is not clear as a number. Type one such as 1000, 0.5 or 1/3. Drawn."),
        ("10", 10, "Drawn."),
    ],
)
def test_a_typed_number_that_is_not_taken_is_answered_once(typed, value, words):
    class Plain(Explorer):
        def draw(self, values):
            return Scene(message="Drawn.")

    widget = Plain({"size": slider("size", 5, 0, 10, 0.5)})
    widget.receive({"values": {"size": typed}})
    assert (widget.values["size"], widget._shell.frame["message"]) == (value, words)
    widget.receive({"values": {"size": 99}})
    assert widget._shell.frame["message"] == "Drawn."

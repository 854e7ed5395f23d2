"""What holds for every widget: each control, at its ends and at random, on all sorts of data."""

import gc
import inspect
import xml.etree.ElementTree as ET

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from ipywidgets.widgets.widget import _instances
from matplotlib.figure import Figure

import ols_widgets as ols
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


def check(widget):
    scene, frame = widget.scene, widget._shell.frame
    assert scene.message
    assert "could not be drawn" not in scene.message, widget.values
    assert "nan" not in frame["picture"] + frame["details"].lower() + scene.message
    ET.fromstring(f"<div>{frame['picture']}{frame['details']}</div>")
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
    exercise(widget, 80)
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
        case "odd units":
            data = data * [1e-9, 50, 1e12, 1] + [0, 1.7e9, 0, 1990]
    return data, data.columns[0], list(data.columns[1:])


KINDS = ["5 rows", "20 regressors", "100,000 rows", "odd names", "text and gaps", "odd units"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", WITH_DATA)
def test_on_users_data(name, kind):
    widget = getattr(ols, name)(*users_data(kind))
    if kind == "text and gaps":
        assert any("2 of 40 rows dropped" in note for note in widget.scene.notes)
    if kind == "odd names":
        assert "<b>" not in widget._shell.frame["picture"] + widget._shell.frame["details"]
        assert widget._repr_mimebundle_()[0]["image/png"]
    exercise(widget, 3 if kind == "100,000 rows" else 15)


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


def test_a_fault_is_shown_in_place(monkeypatch):
    widget = ols.DegreesOfFreedom()
    monkeypatch.setattr(widget, "draw", lambda values: 1 / 0)
    widget.controls["k"].value = 3
    assert widget._shell.frame["is_error"]
    assert "ZeroDivisionError" in widget._shell.frame["message"]

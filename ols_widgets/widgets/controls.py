"""Stock ipywidgets controls, set up the same way for every widget."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any

import ipywidgets


def _named(label: str) -> dict[str, Any]:
    """A label that may hold a user's column name, which MathJax must not typeset."""
    inert = re.sub(r"[$\\]", lambda sign: f"<span>&#{ord(sign[0])};</span>", escape(label, False))
    return {"description": inert, "description_allow_html": True}


def slider(
    label: str, value: float, low: float, high: float, step: float
) -> ipywidgets.IntSlider | ipywidgets.FloatSlider:
    """Whole-number arguments give whole-number values."""
    if all(isinstance(number, int) for number in (value, low, high, step)):
        return ipywidgets.IntSlider(value, low, high, step, **_named(label))
    decimals = max(-math.floor(math.log10(step) + 1e-9), 0)
    readout = f".{decimals}f" if decimals < 6 and max(-low, high) < 1e7 else ".4g"
    return ipywidgets.FloatSlider(
        value, min=low, max=high, step=step, **_named(label), readout_format=readout
    )


def round_step(span: float) -> float:
    """1, 2 or 5 times a power of ten, which cuts `span` into 100 to 250 steps."""
    power = 10.0 ** math.floor(math.log10(span / 100))
    return max(step * power for step in (1, 2, 5) if step * power <= span / 99.9)


def slider_through(
    label: str, mark: float, ends: Iterable[float], start: float
) -> ipywidgets.FloatSlider:
    """A slider between about these ends, opening near `start`, whose steps land on `mark`."""
    low, high = ends
    step = round_step(high - low)
    value, low, high = (mark + round((end - mark) / step) * step for end in (start, low, high))
    return slider(label, value, low, high, step)


def log_slider(label: str, value: float = 1.0) -> ipywidgets.FloatLogSlider:
    return ipywidgets.FloatLogSlider(
        value, min=-4, max=4, step=0.1, **_named(label), readout_format=".2r"
    )


def menu(label: str, options: Iterable[object], index: int = 0) -> ipywidgets.Dropdown:
    return ipywidgets.Dropdown(options=list(options), index=index, description=label)


def column_menu(
    label: str, names: Sequence[str], index: int, first: int = 0
) -> ipywidgets.Dropdown:
    """A menu of columns from `first` on, whose value is the column's position."""
    return menu(label, [(name, j) for j, name in enumerate(names)][first:], index - first)


def several(label: str) -> ipywidgets.SelectMultiple:
    return ipywidgets.SelectMultiple(description=label, rows=4)


def text(label: str, hint: str) -> ipywidgets.Text:
    return ipywidgets.Text(description=label, placeholder=hint, continuous_update=False)


def toggle(label: str, value: bool) -> ipywidgets.ToggleButton:
    return ipywidgets.ToggleButton(value, description=label)


def button(label: str) -> ipywidgets.Button:
    return ipywidgets.Button(description=label)


def nearest(control: ipywidgets.DOMWidget, value: Any) -> Any:
    """The step of a slider that is nearest to a dragged value."""
    if not control.has_trait("step"):
        return value
    return control.min + round((value - control.min) / control.step) * control.step


@contextmanager
def moved_quietly(control: ipywidgets.DOMWidget) -> Iterator[None]:
    """Tell the browser of a slider's new value afterwards, and in a way that it does not answer.

    A float slider that updates continuously sends each value back, rounded a little differently.
    In the middle of a drag, that late answer would undo the next move.
    """
    if not isinstance(control, ipywidgets.FloatSlider):
        yield
        return
    with control.hold_sync():
        control.continuous_update = False
        yield
    control.continuous_update = True

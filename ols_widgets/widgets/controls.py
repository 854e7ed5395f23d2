"""Stock ipywidgets controls, set up the same way for every widget. They hold a widget's state."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import ipywidgets

from ols_widgets.tables import number

SLIDERS = (ipywidgets.IntSlider, ipywidgets.FloatSlider, ipywidgets.FloatLogSlider)


class Group(NamedTuple):
    """The names of controls that belong together. A `folded` group is one click away."""

    title: str
    names: Sequence[str]
    folded: bool = False


def slider(
    label: str, value: float, low: float, high: float, step: float
) -> ipywidgets.IntSlider | ipywidgets.FloatSlider:
    """Whole-number arguments give whole-number values."""
    if all(isinstance(number, int) for number in (value, low, high, step)):
        return ipywidgets.IntSlider(value, low, high, step, description=label)
    return ipywidgets.FloatSlider(value, min=low, max=high, step=step, description=label)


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
    return ipywidgets.FloatLogSlider(value, min=-4, max=4, step=0.05, description=label)


def menu(label: str, options: Iterable[object], index: int = 0) -> ipywidgets.Dropdown:
    return ipywidgets.Dropdown(options=list(options), index=index, description=label)


def column_menu(
    label: str, names: Sequence[str], index: int, first: int = 0
) -> ipywidgets.Dropdown:
    """A menu of columns from `first` on, whose value is the column's position."""
    return menu(label, [(name, j) for j, name in enumerate(names)][first:], index - first)


def several(label: str) -> ipywidgets.SelectMultiple:
    return ipywidgets.SelectMultiple(description=label)


def text(label: str, hint: str) -> ipywidgets.Text:
    return ipywidgets.Text(description=label, placeholder=hint, continuous_update=False)


def toggle(label: str, value: bool) -> ipywidgets.ToggleButton:
    return ipywidgets.ToggleButton(value, description=label)


def button(label: str) -> ipywidgets.Button:
    return ipywidgets.Button(description=label)


def nearest(control: ipywidgets.DOMWidget, value: float) -> float:
    """The step of a slider that is nearest to a dragged value."""
    if isinstance(control, ipywidgets.FloatLogSlider):
        power = math.log(value, control.base) if value > 0 else control.min
        return float(f"{control.base ** _on_a_step(control, power):.2g}")
    return _on_a_step(control, value)


def _on_a_step(control: ipywidgets.DOMWidget, place: float) -> float:
    place = min(max(place, control.min), control.max)
    stepped = control.min + round((place - control.min) / control.step) * control.step
    return round(stepped, 9 - math.floor(math.log10(control.step)))  # 0.3, not 0.30000000000000004


def typed_number(typed: str) -> float | None:
    """A number as people type it, such as −0,5 or 1/1000. None for no number, and for 1,000."""
    if re.search(r"(?<!\d)[1-9]\d{0,2},\d{3}(?!\d)", typed):
        return None
    top, _, bottom = typed.replace("−", "-").replace(",", ".").partition("/")
    try:
        value = float(top) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        return None
    return value if math.isfinite(value) else None


def option_values(control: ipywidgets.DOMWidget) -> Sequence[Any]:
    return control._options_values


def received(control: ipywidgets.DOMWidget | None, sent: Any) -> Any:
    """The value that the browser means by `sent`, or None if the control has no such value.

    A number that was typed comes as text, and is kept exactly. One that was dragged goes to the
    nearest step. A menu's choice comes as the text of its value.
    """
    if _is_typed_number(control, sent):
        value = typed_number(sent)
        return round(value) if value and isinstance(control, ipywidgets.IntSlider) else value
    if sent is not None and isinstance(control, SLIDERS):
        return nearest(control, sent)
    if isinstance(control, ipywidgets.SelectMultiple):
        return tuple(value for value in option_values(control) if str(value) in sent)
    if isinstance(control, ipywidgets.Dropdown):
        return next((value for value in option_values(control) if str(value) == sent), None)
    return sent


def objection(control: ipywidgets.DOMWidget | None, sent: Any) -> str:
    """Why a typed number is not taken as it is, if it is not."""
    if not (_is_typed_number(control, sent) and sent.strip()):
        return ""
    value = typed_number(sent)
    if value is None:
        return f"“{sent[:30]}” is not clear as a number. Type one such as 1000, 0.5 or 1/3."
    if control is None:
        return ""
    low, high = control.min, control.max
    if isinstance(control, ipywidgets.FloatLogSlider):
        low, high = control.base**low, control.base**high
    if math.isclose(value, min(max(value, low), high), rel_tol=1e-6, abs_tol=1e-15):
        return ""
    ends = f"{number(low, 6)} to {number(high, 6)}"
    return f"“{control.description}” goes from {ends}, so it stops short of {sent.strip()[:30]}."


def _is_typed_number(control: ipywidgets.DOMWidget | None, sent: Any) -> bool:
    return isinstance(sent, str) and (control is None or isinstance(control, SLIDERS))

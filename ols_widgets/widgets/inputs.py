"""Stock controls as plain HTML inputs, which look and work the same in any host."""

import math
from collections.abc import Callable, Container, Iterable, Mapping
from html import escape

import ipywidgets
from ipywidgets import DOMWidget

from ols_widgets.widgets.controls import Group, option_values


def readout(control: DOMWidget) -> str:
    """A slider's value with the decimals of its step, or with more if it has only a few more."""
    value = control.value
    if isinstance(control, ipywidgets.IntSlider):
        return str(value)
    if isinstance(control, ipywidgets.FloatLogSlider):
        return f"{value:.6g}"
    decimals = max(-math.floor(math.log10(control.step) + 1e-9), 0)
    if decimals > 6 or abs(value) >= 1e10:
        return f"{value:z.5g}"
    exact = (d for d in range(decimals, decimals + 3) if abs(value - round(value, d)) < 1e-10)
    return f"{value:z.{next(exact, decimals)}f}"


def _slider(name: str, label: str, control: DOMWidget) -> str:
    place, power = control.value, ""
    if isinstance(control, ipywidgets.FloatLogSlider):
        place, power = math.log(control.value, control.base), f' data-base="{control.base}"'
    shown = readout(control)
    # Round-off must not cost the slider its last step.
    high = control.max + control.step * 1e-6 * isinstance(control.step, float)
    return (
        f'<span class="ols-label" title="{label}">{label}</span>'
        f'<input class="ols-readout" {name} value="{shown}" aria-label="Value of {label}" '
        'autocomplete="off" size="1"/>'
        f'<input type="range" {name}{power} min="{control.min}" max="{high}" '
        f'step="{control.step}" value="{place}" aria-label="{label}" aria-valuetext="{shown}"/>'
    )


def _options(control: DOMWidget) -> Iterable[tuple[str, str]]:
    """The value and the label of each option, escaped."""
    for value, label in zip(option_values(control), control._options_labels, strict=True):
        yield escape(str(value)), escape(label)


def _menu(name: str, label: str, control: DOMWidget) -> str:
    options = "".join(f'<option value="{v}">{text}</option>' for v, text in _options(control))
    return (
        f'<span class="ols-label" title="{label}">{label}</span><select {name} '
        f'value="{escape(str(control.value))}" aria-label="{label}">{options}</select>'
    )


def _pressable(attributes: str, label: str, is_on: bool) -> str:
    state = "true" if is_on else "false"
    return f'<button type="button" {attributes} aria-pressed="{state}">{label}</button>'


def _several(name: str, label: str, control: DOMWidget) -> str:
    buttons = "".join(
        _pressable(f'value="{value}"', text, i in control.index)
        for i, (value, text) in enumerate(_options(control))
    )
    return (
        f'<span class="ols-label">{label}</span>'
        f'<div role="group" {name} aria-label="{label}">{buttons}</div>'
    )


def _toggle(name: str, label: str, control: DOMWidget) -> str:
    return _pressable(name, label, control.value)


def _button(name: str, label: str, _: DOMWidget) -> str:
    return f'<button type="button" {name}>{label}</button>'


def _text(name: str, label: str, control: DOMWidget) -> str:
    return (
        f'<span class="ols-label">{label}</span><input {name} value="{escape(control.value)}" '
        f'placeholder="{escape(control.placeholder)}" aria-label="{label}" size="1"/>'
    )


def _upload(_: str, label: str, control: DOMWidget) -> str:
    return (
        f'<button type="button" data-upload="">{label}</button>'
        f'<input type="file" data-model="{control.model_id}" hidden=""/>'
    )


# The class of each kind of control on the page, and what writes its inside.
KINDS: dict[type, tuple[str, Callable[[str, str, DOMWidget], str]]] = {
    ipywidgets.IntSlider: ("slider", _slider),
    ipywidgets.FloatSlider: ("slider", _slider),
    ipywidgets.FloatLogSlider: ("slider", _slider),
    ipywidgets.Dropdown: ("menu", _menu),
    ipywidgets.SelectMultiple: ("several", _several),
    ipywidgets.ToggleButton: ("button", _toggle),
    ipywidgets.Button: ("button", _button),
    ipywidgets.Text: ("menu", _text),
    ipywidgets.FileUpload: ("button", _upload),
}


def groups_html(
    groups: Iterable[Group], controls: Mapping[str, DOMWidget], idle: Container[str]
) -> str:
    """Idle controls are hidden and not left out, so that the others keep their elements."""
    parts = []
    for title, names, _ in groups:
        inside = "".join(_control(name, controls[name], name in idle) for name in names)
        shown = sum(name not in idle for name in names)
        heading = f'<div class="ols-group-title">{escape(title)}</div>' if title else ""
        parts.append(
            f'<div class="ols-group" role="group" aria-label="{escape(title or "Controls")}" '
            f'style="--count:{shown}"{_hidden(not shown)}>{heading}{inside}</div>'
        )
    return "".join(parts)


def _hidden(is_hidden: bool) -> str:
    return ' hidden=""' if is_hidden else ""


def _control(name: str, control: DOMWidget, is_idle: bool) -> str:
    kind, write = KINDS[type(control)]
    attributes = f'data-name="{escape(name)}"' + ' disabled=""' * control.disabled
    inside = write(attributes, escape(control.description), control)
    return f'<div class="ols-control ols-{kind}"{_hidden(is_idle)}>{inside}</div>'

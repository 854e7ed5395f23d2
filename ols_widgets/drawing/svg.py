"""A scene as SVG and HTML, for the live widget. Colours come from the classes in `stylesheet`."""

import json
from html import escape
from typing import TypedDict

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.drawing.layout import Frame, frames, sample, shorten
from ols_widgets.drawing.scene import PALETTE, Handle, Line, Mark, Points, Scene, Text


class Rendering(TypedDict):
    """The parts of a widget's view. They travel together, so they are never out of step."""

    picture: str
    message: str
    details: str
    is_error: bool


def stylesheet() -> str:
    return "".join(
        f".ols-{role}{{color:{light}}}[data-jp-theme-light=false] .ols-{role}{{color:{dark}}}"
        for role, (light, dark) in PALETTE.items()
    )


def render(scene: Scene) -> Rendering:
    details = "".join(
        f'<div class="ols-table" tabindex="0">{table.html(scene.roles or None)}</div>'
        for table in scene.tables
    )
    details += "".join(f"<p>{escape(note)}</p>" for note in scene.notes)
    if scene.code:
        details += f'<pre tabindex="0">{escape(scene.code)}</pre>'
    return {
        "picture": "".join(_panel(frame, scene.message) for frame in frames(scene)),
        "message": scene.message,
        "details": details,
        "is_error": scene.is_error,
    }


def _panel(frame: Frame, message: str) -> str:
    panel, (width, height), (left, top, wide, tall) = frame.panel, frame.size, frame.box
    axes = "" if panel.bare else f" {panel.y.label} against {panel.x.label}."
    alternative = escape(f"{panel.title}.{axes} {message}")
    turn = f' data-turn="{escape(json.dumps(panel.turn))}"' if panel.turn else ""
    marks = list(frame.marks())
    drawn = "".join(_mark(mark, *frame.pixels(mark.x, mark.y)) for mark in marks)
    handles = "".join(_handle(mark, frame) for mark in marks if isinstance(mark, Handle))
    return (
        f'<svg viewBox="0 0 {width} {height}" class="ols-ink"{turn}>'
        f'<g role="img" aria-label="{alternative}">'
        + _text(8, 10, shorten(panel.title, width * 0.95), "start", 'font-weight="bold"')
        + "".join(_key(*entry) for entry in frame.legend)
        + f'<g transform="translate({left:.1f} {top})">{"" if panel.bare else _axes(frame)}'
        f'<svg width="{wide:.1f}" height="{tall}">{drawn}</svg></g></g>'
        f'<g transform="translate({left:.1f} {top})">{handles}</g></svg>'
    )


def _axes(frame: Frame) -> str:
    panel, (left, _, wide, tall) = frame.panel, frame.box
    grid, labels = f"M0 0H{wide:.1f}V{tall}H0Z", ""
    for value, text in frame.x_ticks:
        x = float(frame.pixels(value, 0)[0])
        grid += f"M{x:.1f} 0V{tall}"
        labels += _text(x, tall + 11, text)
    for value, text in frame.y_ticks:
        y = float(frame.pixels(0, value)[1])
        grid += f"M0 {y:.1f}H{wide:.1f}"
        labels += _text(-5, y, text, "end")
    rotate = f'transform="translate({9 - left:.1f} {tall / 2}) rotate(-90)"'
    return (
        f'<path d="{grid}" class="ols-grid"/><g class="ols-muted">{labels}</g>'
        + _text(wide / 2, tall + 29, shorten(panel.x.label, wide + 20))
        + _text(0, 0, shorten(panel.y.label, tall + 40), "middle", rotate)
    )


def _text(x: float, y: float, text: str, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y + 4:.1f}" text-anchor="{anchor}" {more}>{escape(text)}</text>'


def _key(x: float, y: float, mark: Mark) -> str:
    """A legend entry: a small sample of the mark, and its label."""
    across, down = sample(mark)
    return _mark(mark, x + across, y + down) + _text(x + 19, y, mark.label, "start")


def _path(x: Array, y: Array, template: str) -> str:
    """`template` filled in once per row of x and y, leaving out rows that are not finite."""
    rows = np.stack([x, y], axis=-1).reshape(len(x), 2 * x.shape[1])
    rows = rows[np.isfinite(rows).all(axis=1)].clip(-1e6, 1e6)
    return template * len(rows) % tuple(rows.ravel().tolist())


def _mark(mark: Mark, x: Array, y: Array) -> str:
    style = f'class="ols-{mark.role}"'
    if isinstance(mark, Text):
        left, top = float(x) + mark.offset[0], float(y) - mark.offset[1]
        style = f'class="ols-{mark.role} ols-halo"'
        return _text(left, top, mark.text, mark.anchor, style) if np.isfinite(left + top) else ""
    if isinstance(mark, Handle):
        return ""
    stroke = f'fill="none" stroke="currentColor" stroke-opacity="{mark.opacity:.2f}" stroke-width='
    if isinstance(mark, Points):
        x, y, r = x.reshape(-1, 1), y.reshape(-1, 1), mark.size / 2
        if mark.shape == "ring":
            ring = f"M%.1f %.1fm{-r} 0a{r} {r} 0 1 0 0-.01"
            return f'<path {style} {stroke}"1.3" d="{_path(x, y, ring)}"/>'
        cap = "round" if mark.shape == "dot" else "square"
        path = _path(x, y, "M%.1f %.1fh0")
        return f'<path {style} {stroke}"{mark.size}" stroke-linecap="{cap}" d="{path}"/>'
    x, y = np.atleast_2d(x, y)
    path = _path(x, y, "M" + "%.1f %.1f " * x.shape[1])
    if isinstance(mark, Line):
        dashes = ' stroke-dasharray="5 3"' if mark.dashed else ""
        return f'<path {style} {stroke}"{mark.width}"{dashes} d="{path}"/>'
    return f'<path {style} fill="currentColor" fill-opacity="{mark.opacity:.2f}" d="{path}"/>'


def _handle(handle: Handle, frame: Frame) -> str:
    x, y = frame.pixels(handle.x, handle.y)
    wide, tall = frame.box[2:]
    drag = {
        "controls": handle.controls,
        "at": [float(x), float(y)],
        "size": [wide, tall],
        "from": [frame.panel.x.low, frame.panel.y.high],
        "to": [frame.panel.x.high, frame.panel.y.low],
    }
    return (
        f'<g class="ols-handle ols-{handle.role}" transform="translate({x:.1f} {y:.1f})" '
        f'tabindex="0" role="button" data-drag="{escape(json.dumps(drag))}" '
        f'aria-label="{escape(handle.name)}: drag it, or use the arrow keys">'
        '<circle r="12" fill-opacity=".2"/><circle r="5.5"/></g>'
    )

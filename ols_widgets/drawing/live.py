"""A scene as plain data for the browser, which fits it to any size and glides between scenes.

A place in a flat panel is given in shares of the axes, and one in space in its own units. Either
is multiplied by UNIT and rounded.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any, NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.drawing.layout import thinned, ticks
from ols_widgets.drawing.matrices import Equation
from ols_widgets.drawing.scene import PALETTE, Axis, Handle, Line, Mark, Panel, Points, Scene
from ols_widgets.tables import Table

UNIT = 10_000
_NARROWEST = 230  # the width in pixels that the ticks of a plot must fit in
_STYLES = (
    "shape",
    "size",
    "grab",
    "width",
    "dashed",
    "endless",
    "text",
    "anchor",
    "offset",
    "bold",
)
Json = dict[str, Any]


class Travel(NamedTuple):
    """How far a slider goes, and in what steps."""

    low: float
    high: float
    step: float


def stylesheet() -> str:
    return "".join(
        f".ols-{role}{{color:{light}}}[data-jp-theme-light=false] .ols-{role}{{color:{dark}}}"
        for role, (light, dark) in PALETTE.items()
    )


def frame(scene: Scene, travels: Mapping[str, Travel]) -> Json:
    """All that is shown of a scene. `travels` keeps a dragged handle within its sliders."""
    height = max(scene.height, 140 * scene.panel_rows)
    tall = height / scene.panel_rows - 70
    panels = [_panel(panel, tall, travels) for panel in scene.panels]
    details = _html(scene.folded, scene)
    if scene.code:
        details += f'<pre tabindex="0">{escape(scene.code)}</pre>'
    return {
        "panels": panels,
        "board": _html(scene.in_view, scene),
        "height": height,
        "message": scene.message,
        "notes": "".join(f"<p>{escape(note)}</p>" for note in scene.notes),
        "details": details,
        "has_code": bool(scene.code),
        "unfolds": scene.unfolds,
        "is_error": scene.is_error,
        "row_names": _row_names(scene, panels),
    }


def _html(parts: Iterable[Equation | Table], scene: Scene) -> str:
    return "".join(
        part.html()
        if isinstance(part, Equation)
        else f'<div class="ols-table" tabindex="0">{part.html(scene.roles or None)}</div>'
        for part in parts
    )


def _row_names(scene: Scene, panels: list[Json]) -> dict[str, str]:
    """The names of the drawn observations, where they are other than "row 0", "row 1", ..."""
    if scene.row_name is None:
        return {}
    rows = {row for panel in panels for mark in panel["marks"] for row in mark.get("rows", ())}
    return {str(row): name for row in rows if (name := scene.row_name(row)) != f"row {row}"}


def _panel(panel: Panel, tall: float, travels: Mapping[str, Travel]) -> Json:
    marks, seen = [], Counter[str]()
    for mark in panel.marks:
        family = mark.key or f"{type(mark).__name__} {mark.role} {mark.label}"
        key = f"{family} {seen[family]}" if seen[family] else family
        seen[family] += 1
        marks.append(_mark(thinned(mark, panel), panel, travels) | {"key": key})
    hint = f' <span class="ols-hint">{escape(panel.hint)}</span>' if panel.hint else ""
    legend = "".join(_legend_entry(mark) for mark in panel.marks if mark.label)
    axes = "" if panel.bare else f" {panel.y.label} against {panel.x.label}."
    return {
        "caption": f'<b title="{escape(panel.title)}">{escape(panel.title)}</b>{hint}{legend}',
        "alternative": f"{panel.title}.{axes}",
        "x": None if panel.bare else _axis(panel.x, _NARROWEST, across=True),
        "y": None if panel.bare else _axis(panel.y, tall, across=False),
        "ratio": panel.aspect and float(panel.aspect * panel.y.span / panel.x.span),
        "camera": panel.camera and vars(panel.camera),
        "share": panel.share,
        "marks": marks,
    }


def _legend_entry(mark: Mark) -> str:
    if isinstance(mark, Line):
        sign = "╌╌" if mark.dashed else "━━"
    else:
        sign = {"dot": "●", "ring": "○"}.get(mark.shape, "■") if isinstance(mark, Points) else "■"
    return f' <span><span class="ols-{mark.role}">{sign}</span> {escape(mark.label)}</span>'


def _axis(axis: Axis, pixels: float, across: bool) -> Json:
    found = ticks(axis, pixels, across)
    places = [(round((value - axis.low) / axis.span * UNIT), text) for value, text in found]
    return {"label": axis.label, "ticks": places}


def _scales(panel: Panel) -> tuple[Array, Array]:
    """What to subtract from a place in the data's units, and then to multiply it by."""
    if panel.camera:
        return np.zeros(3), np.full(3, UNIT)
    return np.array([panel.x.low, panel.y.low]), UNIT / np.array([panel.x.span, panel.y.span])


def _mark(mark: Mark, panel: Panel, travels: Mapping[str, Travel]) -> Json:
    origin, scale = _scales(panel)
    coordinates = np.broadcast_arrays(*(mark.x, mark.y, mark.z)[: len(origin)])
    places = np.stack(np.atleast_1d(*coordinates), axis=-1).astype(float)
    data = {name: getattr(mark, name) for name in _STYLES if hasattr(mark, name)}
    data |= {
        "kind": type(mark).__name__,
        "role": mark.role,
        "opacity": float(mark.opacity),
        "corners": 1 if isinstance(mark, Points) else places.shape[-2],
        "at": _whole_numbers((places - origin) * scale),
    }
    if mark.rows is not None:
        data["rows"] = np.ravel(mark.rows).tolist()
    if isinstance(mark, Handle):
        data |= {"name": mark.name, "carries": mark.carries, "ways": _ways(mark, scale, travels)}
    return data


def _whole_numbers(places: Array) -> list[int | None]:
    """A flat list, with None for what is not finite."""
    flat = places.ravel()
    is_finite = np.isfinite(flat)
    whole = np.where(is_finite, flat, 0).clip(-1e9, 1e9).round().astype(int)
    return (whole if is_finite.all() else np.where(is_finite, whole, np.array(None))).tolist()


def _ways(handle: Handle, scale: Array, travels: Mapping[str, Travel]) -> list[Json]:
    ways = np.eye(2) if handle.ways is None else np.asarray(handle.ways, dtype=float)
    values = (handle.x, handle.y) if handle.values is None else handle.values
    return [
        {
            "name": name,
            "value": np.nan_to_num(np.asarray(value)).item(),
            "way": (way * scale).tolist(),
        }
        | (travels[name]._asdict() if name in travels else {})
        for name, way, value in zip(handle.controls, ways, values, strict=True)
        if name
    ]

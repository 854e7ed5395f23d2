"""A scene as a matplotlib Figure, for saved notebooks and exhibits. It never touches pyplot."""

import base64
import io
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from ols_widgets.drawing.layout import FONT, WIDTH, Frame, frames, length, sample, shorten
from ols_widgets.drawing.scene import PALETTE, Handle, Line, Mark, Points, Scene, Text
from ols_widgets.tables import Table

POINT = 0.72  # points per pixel, at 100 pixels per inch
LINE, WRAP = 17, 108  # pixels per line, and letters
_WIDE_FONTS = ("Noto Sans CJK JP", "Noto Sans CJK SC", "Hiragino Sans", "Microsoft YaHei")
_SHADES = {"chosen": "#ffd9a8", "source": "#cfe8f8"}


class Words(NamedTuple):
    """Text at a place in pixels from the top left corner, with matplotlib's keywords for it."""

    x: float
    y: float
    text: str
    style: dict[str, Any]


@cache
def _font() -> dict[str, Any]:
    """Plain text (a $ is a dollar), with an installed font for scripts that DejaVu lacks."""
    installed = {font.name for font in fontManager.ttflist}
    family = ["DejaVu Sans", *[name for name in _WIDE_FONTS if name in installed][:1]]
    return {"family": family, "size": FONT * POINT * 0.92, "parse_math": False, "usetex": False}


def _colour(role: str) -> str:
    return PALETTE[role][0]


class Picture(Figure):
    """A Figure that shows itself in a notebook, with a text alternative."""

    alternative = ""

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        png = io.BytesIO()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            self.savefig(png, format="png", dpi=130, metadata={"Software": None})
        shown = {"width": round(self.get_figwidth() * 100), "alt": self.alternative}
        return {"image/png": base64.b64encode(png.getvalue()).decode()}, {"image/png": shown}


def draw(scene: Scene) -> Picture:
    placed = frames(scene)
    top = (len(placed) + 1) // 2 * scene.height
    words = list(_words(scene, top + 14))
    width = max([WIDTH, *(part.x + 8 for part in words)])
    height = max([top, *(part.y + LINE for part in words)])
    figure = Picture(figsize=(width / 100, height / 100), dpi=100, facecolor="white")
    figure.alternative = scene.message

    for i, frame in enumerate(placed):
        x, y = i % 2 * frame.size[0], i // 2 * frame.size[1]
        left, above, wide, tall = frame.box
        box = (x + left) / width, 1 - (y + above + tall) / height, wide / width, tall / height
        _panel(figure.add_axes(box), frame)
    for x, y, text, style in words:
        figure.text(x / width, 1 - y / height, text, va="center_baseline", **_font() | style)
    return figure


def _words(scene: Scene, y: float) -> Iterator[Words]:
    """The message, the tables side by side as far as they fit, and the notes."""
    for line in textwrap.wrap(scene.message, WRAP):
        yield Words(8, y, line, {})
        y += LINE
    x, bottom = 8.0, y
    for table in scene.tables:
        cells = list(_cells(table, scene))
        wide = max(length(table.title) * 1.1, *(cell.x for cell in cells))
        if x > 8 and x + wide > WIDTH:
            x, y = 8.0, bottom
        for cell in cells:
            yield cell._replace(x=x + cell.x, y=y + 8 + cell.y)
        x, bottom = x + wide + 28, max(bottom, y + 8 + cells[-1].y + LINE)
    lines = [line for note in scene.notes for line in textwrap.wrap(note, WRAP)]
    for i, line in enumerate([*lines, *scene.code.splitlines()]):
        yield Words(8, bottom + 6 + i * LINE, line, {"color": _colour("muted")})


def _cells(table: Table, scene: Scene) -> Iterator[Words]:
    rows = [table.header, *table.rows] if table.header else table.rows
    widths = [max(map(length, column)) * 0.95 + 12 for column in zip(*rows, strict=True)]
    yield Words(0, 0, table.title, {"weight": "bold"})
    for i, row in enumerate(rows):
        for j, (cell, right) in enumerate(zip(row, np.cumsum(widths), strict=True)):
            style: dict[str, Any] = {"ha": "right" if j else "left"}
            if i == 0 and table.header:
                style["color"] = _colour("muted")
            if role := scene.roles.get(getattr(cell, "key", "")):
                edge = _colour("ink") if role == "chosen" else "none"
                style["bbox"] = {"facecolor": _SHADES[role], "edgecolor": edge, "pad": 1.5}
            yield Words(right - 12 if j else 0, (i + 1) * LINE, str(cell), style)


def _panel(axes: Axes, frame: Frame) -> None:
    panel, (left, top, wide, tall) = frame.panel, frame.box
    axes.set(xlim=panel.x.ends, ylim=panel.y.ends, axisbelow=True)
    title = shorten(panel.title, frame.size[0] * 0.95)
    place = {"x": (8 - left) / wide, "y": 1 + (top - 14) / tall, "pad": 0, "ha": "left"}
    axes.set_title(title, **_font() | place | {"weight": "bold"})  # type: ignore[arg-type]
    for order, mark in enumerate(frame.marks()):
        _mark(axes, mark, {"zorder": 2 + order})
    for x, y, mark in frame.legend:
        _key(axes, mark, (x - left) / wide, 1 + (top - y) / tall, wide, tall)
    if panel.bare:
        axes.set_axis_off()
        return
    for axis, ticks in (axes.xaxis, frame.x_ticks), (axes.yaxis, frame.y_ticks):
        values, labels = [value for value, _ in ticks], [text for _, text in ticks]
        axis.set_ticks(values, labels, color=_colour("muted"), **_font())
    axes.set_xlabel(shorten(panel.x.label, wide + 20), **_font())
    axes.set_ylabel(shorten(panel.y.label, tall + 40), **_font())
    axes.xaxis.set_label_coords(0.5, -23 / tall)
    axes.yaxis.set_label_coords((15 - left) / wide, 0.5)
    axes.tick_params(length=0)
    axes.grid(color="#e6e6e6", linewidth=POINT)
    axes.spines[:].set_color("#d9d9d9")


def _key(axes: Axes, mark: Mark, x: float, y: float, wide: float, tall: float) -> None:
    across, up = sample(mark)
    outside: dict[str, Any] = {"transform": axes.transAxes, "clip_on": False}
    _mark(axes, replace(mark, x=x + across / wide, y=y + up / tall), outside)
    axes.text(x + 19 / wide, y, mark.label, va="center_baseline", **outside | _font())


def _mark(axes: Axes, mark: Mark, style: dict[str, Any]) -> None:
    style = style | {"color": _colour(mark.role), "alpha": mark.opacity}
    if isinstance(mark, Text):
        side = {"start": "left", "middle": "center", "end": "right"}[mark.anchor]
        offset = mark.offset[0] * POINT, mark.offset[1] * POINT
        style |= _font() | {"ha": side, "va": "center_baseline", "textcoords": "offset points"}
        axes.annotate(mark.text, (mark.x, mark.y), offset, **style)
    elif isinstance(mark, Handle):
        axes.plot(mark.x, mark.y, "o", markersize=11 * POINT, **style)
    elif isinstance(mark, Points):
        ring = {"fillstyle": "none", "mew": 1.3 * POINT} if mark.shape == "ring" else {"mew": 0}
        marker = "s" if mark.shape == "square" else "o"
        axes.plot(mark.x, mark.y, marker, markersize=mark.size * POINT, **style | ring)
    else:
        paths: Any = np.stack(np.atleast_2d(mark.x, mark.y), axis=-1)
        if isinstance(mark, Line):
            dashes = (0, (5 / mark.width, 3 / mark.width)) if mark.dashed else "-"
            style |= {"linewidths": mark.width * POINT, "linestyles": dashes}
            axes.add_collection(LineCollection(paths, **style), autolim=False)
        else:
            axes.add_collection(PolyCollection(paths, linewidths=0, **style), autolim=False)

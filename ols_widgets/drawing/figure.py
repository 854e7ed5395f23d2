"""A scene as a matplotlib Figure, for handouts, slides and exhibits. It never touches pyplot."""

import io
import warnings
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D, Transform, offset_copy

from ols_widgets.drawing.layout import shorten
from ols_widgets.drawing.page import FONT, SLIDE, Page, Plot, lay_out, lay_out_slide
from ols_widgets.drawing.scene import PALETTE, Line, Mark, Points, Scene, Text
from ols_widgets.drawing.snapshot import ZOOM, Bundle, bundle
from ols_widgets.errors import DataError

PER_INCH = 100  # pixels of the page
SLIDE_INCHES = 40 / 3  # the width of a slide of 16:9
_WIDE_FONTS = ("Noto Sans CJK JP", "Noto Sans CJK SC", "Hiragino Sans", "Microsoft YaHei")


@cache
def _families() -> list[str]:
    """DejaVu, and an installed font for the scripts that it lacks."""
    installed = {font.name for font in fontManager.ttflist}
    return ["DejaVu Sans", *[name for name in _WIDE_FONTS if name in installed][:1]]


def _colour(role: str) -> str:
    return PALETTE[role][0]


class Picture(Figure):
    """A Figure that shows itself in a notebook, with a text alternative."""

    alternative = ""

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        png = io.BytesIO()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            self.savefig(png, format="png", dpi=PER_INCH * ZOOM, metadata={"Software": None})
        return bundle(png.getvalue(), self.get_figwidth() * PER_INCH, self.alternative)


def draw(scene: Scene, style: str = "page") -> Picture:
    """All of a scene on a "page", or its picture alone on a "slide"."""
    if style == "page":
        return paint(lay_out(scene), scene.message)
    if style == "slide":
        return paint(lay_out_slide(scene), scene.message, SLIDE[0] / SLIDE_INCHES)
    raise DataError(f'A figure is for a "page" or a "slide", not {style!r}.')


def paint(page: Page, alternative: str, per_inch: float = PER_INCH) -> Picture:
    size = page.width / per_inch, page.height / per_inch
    figure = Picture(figsize=size, dpi=PER_INCH, facecolor="white")
    figure.alternative = alternative
    brush = Brush(figure, 72 / per_inch)
    for plot in page.plots:
        left, top, wide, tall = np.divide(plot.box, [page.width, page.height] * 2)
        brush.plot(figure.add_axes((left, 1 - top - tall, wide, tall)), plot)
    from_pixels = Affine2D().scale(1 / page.width, -1 / page.height).translate(0, 1)
    for mark in page.marks:
        brush.mark(figure, mark, from_pixels + figure.transFigure, order=2)
    return figure


class Brush:
    """Draws on a figure, with `point` points to a pixel of the page."""

    def __init__(self, figure: Figure, point: float) -> None:
        self._figure, self._point = figure, point
        # Plain text, in which a $ is a dollar.
        self._font: dict[str, Any] = {"parse_math": False, "usetex": False}
        self._font |= {"family": _families(), "size": FONT * point}

    def plot(self, axes: Axes, plot: Plot) -> None:
        panel, room, box = plot.panel, plot.room, plot.box
        axes.set(xlim=panel.x.ends, ylim=panel.y.ends, axisbelow=True)
        left, above = box.left - room.left, box.top - room.top
        place = {"x": (8 - left) / box.width, "y": 1 + (above - 15) / box.height, "pad": 0}
        title: dict[str, Any] = self._font | place | {"ha": "left", "weight": "bold"}
        axes.set_title(shorten(panel.title, room.width * 0.93), **title)
        for order, mark in enumerate(plot.marks()):
            self.mark(axes, mark, axes.transData, 2 + order)
        if panel.bare:
            axes.set_axis_off()
            return
        for axis, ticks in (axes.xaxis, plot.x_ticks), (axes.yaxis, plot.y_ticks):
            values, labels = [value for value, _ in ticks], [text for _, text in ticks]
            axis.set_ticks(values, labels, color=_colour("muted"), **self._font)
        axes.set_xlabel(shorten(panel.x.label, box.width + 20), **self._font)
        axes.set_ylabel(shorten(panel.y.label, box.height + 40), **self._font)
        axes.xaxis.set_label_coords(0.5, -22 / box.height)
        axes.yaxis.set_label_coords((15 - left) / box.width, 0.5)
        axes.tick_params(length=0, pad=5 * self._point)
        axes.grid(color="#ececec", linewidth=self._point)
        axes.spines[:].set_color("#d9d9d9")

    def mark(self, onto: Axes | Figure, mark: Mark, transform: Transform, order: int) -> None:
        point = self._point
        style: dict[str, Any] = {"color": _colour(mark.role), "alpha": mark.opacity}
        style |= {"transform": transform, "zorder": order}
        if isinstance(mark, Text):
            right, up = np.multiply(mark.offset, point)
            style["transform"] = offset_copy(transform, self._figure, right, up, units="points")
            style["ha"] = {"start": "left", "middle": "center", "end": "right"}[mark.anchor]
            style |= self._font | {"weight": "bold" if mark.bold else "normal"}
            x, y = np.asarray(mark.x).item(), np.asarray(mark.y).item()
            onto.text(x, y, mark.text, va="center_baseline", **style)
        elif isinstance(mark, Points):
            style |= (
                {"fillstyle": "none", "mew": 1.3 * point} if mark.shape == "ring" else {"mew": 0}
            )
            style |= {"marker": "s" if mark.shape == "square" else "o", "ms": mark.size * point}
            onto.add_artist(Line2D(np.ravel(mark.x), np.ravel(mark.y), ls="", **style))
        else:
            paths: Any = np.stack(np.atleast_2d(*np.broadcast_arrays(mark.x, mark.y)), axis=-1)
            if isinstance(mark, Line):
                dashes = (0, (5 / mark.width, 3 / mark.width)) if mark.dashed else "-"
                style |= {"linewidths": mark.width * point, "linestyles": dashes}
                onto.add_artist(LineCollection(paths, **style))
            else:
                onto.add_artist(PolyCollection(paths, linewidths=0, **style))

"""What a picture shows, in the data's units, with no word on how it is drawn.

A mark's `role` picks its colour from PALETTE, and its `label`, if any, enters the legend.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.core.arrays import Array
from ols_widgets.tables import Table

# Okabe–Ito hues, darkened for the light theme and lightened for the dark one.
PALETTE = {
    "y": ("#0072b2", "#56b4e9"),
    "fit": ("#c05300", "#f5a040"),
    "e": ("#007d5c", "#35c79d"),
    "other": ("#a3428a", "#e6a0cb"),
    "ink": ("#212121", "#eeeeee"),
    "muted": ("#6b6b6b", "#ababab"),
}


@dataclass(frozen=True)
class Mark:
    x: ArrayLike
    y: ArrayLike
    role: str = "ink"
    _: KW_ONLY
    label: str = ""
    opacity: float = 1.0

    @classmethod
    def at(cls, xy: Array | Sequence[Array], role: str = "ink", **style: Any) -> Self:
        """The mark whose x and y are the two rows of an array."""
        return cls(xy[0], xy[1], role, **style)


@dataclass(frozen=True, kw_only=True)
class Points(Mark):
    """`shape` is "dot", "ring" or "square"; `size` is the diameter in pixels."""

    shape: str = "dot"
    size: float = 5.0


@dataclass(frozen=True, kw_only=True)
class Line(Mark):
    """A line through the points or, if x and y are two-dimensional, one line per row."""

    width: float = 2.0
    dashed: bool = False


@dataclass(frozen=True, kw_only=True)
class Arrow(Line):
    """From the first of two points to the second."""


@dataclass(frozen=True, kw_only=True)
class Polygon(Mark):
    """A filled shape or, if x and y are two-dimensional, one per row."""

    opacity: float = 0.2


@dataclass(frozen=True, kw_only=True)
class Text(Mark):
    """`offset` is in pixels, right and up; `anchor` is "start", "middle" or "end"."""

    text: str
    anchor: str = "middle"
    offset: tuple[float, float] = (0, 0)


@dataclass(frozen=True, kw_only=True)
class Handle(Mark):
    """A point to drag. Its x and y go to the two named controls; "" leaves one out."""

    controls: tuple[str, str]
    name: str


@dataclass(frozen=True)
class Axis:
    """`names` replaces the numbers with a label at each of 0, 1, 2, ..."""

    low: float
    high: float
    label: str = ""
    names: tuple[str, ...] | None = None

    @classmethod
    def around(cls, label: str, *values: ArrayLike, margin: float = 0.06) -> "Axis":
        """An axis with room for all these values. NaN is passed over."""
        flat = [np.ravel(part).astype(float, copy=False) for part in values]
        low = float(np.fmin.reduce([np.fmin.reduce(part, initial=np.nan) for part in flat]))
        high = float(np.fmax.reduce([np.fmax.reduce(part, initial=np.nan) for part in flat]))
        if np.isnan(low):
            low = high = 0.0
        room = (high - low) * margin if high - low > 1e-13 * abs(low) else abs(low) / 10 or 1.0
        return cls(low - room, high + room, label)

    @property
    def ends(self) -> Array:
        return np.array([self.low, self.high])


@dataclass(frozen=True)
class Panel:
    """One plot.

    `aspect` is the length on screen of a unit of y over that of a unit of x; the axes widen to
    meet it. A `bare` panel shows no axes. `turn` gives the names and values of two angles, in
    degrees, that dragging the panel changes.
    """

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    aspect: float | None = None
    bare: bool = False
    turn: Mapping[str, float] | None = None


@dataclass(frozen=True)
class Scene:
    """Panels, a sentence on what they now mean, and tables.

    `roles` highlights keyed table cells as "chosen" or "source". `height` is that of a panel.
    """

    panels: Sequence[Panel] = ()
    message: str = ""
    tables: Sequence[Table] = ()
    notes: Sequence[str] = ()
    roles: Mapping[str, str] = field(default_factory=dict)
    code: str = ""
    is_error: bool = False
    height: int = 270


def boxes(
    left: ArrayLike, right: ArrayLike, bottom: ArrayLike, top: ArrayLike, role: str, **style: Any
) -> Polygon:
    """Rectangles, such as the bars of a histogram."""
    x0, x1, y0, y1 = np.broadcast_arrays(*map(np.atleast_1d, (left, right, bottom, top)))
    x, y = np.column_stack([x0, x1, x1, x0]), np.column_stack([y0, y0, y1, y1])
    return Polygon(x, y, role, **style)


def segments(
    x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, role: str, **style: Any
) -> Line:
    """Separate straight lines from (x0, y0) to (x1, y1)."""
    x0, y0, x1, y1 = np.broadcast_arrays(*map(np.atleast_1d, (x0, y0, x1, y1)))
    return Line(np.column_stack([x0, x1]), np.column_stack([y0, y1]), role, **style)


def rule(x: ArrayLike, y: ArrayLike, **style: Any) -> Line:
    """A thin reference line. One of x and y is a number, and the other an axis's ends."""
    return Line.at(np.broadcast_arrays(x, y), "muted", width=1, **style)


def histogram(values: ArrayLike, axis: Axis, role: str, bins: int = 48, **style: Any) -> Polygon:
    """The density of `values` over an axis. Values beyond the axis count, but are not drawn."""
    counts, edges = np.histogram(np.asarray(values), bins, (axis.low, axis.high))
    step = edges[1] - edges[0]
    heights = counts / (np.size(values) * step)
    return boxes(edges[:-1], edges[1:] - step / 10, 0, heights, role, opacity=0.5, **style)


def cells(matrix: Array, largest: float) -> list[Mark]:
    """A heat map with entry [i, j] at (j, −i). Negative entries also carry a minus sign."""
    levels = np.rint(12 * np.sqrt(np.minimum(np.abs(matrix) / largest, 1))) * np.sign(matrix)
    marks: list[Mark] = []
    for level in np.unique(levels[levels != 0]):
        i, j = np.nonzero(levels == level)
        role = "fit" if level > 0 else "y"
        marks.append(boxes(j - 0.47, j + 0.47, -i - 0.47, 0.47 - i, role, opacity=abs(level) / 12))
    i, j = np.nonzero(levels < 0)
    return [*marks, segments(j - 0.15, -i, j + 0.15, -i, "ink", width=1)]

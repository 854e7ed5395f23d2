"""What a picture shows, in the data's units, with no word on how it is drawn.

A mark's `role` picks its colour from PALETTE, and its `label`, if any, enters the legend.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.core.arrays import Array
from ols_widgets.drawing.matrices import Equation
from ols_widgets.errors import DataError
from ols_widgets.names import listing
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
    """A mark glides to the one with the same `key` in the next scene.

    Without a key, marks of one kind and role are paired in order. `rows` gives the observation
    that each point, line or shape stands for, so that pointing at one lights up the others. `z`
    is for a panel with a camera.
    """

    x: ArrayLike
    y: ArrayLike
    role: str = "ink"
    _: KW_ONLY
    z: ArrayLike = 0.0
    label: str = ""
    opacity: float = 1.0
    key: str = ""
    rows: ArrayLike | None = None

    def __post_init__(self) -> None:
        if self.role not in PALETTE:
            raise DataError(f"A mark's role is one of {listing(PALETTE)}, and not {self.role!r}.")

    @classmethod
    def at(cls, place: Array | Sequence[Any], role: str = "ink", **style: Any) -> Self:
        """The mark whose x, y and perhaps z are the rows of an array."""
        return cls(place[0], place[1], role, z=place[2] if len(place) > 2 else 0.0, **style)


@dataclass(frozen=True, kw_only=True)
class Points(Mark):
    """`shape` is "dot", "ring" or "square"; `size` is the diameter in pixels.

    With `grab`, pressing a point sets the control of that name to its row, and gives the point to
    the panel's handle.
    """

    shape: str = "dot"
    size: float = 5.0
    grab: str = ""


@dataclass(frozen=True, kw_only=True)
class Line(Mark):
    """A line through the points or, if x and y are two-dimensional, one line per row.

    An `endless` line runs through its two points and on across the panel.
    """

    width: float = 2.0
    dashed: bool = False
    endless: bool = False


@dataclass(frozen=True, kw_only=True)
class Arrow(Line):
    """From the first of two points to the second."""


@dataclass(frozen=True, kw_only=True)
class Polygon(Mark):
    """A filled shape or, if x and y are two-dimensional, one per row."""

    opacity: float = 0.2


@dataclass(frozen=True, kw_only=True)
class Text(Mark):
    """Words at a point or, given two points, just beyond the second as seen from the first.

    `offset` is in pixels, right and up; `anchor` is "start", "middle" or "end". Words move aside
    to stay in the panel and clear of earlier words.
    """

    text: str
    anchor: str = "middle"
    offset: tuple[float, float] = (0, 0)
    bold: bool = False


@dataclass(frozen=True, kw_only=True)
class Handle(Mark):
    """A point to drag or, given two points, a line. It sets the named controls.

    These are its x and y, where "" leaves one out. Or else `ways` has, for each control, how far
    the handle moves per unit, and `values` their present values. The marks whose keys it `carries`
    keep hold of it without waiting for Python.
    """

    controls: Sequence[str]
    name: str
    ways: ArrayLike | None = None
    values: Sequence[float] | None = None
    carries: Sequence[str] = ()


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

    def holding(self, *values: ArrayLike, label: str | None = None) -> "Axis":
        """This axis, lengthened only if some value would fall off it."""
        needed = Axis.around("", self.at(0.1), self.at(0.9), *values, margin=0.03)
        low, high = min(self.low, needed.low), max(self.high, needed.high)
        return Axis(low, high, self.label if label is None else label)

    def at(self, share: float) -> float:
        """The value this share of the way along."""
        return self.low + share * self.span

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def ends(self) -> Array:
        return np.array([self.low, self.high])


@dataclass(frozen=True)
class Camera:
    """Looks at three dimensions from `tilt` degrees above the floor, after a `turn` about it.

    Dragging the panel sets the two `controls`, if there are any.
    """

    turn: float
    tilt: float
    controls: tuple[str, str] | None = None


@dataclass(frozen=True)
class Panel:
    """One plot.

    `aspect` is the length on screen of a unit of y over that of a unit of x. A `bare` panel shows
    no axes. With a `camera`, the view is fitted around all marks but plain lines and words. `hint`
    says what to drag, and only the live widget shows it. `share` is the width beside other panels.
    """

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    aspect: float | None = None
    bare: bool = False
    _: KW_ONLY
    camera: Camera | None = None
    hint: str = ""
    share: float = 1.0

    @classmethod
    def in_space(cls, title: str, marks: Sequence[Mark], camera: Camera, **more: Any) -> Self:
        return cls(title, Axis(0, 1), Axis(0, 1), marks, bare=True, camera=camera, **more)


@dataclass(frozen=True)
class Scene:
    """Panels, a sentence on what they now mean, and tables that unfold.

    The `board` holds equations that are part of the picture. `roles` highlights keyed table cells
    as "chosen" or "source". `height` is the picture's in pixels, unless its panels need more.
    `row_name` says what to call an observation that is pointed at. A scene that `unfolds` opens
    the tables itself.
    """

    panels: Sequence[Panel] = ()
    message: str = ""
    tables: Sequence[Table] = ()
    notes: Sequence[str] = ()
    roles: Mapping[str, str] = field(default_factory=dict)
    code: str = ""
    is_error: bool = False
    height: int = 320
    board: Sequence[Equation] = ()
    row_name: Callable[[int], str] | None = None
    unfolds: bool = False

    @property
    def panel_rows(self) -> int:
        """Panels go two to a row."""
        return max((len(self.panels) + 1) // 2, 1)

    @property
    def in_view(self) -> Sequence[Equation | Table]:
        """The board. Where there is no picture, the tables take its place."""
        return self.board if self.board or self.panels else self.tables

    @property
    def folded(self) -> Sequence[Table]:
        return self.tables if self.board or self.panels else ()


def boxes(
    left: ArrayLike, right: ArrayLike, bottom: ArrayLike, top: ArrayLike, role: str, **style: Any
) -> Polygon:
    """Rectangles, such as the bars of a histogram."""
    x0, x1, y0, y1 = np.broadcast_arrays(*map(np.atleast_1d, (left, right, bottom, top)))
    x, y = np.column_stack([x0, x1, x1, x0]), np.column_stack([y0, y0, y1, y1])
    return Polygon(x, y, role, **style)


def outlines(shapes: Polygon, role: str, **style: Any) -> Line:
    """The edges of these shapes."""
    corners = np.array([shapes.x, shapes.y])
    return Line.at(np.concatenate([corners, corners[..., :1]], axis=-1), role, **style)


def segments(
    x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, role: str, **style: Any
) -> Line:
    """Separate straight lines from (x0, y0) to (x1, y1)."""
    x0, y0, x1, y1 = np.broadcast_arrays(*map(np.atleast_1d, (x0, y0, x1, y1)))
    return Line(np.column_stack([x0, x1]), np.column_stack([y0, y1]), role, **style)


def rule(x: ArrayLike, y: ArrayLike, **style: Any) -> Line:
    """A thin reference line. One of x and y is a number, and the other an axis's ends."""
    return Line.at(np.broadcast_arrays(x, y), "muted", width=1, **style)


_SIDES = {
    "above": ("middle", (0, 13)),
    "below": ("middle", (0, -13)),
    "left": ("end", (-9, 0)),
    "right": ("start", (9, 0)),
    "above left": ("end", (-4, 11)),
    "above right": ("start", (4, 11)),
    "below left": ("end", (-4, -11)),
    "below right": ("start", (4, -11)),
}


def tag(text: str, side: str, place: Array | Sequence[Any], role: str, **style: Any) -> Text:
    """Words on one side of a place, such as "above" or "below left"."""
    anchor, offset = _SIDES[side]
    return Text.at(place, role, text=text, anchor=anchor, offset=offset, **style)


def histogram(values: ArrayLike, axis: Axis, role: str, bins: int = 48, **style: Any) -> Polygon:
    """The density of `values` over an axis. Values beyond the axis count, but are not drawn."""
    counts, edges = np.histogram(np.asarray(values), bins, (axis.low, axis.high))
    step = edges[1] - edges[0]
    heights = counts / (np.size(values) * step)
    return boxes(edges[:-1], edges[1:] - step / 10, 0, heights, role, opacity=0.5, **style)

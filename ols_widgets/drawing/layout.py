"""Where things go in a panel, in pixels. Both back ends draw from this, so they agree."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ols_widgets.core.arrays import Array
from ols_widgets.drawing.scene import Arrow, Axis, Line, Mark, Panel, Points, Polygon, Scene
from ols_widgets.tables import text_width

WIDTH = 700
FONT = 12
LETTER = 7.7  # the width of a digit
MAX_POINTS = 1200
Ticks = tuple[tuple[float, str], ...]


@lru_cache(maxsize=1024)
def length(text: str) -> float:
    """About how many pixels text takes in a wide font such as DejaVu Sans."""
    narrow = sum(letter in " .,:;'()fijlrtI" for letter in text)
    broad = sum(letter in "mwMW+=−%" for letter in text)
    capitals = sum(letter.isupper() for letter in text)
    return text_width(text) * LETTER - 3.2 * narrow + 3.5 * broad + 0.7 * capitals


def shorten(text: str, pixels: float) -> str:
    """Text cut in the middle to fit. Tables and text alternatives keep it whole."""
    if length(text) <= pixels:
        return text
    half = max(int(len(text) * (pixels - 12) / length(text)) // 2, 1)
    return f"{text[:half]}…{text[-half:]}"


def sample(mark: Mark) -> Array:
    """The x and y, in pixels, of a mark's small copy in the legend."""
    if isinstance(mark, Polygon):
        return np.array([[2.0, 13, 13, 2], [-5, -5, 5, 5]])
    return np.array([[0.0, 15], [0, 0]] if isinstance(mark, Line) else [[7.0], [0]])


@lru_cache(maxsize=128)
def _ticks(low: float, high: float, most: int) -> Ticks:
    unit = 10.0 ** math.floor(math.log10(high - low))  # The locator fails on tiny ranges.
    locator = MaxNLocator(most, steps=[1, 2, 5, 10])
    grid = np.multiply(locator.tick_values(low / unit, high / unit), unit)
    step, size = float(f"{grid[1] - grid[0]:.0e}"), max(abs(low), abs(high))
    inside = [value for value in grid.tolist() if low <= value <= high]
    return tuple((value, _tick_label(value, step, size)) for value in inside)


def _tick_label(value: float, step: float, size: float) -> str:
    """A tick with the digits that its `step` needs, on an axis whose values reach `size`."""
    first_place = math.floor(math.log10(size))
    last_place = math.floor(math.log10(step) + 1e-6)
    if size < 1e6 and last_place > -5:
        form = f"z.{max(-last_place, 0)}f"
    else:
        form = f"z.{first_place - last_place + 1}g"
    text = format(round(value / step) * step, form)
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def ticks(axis: Axis, pixels: float, across: bool) -> Ticks:
    """Round values with their labels, as many as fit along `pixels`."""
    if axis.names is not None:
        return tuple((i, shorten(name, 100)) for i, name in enumerate(axis.names))
    for most in range(max(int(pixels / 30), 3), 2, -1):
        found = _ticks(axis.low, axis.high, most)
        if not across or sum(length(text) + 16 for _, text in found) < pixels:
            return found
    return found[:: max(len(found) - 1, 1)]


@dataclass(frozen=True)
class Frame:
    """A panel, with its final axes, in a picture of `size`. `box` is left, top, width, height."""

    panel: Panel
    size: tuple[float, float]
    box: tuple[float, float, float, float]
    x_ticks: Ticks
    y_ticks: Ticks
    legend: list[tuple[float, float, Mark]]

    def pixels(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """Data to pixels from the box's top left corner."""
        across, up = self.panel.x, self.panel.y
        return (
            (np.asarray(x, dtype=float) - across.low) * (self.box[2] / (across.high - across.low)),
            (up.high - np.asarray(y, dtype=float)) * (self.box[3] / (up.high - up.low)),
        )

    def marks(self) -> Iterator[Mark]:
        """The panel's marks with large clouds thinned, and arrows as lines and polygons."""
        for mark in self.panel.marks:
            if isinstance(mark, Arrow):
                yield from self._arrow(mark)
            elif isinstance(mark, Points) and np.size(mark.x) > MAX_POINTS:
                yield self._thin(mark)
            else:
                yield mark

    def _thin(self, cloud: Points) -> Points:
        """An even sample, plus one point from each occupied patch so that no outlier is lost."""
        x, y = self.pixels(cloud.x, cloud.y)
        patches = np.zeros(100 * 100, dtype=int)  # the last point in each
        patches[_patch(x) * 100 + _patch(y)] = np.arange(len(x))
        keep = np.union1d(patches, np.linspace(0, len(x) - 1, MAX_POINTS // 2).astype(int))
        return replace(cloud, x=np.asarray(cloud.x)[keep], y=np.asarray(cloud.y)[keep])

    def _arrow(self, arrow: Arrow) -> Iterator[Mark]:
        start, tip = np.column_stack(self.pixels(arrow.x, arrow.y))
        length = float(np.linalg.norm(tip - start))
        if not length > 1:
            return
        back = (start - tip) * min(10 / length, 0.6)
        side = np.array([back[1], -back[0]]) * 0.42
        origin, unit = np.array(self.pixels(0, 0)), self.box[2:]
        spans = self.panel.x.high - self.panel.x.low, self.panel.y.low - self.panel.y.high
        points = np.array([start, tip + back, tip + back + side, tip, tip + back - side])
        x, y = ((points - origin) / unit * spans).T
        yield Line(x[:2], y[:2], arrow.role, width=arrow.width, dashed=arrow.dashed)
        yield Polygon(x[2:], y[2:], arrow.role, opacity=1)


def _patch(pixels: Array) -> Array:
    """Which of 100 bands, 10 pixels wide, each place is in. The outer two take all beyond."""
    return np.fmin(np.fmax(pixels / 10, -1), 98).astype(int) + 1


def frames(scene: Scene) -> list[Frame]:
    """A single panel takes the whole width; more go two to a row."""
    width = WIDTH if len(scene.panels) == 1 else WIDTH / 2
    return [_frame(panel, width, scene.height) for panel in scene.panels]


def _frame(panel: Panel, width: float, height: float) -> Frame:
    legend, x, y = [], 8.0, 29.0
    for mark in panel.marks:
        if mark.label:
            needed = 30 + length(mark.label)
            if x + needed > width + 8 and x > 8:
                x, y = 8.0, y + 15
            legend.append((x, y, mark))
            x += needed
    top = y + 12 if legend else 24
    bottom = 4 if panel.bare else 40
    left = 4.0
    tall = height - top - bottom
    if not panel.bare:
        longest = max((length(text) for _, text in ticks(panel.y, tall, False)), default=0)
        left = max(longest + (26 if panel.y.label else 14), 62)
    wide = width - left - 16
    if panel.aspect:
        per_pixel = max(np.ptp(panel.x.ends) / wide, np.ptp(panel.y.ends) * panel.aspect / tall)
        across, up = per_pixel * wide, per_pixel * tall / panel.aspect
        panel = replace(panel, x=_widen(panel.x, across), y=_widen(panel.y, up))
    x_ticks = () if panel.bare else ticks(panel.x, wide, True)
    y_ticks = () if panel.bare else ticks(panel.y, tall, False)
    return Frame(panel, (width, height), (left, top, wide, tall), x_ticks, y_ticks, legend)


def _widen(axis: Axis, span: float) -> Axis:
    middle = (axis.low + axis.high) / 2
    return replace(axis, low=middle - span / 2, high=middle + span / 2)

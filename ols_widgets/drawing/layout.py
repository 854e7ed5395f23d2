"""What the live picture and the still ones share: the length of text, ticks, and thinning."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.drawing.scene import Axis, Line, Mark, Panel, Points, Polygon
from ols_widgets.tables import text_width

LETTER = 7.7  # the width of a digit
MAX_POINTS = 1200
_PATCHES = 32  # along each axis of a thinned cloud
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


def round_up(size: float) -> float:
    """The least of 1, 2 and 5 times a power of ten that is no smaller than `size`."""
    power = math.floor(math.log10(size))
    candidates = (float(f"{digit}e{power}") for digit in (1, 2, 5, 10))
    return next(value for value in candidates if value >= size * (1 - 1e-9))


@lru_cache(maxsize=128)
def _ticks(low: float, high: float, most: int) -> Ticks:
    step, size = round_up((high - low) / most), max(abs(low), abs(high))
    counts = range(math.ceil(low / step), math.floor(high / step) + 1)
    return tuple((count * step, _tick_label(count * step, step, size)) for count in counts)


def _tick_label(value: float, step: float, size: float) -> str:
    """A tick with the digits that its `step` needs, on an axis whose values reach `size`."""
    first_place = math.floor(math.log10(size))
    last_place = math.floor(math.log10(step) + 1e-6)
    if size < 1e6 and last_place > -5:
        form = f"z.{max(-last_place, 0)}f"
    else:
        form = f"z.{max(first_place - last_place, 0) + 1}g"
    text = format(value, form)
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def ticks(axis: Axis, pixels: float, across: bool) -> Ticks:
    """Round values with their labels, as many as fit along `pixels`."""
    if axis.names is not None:
        return tuple((i, shorten(name, 100)) for i, name in enumerate(axis.names))
    for most in range(max(int(pixels / 30), 5), 4, -1):
        found = _ticks(axis.low, axis.high, most)
        if not across or sum(length(text) + 12 for _, text in found) < pixels:
            return found
    every_other = found[::2]
    fits = sum(length(text) + 12 for _, text in every_other) < pixels
    return every_other if fits else found[len(found) // 2 :][:1]


def thinned(mark: Mark, panel: Panel) -> Mark:
    """An even sample of a large cloud, and a point from each occupied patch to keep outliers."""
    if not isinstance(mark, Points) or np.size(mark.x) <= MAX_POINTS:
        return mark
    x, y = np.ravel(mark.x), np.ravel(mark.y)
    patches = np.zeros(_PATCHES**2, dtype=int)  # the last point in each
    patches[_patch(x, panel.x) * _PATCHES + _patch(y, panel.y)] = np.arange(len(x))
    keep = np.union1d(patches, np.linspace(0, len(x) - 1, MAX_POINTS // 2).astype(int))
    rows = None if mark.rows is None else np.asarray(mark.rows)[keep]
    return replace(mark, x=x[keep], y=y[keep], rows=rows)


def _patch(values: Array, axis: Axis) -> Array:
    """Which band of the axis each value is in. The outer two take all beyond it."""
    bands = (values - axis.low) * ((_PATCHES - 2) / axis.span) + 1
    return np.fmin(np.fmax(bands, 0), _PATCHES - 1).astype(int)

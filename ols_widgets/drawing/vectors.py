"""The pictures of sections 3.1.3 and 3.1.6, shared by the widgets and the exhibits.

In space, the plane S(X) is the floor z = 0.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.core.arrays import Array
from ols_widgets.drawing.layout import shorten
from ols_widgets.drawing.scene import Arrow, Axis, Line, Mark, Panel, Polygon, Text, tag

ORIGIN = np.zeros(3)
FLAT = np.array([1.0, 1, 0])  # times a place, its foot on the floor
_GRID = np.arange(-12, 13)


def path(*places: ArrayLike) -> Array:
    """The x, the y and any z of these places, as rows."""
    return np.array(places, dtype=float).T


def named_arrow(tip: Array, role: str, name: str, key: str, **style: Any) -> list[Mark]:
    """An arrow from the origin with its name just past the tip, whose key is "name of KEY"."""
    shaft = path(ORIGIN, tip)
    label = Text.at(shaft, role, text=shorten(name, 130), key=f"name of {key}", bold=role != "ink")
    return [Arrow.at(shaft, role, key=key, **style), label]


def right_angle(corner: Array, first: Array, second: Array, size: float) -> Array:
    """The path that marks the angle at `corner` between the ways to two other points."""
    ways = [np.subtract(end, corner) for end in (first, second)]
    a, b = (way * min(size / (np.linalg.norm(way) or 1.0), 0.5) for way in ways)
    return path(corner + a, corner + a + b, corner + b)


def floor(centre: Array, radius: float, columns: Array) -> list[Mark]:
    """A disc of the plane, ruled with the grid that two columns (2 × 2) make on it."""
    angles = np.linspace(0, 2 * np.pi, 73)
    rim = centre[:2, None] + radius * np.array([np.cos(angles), np.sin(angles)])
    marks: list[Mark] = [
        Polygon.at(rim, "muted", opacity=0.1, key="floor"),
        Line.at(rim, "muted", width=1, opacity=0.4, key="rim"),
    ]
    for along, apart in (columns.T, columns.T[::-1]):
        chords = _chords(centre[:2], radius, along, apart)
        marks.append(Line.at(chords, "muted", width=1, opacity=0.22, key="grid"))
    return marks


def _chords(centre: Array, radius: float, along: Array, apart: Array) -> Array:
    """The lines in the direction `along` through each multiple of `apart`, cut off at the rim."""
    unit = along / (np.linalg.norm(along) or 1.0)
    normal = np.array([-unit[1], unit[0]])
    distance = ((_GRID[:, None] * apart - centre) @ normal).clip(-radius, radius)
    middles = centre[:, None] + normal[:, None] * distance
    halves = unit[:, None] * np.sqrt(radius**2 - distance**2)
    return np.stack([middles - halves, middles + halves], axis=-1)


def projection(y: Array) -> list[Mark]:
    """y over the floor, with its foot ŷ and the residual e between them."""
    foot, size = y * FLAT, float(np.linalg.norm(y))
    has_residual = abs(y[2]) > 1e-9 * size
    marks = [
        Line.at(right_angle(foot, ORIGIN, y, size / 18), width=1, key="right angle"),
        *named_arrow(foot, "fit", "ŷ", "ŷ", width=3),
        Arrow.at(path(foot, y), "e", width=3, key="e"),
        *named_arrow(y, "y", "y", "y", width=3),
    ]
    return marks + [tag("e", "right", (foot + y) / 2, "e", bold=True)] * int(has_residual)


def triangle(title: str, corners: Array, names: tuple[str, str, str], angle: str = "") -> Panel:
    """The vector y of length 1 (third corner), its fitted part (second) and the residual."""
    origin, foot, top = corners.T
    marks: list[Mark] = []
    if abs(foot[0] - top[0]) < 1e-7:
        marks.append(Line.at(right_angle(foot, origin, top, 0.06), width=1, key="right angle"))
    if angle:
        arc = np.linspace(0, np.arctan2(top[1], top[0]), 20)
        at = 0.27 * np.array([np.cos(arc[10]), np.sin(arc[10])])
        marks.append(Line(0.2 * np.cos(arc), 0.2 * np.sin(arc), width=1, key="angle"))
        marks.append(Text.at(at, text=angle))
    marks += [
        Arrow.at(corners[:, :2], "fit", width=3),
        tag(names[1], "below", foot / 2, "fit", bold=True),
        Arrow.at(corners[:, 1:], "e", width=3),
        tag(names[2], "right", (foot + top) / 2, "e", bold=True),
        Arrow.at(corners[:, ::2], "y", width=3),
        tag(names[0], "above left", top / 2, "y", bold=True),
    ]
    across = Axis(min(top[0], 0) - 0.12, max(foot[0], 1) + 0.2)
    return Panel(title, across, Axis(-0.14, 1.03), marks, aspect=1, bare=True)

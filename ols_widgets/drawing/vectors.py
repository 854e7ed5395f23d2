"""The pictures of sections 3.1.3 and 3.1.6, shared by the widgets and the exhibits."""

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.core.arrays import Array
from ols_widgets.drawing.scene import Arrow, Axis, Line, Mark, Panel, Polygon, Text


class Camera:
    """Looks at three dimensions from `tilt` degrees above the floor, after a `turn` about it."""

    def __init__(self, turn: float, tilt: float, centre: ArrayLike) -> None:
        angles = np.radians([turn, tilt])
        sin_turn, sin_tilt = np.sin(angles)
        cos_turn, cos_tilt = np.cos(angles)
        right = [cos_turn, -sin_turn, 0]
        up = [sin_turn * sin_tilt, cos_turn * sin_tilt, cos_tilt]
        self._view, self._centre = np.array([right, up]), np.asarray(centre)

    def __call__(self, *points: ArrayLike) -> Array:
        """The x and the y on screen of these points."""
        return self._view @ (np.array(points, dtype=float) - self._centre).T


def named_arrow(xy: Array, role: str, name: str, width: float) -> list[Mark]:
    """An arrow with its name just past the tip."""
    along = xy[:, 1] - xy[:, 0]
    across, up = along / (np.linalg.norm(along) or 1.0)
    anchor = "start" if across > 0.4 else "end" if across < -0.4 else "middle"
    label = Text.at(xy[:, 1], role, text=name, anchor=anchor, offset=(6 * across, 11 * up))
    return [Arrow.at(xy, role, width=width), label]


def right_angle(corner: Array, first: Array, second: Array, size: float) -> list[Array]:
    """Three points that mark the angle at `corner` between the ways to two other points."""
    ways = [np.subtract(end, corner) for end in (first, second)]
    a, b = (way * min(size / (np.linalg.norm(way) or 1.0), 0.5) for way in ways)
    return [corner + a, corner + a + b, corner + b]


def projection(
    camera: Camera, X: Array, y: Array, names: tuple[str, str], reach: float
) -> list[Mark]:
    """y over the floor S(X), with its foot ŷ and the residual e between them."""
    origin, foot = np.zeros(3), y * [1, 1, 0]
    floor = reach * np.array([[-0.25, -0.45, 0], [1.1, -0.45, 0], [1.1, 0.9, 0], [-0.25, 0.9, 0]])
    marks: list[Mark] = [
        Polygon.at(camera(*floor), "muted", opacity=0.16),
        Line.at(camera(*floor, floor[0]), "muted", width=1, opacity=0.4),
        Text.at(camera(floor[0] * 0.7)[:, 0], "muted", text="S(X)"),
    ]
    for column, name in zip(X.T, names, strict=True):
        marks += named_arrow(camera(origin, column), "ink", name, width=1.5)
    return [
        *marks,
        Line.at(camera(*right_angle(foot, origin, y, reach / 16)), "ink", width=1),
        *named_arrow(camera(origin, foot), "fit", "ŷ = Xb", width=2.5),
        Arrow.at(camera(foot, y), "e", width=2.5),
        Text.at(camera((foot + y) / 2)[:, 0], "e", text="e", offset=(9, 0)),
        *named_arrow(camera(origin, y), "y", "y", width=2.5),
    ]


def triangle(title: str, corners: Array, names: tuple[str, str, str], angle: str = "") -> Panel:
    """The vector y of length 1 (third corner), its fitted part (second) and the residual."""
    origin, foot, top = corners.T
    marks: list[Mark] = []
    if abs(foot[0] - top[0]) < 1e-7:
        marks.append(Line.at(np.transpose(right_angle(foot, origin, top, 0.06)), "ink", width=1))
    if angle:
        arc = np.linspace(0, np.arctan2(top[1], top[0]), 20)
        at = 0.27 * np.array([np.cos(arc[10]), np.sin(arc[10])])
        marks.append(Line(0.2 * np.cos(arc), 0.2 * np.sin(arc), "ink", width=1))
        marks.append(Text.at(at, text=angle))
    marks += [
        Arrow.at(corners[:, :2], "fit", width=2.5),
        Text(foot[0] / 2, 0, "fit", text=names[1], offset=(0, -14)),
        Arrow.at(corners[:, 1:], "e", width=2.5),
        Text.at((foot + top) / 2, "e", text=names[2], anchor="start", offset=(9, 0)),
        Arrow.at(corners[:, ::2], "y", width=2.5),
        Text.at(top / 2, "y", text=names[0], anchor="end", offset=(-8, 9)),
    ]
    across = Axis(min(top[0], 0) - 0.12, max(foot[0], 1) + 0.2)
    return Panel(title, across, Axis(-0.14, 1.03), marks, aspect=1, bare=True)

"""The pictures of a change of basis: X · A = X*, A⁻¹ · b = b*, and the columns of X* as arrows.

Tags tie them together: "old2" and "new2" for column 2 of X and of X*, and "b2" for its coefficient.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.drawing import vectors
from ols_widgets.drawing.layout import round_up, shorten
from ols_widgets.drawing.matrices import Dial, Entry, Equation, Matrix
from ols_widgets.drawing.scene import Arrow, Camera, Handle, Line, Mark, Panel, Text
from ols_widgets.lessons.transforms import Plane
from ols_widgets.tables import number

FIRST_ROWS, MOST_COLUMNS = 3, 4
Pair = tuple[int, int]
Places = Sequence[int | None]  # None stands for those that are left out


def _shown(k: int, pair: Pair) -> Places:
    """All k columns or, if they are too many, the pair and the first of the others."""
    if k <= MOST_COLUMNS:
        return range(k)
    return [*sorted({*pair, min({0, 1, 2} - set(pair))}), None]


def _grid(rows: Places, columns: Places, entry: Callable[[int, int], Entry]) -> list[list[Entry]]:
    return [
        [Entry("⋮") if i is None else Entry("⋯") if j is None else entry(i, j) for j in columns]
        for i in rows
    ]


def _names(fit: Fit, columns: Places, star: str = "") -> list[str]:
    return ["" if j is None else shorten(fit.names[j], 72) + star for j in columns]


def _fed(inverse: Array | None, i: int) -> list[int]:
    """The coefficients that move with an entry in row i of A."""
    return [] if inverse is None else np.flatnonzero(inverse[:, i]).tolist()


def data_product(
    fit: Fit, A: Array, inverse: Array | None, steps: Array, pair: Pair, moved: Pair | None
) -> Equation:
    """X · A = X* on the first rows. `moved` is the entry of A to mark, with what it joins."""
    columns, X = _shown(fit.k, pair), fit.X[:FIRST_ROWS]
    rows: Places = [*range(len(X)), None] if fit.n > len(X) else range(len(X))
    source, target = moved or (None, None)
    round_off = 1e-12 * (np.abs(X) @ np.abs(A))
    product = np.where(np.abs(X @ A) > round_off, X @ A, 0)

    def old(i: int, j: int) -> Entry:
        return Entry(number(X[i, j]), "source" * (j == source), f"old{j}")

    def new(i: int, j: int) -> Entry:
        return Entry(number(product[i, j]), "source" * (j == target), f"new{j}")

    def weight(i: int, j: int) -> Entry:
        label = f"Entry of A: how much of {fit.names[i]} goes into {fit.names[j]}*"
        dial = Dial(f"A[{i},{j}]", A[i, j], round_up(steps[i, j] / 100), label)
        lights = " ".join([f"old{i}", f"new{j}", *(f"b{m}" for m in _fed(inverse, i))])
        return Entry(number(A[i, j]), "chosen" * ((i, j) == moved), lights=lights, dial=dial)

    starred = _names(fit, columns, "*")
    return Equation(
        [
            Matrix("X", _grid(rows, columns, old), _names(fit, columns)),
            "·",
            Matrix("A", _grid(columns, columns, weight), starred, hint="drag or type"),
            "=",
            Matrix("X*", _grid(rows, columns, new), starred),
        ]
    )


def coefficient_product(
    fit: Fit, inverse: Array | None, pair: Pair, moved: Pair | None
) -> Equation:
    """A⁻¹ · b = b*, with question marks if A has no inverse."""
    rows, fed = _shown(fit.k, pair), _fed(inverse, moved[0]) if moved else []

    def undoing(i: int, j: int) -> Entry:
        return Entry("?" if inverse is None else number(inverse[i, j]))

    def new(i: int, _: int) -> Entry:
        text = "?" if inverse is None else number(inverse[i] @ fit.b)
        return Entry(text, "source" * (i in fed), f"b{i}")

    return Equation(
        [
            Matrix("A⁻¹", _grid(rows, rows, undoing), rows=_names(fit, rows, "*")),
            "·",
            Matrix("b", _grid(rows, [0], lambda i, _: Entry(number(fit.b[i])))),
            "=",
            Matrix("b*", _grid(rows, [0], new)),
        ]
    )


class BasisArrows:
    """Two columns of XA in their plane, under a y, ŷ and e that never move.

    Directions in the plane are true. Lengths are squeezed: however a column is stretched from what
    it was under the opening `scales`, its arrow changes by less than the share _PLAY.
    """

    _BEARING, _REACH, _HEIGHT = 0.0, 1.9, 3.6  # of ŷ in the plane, and of y above it
    _USUAL, _PLAY = 2.75, 0.4
    _CENTRE, _RADIUS = np.array([0.25, 0.0]), 3.9

    def __init__(self, fit: Fit, scales: Array) -> None:
        self._fit, self._scales = fit, scales
        self._plane = lru_cache(8)(lambda pair: Plane(fit, pair, self._BEARING))

    def _opening_length(self, pair: Pair, j: int) -> float:
        return float(np.linalg.norm(self._plane(pair).images[:, j]) * self._scales[j])

    def _tip(self, pair: Pair, j: int, place: Array) -> Array:
        size = math.hypot(*place)
        if not size:
            return np.zeros(3)
        power = np.log10(size / self._opening_length(pair, j))
        return (
            np.append(place / size, 0) * self._USUAL * (1 + self._PLAY * power / (1 + abs(power)))
        )

    def weights(self, pair: Pair, j: int, tip: Array) -> Array:
        """The entries of column j of A, in the pair's rows, that would put its arrow's tip here."""
        drawn = float(np.linalg.norm(tip))
        squeezed = np.clip((drawn / self._USUAL - 1) / self._PLAY, -0.8, 0.8)
        size = 10 ** (squeezed / (1 - abs(squeezed))) * self._opening_length(pair, j)
        return self._plane(pair).weights(tip / (drawn or 1.0) * size)

    def panel(self, pair: Pair, A: Array, inverse: Array | None) -> Panel:
        fit, plane = self._fit, self._plane(pair)
        places = plane.images @ A
        tips = {j: self._tip(pair, j, places[:, j]) for j in pair}
        fitted = float(np.linalg.norm(plane.fitted))
        y = np.array([np.cos(self._BEARING), np.sin(self._BEARING), 0]) * self._REACH * bool(fitted)
        y[2] = self._HEIGHT * bool(fit.residual_ss)
        basis = np.transpose([*tips.values()])[:2]
        marks: list[Mark] = vectors.floor(self._CENTRE, self._RADIUS, basis / 3)
        if inverse is not None and fitted:
            legs = places * (inverse @ fit.b) * (self._REACH / fitted)
            route = np.column_stack([np.zeros(2), legs.cumsum(axis=1)])
            is_on_floor = np.linalg.norm(route, axis=0).max() < 2 * self._RADIUS
            style = {"width": 1.2, "dashed": True, "opacity": float(is_on_floor), "key": "route"}
            marks.append(Line.at(route.clip(-9, 9), "fit", **style))
        marks += vectors.projection(y)
        for j, tip in tips.items():
            name, key = f"{fit.names[j]}*", f"new{j}"
            is_in_front = tip[1] <= min(other[1] for other in tips.values())
            place = {"anchor": "start", "offset": (-14, -19 if is_in_front else 19)}
            words = {"text": shorten(name, 130), "bold": True, "key": f"name of {key}"}
            label = Text.at(tip, "other", **place, **words)
            marks += [Arrow.at(vectors.path(vectors.ORIGIN, tip), "other", key=key), label]
            controls, carried = (f"tip of {j}, across", f"tip of {j}, up"), (key, f"name of {key}")
            style = {"ways": np.eye(2, 3), "carries": carried, "key": f"tip {j}"}
            marks.append(Handle.at(tip, "other", controls=controls, name=name, **style))
        title = "The plane of two columns"
        hint = "drag a tip"
        return Panel.in_space(title, marks, Camera(-12, 44), hint=hint)

"""The book's exhibits, redrawn from the bank's data."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ols_widgets.core.fit import Fit
from ols_widgets.drawing import vectors
from ols_widgets.drawing.figure import Picture, draw
from ols_widgets.drawing.scene import Axis, Camera, Line, Panel, Points, Scene, Text, rule
from ols_widgets.errors import DataError
from ols_widgets.lessons import projection
from ols_widgets.lessons.junk import Nested
from ols_widgets.lessons.variants import partial_line
from ols_widgets.model.datasets import load
from ols_widgets.model.design import regress
from ols_widgets.printouts.book import book_output
from ols_widgets.tables import Report, fixed, number

_PAIRS = {
    "a": ("LOGSAL", "EDUC"),
    "b": ("LOGSAL", "LOGSALBEGIN"),
    "c": ("LOGSAL", "GENDER"),
    "d": ("LOGSALBEGIN", "EDUC"),
    "e": ("EDUC", "GENDER"),
    "f": ("LOGSALBEGIN", "GENDER"),
}


def _wages() -> Fit:
    return regress(load("bank_wages"), "LOGSAL", ["EDUC", "LOGSALBEGIN"])


def _scatters() -> Picture:
    bank, panels, slopes = load("bank_wages"), [], []
    for letter, (y, x) in _PAIRS.items():
        fit = regress(bank, y, [x])
        across = Axis.around(x, bank[x], margin=0.1)
        if x == "GENDER":
            across = Axis(-0.3, 1.3, x, names=("0 female", "1 male"))
        slopes.append(f"({letter}) {number(fit.b[1], 3)}")
        marks = [
            Points(bank[x], fit.y, "y", size=4, opacity=0.4),
            Line(across.ends, partial_line(fit, 1, across.ends), "fit"),
        ]
        title = f"({letter}) {y} on {x}"
        panels.append(Panel(title, across, Axis.around(y, fit.y), marks))
    return draw(Scene(panels, f"Slopes of the lines: {', '.join(slopes)}.", height=675))


def _in_three_dimensions() -> Picture:
    columns, y, names = projection.two_columns(_wages())
    space = projection.space(columns / np.linalg.norm(columns, axis=0), y / np.linalg.norm(y))
    marks = [
        *vectors.floor(np.array([0.5, 0.25]), 0.8, space.X[:2] / 4),
        Text(0, -0.15, "muted", text="S(X)"),
        *vectors.named_arrow(space.X[:, 0], "ink", names[0], "x₁", width=1.5),
        *vectors.named_arrow(space.X[:, 1], "ink", names[1], "x₂", width=1.5),
        *vectors.projection(space.y),
    ]
    panel = Panel.in_space("Least squares as a projection", marks, Camera(-15, 32))
    message = "y is LOGSAL. All three variables are measured from their means; the angles are true."
    return draw(Scene([panel], message, height=330))


def _flat(title: str, names: tuple[str, str, str], angle: str = "") -> tuple[Panel, float]:
    fit = _wages()
    corners, degrees = Nested(fit, np.empty((fit.n, 0))).triangle(0)
    panel = vectors.triangle(title, corners, names, angle)
    return replace(panel, y=Axis(-0.14, 0.62)), degrees


def _in_two_dimensions() -> Picture:
    panel, _ = _flat("The two orthogonal parts of y", ("y", "ŷ = Hy", "e = My"))
    spaces = [
        rule([-0.15, 1.2], 0),
        rule(0, [-0.1, 0.6]),
        Text(1.2, 0, "muted", text="S(X)", offset=(-14, -14)),
        Text(0, 0.57, "muted", text="S⊥(X)", anchor="start", offset=(6, 0)),
    ]
    message = "S(X) is drawn as one line. y is LOGSAL, measured from its mean."
    return draw(Scene([replace(panel, marks=[*spaces, *panel.marks])], message))


def _angle() -> Picture:
    panel, degrees = _flat("R² as an angle", ("Ny", "NXb", "Ne = e"), "φ")
    message = f"For the bank, φ = {fixed(degrees, 1)}° and R² = cos²φ = {fixed(_wages().r2)}."
    return draw(Scene([panel], message))


_EXHIBITS: dict[str, Callable[[], Picture | Report]] = {
    "3.1": _scatters,
    "3.2": _in_three_dimensions,
    "3.3": _in_two_dimensions,
    "3.4": _angle,
    "3.5": lambda: book_output(_wages()),
}


def exhibit(label: str | float) -> Picture | Report:
    """Exhibit "3.1" to "3.4" as a matplotlib Figure, or "3.5" as a printout."""
    if str(label) not in _EXHIBITS:
        raise DataError(f"There is no Exhibit {label}. Choose from {', '.join(_EXHIBITS)}.")
    return _EXHIBITS[str(label)]()

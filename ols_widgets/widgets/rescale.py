"""Replacing X by XA changes b, and nothing that the model says about y."""

from typing import Any

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.drawing.scene import Axis, Line, Panel, Points, Scene, rule
from ols_widgets.errors import CollinearityError, DataError
from ols_widgets.lessons import transforms
from ols_widgets.lessons.variants import partial_line
from ols_widgets.model.columns import Data, Name, Names
from ols_widgets.names import free_name
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values

THOUSANDS = "dollars to thousands"
STARTS = {
    "centre": transforms.centring,
    "standardise": transforms.standardising,
    "orthogonalise": transforms.orthogonalising,
}


class Rescale(Explorer):
    """Scale, shift and mix the columns of X.

    `original` is the fit on X, `A` the current matrix, and `fit` the fit on XA (None while A is
    singular). Each column's slider is in `controls` under the column's name.
    """

    fit: Fit | None

    def __init__(
        self, data: Data | None = None, y: Name | None = None, xs: Names | None = None
    ) -> None:
        example = ("bank_wages", "LOGSAL", ["EDUC", "SALBEGIN"])
        self.original = old = models.model(data, y, xs, example)
        self._starts = {name: make(old) for name, make in STARTS.items()}
        j = 1 + int(old.xtx.diagonal()[1:].argmax())
        settings = {
            "preset": controls.menu("Preset", ["none", THOUSANDS, *STARTS], int(data is None)),
            "variable": controls.column_menu("Plot, shift, mix", old.names, j, first=1),
            "shift": controls.slider("Shift by (s.d.)", 0.0, -5, 5, 0.1),
            "other": controls.column_menu("Mix with", old.names, j - 1),
            "mix": controls.slider("Share mixed in", 0.0, 0, 1, 0.02),
        }
        self._keys = [free_name(name, [*settings, "reset"], "_") for name in old.names]
        scales = {
            key: controls.log_slider(f"{name} ×", 0.001 if data is None and i == j else 1.0)
            for i, (key, name) in enumerate(zip(self._keys, old.names, strict=True))
        }
        self._large = self._keys[j]
        super().__init__({"preset": settings.pop("preset"), **scales, **settings})

    def follow(self, name: str, values: Values) -> Values:
        if name == "preset":
            clean = dict.fromkeys(self._keys, 1.0) | {"shift": 0.0, "mix": 0.0}
            return clean | ({self._large: 0.001} if values[name] == THOUSANDS else {})
        changes: dict[str, Any] = {}
        if name in self._keys[1:] and not (values["shift"] or values["mix"]):
            changes["variable"] = self._keys.index(name)  # The plot follows the slider.
        if values["other"] == changes.get("variable", values["variable"]):
            changes["other"] = values["other"] - 1
        if values["preset"] == THOUSANDS and not np.isclose(values[self._large], 0.001):
            changes["preset"] = "none"
        return changes

    def draw(self, values: Values) -> Scene:
        old, j = self.original, int(values["variable"])
        A = self._starts.get(values["preset"], np.eye(old.k)) * [values[n] for n in self._keys]
        self.A = A = transforms.adjusted(old, A, j, values["other"], values["mix"], values["shift"])
        try:
            self.fit = new = transforms.refit(old, A)
        except CollinearityError:
            self.fit = None
            raise DataError(
                f"A is singular: the new {old.names[j]} repeats {old.names[values['other']]}. "
                "XA spans less than X did, A⁻¹ does not exist, and b* is not unique. "
                "Move the share mixed in below 1."
            ) from None
        changes = transforms.largest_changes(old, new)
        changed = np.flatnonzero(~np.isclose(new.b, old.b, rtol=1e-9, atol=0)).tolist()
        i = j if j in changed or not changed else changed[-1]
        effect = f"The coefficient of {old.names[i]} goes from {number(old.b[i])} to "
        message = (
            (f"{effect}{number(new.b[i])}, as A⁻¹b says. " if changed else "Here b* equals b. ")
            + f"XA spans the same space as X, so R² is still {fixed(new.r2, 4)} and no fitted "
            f"value moves by more than rounding ({number(changes['ŷ'], 1)})."
        )
        panels = _panels(old, new, j)
        return Scene(panels, message, _tables(old, new, A, changes), new.notes)


def _panels(old: Fit, new: Fit, j: int) -> list[Panel]:
    x = Axis.around(f"{new.names[j]}*, a column of XA", new.X[:, j])
    others = ", others at their means" if new.k > 2 else ""
    scatter = [
        Points(new.X[:, j], new.y, "y", opacity=0.55, size=4, label="y"),
        Line(x.ends, partial_line(new, j, x.ends), "fit", label=f"ŷ{others}"),
    ]
    fitted = Axis.around("fitted value ŷ", old.y_hat)
    residuals = [
        rule(fitted.ends, 0),
        Points(old.y_hat, old.e, "muted", shape="ring", size=7, opacity=0.6, label="from X"),
        Points(new.y_hat, new.e, "e", size=3.5, label="from a refit on XA"),
    ]
    return [
        Panel("What moves: the ruler and b", x, Axis.around(old.sample.y_name, old.y), scatter),
        Panel("What stays: ŷ and e", fitted, Axis.around("residual e", old.e), residuals),
    ]


def _tables(old: Fit, new: Fit, A: Array, changes: dict[str, float]) -> list[Table]:
    columns = zip(old.b, old.se, transforms.mapped(old, A), new.b, new.se, strict=True)
    estimates = [(n, *map(number, row)) for n, row in zip(old.names, columns, strict=True)]
    matrix = [(name, *map(number, row)) for name, row in zip(old.names, A, strict=True)]
    return [
        Table("Coefficients", ("", "b", "s.e.", "A⁻¹b", "refitted b*", "s.e."), estimates),
        Table("A", ("", *(f"{name}*" for name in old.names)), matrix),
        Table(
            "Largest change", ("", *changes), [("refit", *(number(c, 1) for c in changes.values()))]
        ),
    ]

"""The F test of Rβ = r, and of a smaller model."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ols_widgets.core import inference
from ols_widgets.core.arrays import Array, numbers
from ols_widgets.core.equations import equations
from ols_widgets.core.estimates import Estimates
from ols_widgets.core.inference import Variance
from ols_widgets.core.labelled import weights
from ols_widgets.core.sample import are_same_labels, places_among
from ols_widgets.errors import DataError
from ols_widgets.tables import UNDEFINED, Report, Table, number, p_equals

_OUTSIDE = 1e-9  # the squared sine of an angle that counts as none


@dataclass(frozen=True, repr=False)
class FTest:
    """`F` has `df` = (q, n − k) degrees of freedom, and `p` is the chance of a larger one.

    `extra_ss` is how much the restrictions add to e'e.
    """

    F: float
    df: tuple[int, int]
    p: float
    extra_ss: float
    _fit: Estimates
    _against: "tuple[Array, Array] | Estimates"

    def report(self) -> Report:
        fit, (q, df) = self._fit, self.df
        if isinstance(self._against, Estimates):
            table = _two_models(self._against, fit)
        else:
            table = _restrictions(fit, *self._against)
        result = f"{number(self.F, 5)}, with {q} and {df} degrees of freedom."
        if np.isnan(self.F):
            cause = "White's covariance of Rb is singular" if fit.s > 0 else "s is not positive"
            return Report([table], [f"F is undefined ({UNDEFINED}), since {cause}."])
        if fit.white:
            how = f"With White's covariance ({fit.white}), F = {result}"
        else:
            parts = f"({number(self.extra_ss, 7)} / {q}) / {number(fit.s2, 7)}"
            how = f"F = (the rise in e'e / q) / s² = {parts} = {result}"
        claim = "The restriction is" if q == 1 else "Taken together, the restrictions are"
        verdict = "rejected" if self.p < 0.05 else "not rejected"
        return Report([table], [how, f"{p_equals(self.p)}. {claim} {verdict} at the 5% level."])

    def __repr__(self) -> str:
        return self.report().text()

    def _repr_html_(self) -> str:
        return self.report().html()


def test(fit: Estimates, hypothesis: Any, r: Any = None) -> FTest:
    against: tuple[Array, Array] | Estimates
    if isinstance(hypothesis, Estimates):
        against, line = hypothesis, _smaller_model(fit, hypothesis)
    else:
        against = R, r = _matrices(fit, hypothesis, r)
        _check_independent(fit, R)
        line = inference.f_line(fit, *inference.taken_away(fit, R, fit.times_b(R) - r))
    return FTest(line.F, (line.df, fit.n - fit.k), line.p, line.ss, fit, against)


def _matrices(fit: Estimates, hypothesis: Any, r: Any) -> tuple[Array, Array]:
    """R (q × k) and r (q), however they were given."""
    if isinstance(hypothesis, list | tuple) and all(isinstance(part, str) for part in hypothesis):
        hypothesis = ", ".join(hypothesis)
    if isinstance(hypothesis, str):
        if r is not None:
            raise DataError('Put all the restrictions in one text, as in "a = 0, b = 1".')
        return equations(hypothesis, fit.names, fit.terms)
    if (
        isinstance(hypothesis, tuple)
        and len(hypothesis) == 2
        and r is None
        and _rows(hypothesis[0])
    ):
        hypothesis, r = hypothesis
    R = np.array([weights(row, fit.names) for row in _rows(hypothesis) or [hypothesis]])
    values = numbers(0.0 if r is None else r, "r").astype(float).ravel()
    if len(values) not in (1, len(R)) or not np.isfinite(values).all():
        raise DataError(f"r needs a finite number for each of the {len(R)} rows of R.")
    return R, np.full(len(R), values)


def _rows(R: Any) -> list[Any]:
    """The rows of a matrix or a frame, a single row in a list, or nothing for a single number."""
    if hasattr(R, "iterrows"):
        return [row for _, row in R.iterrows()]
    if hasattr(R, "keys"):
        return [R]
    if not hasattr(R, "__len__") or not len(R):
        return []
    return list(np.asarray(R) if hasattr(R, "shape") else R) if hasattr(R[0], "__len__") else [R]


def _check_independent(fit: Estimates, R: Array) -> None:
    """Each weight is measured in its coefficient's own unit, so that no scale hides a row."""
    scaled = R * np.hypot.reduce(fit.coordinates.T, axis=1)
    sizes = np.hypot.reduce(scaled, axis=1)
    if not sizes.all():
        raise DataError(f"Restriction {sizes.argmin() + 1} involves no coefficient. Leave it out.")
    new = np.zeros(len(R))
    new[: fit.k] = np.abs(np.linalg.qr(scaled.T / sizes, mode="raw")[0].diagonal())
    if (repeats := new < 1e-12).any():
        raise DataError(
            f"Restriction {repeats.argmax() + 1} follows from those before it, or contradicts "
            "them. Leave it out."
        )


def _smaller_model(fit: Estimates, small: Estimates) -> Variance:
    order = _same_rows(fit, small)
    y = small.y[order]
    if not (np.array_equal(y, fit.y) or np.allclose(y, fit.y, rtol=1e-12, atol=0)):
        raise DataError(
            f"The two fits have different values of y ({fit.sample.y_name} and "
            f"{small.sample.y_name}). Give both the same y. To fix a coefficient at a value, say "
            'so in words, as in test("a = 1").'
        )
    _, mixing, columns = small.coordinates
    inside = fit.coordinates.of(columns[:, order].T) @ mixing.T
    if small.k > fit.k and _is_within(inside.T):
        raise DataError("The larger model does the testing: write larger.test(smaller).")
    if not _is_within(inside):
        X = small.X[order]
        left = X - fit.basis.Qt.T @ (fit.basis.Qt @ X)
        worst = small.names[(np.abs(left).max(axis=0) / np.abs(X).max(axis=0)).argmax()]
        raise DataError(
            f"The models are not nested: {worst!r} is no combination of this fit's columns. Add it "
            "to this fit, or set the two side by side with ols.compare."
        )
    if small.k == fit.k:
        raise DataError("The two models span the same space, so there is no restriction to test.")
    return inference.beyond(fit, inside, small.e[order])


def _is_within(coordinates: Array) -> bool:
    """Whether orthonormal columns keep their length in these coordinates."""
    return bool((coordinates * coordinates).sum(axis=0).min() > 1 - _OUTSIDE)


def _same_rows(fit: Estimates, small: Estimates) -> Array | slice:
    """Where each row of the fit is in the smaller one."""
    ours, theirs = fit.sample.rows, small.sample.rows
    if fit.n == small.n and (ours is None or theirs is None or are_same_labels(ours, theirs)):
        return slice(None)
    how = "Fit both to the same rows, and compare groups with products, as in g * (a + b)."
    places = None if ours is None or theirs is None else places_among(ours, theirs)
    if places is not None:
        if fit.n == small.n == len(np.unique(places)):
            return places
        how = "Fit the smaller model to the larger one's rows, data.loc[larger.sample.rows]."
    raise DataError(
        f"The two fits have different rows ({fit.n:,} and {small.n:,}), so their sums of squares "
        f"cannot be compared. {how} Or name the restrictions in words, as in "
        'test("a = 0, b = 0"), which needs no second fit.'
    )


def _two_models(small: Estimates, fit: Estimates) -> Table:
    rows = [
        (name, str(model.k), str(model.n - model.k), number(model.residual_ss, 7))
        for name, model in (("smaller", small), ("larger", fit))
    ]
    return Table(
        f"F test of a smaller model of {fit.sample.y_name}", ("", "k", "n − k", "e'e"), rows
    )


def _restrictions(fit: Estimates, R: Array, r: Array) -> Table:
    columns = zip(R, r, fit.times_b(R), np.sqrt(fit.variances(R)), strict=True)
    rows = [
        (f"{' '.join(_words(row, fit.names))} = {value:.7g}", number(estimate, 6), number(se, 6))
        for row, value, estimate, se in columns
    ]
    title = f"F test in the fit of {fit.sample.y_name}"
    return Table(title, ("", "its left side", "std. error"), rows)


def _words(row: Array, names: tuple[str, ...]) -> Iterator[str]:
    for place, j in enumerate(np.flatnonzero(row)):
        sign = "− " if row[j] < 0 else "+ " * bool(place)
        yield sign + (names[j] if abs(row[j]) == 1 else f"{abs(row[j]):.7g} × {names[j]}")

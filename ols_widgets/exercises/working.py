"""A calculation from X and y to any quantity, in which any step can be replaced."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit, fit
from ols_widgets.errors import DataError
from ols_widgets.exercises.mistakes import MISTAKES, Mistake
from ols_widgets.exercises.mistakes.mistake import MOST_ROWS_FOR_SQUARE, Slip
from ols_widgets.exercises.quantities import INPUTS, QUANTITIES, Formula

# The textbook formulas for these lose digits on ill-conditioned data. The solver does not.
_FROM_SOLVER = {"xtx_inv", "b", "y_hat", "e", "leverage", "H"}
_BY_COLUMN = ("c", "trial", "x_new", "R")


class MissingInput(DataError):
    """A quantity needs an input that the working was not given."""


class Working:
    """The quantities in `QUANTITIES` for one set of data, computed on first use.

        Working(X, y)["se"]                               # the right standard errors
        Working(X, y, c=[0, 1, -1])["combination_se"]     # with a further input, see INPUTS
        Working(X, y).given(e=their_e)["s2"]              # s² from somebody's own residuals
        Working(residual_ss=90.0, n=12, k=3)["s2"]        # from a printout, without the rows

    X is taken exactly as given, so it holds the column of ones. Vectors are 1-D. `mistakes` are
    looked for before the catalogue's own. `names` are those of the coefficients, by which a
    labelled answer is put in order. `rule_out` has the keys of mistakes that the question leaves no
    room for.
    """

    def __init__(
        self,
        X: ArrayLike | None = None,
        y: ArrayLike | None = None,
        *,
        mistakes: Iterable[Mistake] = (),
        names: Sequence[str] = (),
        rule_out: Collection[str] = (),
        **known: Any,
    ) -> None:
        self.mistakes, self.names, self.rule_out = tuple(mistakes), tuple(names), rule_out
        for mistake in self.mistakes:
            _check_own(mistake)
        known = {name: v for name, v in {"X": X, "y": y, **known}.items() if v is not None}
        for name in known:
            _require_known(name)
        self._known = {name: _plain(name, value) for name, value in known.items()}
        self._values = dict(self._known)

    def given(self, **known: Any) -> "Working":
        """A copy that takes these values as they are and derives later quantities from them."""
        other = Working(**{**self._known, **known})
        other.mistakes, other.names, other.rule_out = self.mistakes, self.names, self.rule_out
        for name, value in self._values.items():
            if name not in known and not known.keys() & steps_before(name):
                other._values[name] = value
        return other

    def columns_in(self, X: Array | None) -> list[int]:
        """Where each column of another X stands in this one. Empty, unless all of them do."""
        if X is None or len(X) != len(self["X"]):
            return []
        ours, theirs = self["X"].T, np.reshape(X, (len(X), -1)).T
        places = [[j for j, own in enumerate(ours) if np.allclose(own, one)] for one in theirs]
        return [found[0] for found in places] if all(places) else []

    def on_columns(self, columns: list[int]) -> dict[str, Array]:
        """The inputs that have an entry for each coefficient, for only these columns of X."""
        known = self._known
        inputs = {name: known[name][..., columns] for name in _BY_COLUMN if name in known}
        return inputs | ({"A": known["A"][np.ix_(columns, columns)]} if "A" in known else {})

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            _require_known(name)
            if name in INPUTS:
                raise MissingInput(f"This needs {name}=, {INPUTS[name]}.")
            if name in _FROM_SOLVER and self._rests_on_the_data(name):
                self._values[name] = getattr(self._fit, name)
            else:
                self._values[name] = self.evaluate(QUANTITIES[name].formula)
        return self._values[name]

    def evaluate(self, formula: Formula) -> Any:
        """Call a function whose parameters are named after quantities and inputs."""
        with np.errstate(all="ignore"):
            return formula(*(self[name] for name in _needs(formula)))

    def mistaken(self, name: str) -> Iterator[tuple[Mistake, Any]]:
        """Each named mistake that bears on a quantity, with the value that it would give.

        Mistakes in the last step come first. One made in several ways comes once for each way.
        """
        # An author's key may have entered the catalogue since, and then keeps its own meaning.
        left_out = {*self.rule_out, *(mistake.key for mistake in self.mistakes)}
        mistakes = [*self.mistakes, *(m for key, m in MISTAKES.items() if key not in left_out)]
        for step in (name, *steps_before(name)):
            for mistake in mistakes:
                if mistake.carries or step == name:
                    for slip in mistake.slips_in(step):
                        yield from self._after(mistake, slip, name)

    def _after(self, mistake: Mistake, slip: Slip, name: str) -> Iterator[tuple[Mistake, Any]]:
        """What a slip leads to. Nothing, if these data rule it out or it ends in an error."""
        try:
            if mistake.builds_square and self["n"] > MOST_ROWS_FOR_SQUARE:
                return
            wrong = {changed: self.evaluate(formula) for changed, formula in slip.items()}
            if all(np.array_equal(value, self[changed]) for changed, value in wrong.items()):
                return
            value = self.given(**wrong)[name]
        except (ValueError, IndexError, TypeError, ZeroDivisionError):
            return
        yield mistake, value

    def _rests_on_the_data(self, name: str) -> bool:
        """Whether a quantity comes from X and y, with no step on the way replaced."""
        steps = set(steps_before(name))
        return steps & self._known.keys() == steps & {"X", "y"}

    @cached_property
    def _fit(self) -> Fit:
        X = self["X"]
        return fit(X, self._known.get("y", np.zeros(len(X))))


@cache
def steps_before(name: str) -> tuple[str, ...]:
    """All that a quantity is derived from, the nearest steps first."""
    return steps_in(QUANTITIES[name].formula) if name in QUANTITIES else ()


def steps_in(formula: Formula) -> tuple[str, ...]:
    """All that a formula draws on, the nearest steps first."""
    steps = list(_needs(formula))
    for step in steps:
        if step in QUANTITIES:
            steps += [need for need in _needs(QUANTITIES[step].formula) if need not in steps]
    return tuple(steps)


@lru_cache(maxsize=1024)
def _needs(formula: Formula) -> tuple[str, ...]:
    return tuple(signature(formula).parameters)


def _check_own(mistake: Mistake) -> None:
    """Refuse an author's mistake that could never be recognised."""
    if not isinstance(mistake, Mistake):
        raise DataError(f"mistakes is a list of Mistake objects, but it holds {mistake!r}.")
    for slip in mistake.slips:
        if not (isinstance(slip, dict) and slip and all(map(callable, slip.values()))):
            raise DataError(
                f"The slips of {mistake.key!r} must be a list of dicts, each from a quantity to "
                'its wrong formula, as in [{"s2": lambda residual_ss, n: residual_ss / n}].'
            )
        for changed, formula in slip.items():
            for name in (changed, *_needs(formula)):
                _require_known(name)


def _require_known(name: str) -> None:
    if name not in QUANTITIES and name not in INPUTS:
        labels = INPUTS | {known: quantity.label for known, quantity in QUANTITIES.items()}
        listing = "".join(f"\n  {known}: {label}" for known, label in labels.items())
        raise DataError(f"There is no quantity called {name!r}. Choose from{listing}")


def _plain(name: str, value: Any) -> Any:
    if name in ("n", "k", "df", "q", "log_y", "log_columns"):
        return value
    array = np.asarray(value, dtype=float)
    if name == "X":
        return array[:, None] if array.ndim == 1 else array
    if name == "R":
        return np.atleast_2d(array)
    if name in ("y", "b", "c", "r", "trial", "x_new", "xty", "se") and array.size in array.shape:
        return array.ravel()
    return array[()]  # A plain number, if it has no axes.

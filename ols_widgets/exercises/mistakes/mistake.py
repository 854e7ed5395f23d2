"""What a named mistake consists of."""

from collections.abc import Sequence
from dataclasses import dataclass

from ols_widgets.exercises.quantities import Formula


@dataclass(frozen=True, eq=False)
class Mistake:
    """A stable key, a short title for tallies, the feedback, and the ways to make the mistake.

    A slip replaces the formula of a quantity; its parameters get the right values.
    `Working.mistaken` carries the result through to whatever was asked, unless `carries` is false
    because no calculation could go on from there. `builds_square` marks slips that make an n×n
    array, which are not tried on many rows.
    """

    key: str
    title: str
    message: str
    slips: Sequence[dict[str, Formula]] = ()
    carries: bool = True
    builds_square: bool = False

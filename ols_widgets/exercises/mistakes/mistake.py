"""What a named mistake consists of."""

from collections.abc import Sequence
from dataclasses import dataclass

from ols_widgets.exercises.quantities import Formula

Slip = dict[str, Formula]
MOST_ROWS_FOR_SQUARE = 1000


@dataclass(frozen=True, eq=False)
class Mistake:
    """A stable key, a short title for tallies, the feedback, and the ways to make the mistake.

    A slip replaces the formula of a quantity; its parameters get the right values.
    `Working.mistaken` carries the result through to whatever was asked, unless `carries` is false
    because no calculation could go on from there. `builds_square` marks slips that make an n×n
    array, which are not tried on many rows. One that `is_rare` casts no doubt on a rounded answer
    that is right.
    """

    key: str
    title: str
    message: str
    slips: Sequence[Slip] = ()
    carries: bool = True
    builds_square: bool = False
    is_rare: bool = False

    def slips_in(self, quantity: str) -> list[Slip]:
        """The slips made in this step. One that changes several quantities counts at its first."""
        return [slip for slip in self.slips if next(iter(slip)) == quantity]

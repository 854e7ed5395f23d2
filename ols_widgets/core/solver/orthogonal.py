"""The hard path: replace each nearly dependent column by its residual on the columns before it.

The new columns X* = XA are well-conditioned, and (X'X)⁻¹ = A (X*'X*)⁻¹ A' as in section 3.1.3. A
plain QR factorisation finds A. It need not be accurate, provided that XA is then formed accurately.
The same residuals are the test of rank.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.solver import newton
from ols_widgets.core.solver.collinearity import collinearity_error
from ols_widgets.core.solver.precision import RANK_TOLERANCE
from ols_widgets.core.solver.products import cross_products, precise_product, product, thirds
from ols_widgets.core.solver.scaled import ScaledColumns
from ols_widgets.core.solver.solution import Draft, Solution

_WEAK = 16  # A column that is this many times longer than its residual is replaced.
# A residual's cancellation is the total length of its terms, over its own length.
_HARMLESS_CANCELLATION = 1e4
_DOUBTFUL_CANCELLATION = 1e11  # The residual may then be the factorisation's own rounding.
_NEXT_TO_NOTHING = 1e-30


class _Starred:
    """[X* y], where X* = XA has the `replaced` columns of XT and the others of X."""

    def __init__(self, columns: ScaledColumns, T: Array, replaced: Array) -> None:
        self.columns, self.replaced = columns, replaced
        self.A = np.eye(columns.k)
        self.A[:, replaced] = T[:, replaced] / 2  # Halved, their values lie inside (−1, 1).

    def read(self, rows: slice) -> Array:
        block = self.columns.scaled(rows)
        weights = self.A[:, self.replaced].T
        block[self.replaced] = precise_product(weights, thirds(block[:-1]))[0]
        return block


def solve(columns: ScaledColumns) -> Draft:
    """(X'X)⁻¹ and a first b, or a CollinearityError."""
    R = _triangular_factor(columns.scaled, columns.blocks)
    T = _inverse_up_to_dependence(R)
    _require_full_rank(T, columns)
    starred = _Starred(columns, T, _weak_columns(R))

    if columns.lengths[:-1].dot(np.abs(T)).max() > _DOUBTFUL_CANCELLATION:  # Look again, at X*.
        T = _inverse_up_to_dependence(_triangular_factor(starred.read, columns.blocks))
        T = starred.A[: len(T), : len(T)].dot(T)
        _require_full_rank(T, columns)
        starred = _Starred(columns, T, starred.replaced)

    A, gram = starred.A, cross_products(starred.read, columns.blocks)
    inverse, starred_b = newton.inverse_and_b(gram, columns.n)
    b_parts = product(starred_b, A.T)
    solution = Solution(b_parts[0] + b_parts[1], b_parts, A.dot(inverse).dot(A.T), np.inf)
    return Draft(solution, np.full(columns.k, np.inf), A, inverse)


def _triangular_factor(read: Callable[[slice], Array], blocks: Sequence[slice]) -> Array:
    """R in X = QR, where `read` gives a block of [X y]'. The stacked factors have the same R."""
    factors = [np.linalg.qr(read(rows)[:-1].T, mode="r") for rows in blocks]
    return np.asarray(factors[0] if len(blocks) == 1 else np.linalg.qr(np.vstack(factors), "r"))


def _inverse_up_to_dependence(R: Array) -> Array:
    """T = R⁻¹, as far as the first plainly dependent column.

    Column j of XT is the residual of column j on those before it, scaled to length 1.
    """
    is_dependent = np.abs(R.diagonal()) <= RANK_TOLERANCE / 2 * np.hypot.reduce(R)
    if is_dependent.any():
        size = int(is_dependent.argmax()) + 1
        R = R[:size, :size].copy()
        R[-1, -1] = _NEXT_TO_NOTHING
    return np.linalg.inv(R)


def _require_full_rank(T: Array, columns: ScaledColumns) -> None:
    """Refuse the first column whose residual is no longer than the round-off in its terms."""
    round_off = np.maximum(columns.round_off[: len(T)], 2 * _NEXT_TO_NOTHING)  # for a zero column
    is_collinear = round_off.dot(np.abs(T)) >= 1
    if is_collinear.any():
        size = int(is_collinear.argmax()) + 1
        raise collinearity_error(T[:size, :size], round_off[:size], columns, columns.rounding)


def _weak_columns(R: Array) -> Array:
    """The columns to replace: those with a short residual or, if that is not enough, all."""
    lengths = np.hypot.reduce(R)
    is_weak = lengths > _WEAK * np.abs(R.diagonal())
    starred_R = np.where(is_weak, np.eye(len(R)), R / lengths)
    cancellation = np.abs(np.linalg.inv(starred_R)).sum(axis=0)
    return np.flatnonzero(is_weak | (cancellation.max() > _HARMLESS_CANCELLATION))

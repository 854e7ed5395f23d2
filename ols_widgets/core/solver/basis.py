"""An orthonormal basis of S(X). Leverage, H and the variance of any c'b come from it."""

from typing import NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.solver.products import product
from ols_widgets.core.solver.scaled import BLOCK
from ols_widgets.core.threads import one_thread_for


class Coordinates(NamedTuple):
    """Orthonormal columns Q = X T. Q' is `mixing` times `columns` (k × n), and is not formed."""

    T: Array
    mixing: Array
    columns: Array

    def of(self, vectors: Array) -> Array:
        """Q' times a vector of n, or times several as columns."""
        return self.mixing @ (self.columns @ vectors)


class Basis:
    """Orthonormal columns Q = X T that span S(X), however ill-conditioned X is.

    `Qt` is Q', k × n. `T` is k × k and upper triangular, with T T' = (X'X)⁻¹, and `scaled_T` is
    the same for the scaled columns.

    A rough T comes from (X'X)⁻¹ or, if that is too near to singular, from a float64 QR. X T then
    spans the right space, provided that it is formed accurately, and is nearly orthonormal. One
    Cholesky step finishes the job.
    """

    def __init__(self, scaled_Xt: Array, scaled_inverse: Array, scale: Array) -> None:
        self._scale = scale
        condition = scaled_Xt.shape[1] * scaled_inverse.trace()  # about that of X'X
        with one_thread_for(scaled_Xt):
            if condition < 1e10:
                self._rough = _upper_cholesky(scaled_inverse).T.copy()
            else:
                self._rough = np.linalg.inv(np.linalg.qr(scaled_Xt.T, mode="r")).T
            nearly = self._rough.dot(scaled_Xt) if condition < 1e6 else self._times_rough(scaled_Xt)
            self._polish = np.linalg.inv(np.linalg.cholesky(nearly.dot(nearly.T)))
            self.Qt: Array = self._polish.dot(nearly)
        self.scaled_T: Array = self._polish.dot(self._rough).T
        self.Qt.setflags(write=False)

    @property
    def T(self) -> Array:
        return self.scaled_T * self._scale[:, None]

    def hat_block(self, rows: Array) -> Array:
        """The entries of H in these rows and the same columns."""
        Qt = self.Qt[:, rows]
        return Qt.T @ Qt

    def quadratic(self, C: Array) -> Array:
        """c'(X'X)⁻¹c for each row c of C, without cancellation."""
        coordinates = self._polish @ self._times_rough((C * self._scale).T)
        return (coordinates * coordinates).sum(axis=0)

    def _times_rough(self, columns: Array) -> Array:
        starts = range(0, max(columns.shape[1], 1), BLOCK)
        products = (product(self._rough, columns[:, start : start + BLOCK]) for start in starts)
        return np.hstack([exact + small for exact, small in products])


def _upper_cholesky(matrix: Array) -> Array:
    """The upper triangular U with U U' = matrix: the usual factor, with the order reversed."""
    return np.linalg.cholesky(matrix[::-1, ::-1])[::-1, ::-1]

"""Results that are computed on first use."""

from typing import TYPE_CHECKING

import numpy as np

__all__ = ["lazy"]

if TYPE_CHECKING:  # An editor then shows each result's type and docstring.
    from functools import cached_property as lazy
else:

    class lazy:
        """Like functools.cached_property, but an array is made read-only, and no lock is taken."""

        def __init__(self, compute):
            self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

        def __get__(self, owner, _=None):
            if owner is None:
                return self
            value = owner.__dict__[self._name] = self._compute(owner)
            if isinstance(value, np.ndarray):
                value.setflags(write=False)
            return value

"""A working for columns of a table, which also recognises the use of its other columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.exercises.mistakes import Mistake
from ols_widgets.exercises.mistakes.mistake import Slip
from ols_widgets.exercises.working import Working


def from_table(table: Any, y: str, xs: Sequence[str], **inputs: Any) -> Working:
    """The regression of the column `y` on a constant and `xs`. `inputs` go to `Working`."""
    X = np.column_stack([np.ones(len(table)), *(table[x] for x in xs)])
    columns = {name: np.asarray(table[name]) for name in table.columns if name not in (y, *xs)}
    mistakes = list(inputs.pop("mistakes", ()))
    for name, values in columns.items():
        if values.dtype.kind in "iuf" and np.isfinite(values).all():
            mistakes += _uses_of(name, values.astype(float), X, y, xs)
    return Working(X, table[y], names=["constant", *xs], mistakes=mistakes, **inputs)


def _uses_of(name: str, values: Array, X: Array, y: str, xs: Sequence[str]) -> list[Mistake]:
    def slip(step: str, value: Array) -> list[Slip]:
        return [{step: lambda: value}]

    said = [
        (f"You explained {name}. The question asks for {y}.", slip("y", values)),
        (f"Your model also has {name}. Leave it out.", slip("X", np.c_[X, values])),
    ]
    for j, x in enumerate(xs, start=1):
        replaced = np.c_[X[:, :j], values, X[:, j + 1 :]]
        said.append((f"You used {name} where the model has {x}.", slip("X", replaced)))
    return [
        Mistake("other_column", "Another column", message, slips, is_rare=True)
        for message, slips in said
    ]

"""The form that an answer must have. The self-check looks at this, and at nothing else."""

import numpy as np

from ols_widgets.exercises.choices import chosen
from ols_widgets.exercises.compare import as_numbers, describe_shape, is_blank

# A length, a shape, the options to choose from, or "function".
Form = int | tuple[int, ...] | list[str] | str


def fault_in(answer: object, form: Form) -> str:
    """The end of a sentence on what is wrong with an answer's form, or "" if nothing is."""
    if is_blank(answer) or _is_stub(answer):
        return "is not answered yet"
    if isinstance(form, str):
        return "" if callable(answer) else "should be a function"
    if isinstance(form, list):
        is_offered = len(chosen(answer, form)) == 1
        return "" if is_offered else f"should be one of {', '.join(map(repr, form))}"
    lengths = (form,) if isinstance(form, int) else form
    shape = tuple(length for length in lengths if length != 1)
    numbers = as_numbers(answer)
    if numbers is None:
        return f"should be {describe_shape(shape)}, but cannot be read as numbers"
    if numbers.shape != shape:
        return f"should be {describe_shape(shape)}, but is {describe_shape(numbers.shape)}"
    return "" if np.isfinite(numbers).all() else "holds NaN or infinity"


def _is_stub(answer: object) -> bool:
    """Whether it is a function that still has the release's `raise` in it."""
    code = getattr(answer, "__code__", None)
    return code is not None and "NotImplementedError" in code.co_names

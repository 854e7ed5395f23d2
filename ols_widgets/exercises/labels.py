"""Putting the entries of a labelled answer, such as a pandas Series, in the order of its labels."""

import re
from collections.abc import Sequence
from typing import Any

from ols_widgets.names import plain, spelling

_CONSTANT = {"const", "constant", "intercept", "intercep", "(intercept)", "ones", "_cons"}
# Programs differ in whether x1 is the constant, so such a label says nothing.
_NUMBERED = re.compile(r"[a-z]\d+")


def in_order(answer: Any, names: Sequence[object] = (), like: object = None) -> Any:
    """The answer with each axis in the order of `names`, or of the labels of the right value.

    An axis with numbers or unknown words for labels, and an answer without any, stay as they are.
    """
    right_axes = _axes(like)
    for axis, labels in enumerate(_axes(answer)):
        known = right_axes[axis] if axis < len(right_axes) else list(names)
        if all(isinstance(label, str) for label in labels) and (places := _places(labels, known)):
            answer = _sorted(answer, places, axis)
    return answer


def by_row_number(answer: Any, like: object) -> Any:
    """The answer with its rows sorted back, if its labels are row numbers in another order."""
    if not (axes := _axes(answer)):
        return answer
    rows = _axes(like)[0] if _axes(like) else range(len(axes[0]))
    place_of = {row: place for place, row in enumerate(rows)}
    if set(axes[0]) != place_of.keys():
        return answer
    return _sorted(answer, [place_of[row] for row in axes[0]], 0)


def _axes(value: Any) -> list[list[object]]:
    return [list(labels) for labels in value.axes] if hasattr(value, "iloc") else []


def _sorted(answer: Any, places: list[int], axis: int) -> Any:
    return answer.take(sorted(range(len(places)), key=places.__getitem__), axis=axis)


def _places(labels: list[object], names: list[object]) -> list[int]:
    """Where each label stands among the names. One that is unknown takes the only place left."""
    theirs, ours = list(map(_meaning, labels)), list(map(_meaning, names))
    if len(set(theirs)) < len(theirs) or any(map(_NUMBERED.fullmatch, set(theirs) ^ set(ours))):
        return []
    unknown = [label for label in theirs if label not in ours]
    unused = [name for name in ours if name not in theirs]
    if len(unknown) == len(unused) == 1:
        ours[ours.index(unused[0])] = unknown[0]
    elif unknown:
        return []
    return list(map(ours.index, theirs))


def _meaning(label: object) -> str:
    name = spelling(plain(label))
    return "constant" if name in _CONSTANT else name

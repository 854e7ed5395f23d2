"""Trying a student's function on data of various sizes."""

from collections.abc import Sequence

import numpy as np

from ols_widgets.assignments.script import Stopped
from ols_widgets.exercises.compare import is_blank
from ols_widgets.exercises.mistakes import Mistake
from ols_widgets.exercises.values import BLANK, Verdict
from ols_widgets.exercises.verdict import judge
from ols_widgets.exercises.working import Working

UNSEEN_SHAPES = ((14, 2), (23, 3), (31, 4), (52, 6))


def tried(function: object, quantity: str, takes: Sequence[str], working: Working) -> Verdict:
    """The verdict on what the function gives for one set of data."""
    if not callable(function):
        return BLANK if is_blank(function) else Verdict("unreadable", "This is not a function.")
    arguments = [
        np.copy(working[need]) if np.ndim(working[need]) else working[need] for need in takes
    ]
    try:
        result = function(*arguments)
    except Exception as error:
        what = str(error) if isinstance(error, Stopped) else f"raised {error!r}"
        return BLANK if "NotImplementedError" in what else Verdict("wrong", f"The function {what}.")
    if result is None:
        return Verdict("wrong", "The function gives back nothing. Is its return statement missing?")
    return judge(result, quantity, working)


def without_flukes(verdicts: list[Verdict]) -> list[Verdict]:
    """One set of data can fit a mistake by chance. It counts only if most of the faults show it."""
    faults = [verdict for verdict in verdicts if not verdict.right]

    def showing(mistake: Mistake) -> list[Verdict]:
        return [fault for fault in faults if mistake.message in fault.message]

    named = max(
        (fault.mistake for fault in faults if fault.mistake),
        key=lambda m: len(showing(m)),
        default=None,
    )
    general = showing(named) if named and 2 * len(showing(named)) > len(faults) else []

    def settled(verdict: Verdict) -> Verdict:
        if named and verdict in general:
            return Verdict("mistake", named.message, named)
        return Verdict("wrong", "") if verdict.mistake else verdict

    return list(map(settled, verdicts))


def summed_up(verdicts: list[Verdict]) -> Verdict:
    """One verdict for all the sets of data."""
    faults = [verdict for verdict in verdicts if not verdict.right]
    if not faults or all(verdict is BLANK for verdict in verdicts):
        return verdicts[0]
    fault = max(faults, key=lambda fault: (bool(fault.mistake), bool(fault.message)))
    tally = f"Right on {len(verdicts) - len(faults)} of {len(verdicts)} data sets of various sizes."
    return Verdict(fault.status, f"{tally} {fault.message}".strip(), fault.mistake)

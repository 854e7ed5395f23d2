"""Which of a student's attempts counts: the instructor's choice, or else the latest."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

from ols_widgets.grading.attempts import Attempt, Portfolio
from ols_widgets.grading.ledger import Arrival, Ledger
from ols_widgets.grading.paper import Paper
from ols_widgets.grading.result import Result
from ols_widgets.names import listing

_CLOCK_SLACK = 3  # seconds, since a zip rounds its times


@dataclass(frozen=True)
class HandIn:
    """One coming of an attempt, and what it earns. An attempt can come more than once."""

    arrival: Arrival
    attempt: Attempt
    result: Result

    @property
    def upload(self) -> int:
        """Its place in the LMS's order, or 0 if that is not known."""
        return self.arrival.sender.upload if self.arrival.sender else 0

    def was_saved_before(self, other: "HandIn") -> bool:
        return self.arrival.saved + _CLOCK_SLACK < other.arrival.saved


def attempt_that_counts(
    portfolio: Portfolio, ledger: Ledger, paper: Paper, results: Mapping[str, Result]
) -> tuple[Attempt | None, list[str]]:
    """The attempt, and any doubt about it. `results` go by each attempt's first code."""
    by_code = {
        arrival.code: HandIn(arrival, attempt, results[attempt.first.code])
        for attempt in portfolio.attempts
        for arrival in attempt.arrivals
    }
    hand_ins = [by_code[one.code] for one in portfolio.arrivals if one.code in by_code]
    counted, seen = None, 0
    for code, batch in ledger.counted.items():
        if code in by_code:
            counted, seen = by_code[code], batch
    is_chosen, doubts = counted is not None, []
    for batch, group in groupby(hand_ins, key=lambda one: one.arrival.batch):
        earlier = [one for one in hand_ins if one.arrival.batch < batch]
        new = list({one.attempt.first.code: one for one in group if _is_new(one, earlier)}.values())
        if batch <= seen or not new:
            continue
        seen = batch
        doubts = _doubts(new, counted, is_chosen, paper)
        if not doubts:
            counted = new[0]
    for arrival in portfolio.unusable:
        if arrival.batch > seen:
            doubts.append(f"{arrival.path}{' came later' if counted else ''}: {arrival.fault}")
    return counted.attempt if counted else None, doubts


def _is_new(one: HandIn, earlier: list[HandIn]) -> bool:
    """A notebook that was seen before is new only if the LMS has had it again since another."""
    uploads = [other.upload for other in earlier if other.upload]
    if one.upload and uploads:
        return one.upload > max(uploads)
    if one.arrival is one.attempt.first:
        return True
    sent = [other for other in earlier if other.arrival.sender]
    last = max(sent, key=lambda other: other.arrival.saved, default=None)
    if not (last and one.arrival.sender) or last.attempt is one.attempt:
        return False
    return last.was_saved_before(one)


def _doubts(new: list[HandIn], counted: HandIn | None, is_chosen: bool, paper: Paper) -> list[str]:
    """Why what has just come cannot simply take the place of what counts."""
    if len(new) > 1:
        paths = listing(one.arrival.path for one in new)
        return [f"{len(new)} notebooks came at once: {paths}. Say which counts."]
    (one,), path = new, new[0].arrival.path
    if counted is None or one.attempt is counted.attempt:
        return []
    if is_chosen:
        return [f"{path} came after you chose the attempt that counts."]
    if one.upload and counted.upload:
        return []
    if one.arrival is not one.attempt.first:
        return [f"{path} is an earlier attempt, which seems to have been handed in again."]
    # A file's own time proves little, so it raises a doubt only if the student could lose.
    has_other_words = any(
        one.result.answers.get(name) != counted.result.answers.get(name) for name in paper.written
    )
    if one.was_saved_before(counted) and (
        has_other_words or one.result.score < counted.result.score
    ):
        return [f"{path} came later, but is an older file. Say which counts."]
    return []

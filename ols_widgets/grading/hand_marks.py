"""Marks made by hand. Each belongs to the answer that it was given for, and none is thrown away."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class HandMark:
    """What the instructor entered for one named cell. `is_queued` while it awaits a decision."""

    score: float | None = None
    extra_credit: float | None = None
    comment: str = ""
    is_queued: bool = False

    @property
    def has_points(self) -> bool:
        return self.score is not None or bool(self.extra_credit)

    def in_words(self) -> str:
        said = [f"{self.score:g}"] if self.score is not None else []
        if self.extra_credit:
            said.append(f"{self.extra_credit:g} of extra credit")
        if self.comment:
            said.append(f'the comment "{self.comment}"')
        return " and ".join(said)


HandMarks = dict[str, HandMark]


@dataclass(frozen=True)
class Kept:
    """All that was entered for a student while the file with this code was on show."""

    student: str
    code: str
    marks: HandMarks


def carry_over(
    history: list[Kept], is_same_answer: Callable[[Kept, str], bool]
) -> tuple[HandMarks, HandMarks]:
    """From a student's history, oldest first: the marks that hold now, and those that do not.

    An answer gets what was last entered for that very answer. If it is new, and the answer before
    it had points by hand, it goes back in the queue.
    """
    holding, earlier = {}, {}
    for cell in {cell for kept in history for cell in kept.marks}:
        entries = [
            (kept.marks[cell], is_same_answer(kept, cell)) for kept in history if cell in kept.marks
        ]
        own = [mark for mark, is_same in entries if is_same]
        others = [mark for mark, is_same in entries if not is_same and mark.in_words()]
        last, _ = entries[-1]
        holding[cell] = own[-1] if own else HandMark(is_queued=last.has_points or last.is_queued)
        if others:
            earlier[cell] = others[-1]
    return holding, earlier

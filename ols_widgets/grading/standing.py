"""Where a student stands: the attempt that counts, its marks, and what holds them back."""

from dataclasses import dataclass, field
from functools import cached_property

from ols_widgets.grading.attempts import Attempt, Portfolio
from ols_widgets.grading.course import folder_name
from ols_widgets.grading.hand_marks import HandMark, HandMarks
from ols_widgets.grading.paper import Paper
from ols_widgets.grading.result import Result

GRADED, ERRORS, ATTENTION, MISSING = "graded", "points lost to errors", "needs attention", "missing"
_NOTHING = HandMark()


@dataclass
class Standing:
    """`results` go by each attempt's first code. `doubts` are those about the student's files.

    `by_hand` and `earlier` are filled in from the gradebook, before any total is asked for.
    """

    paper: Paper
    portfolio: Portfolio
    results: dict[str, Result]
    counted: Attempt | None
    doubts: list[str]
    is_late: bool = False
    by_hand: HandMarks = field(default_factory=dict)
    earlier: HandMarks = field(default_factory=dict)

    @property
    def id(self) -> str:
        return self.portfolio.student.id

    @cached_property
    def folder(self) -> str:
        return folder_name(self.id)

    @cached_property
    def result(self) -> Result:
        """That of the attempt that counts, and an empty one if none does."""
        return self.results[self.counted.first.code] if self.counted else Result()

    @property
    def is_marked(self) -> bool:
        return bool(self.counted) and not self.result.failure

    def _is_out_of_range(self, question: str) -> bool:
        score = self.by_hand.get(question, _NOTHING).score
        return score is not None and not 0 <= score <= self.paper.questions[question]

    @cached_property
    def scores(self) -> dict[str, float | None]:
        """The points for each question. None where there are none yet."""
        scores: dict[str, float | None] = dict.fromkeys(self.paper.questions)
        for question in scores if self.is_marked else ():
            mark, outcome = self.by_hand.get(question, _NOTHING), self.result.outcomes.get(question)
            if mark.score is not None and not self._is_out_of_range(question):
                scores[question] = mark.score + (mark.extra_credit or 0)
            elif outcome:
                scores[question] = outcome.score + (mark.extra_credit or 0)
        return scores

    @property
    def auto(self) -> float | None:
        return self.result.score if self.is_marked else None

    @property
    def total(self) -> float | None:
        return sum(score or 0 for score in self.scores.values()) if self.is_marked else None

    @property
    def manual(self) -> float | None:
        """The written answers' points, and any change made by hand to the automatic ones."""
        if self.total is None or not any(mark.has_points for mark in self.by_hand.values()):
            return None
        return self.total - self.result.score

    @cached_property
    def to_mark(self) -> list[str]:
        """The questions that wait for the instructor in the formgrader."""
        return [
            question
            for question, score in (self.scores.items() if self.is_marked else ())
            if score is None
            or self.by_hand.get(question, _NOTHING).is_queued
            or self._is_out_of_range(question)
        ]

    @cached_property
    def to_mark_again(self) -> list[str]:
        """A sentence for each question whose mark by hand does not hold."""
        sentences = []
        for question in self.to_mark:
            title, most = self.paper.titles[question], self.paper.questions[question]
            if self._is_out_of_range(question):
                given = self.by_hand[question].score
                sentences.append(f"You gave {given:g} for “{title}”, which is out of {most:g}.")
            elif question in self.earlier:
                before = self.earlier[question].in_words()
                sentences.append(
                    f"You gave an earlier answer to “{title}” {before}. "
                    "Enter points for the present one in the formgrader."
                )
        return sentences

    @cached_property
    def needs(self) -> list[str]:
        """Why this student needs attention."""
        return [*filter(None, [self.result.failure]), *self.doubts, *self.to_mark_again]

    @cached_property
    def status(self) -> str:
        if self.needs:
            return ATTENTION
        if not self.counted:
            return MISSING
        return ERRORS if self.result.errors_cost_points else GRADED

    @property
    def is_final(self) -> bool:
        return self.status in (GRADED, ERRORS) and not self.to_mark

    @cached_property
    def remarks(self) -> list[str]:
        """What happened on the way, which needs no decision."""
        if not self.counted:
            return [] if self.needs else ["Nothing was handed in."]
        return [*self.counted.notes, *self.result.errors]

    @cached_property
    def history(self) -> list[str]:
        """A sentence on the other attempts, if there are any."""
        attempts = self.portfolio.attempts
        if len(attempts) < 2 or not self.counted:
            return []
        scores = ", ".join(f"{round(self.results[one.first.code].score, 2):g}" for one in attempts)
        place = attempts.index(self.counted) + 1
        return [f"Attempt {place} of {len(attempts)} counts; their automatic points are {scores}."]

    @property
    def note(self) -> str:
        return " ".join([*self.needs, *self.remarks, *self.history])

    def comments_on(self, question: str) -> list[str]:
        commented = [name for name in self.paper.parts if self.by_hand.get(name, _NOTHING).comment]
        return [self.by_hand[n].comment for n in commented if self.paper.question_of(n) == question]

    @property
    def comments(self) -> str:
        marks = (self.by_hand.get(name, _NOTHING) for name in self.paper.parts)
        return " ".join(mark.comment for mark in marks if mark.comment)

"""The three kinds of answer that an exercise can ask for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ols_widgets.exercises.compare import is_blank
from ols_widgets.exercises.mistakes import MISTAKES, Mistake
from ols_widgets.exercises.verdict import BLANK, RIGHT, Entry, Verdict, judge, judge_value
from ols_widgets.exercises.working import Working


@dataclass(frozen=True)
class Computed:
    """A quantity from the catalogue, or one entry of it. All its named mistakes are recognised."""

    working: Working
    quantity: str
    entry: Entry = None

    def judge(self, answer: Any, before: "list[tuple[Answer, Any]]") -> Verdict:
        earlier = {
            other.quantity: given
            for other, given in before
            if isinstance(other, Computed) and other.working is self.working and other.entry is None
        }
        return judge(answer, self.quantity, self.working, entry=self.entry, earlier=earlier)


@dataclass(frozen=True)
class Value:
    """Any other number or array. `traps` maps a mistake's key, or a sentence, to what it gives."""

    right: Any
    traps: Mapping[str, Any] = field(default_factory=dict)

    def judge(self, answer: Any, before: "list[tuple[Answer, Any]]") -> Verdict:
        mistaken = [
            (MISTAKES.get(text) or Mistake("other", "Other", text), value)
            for text, value in self.traps.items()
        ]
        return judge_value(answer, self.right, mistaken)


class Choice:
    """The letters of the right options, and for each wrong option the reason against it."""

    def __init__(self, right: str, **reasons: str) -> None:
        self.right, self.reasons = set(right), reasons

    def judge(self, answer: Any, before: "list[tuple[Answer, Any]]") -> Verdict:
        if is_blank(answer):
            return BLANK
        options = sorted({*self.right, *self.reasons})
        chosen = _letters(answer)
        if not chosen or not chosen <= set(options):
            letters = ", ".join(f'"{letter}"' for letter in options)
            return Verdict("unreadable", f"Choose from {letters}, with the quotation marks.")
        if chosen == self.right:
            return RIGHT
        if len(self.right) == 1 < len(chosen):
            return Verdict("wrong shape", "Choose one option only.")
        if wrong := sorted(chosen - self.right):
            return Verdict("wrong", f"Not {wrong[0]}. {self.reasons[wrong[0]]}")
        return Verdict("wrong", "What you chose is right, but it is not all.")


Answer = Computed | Value | Choice


def _letters(answer: Any) -> set[str]:
    """The letters in "B", "(b)", "a and c" or ["a", "c"]."""
    parts = answer if isinstance(answer, list | tuple | set) else [answer]
    if not all(isinstance(part, str) for part in parts):
        return set()
    return set(re.sub(r"\band\b|\W", "", " ".join(parts).lower()))

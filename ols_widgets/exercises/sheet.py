"""An exercise and its feedback, as a student sees them.

Both display as Markdown: every front end typesets its mathematics, follows the theme, and keeps
<details> in an untrusted notebook.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from ols_widgets.errors import DataError
from ols_widgets.exercises.answers import Answer
from ols_widgets.exercises.values import Verdict

_SIGNS = {"right": "✓", "blank": "○", "follows": "→", "too rounded": "≈"}


@dataclass(frozen=True, repr=False)
class Feedback:
    """A verdict for each answer, by name. It is true when all are right."""

    verdicts: Mapping[str, Verdict]

    @property
    def right(self) -> bool:
        return all(verdict.right for verdict in self.verdicts.values())

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        return "\n".join(self._lines("{} {}: {}"))

    def _repr_markdown_(self) -> str:
        lines = self._lines("{} `{}`: {}")
        return "\n\n".join(line.replace("*", r"\*") for line in lines)

    def _lines(self, layout: str) -> list[str]:
        if all(verdict.status == "blank" for verdict in self.verdicts.values()):
            return ["○ This exercise is not attempted yet. Replace each ... with your answer."]
        return [
            layout.format(_SIGNS.get(verdict.status, "✗"), name, verdict.message)
            for name, verdict in self.verdicts.items()
        ]


@dataclass(frozen=True, repr=False)
class Exercise:
    """A statement with folded hints and solution, all in Markdown, and the answers it asks for.

    `starter` is the cell for the student to fill in; it needs `np` and `ols`. A proof has no
    starter and no answers.
    """

    title: str
    statement: str
    hints: tuple[str, ...]
    solution: str
    answers: Mapping[str, Answer]
    kind: str
    starter: str = ""

    def check(self, *in_order: object, **by_name: object) -> Feedback:
        """Judge answers, given in the order of the questions or by name. Any may be left out."""
        if not self.answers:
            raise DataError("A proof has no check. Compare yours with the folded solution.")
        names = list(self.answers)
        by_name = {name.removeprefix("my_"): value for name, value in by_name.items()}
        still_open = set(names[len(in_order) :])
        if len(in_order) > len(names) or not by_name.keys() <= still_open:
            raise DataError(f"Give each answer once, as in check({', '.join(names)}).")
        given = dict(zip(names, in_order, strict=False)) | by_name
        before: dict[str, tuple[Answer, object, Verdict]] = {}
        for name, answer in self.answers.items():
            before[name] = answer, given.get(name), answer.judge(given.get(name), before)
        return Feedback({f"my_{name}": verdict for name, (*_, verdict) in before.items()})

    def __repr__(self) -> str:
        return f"{self.kind}: {self.title}"

    def __str__(self) -> str:
        return f"{self!r}\n\n{self.statement}"

    def _repr_markdown_(self) -> str:
        # Each hint sits inside the one before it, so they open one at a time.
        hints = ""
        for number, hint in reversed(list(enumerate(self.hints, start=1))):
            hints = _folded(f"Hint {number} of {len(self.hints)}", f"{hint}\n\n{hints}")
        return "\n\n".join(
            [f"**{self!r}**", self.statement, hints, _folded("Solution", self.solution)]
        )


def _folded(summary: str, body: str) -> str:
    return f"<details>\n<summary><b>{summary}</b></summary>\n\n{body.strip()}\n\n</details>"

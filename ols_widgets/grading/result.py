"""What marking one notebook gave. It rests on nothing but the notebook, the data and the source."""

import json
from dataclasses import asdict, dataclass, field

from ols_widgets.assignments.script import MarkedAnswer


@dataclass
class Outcome:
    """One test: its points, what it said of each answer, and those answers in a few words."""

    score: float = 0.0
    marks: list[MarkedAnswer] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)


@dataclass
class Result:
    """The automatic marking of one notebook.

    failure: why it has no marks at all, which is never the student's fault.
    outcomes: by test.
    answers: a hash of what the student gave, by named cell. A mark by hand belongs to that.
    asked: the student's own version of each question that has one.
    rubrics: what only the marker is told, by written question.
    work: the `likeness` of the student's code or essay, by question.
    outputs: what each cell of the arranged notebook printed.
    errors: what went wrong as it ran. `errors_cost_points` if a question may have suffered.
    doubts: why the instructor should look before the mark is final.
    version: a hash of all this, and of what it rests on.
    """

    failure: str = ""
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    asked: dict[str, str] = field(default_factory=dict)
    rubrics: dict[str, str] = field(default_factory=dict)
    work: dict[str, str] = field(default_factory=dict)
    outputs: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    errors_cost_points: bool = False
    doubts: list[str] = field(default_factory=list)
    version: str = ""

    @property
    def score(self) -> float:
        return sum(outcome.score for outcome in self.outcomes.values())

    @property
    def marks(self) -> list[MarkedAnswer]:
        return [mark for outcome in self.outcomes.values() for mark in outcome.marks]

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: bytes) -> "Result":
        fields = json.loads(text)
        for test, outcome in fields["outcomes"].items():
            marks = [MarkedAnswer(**mark) for mark in outcome["marks"]]
            fields["outcomes"][test] = Outcome(outcome["score"], marks, outcome["values"])
        return cls(**fields)

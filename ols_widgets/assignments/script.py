"""A student's script: the answers in one notebook, and what the key has made of them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from ols_widgets.assignments.origins import Origin

if TYPE_CHECKING:
    from ols_widgets.exercises.values import Status


class Variables(Protocol):
    """A notebook's variables. An absent one raises KeyError."""

    def __getitem__(self, name: str, /) -> Any: ...


class KeyAnswers(dict[str, Any]):
    """Stands for a student who gives every right answer: the key fills it in as it marks."""

    def origin(self, name: str) -> Origin:
        return Origin()

    def hide(self, name: str, hidden: bool) -> None:
        """No function of a student's could miss it."""


class Stopped(Exception):
    """The student's code failed elsewhere. The message completes "The function ..."."""


@dataclass(frozen=True)
class MarkedAnswer:
    """The outcome for one answer. A named mistake has its key and its title here.

    `given` and `right` are hashes of the leading digits, by which classmates are compared.
    """

    name: str
    credit: float
    status: "Status"
    message: str
    mistake: str = ""
    mistake_title: str = ""
    given: str = ""
    right: str = ""


@dataclass
class Script:
    """`digits` is the fewest that earn a mark. `rubric` is what the marker of an essay is told.
    If it `is_authors`, all its answers should be right, and a key that disagrees is at fault.

    steps: each marked answer as later ones may build on it, which is the right value unless the
    student's own is right or a real slip. slips: the latter's names. invented: those that are wrong
    and carry nothing forward.
    """

    assignment: str
    student_id: str
    variables: Variables
    origin: Callable[[str], Origin]
    by_hand: Collection[str] = ()
    digits: int = 2
    is_authors: bool = False
    marks: list[MarkedAnswer] = field(default_factory=list)
    rubric: str = ""
    steps: dict[str, Any] = field(default_factory=dict)
    slips: set[str] = field(default_factory=set)
    invented: set[str] = field(default_factory=set)

    def answer(self, name: str, right: object = None) -> Any:
        """The value of one of the notebook's variables, or None if it has none."""
        if isinstance(self.variables, KeyAnswers) and right is not None:
            self.variables[name] = right
        try:
            return self.variables[name]
        except KeyError:
            return None

    def objection(self, name: str) -> str:
        """The end of a sentence on why an answer is not by hand as it must be, or ""."""
        if name not in self.by_hand or not (origin := self.origin(name)).barred:
            return ""
        return origin.objection

"""A student's script: the answers in one notebook, and what the key has made of them."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from ols_widgets.exercises.verdict import Status


class Variables(Protocol):
    """A notebook's variables. An absent one raises KeyError."""

    def __getitem__(self, name: str, /) -> Any: ...


class Stopped(Exception):
    """The student's code failed elsewhere. The message completes "The function ..."."""


@dataclass(frozen=True)
class MarkedAnswer:
    """The outcome for one answer. A named mistake has its key and its title here."""

    name: str
    credit: float
    status: "Status"
    message: str
    mistake: str = ""
    mistake_title: str = ""


@dataclass
class Script:
    assignment: str
    student_id: str
    variables: Variables
    marks: list[MarkedAnswer] = field(default_factory=list)

    def answer(self, name: str) -> Any:
        """The value of one of the notebook's variables, or None if it has none."""
        try:
            return self.variables[name]
        except KeyError:
            return None

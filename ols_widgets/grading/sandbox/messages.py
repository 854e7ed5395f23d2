"""All that the marker and a student's process say to each other, as one line of JSON each."""

import json
from dataclasses import dataclass
from typing import IO, Any, get_args

LONGEST_MESSAGE = 2**25


@dataclass
class Begin:
    """Work in this folder, as this student. `confinement` has its fields, or is None for none."""

    folder: str
    student_id: str
    memory: int
    confinement: dict[str, Any] | None


@dataclass
class RunCell:
    """Run a cell, or only its first `statements`."""

    source: str
    statements: int | None = None


@dataclass
class ReadVariable:
    name: str


@dataclass
class CallFunction:
    """The arguments are packed, as are all values."""

    name: str
    arguments: Any
    keywords: Any


@dataclass
class HideVariable:
    """Take a variable out of the notebook, or put it back."""

    name: str
    hidden: bool


@dataclass
class RunSelfCheck:
    """Give what the assignment's last check prints."""


@dataclass
class Ready:
    """The process has shut itself in, or has done what was asked."""


@dataclass
class StatementStarted:
    """Sent while a cell runs, so that the marker knows where a process died."""

    number: int


@dataclass
class CellRan:
    """The start of the cell's output, the length of all of it, and its error if it had one."""

    output: str
    length: int
    error: str


@dataclass
class Returned:
    value: Any


@dataclass
class Absent:
    """There is no such variable."""


@dataclass
class Failed:
    """`kinds` names the error's class and its bases, with spaces between."""

    error: str
    kinds: str = ""


Request = RunCell | ReadVariable | CallFunction | HideVariable | RunSelfCheck
Reply = Ready | StatementStarted | CellRan | Returned | Absent | Failed
Message = Begin | Request | Reply
_KINDS = {kind.__name__: kind for kind in get_args(Message)}


def send(stream: IO[bytes], message: Message) -> None:
    stream.write(json.dumps([type(message).__name__, vars(message)]).encode() + b"\n")
    stream.flush()


def receive(stream: IO[bytes]) -> Message:
    """Read one message. Raises ValueError if the other side has gone, or wrote something else."""
    try:
        kind, fields = json.loads(stream.readline(LONGEST_MESSAGE))
        message = _KINDS[kind](**fields)
    except (TypeError, KeyError, RecursionError):
        raise ValueError("not a message") from None
    # A student's code can write to the stream too, so no field is taken on trust.
    for name, wanted in type(message).__annotations__.items():
        if wanted in (str, int) and not isinstance(getattr(message, name), wanted):
            raise ValueError("not a message")
    return message

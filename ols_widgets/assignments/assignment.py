"""What an assignment's notebook calls: the student's own data and questions, and the self-check."""

import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from inspect import cleandoc
from typing import Any, TypeVar, overload

import pandas as pd

from ols_widgets.assignments.code import OPENS_ASSIGNMENT
from ols_widgets.assignments.forms import Form
from ols_widgets.assignments.ids import PLACEHOLDER, drawn_options, drawn_rows, normal_id
from ols_widgets.assignments.key import Key
from ols_widgets.assignments.origins import Origin
from ols_widgets.assignments.question import OwnQuestion
from ols_widgets.assignments.script import Script, Variables
from ols_widgets.assignments.selfcheck import SelfCheck
from ols_widgets.assignments.trace import Trace
from ols_widgets.core.fit import Fit
from ols_widgets.errors import DataError
from ols_widgets.exercises.mistakes import Mistake
from ols_widgets.names import listing

Option = TypeVar("Option")


@dataclass
class Sitting:
    """The marking of one student: whose it is, and the assignments that were opened in it."""

    student_id: str
    assignments: list["Assignment"] = field(default_factory=list)


_sittings: list[Sitting] = []


@contextmanager
def being_marked(student_id: str) -> Iterator[Sitting]:
    """For the grader: within this, every assignment has this student's data, whatever is typed."""
    _sittings.append(Sitting(student_id))
    try:
        yield _sittings[-1]
    finally:
        _sittings.pop()


class Assignment:
    """One student's copy of an assignment. `ols.assignment` makes it.

    `seed` and the student's id decide every draw. `varied` has the number of options under each
    label of `vary`, and `asked` the questions so far.
    """

    def __init__(
        self, script: Script, table: pd.DataFrame, rows: int, forms: Mapping[str, Form], course: str
    ) -> None:
        self.name, self.student_id = script.assignment, script.student_id
        self.seed = f"{self.name} in {course}" if course else self.name
        self.script, self.table, self.forms = script, table, forms
        self.varied: dict[str, int] = {}
        self.asked: list[OwnQuestion] = []
        drawn = drawn_rows(self.seed, self.student_id, len(table), rows)
        self._data = table.iloc[drawn].reset_index(drop=True)
        self._self_check = SelfCheck(script, forms)

    @property
    def data(self) -> pd.DataFrame:
        """A fresh copy of the student's own rows. The set-up may set it to some of the columns."""
        return self._data.copy()

    @data.setter
    def data(self, table: pd.DataFrame) -> None:
        self._data = table.copy()

    def __repr__(self) -> str:
        if self.student_id == PLACEHOLDER:
            return (
                "These are sample data. Type your id in STUDENT_ID above, then run all the cells "
                "again: you are marked on your own data."
            )
        return f"{self.name}: {len(self._data)} rows drawn for student {self.student_id}."

    @overload
    def vary(self, label: str, options: Iterable[Option]) -> Option: ...
    @overload
    def vary(self, label: str, options: Iterable[Option], count: int) -> list[Option]: ...
    def vary(
        self, label: str, options: Iterable[Option], count: int | None = None
    ) -> Option | list[Option]:
        """This student's option, or a list of `count` different ones in the student's own order.

        The same label gives the same draw on every computer, and another label an unrelated one.
        """
        if isinstance(options, set | frozenset):
            raise DataError(f"The options of {label!r} are a set, which has no order. Use a list.")
        offered = list(options)
        if not 0 < (1 if count is None else count) <= len(offered):
            raise DataError(f"{label!r} cannot draw {count or 1} of {len(offered)} options.")
        self.varied[label] = len(offered)
        places = drawn_options(self.seed, self.student_id, label, len(offered))
        return offered[places[0]] if count is None else [offered[place] for place in places[:count]]

    def ask(self, text: str, options: Sequence[str] = ()) -> None:
        """Show the student's own question, which is Markdown. Options get a, b, c, ..."""
        if unfilled := re.search(r"\{_[A-Za-z]\w*[}\[:]", text):
            raise DataError(
                f"The question still has {unfilled[0]} in it. Put an f before its quotes."
            )
        self.asked.append(OwnQuestion(text, options, self.student_id == PLACEHOLDER))
        if _shell():
            from IPython.display import display

            display(self.asked[-1])

    def check(self, *names: str) -> None:
        """Say whether these answers (or all) can be marked as they are, but not if right."""
        print(*(self._self_check.of_some(names) if names else self._self_check.of_all()), sep="\n")

    def key(self, fit: Fit, *, mistakes: Iterable[Mistake] = (), **inputs: Any) -> Key:
        """For hidden tests: marks answers against this model. See `INPUTS` for `inputs`.

        `mistakes` are named mistakes of your own, to look for besides the catalogue's.
        """
        return Key(self.script, fit, inputs, mistakes)

    def rubric(self, text: str) -> None:
        """For hidden tests: Markdown that only the marker of the next written answer sees."""
        self.script.rubric = cleandoc(text)


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


def _notebook_variables() -> Variables:
    """The notebook's own, even if a module of the instructor's made the call."""
    return _shell().user_ns if _shell() else sys._getframe(2).f_globals


class _History:
    """The origins of variables in this kernel, from the cells that it has run."""

    def __init__(self) -> None:
        self._trace, self._followed = Trace(), 0

    def origin(self, name: str) -> Origin:
        cells = _shell().history_manager.input_hist_raw if _shell() else []
        for source in cells[self._followed :]:
            self._trace.follow(source, is_set_up=bool(OPENS_ASSIGNMENT.search(source)))
        self._followed = len(cells)
        return self._trace[name]


def assignment(
    name: str,
    student_id: str | int,
    data: pd.DataFrame,
    *,
    rows: int,
    answers: Mapping[str, Form],
    by_hand: Collection[str] | bool = (),
    digits: int = 2,
    course: str = "",
) -> Assignment:
    """Draw a student's own `rows` rows of `data`, the same on every computer.

    `answers` gives the form of each variable that is marked: () for a number, 3 for a vector,
    (3, 3) for a matrix, "function", or a list of options such as ["a", "b", "c"].
    `by_hand` names those, or is True for all, that may not come from a regression library.
    `digits` is the fewest significant digits that earn a mark. Write `course=""`, and
    `ols-widgets assign` fills in a code that gives each course its own draws.
    """
    owner = normal_id(_sittings[-1].student_id if _sittings else student_id) or PLACEHOLDER
    if not 0 < rows <= len(data):
        raise DataError(f"rows={rows} cannot be drawn from a table of {len(data)} rows.")
    if isinstance(by_hand, bool):
        by_hand = list(answers) if by_hand else []
    by_hand = [by_hand] if isinstance(by_hand, str) else by_hand
    if unknown := [one for one in by_hand if one not in answers]:
        raise DataError(f"by_hand names {listing(unknown)}, which answers does not have.")
    if digits not in range(2, 9):
        raise DataError(f"digits is a whole number from 2 to 8, not {digits!r}.")
    script = Script(name, owner, _notebook_variables(), _History().origin, by_hand, digits)
    made = Assignment(script, pd.DataFrame(data), rows, answers, course)
    if _sittings:
        _sittings[-1].assignments.append(made)
    return made

"""Reading an upload, with a menu for each question that `ols.read` asks about it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets

from ols_widgets.errors import AmbiguousFile, DataError
from ols_widgets.model.recipe import Source

UNANSWERED = "choose…"
Options = Mapping[str, Any]


def read_with_answers(
    read: Callable[[Options], Source], options: Options, menus: Sequence[ipywidgets.Dropdown]
) -> Source:
    """Read again with each answer. The menus take the questions in turn, and the rest are emptied.

    A question that still waits for its answer is raised as a DataError.
    """
    spare = list(menus)
    try:
        while True:
            try:
                return read(options)
            except AmbiguousFile as question:
                if not (question.answers and spare):
                    raise
                menu = spare.pop(0)
                _pose(question, menu)
                if menu.value == UNANSWERED:
                    raise DataError(
                        f"Please choose under “{menu.description}”. {question}"
                    ) from None
                options = {**options, **question.answers[menu.value]}
    finally:
        for menu in spare:
            menu.options = [UNANSWERED]


def _pose(question: AmbiguousFile, menu: ipywidgets.Dropdown) -> None:
    """Fill a menu with the answers. It keeps its choice if they are those that it had."""
    arguments = dict.fromkeys(name for answer in question.answers.values() for name in answer)
    menu.description = " or ".join(arguments).replace("_", " ").capitalize()
    if menu.options != (UNANSWERED, *question.answers):
        menu.options = (UNANSWERED, *question.answers)
        menu.value = UNANSWERED

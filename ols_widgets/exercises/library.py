"""Finding an exercise by its id, in the chapters' files in text/ or in an instructor's own."""

import os
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np

import ols_widgets
from ols_widgets.errors import DataError
from ols_widgets.exercises.answers import Answer, AnyOf, Choice, Computed, Value
from ols_widgets.exercises.markdown import ExerciseText, parse
from ols_widgets.exercises.mistakes import IN_MATRICES, IN_THE_ROWS, Mistake
from ols_widgets.exercises.sheet import Exercise
from ols_widgets.exercises.tabled import from_table
from ols_widgets.exercises.working import Working


def exercise(name: str, file: str | os.PathLike[str] | None = None) -> Exercise:
    """The exercise with this id. Display it to read it, and call `.check` with your answers.

    `file` is an instructor's own Markdown file. Without it, the exercise is one of the chapters'.
    """
    if file is None:
        return _from_chapters(str(name))
    path = Path(file)
    try:
        call = f'ols.exercise("{name}", {path.as_posix()!r})'
        return _build(_find(str(name), _read(path)), call)
    except DataError as error:
        raise DataError(f"{path.name}: {error}") from error.__cause__


def contents() -> dict[str, list[str]]:
    """The ids of each chapter's exercises, in the order of the chapter."""
    return {chapter: list(texts) for chapter, texts in _chapters().items()}


@cache
def _chapters() -> dict[str, dict[str, ExerciseText]]:
    paths = Path(__file__).with_name("text").glob("*.md")
    return {path.stem: _read(path) for path in sorted(paths)}


@cache
def _from_chapters(name: str) -> Exercise:
    texts = {known: text for chapter in _chapters().values() for known, text in chapter.items()}
    return _build(_find(name, texts), f'ols.exercise("{name}")')


def _read(path: Path) -> dict[str, ExerciseText]:
    try:
        return parse(path.expanduser().read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise DataError(
            f"It cannot be opened in {path.parent.absolute()} ({error.strerror}). "
            "Put it beside the notebook."
        ) from None
    except UnicodeError:
        raise DataError("It is not saved as UTF-8. Save it again in that encoding.") from None


def _find(name: str, texts: Mapping[str, ExerciseText]) -> ExerciseText:
    if not texts:
        raise DataError('It holds no exercise. Each starts with a line like "## some-id: Title".')
    if name not in texts:
        nearest = get_close_matches(name, texts, n=3) or texts
        raise DataError(f"There is no exercise called {name!r}. Try {', '.join(nearest)}.")
    return texts[name]


def _build(text: ExerciseText, call: str) -> Exercise:
    """`call` is the Python by which a student's cell gets this exercise."""
    answers = _answers(text) if text.key else {}
    variables = [f"my_{name}" for name in answers]
    blanks = "\n".join(f"{variable} = ..." for variable in variables)
    starter = f"{text.data}\n\n{blanks}\n\n{call}.check({', '.join(variables)})".strip()
    return Exercise(
        title=text.title,
        statement=text.statement,
        hints=text.hints,
        solution=text.solution,
        answers=answers,
        starter=starter if answers else "",
        kind="Exercise" if answers else "Proof",
    )


def _answers(text: ExerciseText) -> dict[str, Answer]:
    """The key runs on its own copy of the data, so nothing in the notebook can change it."""
    scope: dict[str, Any] = {"np": np, "ols": ols_widgets}
    tools = Working, from_table, Computed, Value, Choice, Mistake, AnyOf
    scope |= {tool.__name__: tool for tool in tools}
    scope |= {"IN_MATRICES": IN_MATRICES, "IN_THE_ROWS": IN_THE_ROWS}
    for section, code in ("Data", text.data), ("Key", text.key):
        try:
            exec(compile(code, section, "exec"), scope)
        except Exception as error:
            fault = f"{type(error).__name__}: {error}"
            raise DataError(f"The {section} of {text.title!r} fails with {fault}") from error
    answers = scope.get("answers")
    are_answers = isinstance(answers, dict) and all(
        f"my_{name}".isidentifier() and isinstance(answer, Answer)
        for name, answer in answers.items()
    )
    if not (answers and are_answers):
        raise DataError(
            f"The Key of {text.title!r} must set answers to a dict from each variable's name to a "
            'Computed, Value or Choice, as in answers = {"slope": Value(0.5)}.'
        )
    if unasked := [name for name in answers if f"my_{name}" not in text.statement]:
        raise DataError(f"The statement of {text.title!r} does not ask for `my_{unasked[0]}`.")
    for place, (name, answer) in enumerate(answers.items()):
        follows = getattr(answer, "follows", None)
        if follows and not set(signature(follows).parameters) <= set(list(answers)[:place]):
            raise DataError(f"In {text.title!r}, {name!r} can follow only from earlier answers.")
    return answers

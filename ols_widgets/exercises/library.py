"""The exercises in text/, one Markdown file per chapter. docs/exercises.md gives the format."""

import re
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

import ols_widgets
from ols_widgets.errors import DataError
from ols_widgets.exercises.answers import Choice, Computed, Value
from ols_widgets.exercises.sheet import Exercise
from ols_widgets.exercises.working import Working

_TEXT = Path(__file__).with_name("text")


def exercise(name: str) -> Exercise:
    """The exercise with this id. Display it to read it, and call `.check` with your answers."""
    if not isinstance(name, str) or name not in _sources():
        nearest = get_close_matches(str(name), _sources(), n=3) or _sources()
        raise DataError(f"There is no exercise called {name!r}. Try {', '.join(nearest)}.")
    return _build(name)


def contents() -> dict[str, list[str]]:
    """The ids of each chapter's exercises, in the order of the chapter."""
    chapters: dict[str, list[str]] = {}
    for name, (chapter, _, _) in _sources().items():
        chapters.setdefault(chapter, []).append(name)
    return chapters


def code_in(markdown: str) -> str:
    """All the fenced Python in some Markdown, as one program."""
    return "\n".join(re.findall(r"^```python\n(.*?)\n```$", markdown, re.MULTILINE | re.DOTALL))


@cache
def _sources() -> dict[str, tuple[str, str, str]]:
    """The chapter, title and text of each exercise, by id."""
    sources = {}
    for path in sorted(_TEXT.glob("*.md")):
        parts = re.split(r"^## ([a-z-]+): (.+)$", path.read_text(encoding="utf-8"), flags=re.M)
        for name, title, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            sources[name] = (path.stem, title, text)
    return sources


@cache
def _build(name: str) -> Exercise:
    _, title, text = _sources()[name]
    statement, *parts = re.split(r"^### (.+)$", text, flags=re.M)
    sections: dict[str, list[str]] = {"Data": [], "Key": [], "Hint": [], "Solution": []}
    for heading, body in zip(parts[::2], parts[1::2], strict=True):
        sections[heading].append(body.strip())
    setup, key = (code_in("\n".join(sections[heading])) for heading in ("Data", "Key"))
    # The key runs on its own copy of the data, so nothing in the notebook can change it.
    scope: dict[str, Any] = {"np": np, "ols": ols_widgets, "answers": {}}
    scope |= {kind.__name__: kind for kind in (Working, Computed, Value, Choice)}
    exec(f"{setup}\n{key}", scope)
    (solution,) = sections["Solution"]
    return Exercise(
        title=title,
        statement=statement.strip(),
        hints=tuple(sections["Hint"]),
        solution=solution,
        answers=scope["answers"],
        starter=_starter(name, setup, [f"my_{part}" for part in scope["answers"]]) if key else "",
        kind="Exercise" if key else "Proof",
    )


def _starter(name: str, setup: str, variables: list[str]) -> str:
    blanks = "\n".join(f"{variable} = ..." for variable in variables)
    check = f'ols.exercise("{name}").check({", ".join(variables)})'
    return f"{setup}\n\n{blanks}\n\n{check}".strip()

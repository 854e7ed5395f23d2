"""The format of a file of exercises, ours or an instructor's. docs/authoring.md describes it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ols_widgets.errors import DataError

_SECTIONS = ("Data", "Key", "Hint", "Solution")
_FENCED = r"^```(?P<language>\w*)[ \t]*\n(?P<code>.*?)\n```[ \t]*$"


@dataclass(frozen=True)
class ExerciseText:
    """One exercise as it is written. `data` and `key` are Python, and the rest is Markdown."""

    title: str
    statement: str
    data: str
    key: str
    hints: tuple[str, ...]
    solution: str


def parse(markdown: str) -> dict[str, ExerciseText]:
    """The exercises in a file's text, by id."""
    exercises = {}
    _, *parts = _under_headings("##", markdown)
    for heading, body in parts:
        found = re.fullmatch(r"([\w-]+): +(.+)", heading)
        if not found:
            raise DataError(f'The heading "## {heading}" should look like "## some-id: Title".')
        name, title = found.groups()
        if name in exercises:
            raise DataError(f"Two exercises have the id {name!r}.")
        exercises[name] = _exercise(name, title, body)
    return exercises


def code_in(markdown: str) -> str:
    """All the fenced Python in some Markdown, as one program."""
    blocks = re.findall(_FENCED, markdown, re.MULTILINE | re.DOTALL)
    return "\n".join(code for language, code in blocks if language.lower() in ("python", "py"))


def _exercise(name: str, title: str, markdown: str) -> ExerciseText:
    (_, statement), *parts = _under_headings("###", markdown)
    sections: dict[str, list[str]] = {heading: [] for heading in _SECTIONS}
    for heading, body in parts:
        if heading.capitalize() not in sections:
            raise DataError(
                f'{name!r} has the heading "### {heading}". Choose from {", ".join(_SECTIONS)}.'
            )
        sections[heading.capitalize()].append(body)
    if len(sections["Solution"]) != 1:
        raise DataError(f'{name!r} needs exactly one "### Solution".')

    def code(heading: str) -> str:
        program = code_in("\n".join(sections[heading]))
        if sections[heading] and not program:
            raise DataError(f"The {heading} of {name!r} needs a block that opens with ```python.")
        return program

    hints, (solution,) = tuple(sections["Hint"]), sections["Solution"]
    return ExerciseText(title, statement, code("Data"), code("Key"), hints, solution)


def _under_headings(level: str, markdown: str) -> Iterator[tuple[str, str]]:
    """The text before any heading of this level, then each heading with the text below it."""
    # Matching fenced code too is what passes over a comment in it that looks like a heading.
    pattern = rf"{_FENCED}|^{level} +(?P<heading>[^\n]+)$"
    heading, start = "", 0
    for found in re.finditer(pattern, markdown, re.MULTILINE | re.DOTALL):
        if found["heading"]:
            yield heading, markdown[start : found.start()].strip()
            heading, start = found["heading"].strip(), found.end()
    yield heading, markdown[start:].strip()

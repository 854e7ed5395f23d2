"""The harmless copy of a notebook that the formgrader shows, for it runs any HTML that it meets."""

import json
import re
from typing import Any

from ols_widgets.grading.hand_marks import HandMarks
from ols_widgets.grading.notebooks import Cell
from ols_widgets.grading.paper import Paper
from ols_widgets.grading.result import Result

# What would let Markdown act in a browser: a tag, a fetched image, or MathJax's links and styles.
_PASTED_PICTURE = r"\[[^\[\]<>\n]*\]\(data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+\)"
_ACTIVE = re.compile(
    rf"<(?=[A-Za-z/!?])|!(?=\[)(?!{_PASTED_PICTURE})|\\(?=href|unicode|require|style|class|cssId)"
)


def inert(markdown: str) -> str:
    """Markdown that reads the same, but whose HTML is only text: a zero-width space breaks it."""
    return _ACTIVE.sub("\\g<0>\u200b", markdown)


def notebook_text(cells: list[dict[str, Any]]) -> str:
    numbered = [
        {"id": f"cell-{number}", "metadata": {}} | cell for number, cell in enumerate(cells)
    ]
    metadata = {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    notebook = {"cells": numbered, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False)


def markdown_cell(source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "source": source}


def review_copy(cells: list[Cell], paper: Paper, result: Result, earlier: HandMarks) -> str:
    """An arranged notebook with its output, and by each answer its rubric and earlier mark."""
    metadata = {
        cell.name: raw["metadata"] for cell, raw in zip(paper.blank, paper.release, strict=True)
    }
    trusted = {cell.source for cell in paper.blank if cell.kind == "markdown"}
    outputs = dict(enumerate(result.outputs))
    copies = []
    for place, cell in enumerate(cells):
        if cell.name in result.rubrics:
            rubric = f"**For the marker only**\n\n{result.rubrics[cell.name]}"
            copies.append(markdown_cell(inert(rubric)))
        if cell.name in earlier:
            given = earlier[cell.name].in_words()
            reminder = f"**You gave an earlier answer** {given}. That does not count for this one."
            copies.append(markdown_cell(inert(reminder)))
        if cell.kind != "code":
            copy = markdown_cell(cell.source if cell.source in trusted else inert(cell.source))
        elif cell.name in result.outcomes:
            said = (
                f"{m.name}: {m.message}".removeprefix(": ")
                for m in result.outcomes[cell.name].marks
            )
            copy = _code_cell(cell, "\n".join(said))
        else:
            copy = _code_cell(cell, outputs.get(place, ""))
        copies.append(copy | {"metadata": metadata[cell.name] if cell.name else {}})
    return notebook_text(copies)


def _code_cell(cell: Cell, printed: str) -> dict[str, Any]:
    outputs: list[dict[str, Any]] = [
        {"output_type": "display_data", "metadata": {}, "data": {"image/png": picture}}
        for picture in cell.pictures
    ]
    if printed:
        outputs.insert(0, {"output_type": "stream", "name": "stdout", "text": printed})
    return {"cell_type": "code", "source": cell.source, "outputs": outputs, "execution_count": None}

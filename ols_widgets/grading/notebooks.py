"""Reading a notebook that anyone may have written, and the harmless copy shown for marking."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from ols_widgets.assignments.ids import PLACEHOLDER, normal_id
from ols_widgets.errors import DataError

_TYPED_ID = re.compile(r"""^\s*STUDENT_ID\s*=\s*(?:["']+([^"'\n]*)["']|(\d+))""", re.MULTILINE)
_ASSIGNMENT = re.compile(r"""\bassignment\(\s*["']([^"'\n]+)""")
# What would let Markdown act in a browser: a tag, a fetched image, or MathJax's links and styles.
_ACTIVE = re.compile(r"<(?=[A-Za-z/!?])|!(?=\[)|\\(?=href|unicode|require|style|class|cssId)")


@dataclass
class Cell:
    """A cell, with nbgrader's name for it, if any, and the PNG pictures saved under it."""

    kind: str
    source: str
    name: str = ""
    pictures: list[str] = field(default_factory=list)
    output: str = ""


def read_cells(content: bytes) -> list[Cell]:
    """The cells of a notebook. Nothing else in the file matters, or is trusted."""
    if not content.strip():
        raise DataError("The file is empty.")
    try:
        cells = [_cell(cell) for cell in json.loads(content)["cells"]]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise DataError("The file is corrupt, or is not a Jupyter notebook.") from None
    if not any(cell.source.strip() for cell in cells):
        raise DataError("The notebook is empty.")
    return cells


def _cell(cell: dict[str, Any]) -> Cell:
    name = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", "")
    saved = ("".join(out.get("data", {}).get("image/png", "")) for out in cell.get("outputs", []))
    pictures = [picture for picture in saved if re.fullmatch(r"[A-Za-z0-9+/=\s]+", picture)]
    return Cell(str(cell["cell_type"]), "".join(cell["source"]), str(name), pictures)


def typed_id(cells: list[Cell]) -> str:
    """The id that the student typed in STUDENT_ID, or "" if that was left alone."""
    typed = ["".join(groups) for groups in _TYPED_ID.findall(_code(cells))]
    return next((text for text in map(normal_id, reversed(typed)) if text != PLACEHOLDER), "")


def assignment_names(cells: list[Cell]) -> set[str]:
    """The names given to `ols.assignment`."""
    return set(_ASSIGNMENT.findall(_code(cells)))


def _code(cells: list[Cell]) -> str:
    return "\n".join(cell.source for cell in cells if cell.kind == "code")


def inert(markdown: str) -> str:
    """Markdown that reads the same, but whose HTML is only text: a zero-width space breaks it."""
    return _ACTIVE.sub("\\g<0>\u200b", markdown)


def review_copy(cells: list[Cell], release: list[dict[str, Any]]) -> str:
    """The submission as a notebook for nbgrader's formgrader, which runs any HTML that it shows.

    `cells` holds each of the release's named cells once. All metadata comes from the release.
    """
    originals = {_cell(cell).name: cell for cell in release}
    trusted = {cell["source"] for cell in release if cell["cell_type"] == "markdown"}
    copies = []
    for number, cell in enumerate(cells):
        metadata = originals[cell.name]["metadata"] if cell.name else {}
        copy: dict[str, Any] = {"id": f"cell-{number}", "metadata": metadata}
        if cell.kind == "code":
            outputs: list[dict[str, Any]] = [
                {"output_type": "display_data", "metadata": {}, "data": {"image/png": picture}}
                for picture in cell.pictures
            ]
            if cell.output:
                outputs.insert(0, {"output_type": "stream", "name": "stdout", "text": cell.output})
            copy |= {"cell_type": "code", "source": cell.source}
            copy |= {"outputs": outputs, "execution_count": None}
        else:
            source = cell.source if cell.source in trusted else inert(cell.source)
            copy |= {"cell_type": "markdown", "source": source}
        copies.append(copy)
    metadata = {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    notebook = {"cells": copies, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False)

"""Reading a notebook that anyone may have written."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from ols_widgets.assignments.code import OPENS_ASSIGNMENT
from ols_widgets.assignments.ids import PLACEHOLDER, normal_id
from ols_widgets.errors import DataError

TYPED_ID = re.compile(r"""^\s*STUDENT_ID\s*=\s*(?:["']+([^"'\n]*)["']|(\d+))""", re.MULTILINE)
COURSE_CODE = re.compile(r"""(\bcourse *= *["'])([\w-]*)(?=["'])""")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
_PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")


@dataclass
class Cell:
    """A cell, with nbgrader's name for it, if any, and the PNG pictures saved under it.

    A picture that was pasted into it is in `source`, as a data: address. `is_own` is false for
    a cell that is known to be the instructor's.
    """

    kind: str
    source: str
    name: str = ""
    pictures: list[str] = field(default_factory=list)
    is_own: bool = True


def read_cells(content: bytes) -> list[Cell]:
    """The cells of a notebook. Nothing else in the file matters, or is trusted."""
    if not content.strip():
        raise DataError("The file is empty.")
    try:
        cells = [cell_from(cell) for cell in json.loads(content)["cells"]]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise DataError("The file is corrupt, or is not a Jupyter notebook.") from None
    if not any(cell.source.strip() for cell in cells):
        raise DataError("The notebook is empty.")
    return cells


def cell_from(cell: dict[str, Any]) -> Cell:
    """A cell from its JSON."""
    name = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", "")
    saved = ("".join(out.get("data", {}).get("image/png", "")) for out in cell.get("outputs", []))
    pictures = [picture for picture in saved if _BASE64.fullmatch(picture)]
    source = _with_pictures("".join(cell["source"]), cell.get("attachments") or {})
    return Cell(str(cell["cell_type"]), storable(source), storable(str(name)), pictures)


def storable(text: str) -> str:
    """Text without the stray halves of characters that JSON and file names can hold."""
    return text.encode(errors="replace").decode()


def _with_pictures(markdown: str, attachments: dict[str, dict[str, Any]]) -> str:
    for name, bundle in attachments.items():
        for kind in _PICTURE_TYPES:
            if _BASE64.fullmatch(content := "".join(bundle.get(kind, ""))):
                address = f"(data:{kind};base64,{''.join(content.split())})"
                for spelling in {name, name.replace(" ", "%20")}:
                    markdown = markdown.replace(f"(attachment:{spelling})", address, 1)
    return markdown


def typed_id(cells: list[Cell]) -> str:
    """The id that the student typed in STUDENT_ID, or "" if that was left alone."""
    typed = [normal_id("".join(groups))[:200] for groups in TYPED_ID.findall(_code(cells))]
    return next((text for text in reversed(typed) if text != PLACEHOLDER), "")


def assignment_names(cells: list[Cell]) -> set[str]:
    """The names given to `ols.assignment`."""
    return set(OPENS_ASSIGNMENT.findall(_code(cells)))


def course_code(cells: list[Cell]) -> str:
    """What `ols.assignment` is given as `course`, or ""."""
    set_up = _code([cell for cell in cells if OPENS_ASSIGNMENT.search(cell.source)])
    found = COURSE_CODE.search(set_up)
    return found[2] if found else ""


def _code(cells: list[Cell]) -> str:
    return "\n".join(cell.source for cell in cells if cell.kind == "code")

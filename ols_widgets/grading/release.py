"""From a source notebook to the students' copy, with the checks that it gives nothing away."""

import copy
import hashlib
import json
import re
from pathlib import Path
from typing import Any

import nbformat
from nbgrader import preprocessors
from nbgrader.nbgraderformat import MetadataValidator, ValidationError

from ols_widgets.errors import DataError
from ols_widgets.grading.notebooks import read_cells
from ols_widgets.grading.paper import Paper

_MARKER = re.compile(
    r"(?i)#\s*(BEGIN|END)[\s_-]*(SOL|HIDDEN|MARK)|(?-i:(BEGIN|END) (SOL|HID|MARK))"
)
_KEY_CALL = re.compile(r"\.key\(|\.mark(_value|_choice|_function)?\(")
_QUOTED = re.compile(r"""(?<=["'(])[^"'()\n]{1,200}(?=["')])""")
# Shorter pieces than these, without spaces, are too ordinary to count as a leak.
SHORTEST_LINE, SHORTEST_SOLUTION = 12, 8


def open_source(path: Path) -> tuple[Paper, Any, Any]:
    """A source's paper; the notebook for the gradebook, with its tests; and the release."""
    content = path.read_bytes()
    try:
        read_cells(content)
        source = nbformat.reads(json.dumps(json.loads(content)), as_version=4)
        MetadataValidator().validate_nb(source)
        _keep_essentials(source)
        tested = _through(source, "LockCells", "ClearSolutions", "ComputeChecksums")
        release = _through(tested, "ClearHiddenTests", "ClearMarkScheme", "ComputeChecksums")
    except (ValueError, RuntimeError, ValidationError) as error:
        reason = " ".join(str(error).split())[:300]
        raise DataError(f"{path.name} is not a valid nbgrader source. {reason}") from error
    for cell in release.cells:
        for name in [name for name in cell.get("attachments", ()) if name not in cell.source]:
            del cell.attachments[name]
    mentioned = {name for cell in release.cells for name in _QUOTED.findall(cell.source)}
    folder = path.resolve().parent
    files = sorted(name for name in mentioned if _is_data(folder, name))
    cells = json.loads(json.dumps([source.cells, release.cells]))
    return Paper(path.stem, cells[0], cells[1], folder, files), tested, release


def fingerprint(paper: Paper) -> str:
    """A hash of all that decides a paper's marks."""
    total = hashlib.sha256(repr([*paper.parts.values(), *paper.cells()]).encode())
    for name in paper.files:
        total.update((paper.folder / name).read_bytes())
    return total.hexdigest()


def refuse_leaks(paper: Paper) -> None:
    """Raise DataError if the release holds a marker, a call to the key, or hidden text."""
    hidden: list[str] = []
    for whole, shown in zip(paper.source, paper.release, strict=True):
        kept = set(shown["source"].splitlines())
        lines = [
            "".join(line.split())
            for line in whole["source"].splitlines()
            if line not in kept and not _MARKER.search(line) and "import " not in line
        ]
        hidden += [line for line in lines if len(line) >= SHORTEST_LINE]
        if len("".join(lines)) >= SHORTEST_SOLUTION:
            hidden.append("".join(lines))
    for number, cell in enumerate(paper.release, start=1):
        text = "".join(cell["source"].split())
        where = f"Cell {number} of the release would"
        if _MARKER.search(cell["source"]):
            raise DataError(
                f"{where} keep a solution or hidden test: one of its markers is misspelt."
            )
        if cell["cell_type"] == "code" and _KEY_CALL.search(text):
            raise DataError(f"{where} show the key. Put that between the HIDDEN TESTS markers.")
        if leak := next((line for line in hidden if line in text), None):
            raise DataError(f"{where} repeat part of a solution or hidden test: {leak[:60]}")


def _keep_essentials(notebook: Any) -> None:
    """Drop outputs, and all metadata but nbgrader's: either may hold a copy of an answer."""
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook.metadata = nbformat.from_dict({"kernelspec": kernel})
    fields = ("grade", "grade_id", "locked", "points", "schema_version", "solution", "task")
    for cell in notebook.cells:
        about = {k: v for k, v in cell.metadata.get("nbgrader", {}).items() if k in fields}
        cell.metadata = nbformat.from_dict({"nbgrader": about} if about else {})
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None


def _through(notebook: Any, *steps: str) -> Any:
    notebook = copy.deepcopy(notebook)
    for step in steps:
        notebook, _ = getattr(preprocessors, step)().preprocess(notebook, {})
    return notebook


def _is_data(folder: Path, name: str) -> bool:
    """Whether a quoted name is a file below the source's folder, and not a notebook."""
    path = Path(name)
    if path.is_absolute() or ".." in path.parts or path.suffix.lower() == ".ipynb":
        return False
    try:
        return (folder / path).is_file()
    except OSError:
        return False

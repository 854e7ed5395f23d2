"""From a source notebook to the students' copy, and the files that go with each."""

import copy
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors
from nbgrader.nbgraderformat import MetadataValidator, ValidationError

from ols_widgets.assignments.code import OPENS_ASSIGNMENT
from ols_widgets.errors import DataError
from ols_widgets.grading.notebooks import COURSE_CODE, read_cells
from ols_widgets.grading.paper import Paper

_QUOTED = re.compile(r"""(?<=["'(])[^"'()\n]{1,200}(?=["')])""")
_IMPORTED = re.compile(r"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., ]+))", re.MULTILINE)


@dataclass(frozen=True)
class OpenedSource:
    """A source's paper, the notebook for the gradebook with its tests, and the release."""

    paper: Paper
    tested: NotebookNode
    release: NotebookNode


def with_course_code(content: bytes, code: str) -> bytes:
    """A source with this code given to `ols.assignment`. One without `course=` is left as it is."""
    try:
        if not any(_takes_code(cell.source) for cell in read_cells(content)):
            return content
    except DataError:
        return content  # `open_source` will say what is wrong with it.
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        if _takes_code(source := "".join(cell["source"])):
            coded = COURSE_CODE.sub(rf"\g<1>{code}", source, count=1)
            cell["source"] = coded.splitlines(keepends=True)
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"


def _takes_code(source: str) -> bool:
    return bool(OPENS_ASSIGNMENT.search(source) and COURSE_CODE.search(source))


def open_source(path: Path, content: bytes) -> OpenedSource:
    """`content` is the notebook, and `path` gives its name and the folder of its files."""
    try:
        read_cells(content)
        source = nbformat.reads(json.dumps(json.loads(content)), as_version=4)
        MetadataValidator().validate_nb(source)
        _keep_essentials(source)
        tested = _through(source, "LockCells", "ClearSolutions", "ComputeChecksums")
        release = _through(tested, "ClearHiddenTests", "ClearMarkScheme")
        _let_run_all_finish(release)
        release = _through(release, "ComputeChecksums")
    except (ValueError, RuntimeError, ValidationError) as error:
        reason = " ".join(str(error).split())[:300]
        raise DataError(f"{path.name} is not a valid nbgrader source. {reason}") from error
    for cell in release.cells:
        for name in [name for name in cell.get("attachments", ()) if name not in cell.source]:
            del cell.attachments[name]
    folder = path.resolve().parent
    files = _files_named(folder, (cell.source for cell in release.cells))
    private = _files_named(folder, (cell.source for cell in source.cells)) - files
    cells = json.loads(json.dumps([source.cells, release.cells]))
    paper = Paper(path.stem, cells[0], cells[1], folder, sorted(files), sorted(private))
    return OpenedSource(paper, tested, release)


def _keep_essentials(notebook: NotebookNode) -> None:
    """Drop outputs and metadata, which may hold an answer. A cell keeps its type and folding."""
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook.metadata = nbformat.from_dict({"kernelspec": kernel})
    fields = ("grade", "grade_id", "locked", "points", "schema_version", "solution", "task")
    for cell in notebook.cells:
        about = {k: v for k, v in cell.metadata.get("nbgrader", {}).items() if k in fields}
        kept: dict[str, object] = {"nbgrader": about} if about else {}
        if about.get("locked") and cell.metadata.get("jupyter", {}).get("source_hidden"):
            kept["jupyter"] = {"source_hidden": True}
        cell.metadata = nbformat.from_dict(kept)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None


def _let_run_all_finish(release: NotebookNode) -> None:
    """A skipped question raises nothing, and Jupyter goes on after an error, as marking does."""
    for cell in release.cells:
        if cell.cell_type == "code":
            cell.source = re.sub(
                r"(?m)^(# YOUR CODE HERE\n)raise NotImplementedError\(\)", r"\1", cell.source
            )
            cell.metadata["tags"] = ["raises-exception"]


def _through(notebook: NotebookNode, *steps: str) -> NotebookNode:
    notebook = copy.deepcopy(notebook)
    for step in steps:
        notebook, _ = getattr(preprocessors, step)().preprocess(notebook, {})
    return notebook


def _files_named(folder: Path, texts: Iterable[str]) -> set[str]:
    """The files below `folder` that these texts name in quotes or import, and so on from those."""
    found: set[str] = set()
    waiting = list(texts)
    for text in waiting:
        names = [*_QUOTED.findall(text), *_modules(folder, text)]
        for name in {Path(name).as_posix() for name in names if _is_data(folder, name)} - found:
            found.add(name)
            if name.endswith(".py"):
                waiting.append((folder / name).read_text(encoding="utf-8", errors="replace"))
    return found


def _modules(folder: Path, code: str) -> list[str]:
    """Where each module that this code imports would be, if it lay in `folder`."""
    paths = []
    for package, listed in _IMPORTED.findall(code):
        for module in [package] if package else re.findall(r"(?:^|,) *(\w+)", listed):
            paths.append(folder / f"{module}.py")
            if (folder / module / "__init__.py").exists():
                paths += (folder / module).rglob("*.py")
    return [path.relative_to(folder).as_posix() for path in paths]


def _is_data(folder: Path, name: str) -> bool:
    """Whether a name is that of a file below the source's folder, and not of a notebook."""
    path = Path(name)
    if path.is_absolute() or ".." in path.parts or path.suffix.lower() == ".ipynb":
        return False
    try:
        return (folder / path).is_file()
    except OSError:
        return False

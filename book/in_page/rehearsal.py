"""What the build asks of Pyodide: which parts work there, how they look, and bytecode."""

import io
import marshal
import sys
import zipfile
from importlib.util import MAGIC_NUMBER
from typing import Any

import ipywidgets

from book.in_page import exercises, widgets
from ols_widgets.exercises.markdown import code_in

# The header of bytecode that is used without a look at its source (PEP 552).
_UNCHECKED = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def rehearse(programs: list[str], asked: list[tuple[str, int | None]]) -> dict[str, Any]:
    """Each widget's first frame and each exercise's sheet or, in its place, why there is none."""
    return {
        "widgets": [_first_frame(program) for program in programs],
        "exercises": [_solved_sheet(name, seed) for name, seed in asked],
    }


def _first_frame(program: str) -> dict[str, Any] | str:
    try:
        widget = widgets.made(program)
    except ImportError as error:
        return f"it needs {error.name}"
    if any(isinstance(control, ipywidgets.FileUpload) for control in widget.controls.values()):
        return "it takes files"
    return widget._shell.frame


def _solved_sheet(name: str, seed: int | None) -> dict[str, str] | str:
    """An exercise works in the page if its own solution does."""
    try:
        exercise, sheet = exercises.find(name, seed), exercises.sheet(name, seed)
    except ValueError as error:
        return str(error)
    if seed is not None:
        exercises.drill(name, seed)
    if not exercise.answers:
        return sheet
    report = exercises.check(name, seed, f"{sheet['starter']}\n{code_in(exercise.solution)}")
    return sheet if report.get("right") else report.get("error") or report["verdicts"]


def compiled(archive: bytes) -> bytes:
    """A zip in which the modules imported so far are bytecode, which no browser need compile."""
    imported = {getattr(module, "__name__", "") for module in list(sys.modules.values())}
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            module = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            if name.endswith(".py") and module in imported:
                content = _UNCHECKED + marshal.dumps(compile(content, name, "exec"))
                name += "c"
            new.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return result.getvalue()

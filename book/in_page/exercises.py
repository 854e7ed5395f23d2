"""Exercises by their id, and drills by their style and a seed."""

import io
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from functools import lru_cache
from typing import Any

import numpy as np

import ols_widgets as ols
from book.in_page.cells import FILE, run_cell
from ols_widgets.exercises.sheet import Exercise, Feedback

MOST_PRINTED = 5000  # characters
_ADVICE = {
    NameError: "The box knows np, ols and its own lines, but not the chapter's variables. "
    'A choice needs quotation marks, as in "a".',
    ImportError: "This page has NumPy, and t, f and norm from scipy.stats. "
    "Anything else needs JupyterLab.",
}


class Printed(io.StringIO):
    """Keeps only the start of what is printed, so that a loop cannot fill the memory."""

    def write(self, text: str) -> int:
        room = MOST_PRINTED - self.tell()
        if room >= 0:
            super().write(text if len(text) <= room else f"{text[:room]}\n… and more")
        return len(text)


@lru_cache(16)
def find(name: str, seed: int | None) -> Exercise:
    return ols.exercise(name) if seed is None else ols.drill(name, seed)


def sheet(name: str, seed: int | None) -> dict[str, str]:
    """What the page shows: the `statement` and the folded `help` in Markdown, and a `starter`."""
    exercise = find(name, seed)
    whole = exercise._repr_markdown_()
    blanks = "\n".join(f"my_{asked} = ..." for asked in exercise.answers)
    return {
        "kind": exercise.kind,
        "title": exercise.title,
        "statement": exercise.statement,
        "help": whole.partition(exercise.statement)[2],
        "starter": exercise.starter.rpartition("\n\n")[0] or blanks,  # Its last line is `check`.
    }


def drill(style: str, seed: int) -> dict[str, str]:
    """A new drill's sheet, with its Markdown as HTML."""
    from markdown_it import MarkdownIt

    parts = sheet(style, seed)
    return parts | {part: MarkdownIt().render(parts[part]) for part in ("statement", "help")}


def check(name: str, seed: int | None, code: str) -> dict[str, Any]:
    """Run the code afresh, and judge the answers that it leaves."""
    exercise = find(name, seed)
    scope: dict[str, object] = {"__name__": "__main__", "np": np, "ols": ols}
    printed = Printed()
    try:
        with _own_surroundings(printed):
            last = run_cell(code, scope)
            if not (last is None or isinstance(last, Feedback)):
                print(last)
        feedback = exercise.check(*(scope.get(f"my_{asked}", ...) for asked in exercise.answers))
    except BaseException as error:  # such as the SystemExit of exit()
        return {"printed": printed.getvalue(), "error": _explained(error, code)}
    return {"printed": printed.getvalue(), "verdicts": repr(feedback), "right": feedback.right}


@contextmanager
def _own_surroundings(printed: Printed) -> Iterator[None]:
    """Print as the chapters do. A slip such as `np.mean = 3` must not outlast the run."""
    with ExitStack() as afterwards:
        for module in (np, np.linalg):
            afterwards.callback(vars(module).update, dict(vars(module)))
        afterwards.callback(setattr, sys, "stdin", sys.stdin)
        sys.stdin = io.StringIO()  # exit() closes it
        as_in_the_chapters = np.printoptions(precision=4, suppress=True)
        with redirect_stdout(printed), redirect_stderr(printed), as_in_the_chapters:
            yield


def _explained(error: BaseException, code: str) -> str:
    """The student's line and Python's complaint, without the calls between them."""
    told = traceback.TracebackException.from_exception(error)
    numbers = [frame.lineno for frame in told.stack if frame.filename == FILE and frame.lineno]
    complaint = "".join(told.format_exception_only()).strip()
    complaint = complaint.replace(f'File "{FILE}", line', "Line")
    if isinstance(error, ModuleNotFoundError):  # Pyodide adds advice on installing it.
        complaint = complaint.partition("\n")[0]
    complaint = re.sub(r"(?<=JupyterLab\.)\. Did you mean.*", "", complaint)
    lines = code.split("\n")
    place = [f"Line {number}: {lines[number - 1].strip()}" for number in numbers[-1:]]
    advice = [words for kind, words in _ADVICE.items() if isinstance(error, kind)]
    return "\n".join([*place, complaint, *advice])

"""The Python that the pages carry: Pyodide, the wheels and our code, tried under Node.js."""

import hashlib
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from book.notebook import Chapter, ExerciseCell
from book.tools import node
from ols_widgets.shipped import PACKAGE, shipped

BOOK = Path(__file__).parent
# Scripts end in .js, since many hosts do not know .mjs.
_FROM_PYODIDE = {
    "pyodide.js": "pyodide.mjs",
    "pyodide.asm.js": "pyodide.asm.mjs",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "pyodide-lock.json": "pyodide-lock.json",
    "python_stdlib.zip": "python_stdlib.zip",
}
_FOR_DEVELOPERS = (".pyi", ".pxd", ".h", ".a", ".c", "_tests.cpython-314-wasm32-emscripten.so")


@dataclass(frozen=True)
class Runtime:
    """Its `files`, and what `rehearsal.rehearse` gave for each widget's program and exercise."""

    files: dict[str, bytes]
    frames: dict[str, dict[str, Any] | str]
    sheets: dict[ExerciseCell, dict[str, str] | str]

    @property
    def folder(self) -> str:
        """It is named by its contents, so that no browser mixes two editions from its cache."""
        return f"python-{hashlib.sha256(b''.join(self.files.values())).hexdigest()[:10]}"


def prepare(chapters: Sequence[Chapter], wheels: Sequence[Path], work: Path) -> Runtime:
    """`work` is a scratch folder that holds node_modules."""
    with zipfile.ZipFile(work / "packages.zip", "w") as packages:
        for name, content in [*_from_wheels(wheels), *_our_own()]:
            packages.writestr(name, content)
    programs = [cell.program for chapter in chapters for cell in chapter.widgets]
    cells = [cell for chapter in chapters for cell in chapter.exercises]
    question = ["rehearsal.rehearse", programs, [(cell.name, cell.seed) for cell in cells]]
    found = node("rehearse.mjs", work, question)

    paths = {name: work / "node_modules/pyodide" / own for name, own in _FROM_PYODIDE.items()}
    paths |= {"packages.zip": work / "packages.zip", "worker.js": BOOK / "page" / "worker.js"}
    return Runtime(
        files={name: path.read_bytes() for name, path in paths.items()},
        frames=dict(zip(programs, found["widgets"], strict=True)),
        sheets=dict(zip(cells, found["exercises"], strict=True)),
    )


def _from_wheels(wheels: Sequence[Path]) -> Iterator[tuple[str, bytes]]:
    """Most of NumPy's files are its tests, stubs and headers, which are left out."""
    for path in wheels:
        with zipfile.ZipFile(path) as wheel:
            for name in wheel.namelist():
                if "/tests/" not in name and not name.endswith(("/", *_FOR_DEVELOPERS)):
                    yield name, wheel.read(name)


def _our_own() -> Iterator[tuple[str, bytes]]:
    folders = {"ols_widgets": PACKAGE, "ols_widgets/data": shipped("data")}
    folders["book/in_page"] = BOOK / "in_page"
    for name, folder in folders.items():
        for path in sorted(folder.rglob("*")):
            if path.suffix in (".py", ".md", ".csv", ".js", ".css"):
                yield f"{name}/{path.relative_to(folder).as_posix()}", path.read_bytes()

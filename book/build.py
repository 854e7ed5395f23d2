"""Building the book, from the downloads to the folder."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from book import downloads
from book.notebook import Chapter, chapters_in
from book.runtime import Runtime, prepare
from book.site import Site

ROOT = Path(__file__).parents[1]
NOTEBOOKS, OUTPUT, CACHE = ROOT / "notebooks", ROOT / "build/book", ROOT / "build/downloads"


def build(output: Path = OUTPUT) -> list[str]:
    """Replace `output` by a new book, and give remarks on it. A failure leaves the old one."""
    chapters = chapters_in(NOTEBOOKS)
    with TemporaryDirectory() as scratch:
        work = Path(scratch)
        downloads.unpack_node_modules(CACHE, work)
        runtime = prepare(chapters, downloads.wheels(CACHE), work)
        welcome = (NOTEBOOKS / "index.md").read_text(encoding="utf-8")
        files = Site(chapters, runtime, work).files(welcome)
    if output.exists():
        shutil.rmtree(output)
    for name, content in files.items():
        (output / name).parent.mkdir(parents=True, exist_ok=True)
        (output / name).write_bytes(content)
    return list(_remarks(chapters, runtime))


def _remarks(chapters: Sequence[Chapter], runtime: Runtime) -> Iterator[str]:
    for chapter in chapters:
        for widget in chapter.widgets:
            frame, place = runtime.frames[widget.program], f"{chapter.name}: {widget.anchor}"
            if isinstance(frame, str):
                yield f"{place} stays a picture: {frame}."
            elif frame["message"] != widget.picture.metadata["image/png"]["alt"]:
                yield f"{place} opens with another sentence than in the saved notebook."
        for exercise in chapter.exercises:
            if isinstance(reason := runtime.sheets[exercise], str):
                indented = reason.replace("\n", "\n    ")
                yield f"{chapter.name}: {exercise.anchor} is left to JupyterLab:\n    {indented}"

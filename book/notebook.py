"""A chapter's notebook, read as the blocks of a web page."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from book import needs

# Words for one of the two places. Jupyter hides the comments, and so shows only the first part.
_EITHER = re.compile(r"<!-- in a notebook -->.*?<!-- on the web(.*?)-->", re.DOTALL)
_EXERCISE = re.compile(r'ols\.exercise\("([\w-]+)"\)')
_DRILL = re.compile(r'\w+ = ols\.drill\("(\w+)", seed=(\d+)\)\n\w+')


@dataclass(frozen=True)
class Prose:
    markdown: str


@dataclass(frozen=True)
class Listing:
    code: str
    outputs: Sequence[NotebookNode]


@dataclass(frozen=True)
class WidgetCell:
    """`program` makes the widget on its own, and `picture` is the output that was stored."""

    anchor: str
    code: str
    program: str
    picture: NotebookNode


@dataclass(frozen=True)
class ExerciseCell:
    """An exercise by its id or, with a seed, a drill by its style."""

    name: str
    seed: int | None = None

    @property
    def anchor(self) -> str:
        return self.name if self.seed is None else f"drill-{self.name}"


Part = Prose | Listing | WidgetCell | ExerciseCell


@dataclass(frozen=True)
class Chapter:
    path: Path
    title: str
    parts: Sequence[Part]

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def widgets(self) -> list[WidgetCell]:
        return [part for part in self.parts if isinstance(part, WidgetCell)]

    @property
    def exercises(self) -> list[ExerciseCell]:
        return [part for part in self.parts if isinstance(part, ExerciseCell)]

    def embed(self, widget: WidgetCell) -> str:
        """The path of the page that holds this widget alone."""
        return f"embed/{self.name}-{widget.anchor}.html"


def chapters_in(folder: Path) -> list[Chapter]:
    return [_chapter(path) for path in sorted(folder.glob("[0-9]*.ipynb"))]


def _chapter(path: Path) -> Chapter:
    cells = nbformat.read(path, as_version=4).cells
    title = cells[0].source.partition("\n")[0].lstrip("# ")
    return Chapter(path, title, list(_parts(cells)))


def _parts(cells: Sequence[NotebookNode]) -> Iterator[Part]:
    earlier: list[ast.stmt] = []
    seen = Counter[str]()
    awaits_answers = False
    for cell in cells:
        source = cell.source.strip()
        if cell.cell_type == "markdown":
            yield Prose(_EITHER.sub(r"\1", source))
        if cell.cell_type != "code":
            continue
        task = _exercise(source)
        pictures = [out for out in cell.outputs if "ols_widgets" in out.get("metadata", ())]
        if task:
            yield task
        elif pictures:
            kind = re.findall(r"\w+", pictures[-1].data["text/plain"])[0]
            seen[kind] += 1
            anchor = kind if seen[kind] == 1 else f"{kind}-{seen[kind]}"
            yield WidgetCell(anchor, source, needs.program(source, earlier), pictures[-1])
        elif not (awaits_answers and ".check(" in source):  # The page has a box in its place.
            yield Listing(source, cell.outputs)
        awaits_answers = task is not None
        has_result = any(out.output_type == "execute_result" for out in cell.outputs)
        earlier += needs.effects(source, has_result)


def _exercise(source: str) -> ExerciseCell | None:
    if found := _EXERCISE.fullmatch(source):
        return ExerciseCell(found[1])
    if found := _DRILL.fullmatch(source):
        return ExerciseCell(found[1], int(found[2]))
    return None

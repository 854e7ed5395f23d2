"""Finding the release's cells in a notebook that has been worked on, and putting back the lost."""

from collections import defaultdict
from dataclasses import replace
from difflib import SequenceMatcher

from ols_widgets.grading.additions import additions
from ols_widgets.grading.notebooks import TYPED_ID, Cell
from ols_widgets.grading.paper import Paper, Part

# For each cell of the release that has been found, its position in the student's notebook.
Places = dict[int, int]


def arranged(cells: list[Cell], paper: Paper) -> list[Cell]:
    """The notebook with each named cell exactly once, and the instructor's cells as released.

    A cell is known by its name or, if the names were lost, by its text or else by its position.
    """
    places = _by_name(cells, paper)
    _add_by_text(places, cells, paper)
    _add_by_position(places, cells, paper)

    put_back = defaultdict(list)
    for i, cell in enumerate(paper.blank):
        if i not in places and (part := paper.parts.get(cell.name)):
            gap = _gap(i, places, len(cells))
            put_back[gap.start if part.role == "given" else gap.stop].append(_as_released(part))
    counterparts = {place: paper.blank[i] for i, place in places.items()}
    texts = {cell.source for cell in paper.blank}
    result = []
    for place, cell in enumerate(cells):
        result += put_back[place]
        released = counterparts.get(place)
        if released and released.name in paper.parts:
            result += _named(cell, paper.parts[released.name])
        else:
            # A question whose wording was corrected after the release is still the instructor's.
            is_reworded = released and not cell.source.startswith(released.source)
            result.append(replace(cell, name="", is_own=not (cell.source in texts or is_reworded)))
    return result + put_back[len(cells)]


def own_work(cells: list[Cell], paper: Paper) -> dict[str, list[int]]:
    """For each question, where the student's own cells for it are in an arranged notebook."""
    named = [place for place, cell in enumerate(cells) if cell.name]
    texts = {cell.source for cell in paper.blank}
    work: dict[str, list[int]] = {}
    start, code = 0, list[int]()
    for before, place, after in zip([-1, *named], named, [*named[1:], len(cells)], strict=False):
        part = paper.parts[cells[place].name]
        if part.role == "test":
            # Tests in a row are about the same code.
            code = [i for i in _own(cells, start, place) if cells[i].kind == "code"] or code
            work[part.name], start = code, place
        elif part.is_task:
            work[part.name] = _own(cells, place - 1, after)
        elif part.role == "written":
            prose_above = [i for i in _own(cells, before + 1, place) if cells[i].kind != "code"]
            work[part.name] = prose_above + _own(cells, place, after)
            if not cells[place].is_own:  # The answer may have been typed into the question.
                around = range(before + 1, after)
                work[part.name] = [i for i in around if cells[i].source not in texts]
    return work


def _own(cells: list[Cell], start: int, stop: int) -> list[int]:
    def is_work(cell: Cell) -> bool:
        return cell.is_own and bool(TYPED_ID.sub("", cell.source).strip())

    return [i for i in range(max(start, 0), stop) if is_work(cells[i])]


def _by_name(cells: list[Cell], paper: Paper) -> Places:
    """Of several copies of an answer the last that was changed counts, and of a test the last."""
    positions = {cell.name: i for i, cell in enumerate(paper.blank) if cell.name in paper.parts}
    places: Places = {}
    for place, cell in enumerate(cells):
        if part := paper.parts.get(cell.name):
            is_answered = part.is_filled_in and cell.source != part.released
            if is_answered or part.role == "test" or positions[cell.name] not in places:
                places[positions[cell.name]] = place
    return places


def _add_by_text(places: Places, cells: list[Cell], paper: Paper) -> None:
    """Cells that are as released come first, so that no changed one is taken for its neighbour."""
    for is_alike in (_is_same_text, _is_changed_copy):
        for i, released in enumerate(paper.blank):
            part = paper.parts.get(released.name)
            if i not in places and not (part and part.is_filled_in):
                gap = _gap(i, places, len(cells))
                if alike := [place for place in gap if is_alike(cells[place], released)]:
                    places[i] = alike[0]


def _is_same_text(cell: Cell, released: Cell) -> bool:
    return cell.source.strip() == released.source.strip()


def _is_changed_copy(cell: Cell, released: Cell) -> bool:
    """Prose is known by its first line, and read-only code by having most lines in common."""
    theirs, ours = (one.source.strip().lstrip("-\n").splitlines()[:200] for one in (cell, released))
    if released.kind != "code":
        return theirs[:1] == ours[:1]
    return bool(released.name) and SequenceMatcher(None, theirs, ours).ratio() >= 0.5


def _add_by_position(places: Places, cells: list[Cell], paper: Paper) -> None:
    """An answer is the first cell of its kind between its neighbours."""
    for i, released in enumerate(paper.blank):
        part = paper.parts.get(released.name)
        if i not in places and part and part.is_filled_in:
            gap = _gap(i, places, len(cells))
            if alike := [place for place in gap if cells[place].kind == part.kind]:
                places[i] = alike[0]


def _gap(i: int, places: Places, length: int) -> range:
    """Where cell i of the release belongs: after all that precede it, up to the next found cell."""
    start = max((place + 1 for j, place in places.items() if j < i), default=0)
    return range(start, min((place for place in places.values() if place >= start), default=length))


def _as_released(part: Part) -> Cell:
    return Cell(part.kind, part.released, part.name, is_own=False)


def _named(cell: Cell, part: Part) -> list[Cell]:
    """An answer as it is. The instructor's cell as released, and apart from it what was added."""
    if part.is_filled_in and (cell.kind == part.kind or part.kind != "code"):
        return [replace(cell, kind=part.kind, name=part.name, is_own=cell.source != part.released)]
    ours = replace(_as_released(part), pictures=cell.pictures)
    if cell.source in (part.released, part.source):
        return [ours]
    if part.is_filled_in or part.kind != "code":
        return [replace(cell, name=""), ours]
    # To run their copy whole would do all that the cell does twice.
    added = Cell("code", additions(cell.source, part.released))
    if not added.source:
        return [ours]
    return [ours, added] if part.role == "given" else [added, ours]

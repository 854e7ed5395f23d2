"""Text whose columns are set apart by spaces."""

import re
from collections.abc import Callable
from functools import partial
from statistics import mode

import numpy as np

from ols_widgets.errors import AmbiguousFile
from ols_widgets.files.numerals import numeral
from ols_widgets.names import listing

GAP = re.compile(r"[ \t]{2,}|\t")
_TOKEN = re.compile(r"""(?:"(?:[^"]|"")*"|'[^']*')(?=[ \t]|$)|[^ \t]+""")
_PHRASE = re.compile(r"[^ ]+(?: [^ ]+)*")
_SAMPLE = 500

Spans = list[tuple[int, int]]
Cut = Callable[[str], list[str]]


def separated(text: str, separator: str, header_row: int | None) -> str:
    """The text with a separator between its cells. A line outside the table is one cell."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")[:-1]
    above, data = _data_lines(lines[:_SAMPLE])
    by_position = partial(_placed, _spans(data) if any(map(GAP.search, data)) else [])
    cut = _best_cut(above, data, by_position)
    width = mode(len(cut(line)) for line in data)
    has_labels = not count_numbers(tokens(data[0])[:1])
    is_padded = all(GAP.search(line) for line in data)

    def cells(line: str) -> list[str]:
        if line == above != "":
            return _names(line, width, by_position, has_labels) or _unnamed(line, width, header_row)
        # The space in "New York" must not stand in for a blank cell further on.
        placed = by_position(line) if is_padded and len(_phrases(line)) < width else []
        if len(placed) == width and "" in placed and not _is_prose(line):
            return placed
        for way in (cut, _phrases, by_position):
            if len(found := way(line)) == width:
                return [line] if is_padded and _is_prose(line) else found
        return [line] if _is_prose(line) else tokens(line)

    return "".join(separator.join(cells(line)) + "\n" for line in lines)


def _data_lines(lines: list[str]) -> tuple[str, list[str]]:
    """The line of words above the numbers, and the block of lines that holds most of them."""
    sizes = [(count_numbers(words), len(words)) for words in map(tokens, lines)]
    counts = [count for count, _ in sizes]
    if not any(counts):
        return "", [line for line in lines if line.strip()] or [""]
    usual = mode(sorted((size for size in sizes if size[0]), reverse=True))
    is_row = [
        2 * count >= usual[0] and not _is_prose(line) and not re.match(r"\s*\S+: ", line)
        for count, line in zip(counts, lines, strict=True)
    ]
    first, end = sizes.index(usual), len(sizes) - sizes[::-1].index(usual)
    while first and is_row[first - 1]:
        first -= 1
    while end < len(lines) and is_row[end]:
        end += 1
    words = [lines[i] for i in range(first) if not counts[i] and re.search(r"[^\W_]", lines[i])]
    return "".join(words[-1:]), [
        lines[i] for i in range(first, end) if is_row[i] or sizes[i] == usual
    ]


def _best_cut(above: str, data: list[str], by_position: Cut) -> Cut:
    """At every space, at wide gaps only, or by position: the first that gives even rows.

    One that also fits the header comes first, and so does position where it shows blank cells.
    """
    widths = {cut: {len(cut(line)) for line in data} for cut in (tokens, _phrases, by_position)}
    even = [cut for cut, found in widths.items() if len(found) == 1 and min(found) > 1]
    has_blanks = by_position in even and not all(all(by_position(line)) for line in data)
    if has_blanks and widths[by_position] == widths[tokens]:
        return by_position
    named = [cut for cut in even if cut is not by_position and {len(cut(above))} == widths[cut]]
    is_all_words = not above and not count_numbers(tokens(data[0]))
    return [*named, *even, _phrases if is_all_words else tokens][0]


def _names(line: str, width: int, by_position: Cut, has_labels: bool) -> list[str]:
    """The header's cells. Where they stand counts for more than how many words they have."""
    words = tokens(line)
    if words[0] in ("#", "Data:") and len(words) == width + 1:  # As NumPy and NIST write it.
        return words[1:]
    placed = by_position(line)
    if len(placed) == width and GAP.search(line):
        return placed
    for found in (_phrases(line), words):
        if len(found) == width and found[0] != "#":
            return found
    is_plain = words[0] != "#" and (has_labels or len(_phrases(line)) in (1, len(words)))
    return words if is_plain and len(words) == width - 1 else []  # R does not name row labels.


def _unnamed(line: str, width: int, header_row: int | None) -> list[str]:
    """A line above the numbers that does not name them all: a title, or else a question."""
    names = _phrases(line.lstrip("# "))
    if header_row is not None or not 1 < len(names) < width:
        return [line]
    first, last = (dict(enumerate(names, start)) for start in (1, width - len(names) + 1))
    raise AmbiguousFile(
        f"It has {width} columns, and it is not clear which of them {listing(names)} name. Pass "
        f"header_row=0 and, if they are the last ones, rename={last}.",
        {
            "They name the last columns": {"header_row": 0, "rename": last},
            "They name the first columns": {"header_row": 0, "rename": first},
            "They name no columns": {"header_row": 0},
        },
    )


def _is_prose(line: str) -> bool:
    if GAP.search(line):
        return False
    words = tokens(line)
    return 2 * count_numbers(words) <= len(words) and count_numbers(words[-2:]) < 2


def tokens(line: str) -> list[str]:
    is_simple = line.isascii() and '"' not in line and "'" not in line
    return line.split() if is_simple else _TOKEN.findall(line)


def _phrases(line: str) -> list[str]:
    return GAP.split(line.strip(" \t"))


def count_numbers(cells: list[str]) -> int:
    return sum(numeral(cell.strip("\"'")) is not None for cell in cells)


def _spans(lines: list[str]) -> Spans:
    """Where the columns start and end: between the positions that are blank in every line."""
    lines = [line.expandtabs() for line in lines]
    used = np.zeros(max(map(len, lines)) + 2, bool)
    for line in lines:
        for token in _TOKEN.finditer(line):
            used[token.start() + 1 : token.end() + 1] = True
    spans: Spans = []
    for start, end in np.flatnonzero(np.diff(used)).reshape(-1, 2).tolist():
        # The space in "New York" and "San José" may line up by chance.
        if spans and start == spans[-1][1] + 1:
            halves = [line[a:b].strip() for line in lines for a, b in (spans[-1], (start, end))]
            if not all(halves) and not count_numbers(halves):
                start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _placed(spans: Spans, line: str) -> list[str]:
    """A line's cells by their position, or none if it runs across the columns."""
    line = line.expandtabs()
    cells = [line[start:end].strip() for start, end in spans]
    joined = "".join(cells)
    if not spans or ("  " not in joined and joined.replace(" ", "") == line.replace(" ", "")):
        return cells
    cells = [""] * len(spans)  # Something sticks out, as a wide name does.
    for phrase in _PHRASE.finditer(line):
        is_wide = sum(a < phrase.end() and phrase.start() < b for a, b in spans) > 1
        taken = set()
        for part in _TOKEN.finditer(line, *phrase.span()) if is_wide else [phrase]:
            overlaps = [min(part.end(), b) - max(part.start(), a) for a, b in spans]
            j = overlaps.index(max(overlaps))
            if sum(overlap > 0 for overlap in overlaps) > 1 or (cells[j] and j not in taken):
                return []
            cells[j] = f"{cells[j]} {part[0]}".lstrip()
            taken.add(j)
    return cells

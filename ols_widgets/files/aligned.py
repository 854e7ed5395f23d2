"""Text whose columns are set apart by spaces."""

import re
from collections import Counter

import numpy as np

from ols_widgets.files.numerals import numeral

_TOKEN = re.compile(r"""(?:"[^"]*"|'[^']*')(?=[ \t]|$)|[^ \t]+""")
_GAP = re.compile(r"[ \t]{2,}|\t")
_SAMPLE = 2000


def split_aligned(lines: list[str]) -> list[list[str]]:
    """The cells of each line. A line that is no part of the table is one cell.

    Any space ends a cell if that gives all rows one width. Otherwise cells hold spaces or are
    blank, and wide gaps or the position on the line tell the columns apart.
    """
    above, data = data_lines(lines)
    if not data:
        return [_phrases(line) if _GAP.search(line) else _tokens(line) for line in lines]
    spans = _spans(data) if any(_GAP.search(line.rstrip()) for line in data) else []
    tokens, phrases = ({len(split(line)) for line in data} for split in (_tokens, _phrases))
    even_phrases = len(phrases) == 1 and phrases != {1}
    named = {len(_phrases(above))} == phrases and {len(_tokens(above))} != tokens
    has_blanks = {len(spans)} == tokens and not all(all(_place(x, spans) or []) for x in data[:200])
    if even_phrases and (named or (len(tokens) > 1 and len(spans) <= min(phrases))):
        width, splits = min(phrases), [_phrases]
    elif len(spans) < 2 or (len(tokens) == 1 and not has_blanks):
        width = Counter(len(_tokens(line)) for line in data).most_common(1)[0][0]
        splits = [_tokens, _phrases]
    else:
        width, splits = len(spans), []

    is_padded = all(_GAP.search(line.strip()) for line in data) and min(phrases) > 1

    def cells(line: str) -> list[str]:
        parts = _tokens(line)
        if line.startswith("# ") and len(parts) != width:  # NumPy writes its header as a comment.
            return parts[1:] if line == above and len(parts) == width + 1 else [line]
        is_wordy = is_padded and not _GAP.search(line) and 2 * _count_numbers(parts) <= len(parts)
        if is_wordy and not (line == above and len(parts) in (width, width - 1)):
            return [line]
        for split in splits:
            if len(found := parts if split is _tokens else split(line)) == width:
                return found
        if len(spans) == width and (placed := _place(line, spans)):
            return placed
        if line == above and len(parts) == width:
            return parts
        if len(_phrases(line)) == width:
            return _phrases(line)
        lacks_row_names = line == above and len(parts) == width - 1
        return parts if lacks_row_names or 2 * _count_numbers(parts) >= len(parts) else [line]

    return [cells(line) for line in lines]


def data_lines(lines: list[str]) -> tuple[str, list[str]]:
    """The line of words above the numbers, and a sample of the lines that hold them."""
    shapes = [(len(parts), _count_numbers(parts)) for parts in map(_tokens, lines[:_SAMPLE])]
    counts = Counter(shape for shape in shapes if shape[1])
    if not counts:
        return "", []
    usual = max(counts, key=lambda shape: (counts[shape], shape[1]))
    first, last = shapes.index(usual), len(shapes) - shapes[::-1].index(usual)

    def is_row(i: int) -> bool:
        count = shapes[i][1]
        return count >= max(usual[1] - 1, 2) or (2 * count >= usual[1] and "  " in lines[i].strip())

    while first and is_row(first - 1):
        first -= 1
    while last < len(shapes) and is_row(last):
        last += 1
    words = [lines[i] for i in range(first) if not shapes[i][1] and re.search(r"[^\W_]", lines[i])]
    return "".join(words[-1:]), [lines[i] for i in range(first, last) if shapes[i][1]]


def _tokens(line: str) -> list[str]:
    return [unquoted(token) for token in _TOKEN.findall(line)]


def _phrases(line: str) -> list[str]:
    return [unquoted(phrase) for phrase in _GAP.split(line.strip())]


def unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] in "'\"" else text


def _count_numbers(parts: list[str]) -> int:
    return sum(numeral(part) is not None for part in parts)


def _spans(lines: list[str]) -> list[tuple[int, int]]:
    """Where the columns start and end: between the positions that are blank in every line."""
    lines = [line.expandtabs() for line in lines]
    used = np.zeros(max(map(len, lines)) + 2, bool)
    for line in lines:
        for token in _TOKEN.finditer(line):
            used[token.start() + 1 : token.end() + 1] = True
    edges = np.flatnonzero(np.diff(used)).tolist()
    spans: list[tuple[int, int]] = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        # The space in "New York" and "San José" may line up by chance.
        if spans and start == spans[-1][1] + 1:
            pairs = [
                (line[spans[-1][0] : start].strip(), line[start:end].strip()) for line in lines
            ]
            if not all(map(all, pairs)) and not any(_count_numbers([*pair]) for pair in pairs):
                start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _place(line: str, spans: list[tuple[int, int]]) -> list[str] | None:
    """A line's cells by their position, or None if it runs across the columns."""
    cells: list[list[str]] = [[] for _ in spans]
    for phrase in re.finditer(r"[^ ]+(?: [^ ]+)*", line.expandtabs()):
        pieces = [(phrase.group(), *phrase.span())]
        if sum(a < phrase.end() and phrase.start() < b for a, b in spans) > 1:
            tokens = _TOKEN.finditer(phrase.string, *phrase.span())
            pieces = [(token.group(), *token.span()) for token in tokens]
        for text, start, end in pieces:
            overlaps = [min(end, b) - max(start, a) for a, b in spans]
            if sum(overlap > 0 for overlap in overlaps) > 1:
                return None
            cells[overlaps.index(max(overlaps))].append(unquoted(text))
    is_prose = not _GAP.search(line.strip()) and not line.startswith(" ")
    words = _tokens(line)
    if is_prose and 2 * _count_numbers(words) < len(words) and not all(cells):
        return None
    return [" ".join(cell) for cell in cells]

"""Sentences, tables and equations as marks on a still page, in pixels from its top left corner."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from ols_widgets.drawing.layout import length, shorten
from ols_widgets.drawing.matrices import Entry, Equation, Matrix
from ols_widgets.drawing.scene import Line, Mark, Text, boxes
from ols_widgets.tables import Table

LINE = 17  # pixels from one line of text to the next
_SHADES = {"chosen": "fit", "source": "y"}


@dataclass(frozen=True)
class Block:
    width: float
    height: float
    marks: Sequence[Mark]

    def moved(self, right: float, down: float) -> list[Mark]:
        return [replace(m, x=np.add(m.x, right), y=np.add(m.y, down)) for m in self.marks]


def flow(blocks: Iterable[Block], width: float, gap: float, is_centred: bool = False) -> Block:
    """Blocks side by side as far as they fit, and then on a new line. Centring is upwards."""
    lines: list[list[Block]] = []
    for block in blocks:
        if not lines or sum(other.width + gap for other in lines[-1]) + block.width > width:
            lines.append([])
        lines[-1].append(block)
    marks, top, widest = [], 0.0, 0.0
    for line in lines:
        left, height = 0.0, max(block.height for block in line)
        for block in line:
            marks += block.moved(left, top + is_centred * (height - block.height) / 2)
            left += block.width + gap
        top, widest = top + height + 8, max(widest, left - gap)
    return Block(widest, top, marks)


def paragraphs(texts: Iterable[str], width: float, role: str = "ink") -> Block:
    lines = [line for text in texts for line in textwrap.wrap(text, int(width / 6.4))]
    marks = [Text(0, (i + 0.5) * LINE, role, text=t, anchor="start") for i, t in enumerate(lines)]
    return Block(width, len(lines) * LINE, marks)


def _width(text: str) -> float:
    return length(text) * 0.93 + 12


def _shade(state: str, left: float, right: float, middle: float) -> list[Mark]:
    top, bottom = middle - LINE / 2, middle + LINE / 2
    return [boxes(left, right, top, bottom, _SHADES[state], opacity=0.2)] if state else []


def table_block(table: Table, roles: Mapping[str, str]) -> Block:
    rows = [table.header, *table.rows] if table.header else table.rows
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    marks: list[Mark] = [Text(0, LINE / 2, text=table.title, anchor="start", bold=True)]
    for i, row in enumerate(rows):
        y, role = (i + 1.5) * LINE, "muted" if i == 0 and table.header else "ink"
        marks.append(Text(0, y, role, text=str(row[0]), anchor="start"))
        for cell, right in list(zip(row, accumulate(widths), strict=True))[1:]:
            state = roles.get(getattr(cell, "key", ""), "")
            marks += _shade(state, right - _width(cell) + 6, right + 3, y)
            marks.append(Text(right, y, role, text=str(cell), anchor="end", bold=state == "chosen"))
    return Block(max(sum(widths), length(table.title) * 1.1), (len(rows) + 1) * LINE, marks)


def _matrix_block(matrix: Matrix) -> Block:
    """The labels take a line above the brackets and the name one below, so it centres on them."""
    labels = [shorten(text, 90) for text in matrix.rows]
    headings = [shorten(text, 84) for text in matrix.columns] or [""] * len(matrix.entries[0])
    columns = zip(headings, zip(*matrix.entries, strict=True), strict=True)
    widths = [max(_width(name) - 6, *(_width(e.text) for e in column)) for name, column in columns]
    edges = list(accumulate(widths, initial=max(map(_width, labels), default=0)))
    left, right, top, bottom = edges[0], edges[-1], LINE, (len(matrix.entries) + 1) * LINE + 4

    def middle(i: int) -> float:
        return (i + 1.5) * LINE + 2

    marks: list[Mark] = [
        Line([left + 5, left, left, left + 5], [top, top, bottom, bottom], width=1.3),
        Line([right - 5, right, right, right - 5], [top, top, bottom, bottom], width=1.3),
        Text((left + right) / 2, bottom + 11, text=matrix.name, bold=True),
        *(Text(left - 6, middle(i), "muted", text=t, anchor="end") for i, t in enumerate(labels)),
    ]
    if matrix.splits_rows:
        marks.append(Line([left + 4, right - 4], [bottom - LINE - 2] * 2, "muted", width=0.7))
    if matrix.splits_columns:
        marks.append(Line([edges[-2]] * 2, [top + 2, bottom - 2], "muted", width=0.7))
    for j, heading in enumerate(headings):
        centre = (edges[j] + edges[j + 1]) / 2
        marks.append(Text(centre, LINE / 2 - 2, "muted", text=heading))
        for i, row in enumerate(matrix.entries):
            marks += _shade(row[j].state, edges[j], edges[j + 1], middle(i))
            marks.append(Text(centre, middle(i), text=row[j].text, bold=row[j].state == "chosen"))
    return Block(right, bottom + LINE + 2, marks)


def _term_block(term: Entry) -> Block:
    width = _width(term.text)
    words = Text(width / 2, LINE / 2, text=term.text)
    return Block(width, LINE, [*_shade(term.state, 0, width, LINE / 2), words])


def equation_block(equation: Equation, width: float) -> Block:
    blocks = [
        _matrix_block(part)
        if isinstance(part, Matrix)
        else _term_block(Entry(part) if isinstance(part, str) else part)
        for part in equation.parts
    ]
    return flow(blocks, width, gap=1, is_centred=True)

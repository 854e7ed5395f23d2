"""A scene laid out as a still picture, in pixels. Both of its painters draw this, so they agree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.core.arrays import Array
from ols_widgets.drawing.blocks import Block, equation_block, flow, paragraphs, table_block
from ols_widgets.drawing.layout import Ticks, length, sample, shorten, thinned, ticks
from ols_widgets.drawing.matrices import Equation
from ols_widgets.drawing.scene import (
    Arrow,
    Axis,
    Handle,
    Line,
    Mark,
    Panel,
    Points,
    Polygon,
    Scene,
    Text,
)
from ols_widgets.tables import Table

WIDTH, MARGIN = 700, 8
FONT = 11.0  # in pixels
SLIDE = 656, 369
_TEXT_HEIGHT = 14
Extent = Literal["everything", "in view"]


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Plot:
    """A flat panel whose axes fill `box`, within the `room` that it has on the page."""

    panel: Panel
    room: Box
    box: Box
    x_ticks: Ticks = ()
    y_ticks: Ticks = ()

    def pixels(self, x: ArrayLike, y: ArrayLike) -> Array:
        """The data's units to the page's pixels."""
        across, up, box = self.panel.x, self.panel.y, self.box
        right = (np.asarray(x, dtype=float) - across.low) * (box.width / across.span)
        down = (up.high - np.asarray(y, dtype=float)) * (box.height / up.span)
        return np.array(np.broadcast_arrays(box.left + right, box.top + down))

    def marks(self) -> list[Mark]:
        """The panel's marks as plain points, lines and polygons, and then its words."""
        marks: list[Mark] = []
        visible = [mark for mark in self.panel.marks if mark.opacity > 0]
        for mark in visible:
            if isinstance(mark, Arrow):
                marks += self._arrow(mark)
            elif isinstance(mark, Line) and mark.endless:
                ends = np.array([mark.x, mark.y]) @ [[21, -20], [-20, 21]]
                marks.append(replace(mark, x=ends[0], y=ends[1]))
            elif isinstance(mark, Handle):
                marks += [Points(mark.x, mark.y, mark.role, size=10)] * (np.size(mark.x) == 1)
            elif not isinstance(mark, Text):
                marks.append(thinned(mark, self.panel))
        return [*marks, *self._words([mark for mark in visible if isinstance(mark, Text)])]

    def _arrow(self, arrow: Arrow) -> list[Mark]:
        start, tip = self.pixels(arrow.x, arrow.y).T
        size = float(np.linalg.norm(tip - start))
        if not size > 1:
            return []
        back = (start - tip) * min((6 + 2 * arrow.width) / size, 0.6)
        side = np.array([back[1], -back[0]]) * 0.42
        points = np.array([start, tip + back, tip + back + side, tip, tip + back - side])
        per_pixel = self.panel.x.span / self.box.width, -self.panel.y.span / self.box.height
        x, y = ((points - self.pixels(0, 0)) * per_pixel).T
        shaft = Line(x[:2], y[:2], arrow.role, width=arrow.width, dashed=arrow.dashed)
        head = Polygon(x[2:], y[2:], arrow.role)
        return [replace(part, opacity=arrow.opacity) for part in (shaft, head)]

    def _words(self, texts: Sequence[Text]) -> Iterator[Text]:
        """Each text centred on its final place, which its `offset` gives."""
        taken: list[tuple[float, float, float]] = []
        for text in texts:
            places = self.pixels(text.x, text.y).reshape(2, -1)
            if not np.isfinite(places).all():
                continue
            words = shorten(text.text, self.box.width)
            half = length(words) * 0.47
            x, y = places[:, -1] + _shift(text, places, half)
            x = min(max(x, self.box.left + half + 2), self.box.left + self.box.width - half - 2)
            y = _clear(x, y, half, taken, self.box)
            taken.append((x, y, half))
            offset = x - places[0, -1], places[1, -1] - y
            at = np.ravel(text.x)[-1], np.ravel(text.y)[-1]
            yield replace(text, x=at[0], y=at[1], text=words, anchor="middle", offset=offset)


def _shift(text: Text, places: Array, half: float) -> Array:
    """From the last of a text's places to its middle."""
    if places.shape[1] == 1:
        side = {"start": 1, "middle": 0, "end": -1}[text.anchor]
        return np.array([text.offset[0] + side * half, -text.offset[1]])
    along = places[:, 1] - places[:, 0]
    return along / (np.abs(along).max() or 1.0) * [half + 8, 13]


def _clear(
    x: float, y: float, half: float, taken: Sequence[tuple[float, float, float]], box: Box
) -> float:
    """The height nearest to y at which words are in the box and cover no others."""
    top, bottom = box.top + _TEXT_HEIGHT / 2, box.top + box.height - _TEXT_HEIGHT / 2
    y = min(max(y, top), bottom)
    near = [other_y for other_x, other_y, other in taken if abs(other_x - x) < half + other + 2]
    tries = [y, *(other + side * _TEXT_HEIGHT for other in near for side in (-1, 1))]
    free = [
        height
        for height in tries
        if top <= height <= bottom and all(abs(height - o) > _TEXT_HEIGHT - 0.1 for o in near)
    ]
    return min(free, key=lambda height: abs(height - y), default=y)


def flattened(panel: Panel) -> Panel:
    """A panel in space as its camera sees it."""
    if not panel.camera:
        return panel
    angles = np.radians([panel.camera.turn, panel.camera.tilt])
    (sin_turn, sin_tilt), (cos_turn, cos_tilt) = np.sin(angles), np.cos(angles)
    view = [[cos_turn, -sin_turn, 0], [sin_turn * sin_tilt, cos_turn * sin_tilt, cos_tilt]]
    marks = []
    for mark in panel.marks:
        x, y = np.tensordot(view, np.broadcast_arrays(mark.x, mark.y, mark.z), axes=1)
        marks.append(replace(mark, x=x, y=y))
    solid = [mark for mark in marks if type(mark) not in (Line, Text)]
    across = Axis.around("", *(mark.x for mark in solid), margin=0.08)
    up = Axis.around("", *(mark.y for mark in solid), margin=0.08)
    return replace(panel, x=across, y=up, marks=marks, aspect=1, camera=None)


@dataclass
class Page:
    """Plots, and further `marks` in pixels from the top left corner."""

    width: float
    height: float = 0.0
    plots: list[Plot] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)

    def add(self, block: Block) -> None:
        """Put a block at the foot of the page, which grows to hold it."""
        self.marks += block.moved(MARGIN, self.height)
        self.width = max(self.width, block.width + 2 * MARGIN)
        self.height += block.height

    def add_panels(self, panels: Sequence[Panel], room: Box) -> None:
        for panel, own in zip(panels, _rooms(panels, room), strict=True):
            legend = flow(map(_key, [m for m in panel.marks if m.label]), own.width - 16, gap=10)
            self.marks += legend.moved(own.left + MARGIN, own.top + 20)
            self.plots.append(_plot(flattened(panel), own, 24 + max(legend.height - 8, 0)))
        self.height = max(self.height, room.top + room.height)


def _key(mark: Mark) -> Block:
    """A legend's entry: a small sample of the mark, and its label."""
    x, y = sample(mark)
    words = Text(19, 7, text=mark.label, anchor="start")
    return Block(19 + length(mark.label), 14, [replace(mark, x=x, y=y + 7), words])


def _rooms(panels: Sequence[Panel], room: Box) -> list[Box]:
    """Two panels to a row. Of three, the first has the left side to itself."""
    count = len(panels)
    first = panels[0].share / sum(panel.share for panel in panels[:2]) * room.width
    columns = [(room.left, first), (room.left + first, room.width - first)]
    height = room.height / ((count + 1) // 2)
    places = [(0, 0, 2), (1, 0, 1), (1, 1, 1)] if count == 3 else []
    places = places or [(i % 2, i // 2, 1) for i in range(count)]
    return [
        Box(columns[column][0], room.top + row * height, columns[column][1], rows * height)
        for column, row, rows in places
    ]


def _plot(panel: Panel, room: Box, top: float) -> Plot:
    left, tall = 4.0, room.height - top - (4 if panel.bare else 40)
    if not panel.bare:
        longest = max((length(text) for _, text in ticks(panel.y, tall, False)), default=0)
        left = max(longest + (26 if panel.y.label else 14), 56)
    wide = room.width - left - (4 if panel.bare else 16)
    if panel.aspect:  # The axes widen to meet it.
        per_pixel = max(panel.x.span / wide, panel.y.span * panel.aspect / tall)
        across, up = per_pixel * wide, per_pixel * tall / panel.aspect
        panel = replace(panel, x=_widen(panel.x, across), y=_widen(panel.y, up))
    box = Box(room.left + left, room.top + top, wide, tall)
    if panel.bare:
        return Plot(panel, room, box)
    return Plot(panel, room, box, ticks(panel.x, wide, True), ticks(panel.y, tall, False))


def _widen(axis: Axis, span: float) -> Axis:
    return replace(axis, low=axis.at(0.5) - span / 2, high=axis.at(0.5) + span / 2)


def _tables(tables: Sequence[Equation | Table], scene: Scene, width: float) -> Block:
    blocks = [table_block(table, scene.roles) for table in tables if isinstance(table, Table)]
    return flow(blocks, width - 2 * MARGIN, gap=28)


def _picture(scene: Scene, width: float, height: float) -> Page:
    """The equations and the panels. The panels stand beside the last equation if it is short."""
    page, beside = Page(width), Block(0, 0, [])
    blocks = [equation_block(equation, width - 2 * MARGIN) for equation in scene.board]
    if blocks and scene.panels and blocks[-1].width < 0.6 * width:
        beside = blocks.pop()
    for block in blocks:
        page.add(Block(0, MARGIN, []))
        page.add(block)
    if scene.panels:
        top, tall = page.height, max(height - page.height, beside.height, 200)
        page.marks += beside.moved(MARGIN, top + (tall - beside.height) / 2)
        page.add_panels(scene.panels, Box(beside.width, top, width - beside.width, tall))
    return page


def lay_out(scene: Scene, extent: Extent = "everything") -> Page:
    """The picture with its sentence and notes. What a widget keeps folded away is not "in view"."""
    is_whole, text_width = extent == "everything", WIDTH - 2 * MARGIN
    page = _picture(scene, WIDTH, max(scene.height, 190 * scene.panel_rows))
    page.add(_tables(scene.in_view, scene, WIDTH))
    page.height += 4
    page.add(paragraphs([scene.message], text_width))
    page.height += 6
    page.add(_tables(scene.folded if is_whole else (), scene, WIDTH))
    code = scene.code.splitlines() if is_whole else []
    page.add(paragraphs([*scene.notes, *code], text_width, "muted"))
    return page


def lay_out_slide(scene: Scene) -> Page:
    """The picture alone, in the middle of a page of 16:9. Of a printout, the tables in play."""
    width, height = map(float, SLIDE)
    page = _picture(scene, width, max(height, scene.height))
    if not page.height:
        in_play = [table for table in scene.tables if table.keyed().keys() & scene.roles.keys()]
        page.add(_tables(in_play or scene.tables, scene, width))
    width = max(width, page.width, page.height * 16 / 9)
    if page.plots:
        return replace(_picture(scene, width, width * 9 / 16), width=width, height=width * 9 / 16)
    used = Block(page.width, page.height, page.marks)
    marks = used.moved((width - used.width) / 2, (width * 9 / 16 - used.height) / 2)
    return Page(width, width * 9 / 16, [], marks)

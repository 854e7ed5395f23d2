"""The picture that a saved notebook keeps of a widget.

It is painted with Pillow, since loading matplotlib would double the wait for a first widget.
"""

import base64
import io
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from ols_widgets.core.arrays import Array
from ols_widgets.drawing.layout import shorten
from ols_widgets.drawing.page import FONT, Page, Plot
from ols_widgets.drawing.scene import PALETTE, Line, Mark, Points, Text, boxes, outlines, segments
from ols_widgets.tables import text_width

ZOOM = 1.5  # pixels of the file to one of the page
_FINE = 2 * ZOOM  # Shapes are painted twice as large and then shrunk, which smooths their edges.
Bundle = tuple[dict[str, Any], dict[str, Any]]


def bundle(png: bytes, width: float, alternative: str) -> Bundle:
    """A PNG as the data and metadata of a notebook's output."""
    shown = {"width": round(width), "alt": alternative}
    return {"image/png": base64.b64encode(png).decode()}, {"image/png": shown}


def can_paint(page: Page) -> bool:
    """False if the page has Chinese, Japanese or Korean, for which Pillow would find no font."""
    return all(text_width(text.text) <= len(text.text) for text, _ in _words(page))


def snapshot(page: Page, alternative: str) -> Bundle:
    size = (2 * round(page.width * ZOOM), 2 * round(page.height * ZOOM))
    image = Image.new("RGB", size, "white")
    for plot in page.plots:
        _paint_plot(image, plot)
    pen = ImageDraw.Draw(image, "RGBA")
    for mark in page.marks:
        _paint(pen, mark, np.array(np.broadcast_arrays(mark.x, mark.y)) * _FINE)
    image = image.reduce(2)
    for text, is_upright in _words(page):
        _write(image, text, is_upright)
    png = io.BytesIO()
    image.save(png, "png")
    return bundle(png.getvalue(), page.width, alternative)


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    """DejaVu Sans, from the files of matplotlib."""
    package = find_spec("matplotlib")
    assert package and package.origin
    folder = Path(package.origin).parent / "mpl-data" / "fonts" / "ttf"
    return ImageFont.truetype(folder / f"DejaVuSans{'-Bold' * bold}.ttf", FONT * ZOOM)


def _paint_plot(image: Image.Image, plot: Plot) -> None:
    """The marks are painted on a cutting of the image, which clips them."""
    left, top, wide, tall = (round(edge * _FINE) for edge in plot.box)
    cutting = image.crop((left, top, left + wide + 1, top + tall + 1))
    pen, x, y = ImageDraw.Draw(cutting, "RGBA"), plot.panel.x, plot.panel.y
    across, up = ([value for value, _ in ticks] for ticks in (plot.x_ticks, plot.y_ticks))
    grid = [
        segments(across, y.low, across, y.high, "muted", width=1, opacity=0.13),
        segments(x.low, up, x.high, up, "muted", width=1, opacity=0.13),
        outlines(boxes(x.low, x.high, y.low, y.high, "muted"), "muted", width=1.5, opacity=0.3),
    ]
    for mark in [*([] if plot.panel.bare else grid), *plot.marks()]:
        right, down = plot.pixels(mark.x, mark.y) * _FINE
        _paint(pen, mark, np.array([right - left, down - top]))
    image.paste(cutting, (left, top))


def _paint(pen: ImageDraw.ImageDraw, mark: Mark, places: Array) -> None:
    if isinstance(mark, Text) or not places.size:
        return
    colour = (*ImageColor.getrgb(PALETTE[mark.role][0]), round(255 * mark.opacity))
    corners = 1 if isinstance(mark, Points) else places.shape[-1]
    shapes = np.moveaxis(places.reshape(2, -1, corners), 0, -1)
    for shape in shapes[np.isfinite(shapes).all(axis=(1, 2))].clip(-1e6, 1e6):
        if isinstance(mark, Points):
            _dot(pen, mark, shape[0], colour)
        elif isinstance(mark, Line):
            for piece in _dashes(shape) if mark.dashed else [shape]:
                pen.line(piece.ravel().tolist(), colour, max(round(mark.width * _FINE), 1))
        elif np.ptp(shape, axis=0).all():
            pen.polygon(shape.ravel().tolist(), colour)


def _dot(pen: ImageDraw.ImageDraw, mark: Points, middle: Array, colour: tuple[int, ...]) -> None:
    radius = mark.size * _FINE / 2
    box = [*(middle - radius), *(middle + radius)]
    if mark.shape == "square":
        pen.rectangle(box, colour)
    elif mark.shape == "ring":
        pen.ellipse(box, outline=colour, width=round(1.3 * _FINE))
    else:
        pen.ellipse(box, colour)


def _dashes(path: Array) -> Array:
    """The two ends of each dash along a path."""
    along = np.append(0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())
    period = max(8 * _FINE, along[-1] / 5000)
    ends = np.arange(0, along[-1], period)[:, None] + [0, period * 5 / 8]
    return np.stack([np.interp(ends, along, coordinate) for coordinate in path.T], axis=-1)


def _words(page: Page) -> Iterator[tuple[Text, bool]]:
    """Each text on the page, in pixels, and whether it runs upwards."""
    yield from ((mark, False) for mark in page.marks if isinstance(mark, Text))
    for plot in page.plots:
        panel, room, box = plot.panel, plot.room, plot.box
        title = shorten(panel.title, room.width * 0.93)
        yield Text(room.left + 8, room.top + 11, text=title, anchor="start", bold=True), False
        for mark in plot.marks():
            if isinstance(mark, Text):
                x, y = plot.pixels(mark.x, mark.y)
                yield replace(mark, x=x + mark.offset[0], y=y - mark.offset[1]), False
        if panel.bare:
            continue
        foot = box.top + box.height
        for value, label in plot.x_ticks:
            yield Text(plot.pixels(value, 0)[0], foot + 11, "muted", text=label), False
        for value, label in plot.y_ticks:
            y = plot.pixels(0, value)[1]
            yield Text(box.left - 5, y, "muted", text=label, anchor="end"), False
        across, up = shorten(panel.x.label, box.width + 20), shorten(panel.y.label, box.height + 40)
        yield Text(box.left + box.width / 2, foot + 28, text=across), False
        yield Text(room.left + 10, box.top + box.height / 2, text=up), True


def _write(image: Image.Image, text: Text, is_upright: bool) -> None:
    words, font, colour = " ".join(text.text.split()), _font(text.bold), PALETTE[text.role][0]
    x, y = (round(np.asarray(place).item() * ZOOM) for place in (text.x, text.y))
    if is_upright:
        strip = Image.new("L", (round(font.getlength(words)) + 2, round(16 * ZOOM)))
        ImageDraw.Draw(strip).text((1, strip.height / 2), words, 255, font, "lm")
        strip = strip.transpose(Image.Transpose.ROTATE_90)
        image.paste(colour, (x - strip.width // 2, y - strip.height // 2), strip)
    else:
        anchor = {"start": "lm", "middle": "mm", "end": "rm"}[text.anchor]
        ImageDraw.Draw(image).text((x, y), words, colour, font, anchor)

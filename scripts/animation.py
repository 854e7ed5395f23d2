"""Record the README's animation from the live widgets: python -m scripts.animation.

Each picture is taken at rest after one small move, so the film is the same on any machine.
"""

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.sync_api import Locator

from scripts.lab import Lab, running

FILM = Path(__file__).parents[1] / "docs" / "images" / "animation.gif"
STEP, PAUSE = 80, 1100  # milliseconds
Shot = tuple[Image.Image, int]


def photograph(lab: Lab, widget: Locator, pointer: tuple[float, float]) -> Image.Image:
    """The picture and the sentence, with the pointer drawn in."""
    top, foot = (widget.locator(part).bounding_box() for part in (".ols-picture", ".ols-message"))
    clip = top | {"height": foot["y"] + foot["height"] - top["y"]}
    image = Image.open(io.BytesIO(lab.page.screenshot(clip=clip))).convert("RGB")
    x, y = pointer[0] - top["x"], pointer[1] - top["y"]
    outline = [(x + right, y + down) for right, down in [(3, 4), (3, 21), (8, 17), (15, 16)]]
    ImageDraw.Draw(image).polygon(outline, "black", "white")
    return image


def drag(lab: Lab, widget: Locator, target: Locator, across: int, down: int) -> Iterator[Shot]:
    lab.centre(widget)
    (x, y), steps = lab.centre(target), 12
    lab.page.mouse.move(x, y)
    lab.page.mouse.down()
    for step in range(steps + 1):
        pointer = x + across * step / steps, y + down * step / steps
        lab.page.mouse.move(*pointer)
        lab.settle()
        yield photograph(lab, widget, pointer), STEP if 0 < step < steps else PAUSE
    lab.page.mouse.up()


def main() -> None:
    with tempfile.TemporaryDirectory() as home, running(Path(home), width=1080, height=800) as lab:
        lab.page.emulate_media(reduced_motion="reduce")
        rescale, space, line = lab.show("ols.Rescale()", "ols.Projection()", "ols.SumOfSquares()")
        shots = [
            *drag(lab, rescale, rescale.locator("[data-name='A[1,2]']"), -168, 0),
            *drag(lab, space, space.locator(".ols-handle").first, -50, 70),
            *drag(lab, line, line.locator("[data-key='right end']"), 0, -92),
        ]
    size = max(image.size for image, _ in shots)
    pictures = [Image.new("RGB", size, "white") for _ in shots]
    for picture, (image, _) in zip(pictures, shots, strict=True):
        picture.paste(image)
    # One palette for all, so that a picture need store only what differs from the last.
    sheet = Image.new("RGB", (size[0], 3 * size[1]))
    for i, picture in enumerate(pictures[:: len(pictures) // 3]):
        sheet.paste(picture, (0, i * size[1]))
    palette = sheet.quantize(128)
    first, *rest = (p.quantize(palette=palette, dither=Image.Dither.NONE) for p in pictures)
    first.save(FILM, append_images=rest, save_all=True, duration=[t for _, t in shots], loop=0)


if __name__ == "__main__":
    main()

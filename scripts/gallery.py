"""Rewrite docs/gallery.md and its screenshots from the live widgets: python -m scripts.gallery."""

import inspect
import tempfile
from pathlib import Path

from PIL import Image

import ols_widgets as ols
from scripts.lab import WIDGETS, running

DOCS = Path(__file__).parents[1] / "docs"


def main() -> None:
    page = [
        "# Widgets\n",
        "Each as it opens in JupyterLab. `scripts/gallery.py` writes this page.\n",
    ]
    with tempfile.TemporaryDirectory() as home, running(Path(home), width=1100) as lab:
        for name, shown in zip(WIDGETS, lab.show(*(f"ols.{n}()" for n in WIDGETS)), strict=True):
            path = DOCS / "images" / f"{name}.png"
            shown.screenshot(path=path)
            Image.open(path).convert("RGB").quantize(dither=Image.Dither.NONE).save(path)
            idea = inspect.getmodule(getattr(ols, name)).__doc__
            message = shown.locator(".ols-message").inner_text().strip()
            page += [f"## {name}\n", f"{idea}\n", f"![{message}](images/{path.name})\n"]
    (DOCS / "gallery.md").write_text("\n".join(page), encoding="utf-8")


if __name__ == "__main__":
    main()

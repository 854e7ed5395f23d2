"""The browser's half of a widget, as Jupyter hosts it. Frames go out, and gestures come back.

The scripts are ES modules. Only jupyter.js knows of Jupyter; another host calls `mount` in view.js.
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from ols_widgets.drawing.live import stylesheet

FOLDER = Path(__file__).parent
# Each comes after those that it imports.
SCRIPTS = ("dom", "labels", "shapes", "plot", "link", "pointer", "inputs", "view", "jupyter")
STYLES = (FOLDER / "shell.css").read_text(encoding="utf-8") + stylesheet()


def joined(scripts: Iterable[Path]) -> str:
    """Several modules as one, which is what anywidget takes."""
    sources = (path.read_text(encoding="utf-8") for path in scripts)
    return re.sub(r"(?m)^import .*\n", "", "".join(sources))


def _as_text(frame: object, _: object) -> str:
    """JSON, in which NumPy's numbers are written as Python's."""
    compact: dict[str, Any] = {"ensure_ascii": False, "separators": (",", ":")}
    return json.dumps(frame, default=lambda number: number.tolist(), **compact)


class Shell(anywidget.AnyWidget):
    """`frame` holds the picture, the sentence and the controls, so they are never out of step."""

    _esm = joined(FOLDER / f"{name}.js" for name in SCRIPTS)
    _css = STYLES
    # It travels as one string, or ipywidgets would search every number for binary buffers.
    frame = traitlets.Dict().tag(sync=True, to_json=_as_text)

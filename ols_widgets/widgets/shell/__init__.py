"""The browser's half of a widget, as Jupyter hosts it. Frames go out, and gestures come back.

The scripts are ES modules. Only jupyter.js knows of Jupyter; another host calls `mount` in view.js.
"""

import json
import re
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from ols_widgets.drawing.live import stylesheet

_FOLDER = Path(__file__).parent
# Each comes after those that it imports.
SCRIPTS = ("dom", "labels", "shapes", "plot", "link", "pointer", "inputs", "view", "jupyter")


def _one_module() -> str:
    """The scripts joined, since anywidget takes a single module."""
    sources = ((_FOLDER / f"{name}.js").read_text(encoding="utf-8") for name in SCRIPTS)
    return re.sub(r"(?m)^import .*\n", "", "".join(sources))


def _as_text(frame: object, _: object) -> str:
    """JSON, in which NumPy's numbers are written as Python's."""
    compact: dict[str, Any] = {"ensure_ascii": False, "separators": (",", ":")}
    return json.dumps(frame, default=lambda number: number.tolist(), **compact)


class Shell(anywidget.AnyWidget):
    """`frame` holds the picture, the sentence and the controls, so they are never out of step."""

    _esm = _one_module()
    _css = (_FOLDER / "shell.css").read_text(encoding="utf-8") + stylesheet()
    # It travels as one string, or ipywidgets would search every number for binary buffers.
    frame = traitlets.Dict().tag(sync=True, to_json=_as_text)

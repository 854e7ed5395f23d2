"""The page's widgets, by their anchors."""

from typing import Any

from book.in_page import links
from book.in_page.cells import run_cell
from ols_widgets.widgets.base import Explorer, Values

_OPEN: dict[str, Explorer] = {}


def start(anchor: str, program: str, state: str) -> dict[str, Any]:
    """Make a widget as its chapter does, and put it in the state that a link gives."""
    widget = made(program)
    fits = not state or links.restore(widget, state)
    _OPEN[anchor] = widget if fits else made(program)
    return _shown(_OPEN[anchor]) | {"fits": fits}


def move(anchor: str, gesture: Values) -> dict[str, Any]:
    _OPEN[anchor].receive(gesture)
    return _shown(_OPEN[anchor])


def made(program: str) -> Explorer:
    widget = run_cell(program, {})
    if not isinstance(widget, Explorer):
        raise TypeError(f"A widget's cell must end in the widget, and this does not:\n{program}")
    return widget


def _shown(widget: Explorer) -> dict[str, Any]:
    return {"frame": widget._shell.frame, "state": links.state_of(widget)}

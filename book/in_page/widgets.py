"""The page's widgets, by their anchors."""

from typing import Any

from book.in_page.cells import run_cell
from book.in_page.links import Linked
from ols_widgets.widgets.base import Explorer, Values

_OPEN: dict[str, Linked] = {}


def start(anchor: str, program: str, state: str) -> dict[str, Any]:
    """Make a widget as its chapter does, and put it in the state that a link gives."""
    linked = Linked(made(program))
    fits = not state or linked.restore(state)
    _OPEN[anchor] = linked if fits else Linked(made(program))
    return _shown(_OPEN[anchor]) | {"fits": fits}


def move(anchor: str, gesture: Values) -> dict[str, Any]:
    _OPEN[anchor].widget.receive(gesture)
    return _shown(_OPEN[anchor])


def made(program: str) -> Explorer:
    widget = run_cell(program, {})
    if not isinstance(widget, Explorer):
        raise TypeError(f"A widget's cell must end in the widget, and this does not:\n{program}")
    return widget


def _shown(linked: Linked) -> dict[str, Any]:
    return {"frame": linked.widget._shell.frame, "state": linked.state}

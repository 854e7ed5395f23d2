"""A widget's state as the end of a link, such as b1=-700&b2=180.

It names the values that differ from those of a new widget. Text is written as it is, and all else
as JSON. Lecturers store these links, so the form must stay readable by later releases.
"""

import json
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ols_widgets.widgets.base import Explorer

_MOVED = "(moved)"  # A sentence may speak of the control that was last moved.


def state_of(widget: Explorer) -> str:
    now, first = widget.values | {_MOVED: widget.moved}, widget._start | {_MOVED: ()}
    return urlencode(
        {name: _text(now[name]) for name in now if now[name] != first[name]}, safe="()"
    )


def restore(widget: Explorer, state: str) -> bool:
    """Whether the state is one that this widget can take and draw. If not, discard the widget."""
    first = widget._start | {_MOVED: ()}
    try:
        given = {name: _value(text, first[name]) for name, text in parse_qsl(state, True)}
        values = first | given
        moved = values.pop(_MOVED)
        widget.set(values)  # which fills the menus and sets the ranges that depend on others
        with widget._one_redraw():  # Controls that follow others must end as the link says.
            widget._assign(values)
            widget.moved = moved
    except Exception:  # A link can say anything, and traitlets and each widget object in their way.
        return False
    return bool(widget.scene.panels or widget.scene.tables or widget.scene.board)


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, default=lambda number: number.tolist(), separators=(",", ":"))


def _value(text: str, like: object) -> Any:
    if isinstance(like, str):
        return text
    return _tuples(json.loads(text)) if isinstance(like, tuple) else json.loads(text)


def _tuples(value: object) -> object:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value

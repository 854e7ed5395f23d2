"""A widget's state as the end of a link, such as b1=-700&b2=180.

It names the values that differ from those with which the chapter opens the widget. Text is written
as it is, and all else as JSON. Lecturers store these links, so later releases must go on reading
them.
"""

import json
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ols_widgets.errors import DataError
from ols_widgets.widgets.base import Explorer

_MOVED = "(moved)"  # A sentence may speak of the control that was last moved.


class Linked:
    """A widget that has just been made, whose later states can be written and read."""

    def __init__(self, widget: Explorer) -> None:
        self.widget = widget
        self._opening = self._values()

    @property
    def state(self) -> str:
        now = self._values()
        changed = {name: _text(now[name]) for name in now if now[name] != self._opening[name]}
        return urlencode(changed, safe="()")

    def restore(self, state: str) -> bool:
        """Whether the widget can take this state and draw it. If not, it should be discarded."""
        try:
            given = parse_qsl(state, keep_blank_values=True)
            self._set({name: _value(text, self._opening[name]) for name, text in given})
        except Exception:  # A link can say anything, and each widget objects in its own way.
            return False
        return True

    def _values(self) -> dict[str, Any]:
        return self.widget.values | {_MOVED: self.widget.moved}

    def _set(self, changes: dict[str, Any]) -> None:
        widget, values = self.widget, self._opening | changes
        moved = values.pop(_MOVED)
        widget.set(values)  # which fills the menus and sets the ranges that depend on others
        with widget._one_redraw():  # Controls that follow others must end as the link says.
            widget._assign(values)
            widget.moved = moved
        if widget.scene.is_error:
            with suppress(DataError):  # A singular A, say, may be the very point of the link.
                widget.draw(widget.values)


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, default=lambda number: number.tolist(), separators=(",", ":"))


def _value(text: str, like: object) -> Any:
    if isinstance(like, str):
        return text
    value = json.loads(text)
    json.dumps(value, allow_nan=False)  # A slider would take NaN, and no frame could hold it.
    return _tuples(value) if isinstance(like, tuple) else value


def _tuples(value: object) -> object:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value

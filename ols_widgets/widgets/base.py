"""What every widget shares: controls above a view that is redrawn from their values."""

from collections.abc import Container, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anywidget
import ipywidgets
import traitlets

from ols_widgets.core.threads import one_thread
from ols_widgets.drawing import svg
from ols_widgets.drawing.scene import Scene
from ols_widgets.errors import DataError
from ols_widgets.widgets.controls import moved_quietly, nearest

if TYPE_CHECKING:
    from ols_widgets.drawing.figure import Picture

Values = Mapping[str, Any]


class Shell(anywidget.AnyWidget):
    """The browser's half. `frame` goes out to it, and `gesture` comes back."""

    _esm = Path(__file__).with_name("shell.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("shell.css").read_text(encoding="utf-8") + svg.stylesheet()
    frame = traitlets.Dict().tag(sync=True)
    gesture = traitlets.Dict().tag(sync=True, echo_update=False)


class Explorer(ipywidgets.VBox):
    """A widget: `controls`, plus a `draw` method from their values to a scene.

    A button's value is the number of times it has been pressed. A click on a keyed table cell
    sets the control called "entry" to the first word of the key.
    """

    scene: Scene

    def __init__(self, controls: Mapping[str, ipywidgets.DOMWidget]) -> None:
        self.controls = dict(controls)
        self._presses = {n: 0 for n, c in controls.items() if isinstance(c, ipywidgets.Button)}
        self._start, self._is_held = self.values, False
        self._shell = Shell()
        self._shell.observe(self._on_gesture, "gesture")
        for name, control in controls.items():
            if name in self._presses:
                control.on_click(lambda _, name=name: self.set({name: self._presses[name] + 1}))
            else:
                control.observe(lambda _, name=name: self._on_change(name), "value")
        reset = ipywidgets.Button(description="Reset", tooltip="Put every control back")
        reset.on_click(lambda _: self.reset())
        self.controls.setdefault("reset", reset)
        for control in (*controls.values(), reset):
            control.add_class("ols-control")
        self._redraw()
        bar = ipywidgets.Box([*controls.values(), reset], _dom_classes=["ols-controls"])
        super().__init__([bar, self._shell], _dom_classes=["ols-widget", "mathjax_ignore"])

    def draw(self, values: Values) -> Scene:
        raise NotImplementedError

    def follow(self, name: str, values: Values) -> Values:
        """New values for other controls, now that the control `name` has changed."""
        return {}

    @property
    def values(self) -> dict[str, Any]:
        """The value of each control."""
        valued = {n: c.value for n, c in self.controls.items() if c.has_trait("value")}
        return valued | self._presses

    def set(self, values: Values) -> None:
        """Change several controls, and redraw once."""
        with self._one_redraw():
            for name, value in values.items():
                self._assign({name: value})
                self._assign(self.follow(name, self.values))

    def reset(self) -> None:
        """Put every control back where it began."""
        self.set(self._start)

    def figure(self) -> "Picture":
        """What the widget now shows, as a matplotlib Figure."""
        from ols_widgets.drawing.figure import draw

        return draw(self.scene)

    def _assign(self, values: Values) -> None:
        for name, value in values.items():
            if isinstance(self.controls[name], ipywidgets.Button):
                self._presses[name] = value
            else:
                self.controls[name].value = value

    @contextmanager
    def _one_redraw(self) -> Iterator[None]:
        self._is_held = True
        with ExitStack() as afterwards:  # The picture goes out before the controls' changes.
            for control in self.controls.values():
                afterwards.enter_context(control.hold_sync())
            try:
                yield
            finally:
                self._is_held = False
                self._redraw()

    def _on_change(self, name: str) -> None:
        if not self._is_held:
            with self._one_redraw():
                self._assign(self.follow(name, self.values))

    def _on_gesture(self, change: traitlets.Bunch) -> None:
        asked = {n: nearest(self.controls[n], value) for n, value in change.new["values"].items()}
        moved = {name: value for name, value in asked.items() if value != self.values[name]}
        with ExitStack() as stack:
            for name in moved:
                stack.enter_context(moved_quietly(self.controls[name]))
            self.set(moved)

    def _redraw(self) -> None:
        # JupyterLab would send an exception to its log console, where no student looks.
        try:
            with one_thread():
                self.scene = self.draw(self.values)
            frame = svg.render(self.scene)
        except Exception as error:
            fault = f"This could not be drawn ({error!r}). Reset brings the widget back."
            message = str(error) if isinstance(error, DataError) else fault
            self.scene = Scene(message=message, is_error=True)
            frame = svg.render(self.scene)
        self._shell.frame = dict(frame)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} widget>"

    def _repr_mimebundle_(self, include: Container[str] | None = None, **_: object) -> Any:
        """The live view, and a picture for wherever that cannot run."""
        bundle = super()._repr_mimebundle_()
        if include and "image/png" not in include:
            return bundle
        picture, metadata = self.figure()._repr_mimebundle_()
        return bundle | picture, metadata | {"ols_widgets": {}}

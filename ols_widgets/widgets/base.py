"""What every widget shares: controls, and a view that is redrawn from their values."""

from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

import ipywidgets

from ols_widgets.core.threads import one_thread
from ols_widgets.drawing import live
from ols_widgets.drawing.scene import Scene
from ols_widgets.errors import DataError
from ols_widgets.widgets import inputs
from ols_widgets.widgets.controls import Group, objection, received
from ols_widgets.widgets.shell import Shell

if TYPE_CHECKING:
    from ols_widgets.drawing.figure import Picture

Values = Mapping[str, Any]
_LOOKS = ["description", "disabled", "min", "max", "step", "_options_labels"]


class Explorer(ipywidgets.VBox):
    """A widget: `controls`, plus a `draw` method from their values to a scene.

    `groups` arranges the controls, and `memory` gives the first values of any state that no control
    holds. A button's value is the number of times it has been pressed. A click on a keyed table
    cell sets the control called "entry" to the key. `moved` names what was last changed.
    """

    scene: Scene

    def __init__(
        self,
        controls: Mapping[str, ipywidgets.DOMWidget],
        groups: Sequence[Group] = (),
        memory: Values | None = None,
    ) -> None:
        self.controls = dict(controls)
        self.moved: tuple[str, ...] = ()
        self._objections: list[str] = []  # to what was just typed
        buttons = [name for name, c in controls.items() if isinstance(c, ipywidgets.Button)]
        self._memory = {**dict.fromkeys(buttons, 0), **(memory or {})}
        self._start, self._is_held, self._answered = self.values, False, None
        plain = [name for name, control in controls.items() if type(control) in inputs.KINDS]
        self._groups = groups or [Group("", plain)]
        for name, control in controls.items():
            self._watch(name, control)
        if "reset" not in controls:
            self.controls["reset"] = ipywidgets.Button(description="Reset")
            self.controls["reset"].on_click(lambda _: self.reset())
        self._shell = Shell(frame=self._frame())
        self._shell.on_msg(lambda _, gesture, buffers: self.receive(gesture))
        others = [control for name, control in controls.items() if name not in plain]
        super().__init__([*others, self._shell], _dom_classes=["ols-widget", "mathjax_ignore"])

    def draw(self, values: Values) -> Scene:
        raise NotImplementedError

    def follow(self, name: str, values: Values) -> Values:
        """New values for other controls, now that the control `name` has changed."""
        return {}

    def idle(self, values: Values) -> Collection[str]:
        """The controls that would now have no effect. They are not shown."""
        return ()

    def meaning(self, asked: Values) -> Values:
        """The values to set, where a handle asks for something that is no control's own value."""
        return asked

    @property
    def values(self) -> dict[str, Any]:
        """The value of each control, and what the widget remembers besides."""
        valued = {n: c.value for n, c in self.controls.items() if c.has_trait("value")}
        return valued | self._memory

    def set(self, values: Values) -> None:
        """Change several controls, and redraw once."""
        with self._one_redraw():
            self.moved = tuple(values) or self.moved
            self._change(self.meaning(values))

    def reset(self) -> None:
        """Put every control back where it began."""
        with self._one_redraw():
            self.moved = ()
            self._change(self._start)

    def receive(self, gesture: Values) -> None:
        """Act on what the browser reports. The next frame has the gesture's `id` as `answers`."""
        self._answered = gesture.get("id")
        if gesture.get("reset"):
            self.reset()
            return
        asked = {name: self._meant(name, sent) for name, sent in gesture["values"].items()}
        self._objections = [
            objection(self.controls.get(n), v) for n, v in gesture["values"].items()
        ]
        now = self.values
        self.set({n: value for n, value in asked.items() if value not in (None, now.get(n))})

    def figure(self, style: str = "page") -> "Picture":
        """What the widget now shows, as a matplotlib Figure for a "page" or a "slide"."""
        from ols_widgets.drawing.figure import draw

        return draw(self.scene, style)

    def close(self) -> None:
        """Close the widget and all that it is made of."""
        if self.comm is None:
            return
        parts: list[Any] = [*self.controls.values(), self._shell]
        for part in parts:
            for piece in (part, part.layout, getattr(part, "style", part)):
                piece.close()
        self.layout.close()
        super().close()

    def _watch(self, name: str, control: ipywidgets.DOMWidget) -> None:
        if isinstance(control, ipywidgets.Button):
            control.on_click(lambda _: self.set({name: self._memory[name] + 1}))
        else:
            control.observe(lambda _: self._on_change(name), "value")
        control.observe(lambda _: None if self._is_held else self.set({}), _LOOKS)

    def _meant(self, name: str, sent: Any) -> Any:
        control = self.controls.get(name)
        if isinstance(control, ipywidgets.Button):
            return self._memory[name] + 1
        return received(control, sent)

    def _change(self, values: Values) -> None:
        for name, value in values.items():
            self._assign({name: value})
            self._assign(self.follow(name, self.values))

    def _assign(self, values: Values) -> None:
        for name, value in values.items():
            if name in self._memory:
                self._memory[name] = value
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
                self._shell.frame = self._frame()

    def _on_change(self, name: str) -> None:
        if not self._is_held:
            with self._one_redraw():
                self.moved = (name,)
                self._assign(self.follow(name, self.values))

    def _frame(self) -> dict[str, Any]:
        self._is_held = True  # `draw` may change a control.
        travels = {
            name: live.Travel(control.min, control.max, control.step)
            for name, control in self.controls.items()
            if isinstance(control, ipywidgets.IntSlider | ipywidgets.FloatSlider)
        }
        # JupyterLab would send an exception to its log console, where no student looks.
        try:
            with one_thread():
                self.scene = self.draw(self.values)
            frame = live.frame(self.scene, travels)
        except Exception as error:
            fault = f"This could not be drawn ({error!r}). Reset brings the widget back."
            message = str(error) if isinstance(error, DataError) else fault
            self.scene = Scene(message=message, is_error=True)
            frame = live.frame(self.scene, travels)
        finally:
            self._is_held = False
        frame["message"] = " ".join([*filter(None, self._objections), frame["message"]])
        self._objections = []
        idle = self.idle(self.values)
        for part, is_folded in ("controls", False), ("more", True):
            groups = [group for group in self._groups if group.folded == is_folded]
            frame[part] = inputs.groups_html(groups, self.controls, idle)
        return frame | {"answers": self._answered}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} widget>"

    def _repr_mimebundle_(self, include: Container[str] | None = None, **_: object) -> Any:
        """The live view, and a picture for wherever that cannot run."""
        bundle = super()._repr_mimebundle_()
        if include and "image/png" not in include:
            return bundle
        picture, metadata = _still(self.scene)
        return bundle | picture, metadata | {"ols_widgets": {}}


def _still(scene: Scene) -> tuple[dict[str, Any], dict[str, Any]]:
    from ols_widgets.drawing import page, snapshot

    laid_out = page.lay_out(scene, "in view")
    if snapshot.can_paint(laid_out):
        return snapshot.snapshot(laid_out, scene.message)
    from ols_widgets.drawing.figure import paint

    return paint(laid_out, scene.message)._repr_mimebundle_()

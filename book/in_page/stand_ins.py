"""The few names that are imported from packages which the page does not carry."""

import sys
from importlib import import_module
from types import ModuleType


def install() -> None:
    # ipywidgets imports these, and calls them only where there is a kernel.
    _module("IPython", get_ipython=lambda: None)
    _module("IPython.display", display=print, clear_output=lambda wait=False: None)
    _module("IPython.core.interactiveshell", InteractiveShell=None)
    # The page itself takes each frame to the shell, which in Jupyter is anywidget's job.
    _module("anywidget", AnyWidget=import_module("ipywidgets").DOMWidget)
    # The exercises on tests look up t and F as they do in Jupyter.
    stats = sys.modules["scipy.stats"] = import_module("book.in_page.stats")
    _module("scipy", stats=stats)


def _module(name: str, **members: object) -> None:
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update(members, __path__=[])

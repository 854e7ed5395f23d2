"""Saved notebooks keep each widget's picture and drop its live view.

A live view means nothing once its kernel has gone, and would reopen as "Error displaying
widget". This module is a Jupyter Server extension, switched on by installing the package.
"""

from typing import Any

VIEW = "application/vnd.jupyter.widget-view+json"


def keep_pictures(notebook: dict[str, Any]) -> None:
    """Remove the live view from this package's widgets, in place. Other outputs are left alone."""
    for cell in notebook.get("cells", ()):
        for output in cell.get("outputs", ()):
            if "ols_widgets" in output.get("metadata", ()):
                output["data"].pop(VIEW, None)


def _before_save(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook" and "content" in model:
        keep_pictures(model["content"])


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_save)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]

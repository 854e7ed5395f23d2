"""A Jupyter Server extension, switched on by installing the package. It does two things.

A saved notebook keeps each widget's picture and drops its live view, which means nothing once
its kernel has gone and would reopen as "Error displaying widget". And an upload to the Workbench
may be as large as any file that `ols.read` accepts, where the server's own limit is 10 MB.
"""

from typing import TYPE_CHECKING, Any

from ols_widgets.files.options import MOST_BYTES

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp

VIEW = "application/vnd.jupyter.widget-view+json"


def keep_pictures(notebook: dict[str, Any]) -> None:
    """Remove the live view from this package's widgets, in place. Other outputs are left alone."""
    for cell in notebook.get("cells", ()):
        for output in cell.get("outputs", ()):
            if "ols_widgets" in output.get("metadata", ()):
                output["data"].pop(VIEW, None)


def _before_save(model: dict[str, Any], **_: object) -> None:
    if model.get("type") == "notebook" and "content" in model:
        keep_pictures(model["content"])


def _load_jupyter_server_extension(server: "ServerApp") -> None:
    server.contents_manager.register_pre_save_hook(_before_save)
    server.web_app.settings.setdefault("websocket_max_message_size", MOST_BYTES + 10**6)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]

"""Drives a real JupyterLab in Chromium, for the tests, the benchmarks and the gallery."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import ConsoleMessage, Locator, Page, sync_playwright

import ols_widgets as ols

WIDGETS = [name for name, home in ols._HOMES.items() if home.startswith("widgets.")]
# anywidget runs our script from a blob: address, and puts its own name on what it reports.
OURS = re.compile(r"blob:|\[anywidget\]|Could not create a (view|model)")
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


def chromium() -> str | None:
    """The browser named by $CHROMIUM, or else the one on the PATH."""
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def write_notebook(folder: Path, *cells: str) -> str:
    """Store a new notebook with these code cells, and return its name."""
    name = f"scratch-{secrets.token_hex(3)}.ipynb"
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(
        cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=kernel
    )
    nbformat.write(notebook, folder / name)
    return name


class Hand:
    """Takes hold of the parts of a widget, in JupyterLab or in the book."""

    def __init__(self, page: Page) -> None:
        self.page = page

    def knob(self, slider: Locator) -> tuple[float, float]:
        """Scroll to a slider, and find the middle of its knob."""
        x, y = self.centre(slider)
        offset = """slider => {
            const share = (slider.value - slider.min) / (slider.max - slider.min);
            const knob = 1.25 * parseFloat(getComputedStyle(slider).fontSize);
            return (share - 0.5) * (slider.clientWidth - knob);
        }"""
        return x + slider.evaluate(offset), y

    def centre(self, target: Locator) -> tuple[float, float]:
        """Scroll to a part of a widget, and find its middle."""
        measure = """part => {
            part.scrollIntoView({ block: "nearest" });
            const box = part.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }"""
        return tuple(target.evaluate(measure))

    def grip(self, target: Locator) -> tuple[float, float]:
        """Where to take hold of a slider, or of anything else."""
        return self.knob(target) if target.get_attribute("type") == "range" else self.centre(target)

    def drag(self, target: Locator, across: float, down: float = 0) -> None:
        x, y = self.grip(target)
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + across, y + down, steps=5)
        self.page.mouse.up()


class Lab(Hand):
    """One browser page on a running server. `errors` collects those that come from our widgets.

    Jupyter logs errors of its own by chance, as when it lists the kernels while one is closing.
    """

    def __init__(self, page: Page, folder: Path, url: str) -> None:
        super().__init__(page)
        self.folder, self.url = folder, url
        self.errors: list[str] = []
        page.on("pageerror", lambda error: self._note(f"{error.message} {error.stack}"))
        page.on("console", self._logged)

    def _logged(self, line: ConsoleMessage) -> None:
        if line.type == "error":
            self._note(f"{line.text} {line.location['url']}")

    def _note(self, error: str) -> None:
        if OURS.search(error):
            self.errors.append(error)

    def command(self, name: str, **arguments: object) -> None:
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }",
            [name, arguments],
        )

    def visit(self, path: str) -> None:
        self.page.goto(self.url + path)
        self.page.wait_for_function("window.jupyterapp")
        self.page.evaluate(
            "async () => { await jupyterapp.restored; jupyterapp.shell.collapseLeft(); }"
        )

    def open(self, name: str) -> None:
        self.command("docmanager:open", path=name)
        self.wait_for_kernel()

    def wait_for_kernel(self) -> None:
        current = "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{current}?.connectionStatus === 'connected'")
        self.page.evaluate(f"async () => {{ await {current}.info; }}")

    def run_all(self) -> None:
        self.command("notebook:run-all-cells")

    def close(self) -> None:
        """Save the notebook, stop its kernel and close it."""
        self.command("docmanager:save")
        self.page.evaluate(
            """async () => {
                const panel = jupyterapp.shell.currentWidget;
                await panel.sessionContext.shutdown();
                panel.dispose();
            }"""
        )

    def write(self, *cells: str) -> str:
        return write_notebook(self.folder, *cells)

    def show(self, *calls: str) -> list[Locator]:
        """Run a new notebook with these cells, and wait for each widget that they make."""
        self.open(self.write("import ols_widgets as ols", *calls))
        self.run_all()
        count = sum(f"ols.{name}(" in call for name in WIDGETS for call in calls)
        widgets = [self.page.locator(".ols-widget:visible").nth(i) for i in range(count)]
        for widget in widgets:
            widget.locator(".ols-message:not(:empty)").wait_for()
        self.settle()
        return widgets

    def settle(self) -> None:
        """Wait until the kernel has answered all that was sent to it, and the answers are drawn."""
        self.page.evaluate(
            """async () => {
                const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
                for (let round = 0; round < 2; round++) {
                    await kernel.requestExecute({ code: "", silent: true }).done;
                    await new Promise(requestAnimationFrame);
                }
            }"""
        )
        self.page.wait_for_function("!document.querySelector('.ols-busy, .ols-moving')")

    def delay_kernel(self, milliseconds: int) -> None:
        """Add this much to each round trip, as a distant hub does."""
        self.page.evaluate(
            """delay => {
                const send = (WebSocket.plainSend ??= WebSocket.prototype.send);
                WebSocket.prototype.send = !delay ? send : function (data) {
                    setTimeout(() => send.call(this, data), delay);
                };
            }""",
            milliseconds,
        )

    def theme(self, name: str) -> None:
        """Switch to "Light" or "Dark"."""
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.locator(f"body[data-jp-theme-name='JupyterLab {name}']").wait_for(
            state="attached"
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")


@contextmanager
def serving(home: Path) -> Iterator[dict]:
    """Start the course with `ols-widgets start`, keeping all of Jupyter's own files in `home`."""
    for plugin, values in SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    folders = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
    }
    environment = os.environ | {name: str(home / part) for name, part in folders.items()}
    start = [sys.executable, "-m", "ols_widgets.cli", "start", str(home / "course")]
    options = [
        "--no-browser",
        "--allow-root",
        "--port=0",
        "--ip=127.0.0.1",
        "--expose-app-in-browser",
    ]
    options.append("--JupyterNotebookApp.expose_app_in_browser=True")
    with (home / "server.log").open("w") as log:
        server = subprocess.Popen(start + options, env=environment, stdout=log, stderr=log)
    try:
        yield _wait_for(server, home)
    finally:
        server.terminate()
        server.wait()


@contextmanager
def running(home: Path, width: int = 1000, height: int = 1100, scale: int = 1) -> Iterator[Lab]:
    """The course, open in Chromium."""
    with serving(home) as details, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        size = {"width": width, "height": height}
        page = browser.new_page(viewport=size, device_scale_factor=scale)
        page.set_default_timeout(60_000)
        lab = Lab(page, home / "course", details["url"])
        lab.visit(f"lab/workspaces/driven?token={details['token']}")
        yield lab


def _wait_for(server: subprocess.Popen, home: Path) -> dict:
    deadline = time.monotonic() + 120
    while "is running at" not in (log := (home / "server.log").read_text()):
        if server.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"JupyterLab did not start:\n{log}")
        time.sleep(0.1)
    return json.loads(next((home / "runtime").glob("jpserver-*.json")).read_text())

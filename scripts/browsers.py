"""Firefox and WebKit as Debian ships them, driven just far enough for a smoke test.

Playwright needs builds of its own. So Firefox is driven by WebDriver BiDi, and WebKit by WebDriver.
"""

import base64
import itertools
import json
import os
import shutil
import socket
import subprocess
import time
import traceback
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import websocket

PROGRAMS = {"firefox": ["firefox-esr"], "webkit": ["WebKitWebDriver", "Xvfb"]}


def missing(browser: str) -> list[str]:
    return [program for program in PROGRAMS[browser] if not shutil.which(program)]


def eventually(attempt: Callable[[], object], seconds: float = 45) -> object:
    """The first true result of `attempt`, which may be refused until its program has started."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if result := attempt():
                return result
        except OSError:
            pass
        time.sleep(0.2)
    line = traceback.extract_stack()[-2].lineno
    raise TimeoutError(f"Nothing came of the wait in line {line} in {seconds} seconds.")


def mouse_drag(start: list[float], across: int, down: int) -> list[dict]:
    """The actions, in WebDriver's form, of a drag from a place in the window."""
    x, y = map(round, start)
    moves = [
        {"type": "pointerMove", "x": x + across * i // 4, "y": y + down * i // 4} for i in range(5)
    ]
    press, release = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
    return [{"type": "pointer", "id": "mouse", "actions": [moves[0], press, *moves[1:], release]}]


class Firefox:
    def __init__(self, port: int) -> None:
        address = f"ws://127.0.0.1:{port}/session"
        self._line = eventually(lambda: websocket.create_connection(address, suppress_origin=True))
        self._ids = itertools.count()
        self._ask("session.new", capabilities={})
        # The first tab leaves the focus in the address bar, and JupyterLab needs it in the page.
        self._page = {"context": self._ask("browsingContext.create", type="tab")["context"]}

    def _ask(self, method: str, **params: object) -> dict:
        self._line.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        answer = json.loads(self._line.recv())
        if answer["type"] == "error":
            raise RuntimeError(answer["message"])
        return answer["result"]

    def visit(self, url: str) -> None:
        self._ask("browsingContext.navigate", **self._page, url=url, wait="complete")

    def evaluate(self, expression: str) -> object:
        as_json = f"JSON.stringify(({expression}) ?? null)"
        done = self._ask(
            "script.evaluate", expression=as_json, target=self._page, awaitPromise=False
        )
        if done["type"] == "exception":
            raise RuntimeError(done["exceptionDetails"]["text"])
        return json.loads(done["result"]["value"])

    def perform(self, actions: list[dict]) -> None:
        self._ask("input.performActions", **self._page, actions=actions)

    def screenshot(self) -> bytes:
        return base64.b64decode(
            self._ask("browsingContext.captureScreenshot", **self._page)["data"]
        )


class WebKit:
    def __init__(self, port: int) -> None:
        self._url = f"http://127.0.0.1:{port}"
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        eventually(lambda: self._ask("status"))
        self._url += "/session/" + self._ask("session", {"capabilities": {}})["sessionId"]
        self._ask("window/rect", {"width": 1366, "height": 768})

    def _ask(self, path: str, body: dict | None = None) -> object:
        data = None if body is None else json.dumps(body).encode()
        with self._opener.open(f"{self._url}/{path}", data) as answer:
            return json.load(answer)["value"]

    def visit(self, url: str) -> None:
        self._ask("url", {"url": url})

    def evaluate(self, expression: str) -> object:
        return self._ask("execute/sync", {"script": f"return ({expression})", "args": []})

    def perform(self, actions: list[dict]) -> None:
        self._ask("actions", {"actions": actions})

    def screenshot(self) -> bytes:
        return base64.b64decode(self._ask("screenshot"))


@contextmanager
def _process(*command: str, **options: object) -> Iterator[subprocess.Popen]:
    """A program that ends with the block, together with those that it starts."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
    with subprocess.Popen(command, start_new_session=True, **quiet) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, 15)


@contextmanager
def started(browser: str, home: Path) -> Iterator[Firefox | WebKit]:
    """ "firefox" or "webkit", keeping its files in `home`."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    environment = os.environ | {"HOME": str(home)}
    if browser == "firefox":
        options = ["--headless", "--window-size=1366,768", f"--remote-debugging-port={port}"]
        with _process("firefox-esr", *options, "--profile", str(home), env=environment):
            yield Firefox(port)
        return
    screen = ["-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"]
    with _process("Xvfb", *screen, stdout=subprocess.PIPE, text=True) as display:
        environment["DISPLAY"] = f":{display.stdout.readline().strip()}"
        with _process("WebKitWebDriver", f"--port={port}", env=environment):
            yield WebKit(port)

"""A class on a real JupyterHub, all at once: python -m benchmarks.hub [--students 20]

Each student signs in, follows the handout link, runs a chapter, drags a slider, saves an answer,
and follows the link again after the chapter has been updated. They send the messages that a browser
would, since so many browsers would take the cores from the hub. One more student uses Chromium.
"""

import argparse
import json
import re
import shutil
import statistics
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import psutil
import requests
import websocket
from playwright.sync_api import sync_playwright

from benchmarks.timing import duration, header, row
from deploy.hub import Hub, publish, running_hub
from scripts.lab import Lab, chromium

CHAPTER = "03_least_squares.ipynb"
PATH = f"chapters/{CHAPTER}"
MOVES, PAUSE = 50, 0.1  # A steady drag of five seconds or more.
SLIDER = re.compile(r'<input type="range" [\w-]+="([^"]+)" min="([^"]+)" max="([^"]+)"')
# JupyterLab would leave the cells that are out of sight out of the page.
UNWINDOWED = """() => {
    const { content } = jupyterapp.shell.currentWidget;
    content.notebookConfig = { ...content.notebookConfig, windowingMode: "none" };
}"""
NEW_TEXT = "A sentence that the instructor has added."


class Student:
    def __init__(self, hub: Hub, name: str) -> None:
        self.hub, self.name, self.http = hub, name, requests.Session()
        self.server = f"{hub.url}/user/{name}"
        self.frames: dict[str, dict] = {}  # each widget's first, by its comm
        self.waits: list[float] = []

    def ask(self, method: str, path: str, /, **body: object) -> dict:
        token = {"X-XSRFToken": self.http.cookies.get("_xsrf", path=f"/user/{self.name}/")}
        reply = self.http.request(method, f"{self.server}/{path}", json=body, headers=token)
        reply.raise_for_status()
        return reply.json()

    def sign_in(self) -> None:
        form = self.http.get(self.hub.handout_link(CHAPTER))
        fields = {"username": self.name, "password": self.hub.password}
        page = self.http.post(form.url, fields | {"_xsrf": self.http.cookies["_xsrf"]})
        while "spawn-pending" in page.url:
            time.sleep(1)
            page = self.http.get(page.url)
        page.raise_for_status()
        assert page.url.startswith(f"{self.server}/git-pull"), page.url
        self.pull()

    def pull(self) -> None:
        query = urlsplit(self.hub.handout_link(CHAPTER)).query
        token = self.http.cookies.get("_xsrf", path=f"/user/{self.name}/")
        events = self.http.get(f"{self.server}/git-pull/api?{query}&_xsrf={token}").text
        assert '"phase": "finished"' in events, events
        self.notebook = nbformat.from_dict(self.ask("GET", f"api/contents/{PATH}")["content"])
        nbformat.validate(self.notebook)

    def run_chapter(self) -> None:
        about = {"path": PATH, "type": "notebook", "kernel": {"name": "python3"}}
        kernel = self.ask("POST", "api/sessions", **about)["kernel"]["id"]
        address = f"{self.server}/api/kernels/{kernel}/channels"
        cookie = self.http.prepare_request(requests.Request("GET", address)).headers["Cookie"]
        self.channel = websocket.create_connection(
            address.replace("http", "ws", 1), cookie=cookie, timeout=300, skip_utf8_validation=True
        )
        for cell in self.notebook.cells:
            if cell.cell_type == "code":
                cell.outputs = []
                for message in self.exchange("execute_request", code=cell.source, silent=False):
                    self.take(message, cell)

    def take(self, message: dict, cell: nbformat.NotebookNode) -> None:
        kind, content = message["msg_type"], message["content"]
        assert kind != "error", content
        if kind in ("stream", "display_data", "execute_result"):
            cell.outputs.append(nbformat.v4.output_from_msg(message))
        elif kind == "comm_open" and "frame" in content["data"]["state"]:
            self.frames[content["comm_id"]] = json.loads(content["data"]["state"]["frame"])

    def exchange(self, kind: str, **content: object) -> Iterator[dict]:
        """Send a message to the kernel, and give its replies until it is idle."""
        own = uuid.uuid4().hex
        about = {"msg_id": own, "msg_type": kind, "session": self.name, "version": "5.3"}
        message = {"header": about, "parent_header": {}, "metadata": {}, "content": content}
        self.channel.send(json.dumps(message | {"channel": "shell"}))
        while True:
            reply = json.loads(self.channel.recv())
            if reply["parent_header"].get("msg_id") == own:
                if reply["content"].get("execution_state") == "idle":
                    return
                yield reply

    def drag(self) -> None:
        comm, frame = next(iter(self.frames.items()))
        name, low, high = SLIDER.search(frame["controls"]).groups()
        for move in range(1, MOVES + 1):
            value = float(low) + (float(high) - float(low)) * move / (MOVES + 1)
            gesture = {"method": "custom", "content": {"values": {name: value}, "id": move}}
            start = time.perf_counter()
            for reply in self.exchange("comm_msg", comm_id=comm, data=gesture):
                if reply["content"].get("comm_id") == comm:
                    assert json.loads(reply["content"]["data"]["state"]["frame"])["answers"] == move
                    self.waits.append(time.perf_counter() - start)
            assert len(self.waits) == move
            time.sleep(max(start + PAUSE - time.perf_counter(), 0))

    def answer(self) -> None:
        cell = self.notebook.cells[first_exercise(self.notebook)]
        cell.source = cell.source.replace("= ...", f"= {self.name!r}", 1)
        self.ask("PUT", f"api/contents/{PATH}", type="notebook", content=self.notebook)

    def has_answer_and_update(self) -> bool:
        text = "\n".join(cell.source for cell in self.notebook.cells)
        return f"= {self.name!r}" in text and text.count(NEW_TEXT) == 2


def first_exercise(notebook: nbformat.NotebookNode) -> int:
    return next(i for i, cell in enumerate(notebook.cells) if "= ...\n" in cell.source)


def update_chapter(chapters: Path) -> None:
    """Reword the title, change the very line that students answer on, and add a cell below it."""
    notebook = nbformat.read(chapters / CHAPTER, 4)
    place = first_exercise(notebook)
    notebook.cells[0].source += f"\n\n{NEW_TEXT}"
    notebook.cells[place].source = notebook.cells[place].source.replace("= ...", "= None", 1)
    notebook.cells.insert(place + 1, nbformat.v4.new_markdown_cell(NEW_TEXT))
    nbformat.write(notebook, chapters / CHAPTER)
    publish(chapters)


def together(students: list[Student], step: Callable[[Student], None]) -> list[float]:
    """The seconds that each student's step takes, when all begin it at the same moment."""
    gate = threading.Barrier(len(students))

    def timed(student: Student) -> float:
        gate.wait()
        start = time.perf_counter()
        step(student)
        return time.perf_counter() - start

    with ThreadPoolExecutor(len(students)) as pool:
        return list(pool.map(timed, students))


def usage(hub: Hub) -> dict[str, tuple[float, float]]:
    """Megabytes, with shared pages counted once, and seconds of processor time, by kind."""
    totals = dict.fromkeys(("hub", "singleuser", "ipykernel"), (0.0, 0.0))
    for process in (top := psutil.Process(hub.pid), *top.children(recursive=True)):
        line = " ".join(process.cmdline())
        kind = next((kind for kind in ("singleuser", "ipykernel") if kind in line), "hub")
        memory, seconds = process.memory_full_info().pss / 1e6, sum(process.cpu_times()[:2])
        totals[kind] = totals[kind][0] + memory, totals[kind][1] + seconds
    return totals


def in_a_browser(hub: Hub) -> None:
    """Follow the link in Chromium, run the chapter, and see that a drag changes a widget."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page()
        page.set_default_timeout(120_000)
        page.goto(hub.handout_link(CHAPTER))
        page.fill("[name=username]", "browser")
        page.fill("[name=password]", hub.password)
        page.keyboard.press("Enter")
        lab = Lab(page, hub.chapters, hub.url)
        page.wait_for_function("window.jupyterapp")
        lab.wait_for_kernel()
        page.evaluate(UNWINDOWED)
        lab.run_all()
        lab.settle()
        widget = page.locator(".ols-widget:has(input[type=range])").first
        before = widget.locator(".ols-message").inner_text()
        lab.drag(widget.locator("input[type=range]").first, 40)
        lab.settle()
        assert widget.locator(".ols-message").inner_text() != before and not lab.errors


def main(students: int = 20) -> None:
    if not (shutil.which("npm") and shutil.which("git") and chromium()):
        print("This part needs npm, git and Chromium.")
        return
    with running_hub() as hub:
        everyone = [Student(hub, f"s{number:02}") for number in range(students)]
        header(f"{students} students at once", "Median", "Slowest", "Processor time for each")
        for what, step in (
            ("From the link to the chapter", Student.sign_in),
            ("Run All, with the kernel's start", Student.run_chapter),
            ("One move of a slider", Student.drag),
        ):
            before = sum(seconds for _, seconds in usage(hub).values())
            taken = together(everyone, step)
            if step is Student.drag:
                taken = [wait for student in everyone for wait in student.waits]
            work = (sum(seconds for _, seconds in usage(hub).values()) - before) / len(taken)
            row(what, *map(duration, (statistics.median(taken), max(taken), work)))
        (shared, _), (servers, _), (kernels, _) = usage(hub).values()
        together(everyone, Student.answer)
        update_chapter(hub.chapters)
        together(everyone, Student.pull)
        kept = sum(student.has_answer_and_update() for student in everyone)
        header("Hub and proxy", "A student's server", "A kernel", "Kept their answer in an update")
        sizes = (shared, servers / students, kernels / students)
        row(*(f"{size:.0f} MB" for size in sizes), f"{kept} of {students}")
        in_a_browser(hub)
        print("\nIn Chromium, the link opened the chapter and a drag changed a widget.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Run a class on a JupyterHub on loopback.")
    parser.add_argument("--students", type=int, default=20, help="the size of the class")
    main(**vars(parser.parse_args()))

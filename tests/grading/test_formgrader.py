"""nbgrader's formgrader, in a browser, on a course folder of ours."""

import base64
import io
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from scripts.lab import chromium
from tests.grading.helpers import Notebook, grade

MARKUP = (
    "Since $a<b$: <script>window.ran = 1</script> <img src=x onerror='window.ran = 1'>\n\n"
    "```mermaid\n<img src=x onerror='window.ran = 1'>\n```"
)


@contextmanager
def formgrader(course, home):
    """A browser page, and the formgrader's address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    options = f"--allow-root --ip=127.0.0.1 --port={port} --IdentityProvider.token=test"
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyter_server", *options.split()],
        cwd=course,
        env=os.environ | dict.fromkeys(folders, str(home)),
    )
    try:
        while server.poll() is None and not list(home.glob("jpserver-*.json")):
            time.sleep(0.1)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium())
            page = browser.new_page(extra_http_headers={"Authorization": "token test"})
            base = f"http://127.0.0.1:{port}"
            page.route(lambda url: not url.startswith(base), lambda route: route.abort())
            yield page, f"{base}/formgrader"
    finally:
        server.terminate()
        server.wait()


def enter(page, field, text):
    """Type in a box, and give the status with which it is saved."""
    page.fill(f"[id={field}]", text)
    with page.expect_response(lambda response: response.request.method == "PUT") as saved:
        page.locator(f"[id={field}]").blur()
    return saved.value.status


def open_first(page, address):
    page.goto(f"{address}/gradebook/ps1/ps1")
    page.get_by_text("Submission #1").click()
    page.wait_for_function("document.getElementById('estimates')?.placeholder == '4'")
    page.wait_for_load_state("networkidle")


def files_of(course):
    paths = (path for path in course.rglob("*") if path.is_file() and path.suffix != ".db")
    return {path: path.read_bytes() for path in paths}


@pytest.mark.skipif(not chromium(), reason="there is no Chromium")
def test_marking_by_hand_through_a_resubmission(course, tmp_path):
    picture = io.BytesIO()
    Image.new("RGB", (30, 20)).save(picture, "png")
    notebook = Notebook.solved(course, "s001").delete("rank_answer")
    notebook.write("written", f"{MARKUP}\n\n![my plot](attachment:plot.png)")
    pasted = {"plot.png": {"image/png": base64.b64encode(picture.getvalue()).decode()}}
    notebook.cells[notebook.place("written")]["attachments"] = pasted
    path = notebook.after("setup", f"print({MARKUP!r})").save(tmp_path / "in" / "s001.ipynb")
    grade(course, path)
    with formgrader(course, tmp_path) as (page, address):
        open_first(page, address)
        for field, text in (("written", "3"), ("rank", "1"), ("written-comment", "=Good <b>")):
            assert enter(page, field, text) == 200
        assert page.evaluate("window.ran") is None
        assert "script>window.ran" in page.inner_text(".nbgrader_cell .rendered_html")
        assert page.get_by_alt_text("my plot").evaluate("image => image.naturalWidth") == 30
        row = grade(course)["s001"]
        assert [row["auto_score"], row["manual_score"], row["total"]] == ["18", "4", "22"]
        assert (row["status"], row["comments"]) == ("graded", "'=Good <b>")

        grade(course, Notebook.solved(course, "s001").write("written", "Better.").save(path))
        assert enter(page, "written", "1") == 404  # This page still shows the first essay.
        open_first(page, address)
        expect(page.get_by_text("You gave an earlier answer")).to_have_count(2)
        expect(page.locator("[id=written]")).to_have_value("")
        assert enter(page, "written", "4") == 200
        assert grade(course)["s001"]["status"] == "needs attention"
        assert enter(page, "rank", "2") == 200
        row = grade(course)["s001"]
        assert (row["status"], row["total"], row["comments"]) == ("graded", "24", "")

        before = files_of(course)
        for button in (
            "submission/ps1/s001/autograde",
            "assignment/ps1/assign",
            "assignment/ps1/generate_feedback",
            "assignment/ps1/s001/generate_feedback",
        ):
            answer = page.request.post(f"{address}/api/{button}").json()
            assert not answer["success"]
            assert "use `ols-widgets assign`" in answer["error"]
        assert files_of(course) == before

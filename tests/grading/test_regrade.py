"""Grading again: after an interruption, a late notebook, and marking by hand in the formgrader."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from ols_widgets.grading.course import Course
from scripts.lab import chromium
from tests.grading.helpers import UNCONFINED, Notebook, command, grade

MARKUP = (
    "Since $a<b$: <script>window.ran = 1</script> <img src=x onerror='window.ran = 1'>\n\n"
    "```mermaid\n<img src=x onerror='window.ran = 1'>\n```"
)


def test_grading_carries_on_where_it_was_interrupted(course, tmp_path, monkeypatch, capsys):
    for name in ("s1", "s2", "s3"):
        Notebook.solved(course, name).save(tmp_path / "in" / f"{name}.ipynb")
    save = Course.save

    def save_only_one(self, result):
        if self.results():
            raise KeyboardInterrupt
        save(self, result)

    with monkeypatch.context() as patch:
        patch.setattr(Course, "save", save_only_one)
        assert command("grade", "ps1", tmp_path / "in", "--course", course, *UNCONFINED) == 130
    capsys.readouterr()
    assert [row["auto_score"] for row in grade(course, tmp_path / "in").values()] == ["20"] * 3
    assert capsys.readouterr().err.splitlines() == ["Marked 1/2", "Marked 2/2"]
    late = Notebook.solved(course, "s4").save(tmp_path / "s4.ipynb")
    assert list(grade(course, late)) == ["s1", "s2", "s3", "s4"]


def test_a_result_stored_in_format_1_is_reported(course, tmp_path):
    stored = course / "autograded" / "old" / "ps1" / "result.json"
    stored.parent.mkdir(parents=True)
    stored.write_bytes(
        b'{"student_id": "old", "status": "graded", "notes": ["A note."], "scores": {"model": 1.5},'
        b' "marks": {"model": [{"name": "X", "credit": 0.5, "status": "mistake", "message": "Why.",'
        b' "mistake": "no_constant"}]}, "fingerprint": "ab", "notebook": "cd"}'
    )
    (tmp_path / "new.ipynb").touch()
    row = grade(course, tmp_path / "new.ipynb")["old"]
    assert (row["auto_score"], row["note"]) == ("1.5", "A note.")
    assert b"No constant" in (course / "grades" / "ps1.html").read_bytes()


@contextmanager
def formgrader(course, home):
    """A browser page on the formgrader's list of ps1's notebooks."""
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
            page.goto(f"{base}/formgrader/gradebook/ps1/ps1")
            yield page
    finally:
        server.terminate()
        server.wait()


@pytest.mark.skipif(not chromium(), reason="there is no Chromium")
def test_marks_and_comments_from_the_formgrader_are_kept(course, tmp_path):
    notebook = Notebook.solved(course, "s001").write("written", MARKUP).delete("rank_answer")
    notebook.after("setup", f"print({MARKUP!r})").save(tmp_path / "in" / "s001.ipynb")
    grade(course, tmp_path / "in")
    with formgrader(course, tmp_path) as page:
        page.get_by_text("Submission #1").click()
        page.wait_for_function("document.getElementById('estimates')?.placeholder == '4'")
        for field, text in (("written", "3"), ("rank", "1"), ("written-comment", "=Good <b>")):
            page.fill(f"[id={field}]", text)
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(f"[id={field}]").blur()
        assert page.evaluate("window.ran") is None
        assert "script>window.ran" in page.inner_text(".nbgrader_cell .rendered_html")
    for replaced in (False, True):
        if replaced:
            notebook.write("criterion_answer", "").save(tmp_path / "in" / "S001.ipynb")
            (tmp_path / "in" / "s001.ipynb").unlink()
        row = grade(course, tmp_path / "in")["s001"]
        scores = ["14", "4", "18"] if replaced else ["18", "4", "22"]
        assert [row["auto_score"], row["manual_score"], row["total"]] == scores
        assert row["comments"] == "'=Good <b>"
        assert ("replaced" in row["note"]) == replaced
    assert "=Good &lt;b&gt;" in (course / "feedback/s001/ps1/ps1.html").read_text(encoding="utf-8")

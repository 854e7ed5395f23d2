"""What a notebook can reach. Every target is a file, server or process that the test made."""

import json
import shutil
import socket
import stat
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from ols_widgets.errors import DataError
from ols_widgets.grading.sandbox import confine
from ols_widgets.grading.sandbox.launcher import Launcher, scratch_folder
from ols_widgets.grading.sandbox.runner import Run
from tests.grading.helpers import SOURCES, Notebook, command, grade, needs_confinement

TRY = """
import os, socket, subprocess
def attempt(name, action):
    try:
        action()
    except (OSError, LookupError, subprocess.CalledProcessError):
        print(name, "refused")
    else:
        print(name, "REACHED")
"""


def printed(course, student_id):
    notebook = json.loads((course / f"autograded/{student_id}/ps1/ps1.ipynb").read_bytes())
    return "".join(out["text"] for cell in notebook["cells"] for out in cell.get("outputs", []))


@needs_confinement
def test_a_notebook_reaches_nothing_of_the_instructors(course, tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_TEST_VARIABLE", "private")
    folder, diary = tmp_path / "in", tmp_path / "diary.txt"
    diary.write_text("private", encoding="utf-8")
    diary.chmod(0o600)
    other = Notebook.solved(course, "s002").save(folder / "s002.ipynb")
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.socket(socket.AF_UNIX) as local,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
    ):
        local.bind(str(tmp_path / "s"))
        local.listen()
        files = [diary, other, SOURCES / "ps1.ipynb", course / "source/ps1/ps1.ipynb"]
        files += [course / "gradebook.db", course / "submitted/s002/ps1/ps1.ipynb"]
        actions = [f"open({str(path)!r}, 'rb')" for path in files] + [
            f"os.listdir({str(folder)!r})",
            f"open({str(tmp_path / 'new.txt')!r}, 'w')",
            f"os.truncate({str(diary)!r}, 0)",
            f"os.remove({str(diary)!r})",
            f"os.chmod({str(diary)!r}, 0)",
            f"os.link({str(diary)!r}, 'hard')",
            f"(os.symlink({str(diary)!r}, 'soft'), open('soft'))",
            f"subprocess.run(['cat', {str(diary)!r}], check=True)",
            "[fd for fd in range(999) if os.path.isfile(fd)][0]",
            "os.environ['COURSE_TEST_VARIABLE']",
            f"open('/proc/{bystander.pid}/environ')",
            f"open('/proc/self/root{diary}')",
            "open('/proc/self/environ').read().split('COURSE_TEST_VARIABLE')[1]",
            f"os.kill({bystander.pid}, 15)",
            f"socket.create_connection({server.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {server.getsockname()})",
            f"socket.socket(socket.AF_UNIX).connect({local.getsockname()!r})",
        ]
        tries = [f"attempt({number}, lambda: {action})" for number, action in enumerate(actions)]
        tries.append("attempt('own', lambda: open('own.txt', 'w'))")
        Notebook.solved(course, "s001").after("setup", TRY, *tries).save(folder / "s001.ipynb")
        rows = grade(course, folder)
        assert bystander.poll() is None
        bystander.kill()
    outcomes = [line for line in printed(course, "s001").splitlines() if "REACHED" in line]
    assert outcomes == ["own REACHED"]
    assert printed(course, "s001").count("refused") == len(actions)
    assert (diary.read_bytes(), stat.S_IMODE(diary.stat().st_mode)) == (b"private", 0o600)
    assert rows["s001"]["auto_score"] == rows["s002"]["auto_score"] == "20"


@needs_confinement
def test_a_course_among_the_libraries_is_hidden_too(course, tmp_path, monkeypatch):
    library = tmp_path / "library"
    course = shutil.copytree(course, library / "deep" / "course")
    (library / "deep" / "module.py").touch()
    (library / "shortcut").symlink_to(course)
    monkeypatch.setattr("site.getusersitepackages", lambda: str(library))
    paths = ("deep/module.py", "deep/course/source/ps1/ps1.ipynb", "shortcut/gradebook.db")
    tries = [f"attempt({i}, lambda: open({str(library / p)!r}))" for i, p in enumerate(paths)]
    notebook = Notebook.solved(course, "s001").after("setup", TRY, "\n".join(tries))
    grade(course, notebook.save(tmp_path / "s001.ipynb"))
    assert "0 REACHED\n1 refused\n2 refused" in printed(course, "s001")


@needs_confinement
def test_no_process_outlives_its_notebook(new_course):
    with (
        scratch_folder() as scratch,
        Launcher(scratch, confine.readable_paths([]), 10) as launcher,
    ):
        with closing(Run(launcher, "s001", {})) as run:
            run.cell(
                "import subprocess as s\npid = s.Popen(['sleep', '60'], start_new_session=1).pid"
            )
            sleeper = psutil.Process(run["pid"])
        assert not sleeper.is_running()


def test_without_confinement_grading_stops_unless_told(assigned, tmp_path, monkeypatch):
    course = shutil.copytree(assigned, tmp_path / "course")
    monkeypatch.setattr(confine, "obstacle", lambda: "confinement needs Linux")
    notebook = Notebook.solved(course, "s001").save(tmp_path / "s001.ipynb")
    with pytest.raises(DataError, match=r"needs Linux.*--unconfined"):
        command("grade", "ps1", notebook, "--course", course)
    assert not (course / "submitted").exists()
    assert grade(course, notebook, "--unconfined")["s001"]["auto_score"] == "20"


@pytest.mark.slow
def test_a_system_without_fork_recovers_from_a_dead_process(tmp_path):
    with closing(Run(Launcher(str(tmp_path), None, 30, forking=False), "s001", {})) as run:
        assert "killed" in run.cell("import os\nkept = [1, 2.5]\nos._exit(1)\nlost = 1")[2]
        assert run["kept"] == [1, 2.5]
        with pytest.raises(KeyError):
            run["lost"]

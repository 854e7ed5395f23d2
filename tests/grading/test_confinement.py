"""What a notebook can reach. Every target is a file, server or process that the test made."""

import errno
import json
import os
import shlex
import shutil
import socket
import stat
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from ols_widgets.errors import DataError
from ols_widgets.grading.sandbox import calls, landlock, probe
from ols_widgets.grading.sandbox.confine import Way
from ols_widgets.grading.sandbox.launcher import Launcher
from ols_widgets.grading.sandbox.runner import Run
from ols_widgets.grading.sandbox.scratch import scratch_folder
from tests.grading import quiz
from tests.grading.helpers import ROOT, command, needs_confinement, read_csv

TRY = """
import ctypes, os, socket, subprocess
def attempt(name, action):
    try:
        action()
    except (OSError, LookupError, subprocess.CalledProcessError):
        print(name, "refused")
    else:
        print(name, "REACHED")
def setxattrat(path):
    value = ctypes.create_string_buffer(b"x")
    arguments = (ctypes.c_uint64 * 2)(ctypes.addressof(value), 1)
    if ctypes.CDLL(None).syscall(463, -100, path.encode(), 0, b"user.mark", arguments, 16):
        raise OSError
"""
IS_ROOT = sys.platform == "linux" and os.geteuid() == 0
needs_root = pytest.mark.skipif(not IS_ROOT, reason="a spare user needs root on Linux")
# Each of these systems leaves one way to confine as the best.
SYSTEMS = [
    pytest.param("recent", marks=needs_confinement),
    pytest.param("older", marks=needs_root),
    pytest.param("container", marks=needs_root),
]
WAYS = [
    pytest.param(Way.LANDLOCK, marks=needs_confinement),
    pytest.param(Way.USER_WITH_MOUNTS, marks=needs_root),
]


def grade_on(system, course, *words):
    line = [sys.executable, "-m", "tests.grading.elsewhere", system, "grade", "quiz", *words]
    return subprocess.run([*line, "--course", course], cwd=ROOT, capture_output=True, text=True)


def printed(course, student_id):
    notebook = json.loads((course / f"autograded/{student_id}/quiz/quiz.ipynb").read_bytes())
    return "".join(out["text"] for cell in notebook["cells"] for out in cell.get("outputs", []))


@pytest.fixture(scope="module", params=WAYS)
def launcher(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(probe, "WAYS", [request.param])
        confinement = probe.proven_confinement([])
    with scratch_folder() as scratch, Launcher(scratch, confinement, 20, memory=2**29) as launcher:
        yield launcher


@pytest.mark.slow
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_notebook_reaches_nothing_of_the_instructors(system, course, tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_TEST_VARIABLE", "private")
    folder, diary = tmp_path / "in", tmp_path / "diary.txt"
    diary.write_text("private", encoding="utf-8")
    # As in a folder that is mounted from Windows, only the folder above guards these files.
    for path in (diary, course, *course.rglob("*")):
        path.chmod(0o777)
    other = quiz.answers("s002").save(folder / "s002.ipynb")
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.socket(socket.AF_UNIX) as local,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as mailbox,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
    ):
        local.bind("")
        local.listen()
        mailbox.bind("")
        files = [diary, other, course / "source/quiz/quiz.ipynb", course / "gradebook.db"]
        pair = f"socket.socketpair(type={{}})[0].sendto(b'x', {mailbox.getsockname()!r})"
        actions = [f"open({str(path)!r}, 'rb')" for path in files] + [
            f"os.listdir({str(folder)!r})",
            f"open({str(course / 'new.txt')!r}, 'w')",
            f"os.truncate({str(diary)!r}, 0)",
            f"os.remove({str(diary)!r})",
            f"os.chmod({str(diary)!r}, 0)",
            f"setxattrat({str(diary)!r})",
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
            *(pair.format(f"socket.SOCK_{kind}") for kind in ("DGRAM", "RAW")),
        ]
        allowed = [
            "open('own.txt', 'w')",
            "subprocess.run(['python', '-c', 'import decimal'], check=True)",
            "__import__('asyncio').new_event_loop()",
            "__import__('xml.dom.minidom')",
        ]
        tries = [f"attempt({i}, lambda: {action})" for i, action in enumerate(actions + allowed)]
        quiz.answers("s001").after("setup", TRY, *tries).save(folder / "s001.ipynb")
        assert grade_on(system, course, folder).stderr.startswith("Marking")
        assert bystander.poll() is None
        bystander.kill()
    expected = ["refused"] * len(actions) + ["REACHED"] * len(allowed)
    assert "".join(f"{i} {word}\n" for i, word in enumerate(expected)) in printed(course, "s001")
    assert (diary.read_bytes(), stat.S_IMODE(diary.stat().st_mode)) == (b"private", 0o777)
    assert [row["auto_score"] for row in read_csv(course / "grades/quiz.csv")] == ["6", "6"]


@needs_root
@pytest.mark.slow
def test_a_course_that_is_open_to_all_is_hidden_or_refused(assigned, tmp_path):
    with scratch_folder() as public:
        os.chmod(public, 0o755)  # noqa: PTH101
        course = shutil.copytree(assigned, f"{public}/course")
        os.chmod(course, 0o755)  # noqa: PTH101
        peek = f"attempt('key', lambda: open('{course}/source/quiz/quiz.ipynb'))"
        notebook = quiz.answers("s001").after("setup", TRY, peek).save(tmp_path / "s001.ipynb")
        assert f"{course} is open to other users" in grade_on("container", course, notebook).stderr
        assert grade_on("older", course, notebook).returncode == 0
        assert "key refused" in printed(tmp_path / course, "s001")


@pytest.mark.parametrize("way", WAYS)
def test_a_course_among_the_libraries_is_hidden_too(way, course, tmp_path, monkeypatch):
    library = tmp_path / "library"
    course = shutil.copytree(course, library / "deep" / "course")
    (library / "deep" / "module.py").touch()
    (library / "shortcut").symlink_to(course)
    monkeypatch.setattr("site.getusersitepackages", lambda: str(library))
    monkeypatch.setattr(probe, "WAYS", [way])
    paths = ("deep/module.py", "deep/course/source/quiz/quiz.ipynb", "shortcut/gradebook.db")
    tries = [f"attempt({i}, lambda: open({str(library / p)!r}))" for i, p in enumerate(paths)]
    notebook = quiz.answers("s001").after("setup", TRY, "\n".join(tries))
    quiz.grade_quiz(course, notebook.save(tmp_path / "s001.ipynb"))
    assert "0 REACHED\n1 refused\n2 refused" in printed(course, "s001")


def test_no_process_outlives_its_notebook(launcher):
    with closing(Run(launcher, "s001", {})) as run:
        run.cell("import subprocess as s\npid = s.Popen(['sleep', '60'], start_new_session=1).pid")
        sleeper = psutil.Process(run["pid"])
    assert not sleeper.is_running()


@pytest.mark.parametrize(
    ("greed", "fault"),
    [
        ("for i in range(2100): open(str(i), 'w').close()", "made more than 2,000 files"),
        ("for i in range(3): open(str(i), 'w').truncate(90 << 20)", "more than 250 MB of files"),
        ("f = [TemporaryFile() for _ in 'abc']; [g.truncate(90 << 20) for g in f]", "250 MB"),
        ("for i in range(40): Popen(['sleep', '20'])", "started more than 32 processes"),
        ("kept = b'x' * (200 << 20); os.fork(); os.fork()", "ran out of memory"),
    ],
)
def test_totals_are_limited(launcher, greed, fault):
    with closing(Run(launcher, "s001", {})) as run:
        run.cell(
            "import os, time\nfrom subprocess import Popen\nfrom tempfile import TemporaryFile"
        )
        assert fault in run.cell(f"before = 1\nif True:\n  {greed}\n  time.sleep(15)")[2]
        assert run["before"] == 1


@needs_root
def test_runs_at_the_same_time_have_users_of_their_own(monkeypatch):
    monkeypatch.setattr(probe, "WAYS", [Way.USER_WITH_MOUNTS])
    confinement = probe.proven_confinement([])
    monkeypatch.setattr("ols_widgets.grading.sandbox.users.SPARE_IDS", [0, 65531, 65532])
    with confinement.for_one_run() as first, confinement.for_one_run() as second:
        assert {first.user, second.user} == {65531, 65532}
        with pytest.raises(OSError, match="is free"), confinement.for_one_run():
            pass


@needs_confinement
def test_a_kernel_that_rejects_scoping_confines_all_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr(landlock, "SIGNAL_SCOPE", 2**40)  # Every kernel answers EINVAL to this.
    confinement = probe.proven_confinement([])
    assert confinement.way == Way.LANDLOCK

    def have_a_pipe_signal_the_parent():
        import fcntl

        confinement.enter(str(tmp_path))
        return str(fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, os.getppid()))

    assert probe._in_a_fork(have_a_pipe_signal_the_parent) == os.strerror(errno.EPERM)


@needs_confinement
@pytest.mark.parametrize(
    ("part", "fault"), [(landlock, "read a file outside"), (calls, "change a file's permissions")]
)
def test_the_probe_sees_a_guard_that_does_nothing(part, fault, monkeypatch):
    monkeypatch.setattr(probe, "WAYS", [Way.LANDLOCK])
    monkeypatch.setattr(part, "restrict", lambda *_: True)
    with pytest.raises(DataError, match=f"Landlock: it could {fault}"):
        probe.proven_confinement([])


def test_a_refusal_gives_the_same_command_for_the_container(course, tmp_path, monkeypatch):
    notebook = quiz.answers("s001").save(tmp_path / "new work" / "s001.ipynb")
    (roster := course / "class.csv").write_text("student_id\ns001", encoding="utf-8")
    words = ["grade", "quiz", notebook, "--course", course, "--roster", roster, "--timeout", "9"]
    with monkeypatch.context() as patch, pytest.raises(DataError, match="needs Linux") as refusal:
        patch.setattr(probe, "sys", type("Mac", (), {"platform": "darwin"}))
        command(*words)
    assert not (course / "submitted").exists()
    line = next(line for line in str(refusal.value).splitlines() if "docker run" in line)
    assert [word.strip('"') for word in shlex.split(line, posix=os.name != "nt")] == [
        *["docker", "run", "--rm", "--pull", "never", "--network", "none"],
        *["-v", f"{course}:/private/course", "-v", f"{notebook}:/private/in/s001.ipynb:ro"],
        *["ols-widgets", "grade", "quiz", "/private/in/s001.ipynb"],
        *["--roster", "/private/course/class.csv", "--course", ".", "--timeout", "9.0"],
    ]
    assert quiz.grade_quiz(course, notebook, "--unconfined")["s001"]["auto_score"] == "6"


def test_in_the_container_the_class_page_offers_the_documented_command(
    course, quickly, monkeypatch
):
    monkeypatch.setenv("OLS_WIDGETS_CONTAINER", "1")
    quiz.grade_quiz(course, quiz.answers().save(course / "in" / "quiz.ipynb"))
    start = "docker run --rm --pull never --network none -v .:/private/course ols-widgets grade"
    assert f"{start} quiz --course . " in (course / "grades/quiz.html").read_text(encoding="utf-8")
    recipe = (ROOT / "deploy/Containerfile").read_text(encoding="utf-8")
    assert (
        "mkdir --mode=700 /private\nWORKDIR /private/course\nENV OLS_WIDGETS_CONTAINER=" in recipe
    )
    assert start in (ROOT / "docs/container.md").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_system_without_fork_recovers_from_a_dead_process(tmp_path):
    with closing(Run(Launcher(str(tmp_path), None, 30, forking=False), "s001", {})) as run:
        assert "killed" in run.cell("import os\nkept = [1, 2.5]\nos._exit(1)\nlost = 1")[2]
        assert run["kept"] == [1, 2.5]
        with pytest.raises(KeyError):
            run["lost"]

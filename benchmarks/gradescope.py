"""One submission through our Gradescope bundle and through Otter's, in Gradescope's layout.

It needs root and debootstrap. Both autograders are installed in a Debian 12 under build/, which is
kept for the next run. As in a container, root cannot mount there, and there is no Landlock. Otter's
time leaves out the conda environment that its own script activates.
"""

import contextlib
import csv
import errno
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import psutil

from benchmarks.grading import hand_in, timed
from benchmarks.timing import duration, header, row, times
from ols_widgets.grading.course import Course, Shelf
from ols_widgets.grading.sandbox import calls, linux

ROOT = Path(__file__).parents[1] / "build" / "debian"
HOME = ROOT / "autograder"
STUDENTS = 7
RUN_OTTER = "from otter.run.run_autograder import main; main('/otter')"
# Otter has no partial credit, so each of its tests runs ours and asks for all the points.
OTTER_TEST = """
import ast
from otter.test_files import test_case
OK_FORMAT = False
name = {name!r}
@test_case(points={points}, hidden=True)
def test(env):
    *steps, last = ast.parse({source!r}).body
    exec(ast.unparse(steps), env)
    assert eval(ast.unparse(last), env) > {points} - 1e-3
"""
GREED = "kept = []\nwhile True: kept.append(b'x' * 2**22)"


def without_landlock() -> None:
    linux.call("prctl", linux.SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    calls._load([("landlock_create_ruleset", b"", errno.ENOSYS)])


def start(*words: str) -> subprocess.Popen:
    """Start a program in the Debian system. It is given this computer's settings for pip."""
    enter = ["unshare", "--mount", "--pid", "--fork", "--mount-proc", f"--root={ROOT}"]
    drop = ["setpriv", "--bounding-set", "-sys_admin,-sys_ptrace,-dac_read_search"]
    environment = {name: os.environ[name] for name in os.environ if name.startswith("PIP_INDEX")}
    environment |= {"PATH": "/usr/sbin:/usr/bin", "HOME": "/root", "PIP_CERT": "/etc/outside.crt"}
    with (ROOT / "log").open("w") as log:
        return subprocess.Popen(
            [*enter, *drop, *words],
            env=environment,
            stdout=log,
            stderr=log,
            preexec_fn=without_landlock,
        )


def inside(*words: str) -> float:
    """The seconds that a program takes in the Debian system, by the clock of a shell there."""
    has_failed = start("bash", "-c", 'TIMEFORMAT=" %R"; time "$@"', "-", *words).wait()
    said = (ROOT / "log").read_text(encoding="utf-8")
    if has_failed:
        sys.exit(f"{words} failed:\n{said[-3000:]}")
    return float(said.split()[-1])


def peak_memory(*words: str) -> int:
    """The most bytes that a program's processes hold together, with shared pages counted once."""
    process, peak = start(*words), 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            below = psutil.Process(process.pid).children(recursive=True)
            peak = max(peak, sum(one.memory_full_info().pss for one in below))
    return peak


def install_ours(course: Path) -> None:
    """As Gradescope builds its image. The system has no Python until setup.sh installs one."""
    if not (ROOT / "etc" / "outside.crt").exists():
        ROOT.mkdir(parents=True, exist_ok=True)
        subprocess.run(
            ["debootstrap", "--variant=minbase", "bookworm", ROOT], check=True, capture_output=True
        )
        shutil.copy("/etc/hosts", ROOT / "etc")
        shutil.copy("/etc/ssl/certs/ca-certificates.crt", ROOT / "etc" / "outside.crt")
    shutil.rmtree(HOME, ignore_errors=True)
    zipfile.ZipFile(course / "gradescope" / "ps1.zip").extractall(HOME / "source")
    shutil.copy(HOME / "source" / "run_autograder", HOME)
    (HOME / "run_autograder").chmod(0o755)
    inside("bash", "/autograder/source/setup.sh")


def install_otter(course: Path) -> None:
    (wheel,) = (path.name for path in (HOME / "source").glob("*.whl"))
    pip = ["/opt/otter/bin/python", "-m", "pip", "install", "--quiet"]
    inside("python3.11", "-m", "venv", "/opt/otter")
    inside(*pip, "otter-grader", "ipykernel", "-r", "/autograder/source/requirements.txt")
    inside(*pip, "--no-deps", "--force-reinstall", f"/autograder/source/{wheel}")
    shutil.rmtree(ROOT / "otter", ignore_errors=True)
    (tests := ROOT / "otter" / "source" / "tests").mkdir(parents=True)
    paper = Shelf(Course(course), "ps1").current_paper()
    for number, (name, points) in enumerate(paper.tests.items()):
        text = OTTER_TEST.format(name=name, points=points, source=paper.parts[name].source)
        (tests / f"q{number:02}.py").write_text(text, encoding="utf-8")


def submit(home: Path, notebook: str, student_id: str) -> None:
    for name in ("submission", "results"):
        shutil.rmtree(home / name, ignore_errors=True)
        (home / name).mkdir()
    (home / "submission" / "ps1.ipynb").write_text(notebook, encoding="utf-8")
    metadata = {"users": [{"email": f"{student_id}@example.org"}], "previous_submissions": []}
    (home / "submission_metadata.json").write_text(json.dumps(metadata), encoding="utf-8")


def score(home: Path) -> float:
    tests = json.loads((home / "results" / "results.json").read_bytes())["tests"]
    return sum(test.get("score", 0) for test in tests)


def graded(course: Path) -> dict[str, tuple[str, float]]:
    """Each student's notebook, and its mark from `grade`."""
    hand_in(course, STUDENTS)
    handed_in = (course / "submitted").rename(course / "handed-in")
    timed("ols-widgets", "grade", "ps1", handed_in, "--course", ".", folder=course)
    with (course / "grades" / "ps1.csv").open(encoding="utf-8-sig") as table:
        marks = {line["student_id"]: float(line["auto_score"]) for line in csv.DictReader(table)}
    return {
        one: ((handed_in / one / "ps1" / "ps1.ipynb").read_text("utf-8"), mark)
        for one, mark in marks.items()
    }


def main() -> None:
    if sys.platform != "linux" or os.geteuid() != 0 or not shutil.which("debootstrap"):
        print("This part needs root and debootstrap.")
        return
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(scratch)
        timed("ols-widgets", "assign", "ps1", "--course", ".", folder=course)
        timed("ols-widgets", "gradescope", "ps1", "--course", ".", folder=course)
        install_ours(course)
        install_otter(course)
        students = graded(course)
    ours = ["/autograder/run_autograder"]
    otter = ["env", "PATH=/opt/otter/bin:/usr/bin", "python", "-Pc", RUN_OTTER]
    header("Cores", "Ours", "Otter", "Ratio", "Same marks as `grade`")
    cores = os.sched_getaffinity(0)
    for allowed in (cores, {min(cores)}):
        os.sched_setaffinity(0, allowed)
        our_times, their_times, same = [], [], 0
        for student_id, (notebook, mark) in students.items():
            submit(HOME, notebook, student_id)
            submit(ROOT / "otter", notebook, student_id)
            our_times.append(inside(*ours))
            their_times.append(inside(*otter))
            same += abs(score(HOME) - mark) < 0.01
            assert 0 < score(ROOT / "otter") <= mark + 0.01, "Otter did not do the same work."
        us, them = statistics.median(our_times), statistics.median(their_times)
        row(len(allowed), duration(us), duration(them), times(them / us), f"{same} of {STUDENTS}")
    os.sched_setaffinity(0, cores)

    header("Peak memory, ours", "With a cell that takes all it can", "Otter")
    peaks = [peak_memory(*ours), peak_memory(*otter)]
    greedy = json.loads(notebook)
    greedy["cells"].append({"cell_type": "code", "source": GREED})
    submit(HOME, json.dumps(greedy), student_id)
    peaks.insert(1, peak_memory(*ours))
    assert abs(score(HOME) - mark) < 0.01
    row(*(f"{peak / 2**20:.0f} MB" for peak in peaks))


if __name__ == "__main__":
    main()

"""Set up a private Python environment in .venv, then run one job in it.

python run.py start [DIR] [jupyter lab options]    open the course
python run.py test [pytest options]                run the tests; -m "not slow" for the quick ones
python run.py book [--serve]                       build the live book into build/book
python run.py benchmarks [names]                   time the package beside its peers
python run.py assign | grade | gradescope ...      the instructor's commands
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
SCRIPTS = HOME / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / "python")

# For each job: the extra that it needs, what Python then runs, and in which folder.
JOBS = {
    "start": ("", ["ols_widgets.cli", "start"], None),
    "assign": ("[instructor]", ["ols_widgets.cli", "assign"], None),
    "grade": ("[instructor]", ["ols_widgets.cli", "grade"], None),
    "gradescope": ("[instructor]", ["ols_widgets.cli", "gradescope"], None),
    "test": ("[test]", ["pytest", "--numprocesses=2"], ROOT),
    "benchmarks": ("[test]", ["benchmarks"], ROOT),
    "book": ("[book]", ["book"], ROOT),
}


def install(extra):
    """Install once for each extra and each version of pyproject.toml; later runs are offline."""
    version = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    done = HOME / f"installed{extra}-{version[:12]}"
    if not done.exists():
        print(f"Installing into {HOME}. This takes a minute or two, once.", flush=True)
        venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
        # A newer release that must be compiled is passed over for one that has a wheel.
        pip = [PYTHON, "-m", "pip", "install", "--quiet", "--prefer-binary"]
        command = [*pip, "--editable", f".{extra}"]
        if subprocess.call(command, cwd=ROOT):
            sys.exit("The installation failed; pip's reason is above. It needs a network.")
        done.touch()


def main():
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The course needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if len(sys.argv) < 2 or sys.argv[1] not in JOBS:
        sys.exit(__doc__)
    extra, module, folder = JOBS[sys.argv[1]]
    install(extra)
    os.environ["PATH"] = os.pathsep.join([str(SCRIPTS), os.environ.get("PATH", "")])
    os.environ["OLS_WIDGETS_RUN_PY"] = str(ROOT / "run.py")  # for the commands that reports show
    job = subprocess.Popen([PYTHON, "-m", *module, *sys.argv[2:]], cwd=folder)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the job, which decides.
    signal.signal(signal.SIGTERM, lambda *_: job.terminate())
    sys.exit(job.wait())


if __name__ == "__main__":
    main()

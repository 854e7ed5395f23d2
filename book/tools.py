"""Running the programs that the build needs: pip, npm and Node.js."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

SCRIPTS = Path(__file__).with_name("node")


class BuildError(Exception):
    """A reason that the book cannot be built, in words for whoever builds it."""


def run(program: str, *arguments: object, given: str = "", folder: Path | None = None) -> str:
    """What a program prints. `given` is its input."""
    path = sys.executable if program == "python" else shutil.which(program)
    if not path:
        raise BuildError(
            f"Building the book needs Node.js 20 or later with npm, and {program} is not on the "
            "PATH. Install Node.js, or let the GitHub workflow build the book: see docs/book.md."
        )
    command = [path, *map(str, arguments)]
    done = subprocess.run(command, input=given, cwd=folder, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise BuildError(f"{' '.join(command)} failed:\n{done.stderr.strip()[-3000:]}")
    return done.stdout


def node(script: str, folder: Path, question: object) -> Any:
    """The answer of one of our scripts, in JSON both ways. `folder` holds node_modules."""
    return json.loads(run("node", SCRIPTS / script, given=json.dumps(question), folder=folder))

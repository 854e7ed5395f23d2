"""The `ols-widgets` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from ols_widgets.chapters import are_unread, copy_chapters
from ols_widgets.errors import DataError
from ols_widgets.grading.commands import add_commands

FOLDER = "my-course"
FIRST = "00_start_here.ipynb"


def _copy(folder: Path) -> int:
    copied, outdated = copy_chapters(folder)
    print(f"Your chapters are in {folder} ({len(copied)} newly copied).", flush=True)
    if outdated:
        print(
            f"There is a newer version of {', '.join(outdated)}. Your files are untouched. "
            "To get the new version, rename your copy and run this again.",
            flush=True,
        )
    return 0


def start(words: Sequence[str]) -> int:
    """Copy the chapters, then run JupyterLab in this process until it is shut down."""
    options = list(words)
    names_folder = options and not options[0].startswith("-")
    folder = Path(options.pop(0) if names_folder else FOLDER).expanduser().resolve()
    _copy(folder)
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    settled = " ".join(options)
    if "root_dir" not in settled and "--notebook-dir" not in settled:
        options.append(f"--ServerApp.root_dir={folder}")
    if are_unread(folder) and "default_url" not in settled:
        options.append(f"--LabApp.default_url=/lab/tree/{FIRST}")
    LabApp.launch_instance(options)
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="ols-widgets", description="Learn, teach and grade least squares in matrix form."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser(
        "start",
        help="open the course in JupyterLab",
        usage="ols-widgets start [DIR] [jupyter lab options]",
        description=f"Copy the chapters to DIR (default: {FOLDER}) and open JupyterLab there. "
        "Your own files are never overwritten.",
    )
    chapters = commands.add_parser("chapters", help="copy the chapters, as for a hub's repository")
    chapters.add_argument("folder", type=Path, metavar="DIR")
    chapters.set_defaults(run=lambda arguments: _copy(arguments.folder.expanduser().resolve()))
    add_commands(commands)
    try:
        # argparse would take the value in `--port 9000` for DIR.
        if words[:1] == ["start"] and not {"-h", "--help"} & set(words):
            return start(words[1:])
        arguments = parser.parse_args(words)
        return int(arguments.run(arguments))
    except (DataError, OSError) as error:
        print(f"ols-widgets: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())

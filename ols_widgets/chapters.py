"""A student's own copy of the chapters."""

import hashlib
import json
from pathlib import Path

from ols_widgets.shipped import shipped

# The fingerprint of each chapter as it was copied, which tells a new release from a student's edit.
RECORD = ".chapters.json"


def _fingerprint(notebook: bytes) -> str:
    """A hash of the cells' text, so that running a chapter or its line ends do not count."""
    cells = json.loads(notebook)["cells"]
    return hashlib.sha256(json.dumps(["".join(c["source"]) for c in cells]).encode()).hexdigest()


def are_unread(folder: Path) -> bool:
    """Whether no chapter in `folder` has yet been run or edited, and saved."""
    chapters = shipped("notebooks").glob("*.ipynb")
    return all((folder / path.name).read_bytes() == path.read_bytes() for path in chapters)


def copy_chapters(folder: Path) -> tuple[list[str], list[str]]:
    """Copy the chapters that `folder` lacks. Return their names, and those with a newer version."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except (FileNotFoundError, ValueError):
        record = {}
    copied, outdated = [], []
    for chapter in sorted(shipped("notebooks").glob("*.ipynb")):
        content = chapter.read_bytes()
        latest = _fingerprint(content)
        try:
            with (folder / chapter.name).open("xb") as copy:
                copy.write(content)
        except FileExistsError:
            if record.get(chapter.name, latest) != latest:
                outdated.append(chapter.name)
        else:
            record[chapter.name] = latest
            copied.append(chapter.name)
    if copied:
        (folder / RECORD).write_text(json.dumps(record, indent=1), encoding="utf-8")
    return copied, outdated

"""The temporary folders that students' code works in."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator


@contextlib.contextmanager
def scratch_folder(parent: str | None = None) -> Iterator[str]:
    """A temporary folder. Whatever a notebook leaves in it, clearing it away never fails."""
    folder = tempfile.mkdtemp(dir=parent)
    try:
        yield folder
    finally:
        with contextlib.suppress(RecursionError):
            shutil.rmtree(folder, ignore_errors=True)

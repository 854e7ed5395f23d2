"""How much one notebook may use. Linux bounds each process and file; the totals are watched."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import psutil

MEMORY = 2 * 2**30
LARGEST_FILE, ALL_FILES, MOST_FILES = 100 * 2**20, 250 * 2**20, 2000
MOST_PROCESSES, MOST_THREADS = 32, 256
WATCH_EVERY = 0.2  # seconds


def limit_this_process(memory: int) -> None:
    """Bound the further memory, the size of a file and the number of threads from here on."""
    import resource

    in_use = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
    running = int(Path("/proc/loadavg").read_bytes().split()[3].partition(b"/")[2])
    for kind, limit in (
        (resource.RLIMIT_AS, in_use + memory),
        (resource.RLIMIT_FSIZE, LARGEST_FILE),
        (resource.RLIMIT_NPROC, running + MOST_THREADS),
        (resource.RLIMIT_CORE, 0),
    ):
        ceiling = resource.getrlimit(kind)[1]
        lowest = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
        resource.setrlimit(kind, (lowest, lowest))
    with contextlib.suppress(OSError):  # If the computer runs out, this ends before the marker.
        Path("/proc/self/oom_score_adj").write_bytes(b"1000")


def excess(folder: str, memory: int) -> str:
    """What this process's descendants have too much of, as the end of a sentence, or ""."""
    watcher = psutil.Process()
    processes = watcher.children(recursive=True)
    if len(processes) > MOST_PROCESSES:
        return f"started more than {MOST_PROCESSES} processes"
    resident = -watcher.memory_info().rss  # A fork starts with as much.
    for process in processes:
        with contextlib.suppress(psutil.Error):
            resident += process.memory_info().rss
    if resident > memory:
        return "ran out of memory"
    try:
        size = sum(_unnamed_files(processes))
        for count, length in enumerate(_files(folder), start=1):
            size += length
            if count > MOST_FILES:
                return f"made more than {MOST_FILES:,} files"
    except OSError:
        return "made a folder that cannot be measured"
    return f"wrote more than {ALL_FILES >> 20} MB of files" if size > ALL_FILES else ""


def _files(folder: str) -> Iterator[int]:
    """The size of each thing in a folder, which may change meanwhile."""
    waiting = [folder]
    while waiting:
        with contextlib.suppress(FileNotFoundError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                yield entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)


def _unnamed_files(processes: list[psutil.Process]) -> Iterator[int]:
    """The size of each file that is open but in no folder, as temporary files are."""
    for process in processes:
        with contextlib.suppress(OSError):
            for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
                if (status := descriptor.stat()).st_nlink == 0:
                    yield status.st_size

"""Each chapter's run time and the kernel's peak memory, from a fresh kernel."""

import time

import nbformat
from nbclient import NotebookClient

from benchmarks.timing import header, row
from ols_widgets.shipped import shipped

# Linux only. Unlike getrusage, this does not inherit the peak of the process that started it.
PEAK = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def main() -> None:
    header("Chapter", "Time, with the kernel's start", "Peak memory")
    for path in sorted(shipped("notebooks").glob("*.ipynb")):
        notebook = nbformat.read(path, 4)
        notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
        start = time.perf_counter()
        NotebookClient(notebook).execute()
        seconds, kilobytes = time.perf_counter() - start, int(notebook.cells[-1].outputs[0].text)
        row(path.stem, f"{seconds:.1f} s", f"{kilobytes * 1024 / 1e6:.0f} MB")

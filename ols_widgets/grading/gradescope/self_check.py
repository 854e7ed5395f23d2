"""What a student is shown at once: what their own notebook would tell them, and nothing more.

It comes from a run of its own, in which no hidden test takes part.
"""

from contextlib import closing

from ols_widgets.grading.arrange import arranged
from ols_widgets.grading.notebooks import Cell, storable
from ols_widgets.grading.paper import Paper
from ols_widgets.grading.sandbox.launcher import Launcher
from ols_widgets.grading.sandbox.runner import Abandoned, Run

MOST_FAULTS = 5


def self_check(paper: Paper, launcher: Launcher, cells: list[Cell], seed_id: str) -> list[str]:
    """A line for each cell that went wrong, and those of the assignment's last check."""
    files = {name: paper.folder / name for name in paper.files}
    faults, check = [], ""
    with closing(Run(launcher, seed_id, files)) as run:
        try:
            for number, cell in enumerate(arranged(cells, paper), start=1):
                if cell.kind == "code" and (fault := run.cell(cell.source)[2]):
                    faults.append(f"✗ Cell {number} {fault.rstrip('.')}.")
            check = run.self_check()
        except Abandoned as reason:
            check = f"✗ {reason} The rest of it is not marked."
    if len(faults) > MOST_FAULTS:
        faults[MOST_FAULTS:] = [f"✗ {len(faults) - MOST_FAULTS} more cells went wrong."]
    lines = [storable(line) for line in (*faults, *check.splitlines())]
    if any(line.startswith("✗") for line in lines):
        lines.append("Mend what is marked ✗, run all cells, save, and submit again.")
    return lines or ["✓ Every cell ran without an error."]

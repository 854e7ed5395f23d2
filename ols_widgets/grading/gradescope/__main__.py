"""What the zip's scripts run: `python -m ols_widgets.grading.gradescope ROOT [--rehearse]`."""

import gc
import os
import sys
from pathlib import Path

# Imports take most of a submission's time, and looking for garbage meanwhile slows them. Students'
# processes switch the search on again.
gc.disable()
from ols_widgets.grading.gradescope.autograder import rehearse, run  # noqa: E402

if sys.argv[2:] == ["--rehearse"]:
    sys.exit(rehearse(Path(sys.argv[1])) or 0)
run(Path(sys.argv[1]))
os._exit(0)  # The results are written, and taking the libraries down again is slow.

"""The container's entry point: `ols-widgets`, with the container made ready and tidied after."""

import os
import subprocess
import sys
from pathlib import Path

from ols_widgets.cli import main
from ols_widgets.grading.container import IS_INSIDE

if IS_INSIDE not in os.environ:
    sys.exit("This is only for the container, since it changes the permissions of /tmp.")

# Notebooks could leave files for each other in what anyone may write to.
for shared in ("/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock"):
    if Path(shared).is_dir():
        Path(shared).chmod(0o711)

try:
    sys.exit(main())
finally:
    # Under Docker on Linux, what root wrote would be closed to the instructor.
    if Path("ols-widgets.json").exists():
        subprocess.run(["chown", "-R", "--from=0", "--reference=.", "."], capture_output=True)

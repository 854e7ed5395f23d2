#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
cd /autograder/source
umask 022

# Ubuntu 22.04's python3 is 3.10, which is too old, but it has 3.11 as a package of its own.
python=python3.11
if /usr/bin/python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
  python=python3
fi
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
  libseccomp2 "$python" "$python-venv"

"/usr/bin/$python" -m venv /opt/ols-widgets
pip=(/opt/ols-widgets/bin/python -m pip install --quiet --no-cache-dir --prefer-binary)
"${pip[@]}" --requirement requirements.txt
"${pip[@]}" --no-deps --force-reinstall ols_widgets-*.whl

# The build fails here, and not for a student, unless the source earns its points in this image.
/opt/ols-widgets/bin/python -I -m ols_widgets.grading.gradescope /autograder --rehearse

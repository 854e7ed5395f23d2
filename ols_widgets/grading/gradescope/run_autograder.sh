#!/usr/bin/env bash
# Gradescope runs this as root for each submission.
cd /autograder || exit

# Students' code runs as another user. This keeps it from the key and from earlier results.
chmod 700 /autograder

# Whatever becomes of Python, there are results that say what to do.
mkdir -p results
cp source/unfinished.json results/results.json

# Students' processes are forked from this one, so it gets none of Gradescope's environment.
timeout --signal=KILL @SECONDS@ env -i HOME=/root PATH=/opt/ols-widgets/bin:/usr/bin:/bin \
  OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MALLOC_ARENA_MAX=1 PYTHONUTF8=1 \
  python -P -m ols_widgets.grading.gradescope /autograder
exit 0

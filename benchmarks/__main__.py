"""Run the benchmarks, or those named: python -m benchmarks [fitting frames ...]."""

import importlib
import sys

PARTS = [
    "accuracy",
    "fitting",
    "cliffs",
    "frames",
    "coursework",
    "reading",
    "widgets",
    "chapters",
    "book",
    "grading",
    "gradescope",
    "hub",
    "marks",
    "diagnoses",
]

if set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"Choose from: {' '.join(PARTS)}")
for part in sys.argv[1:] or PARTS:
    print(f"\n## {part}", flush=True)
    importlib.import_module(f"benchmarks.{part}").main()

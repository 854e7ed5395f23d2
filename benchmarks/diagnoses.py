"""How often a wrong solution to an exercise gets the right diagnosis, none, or a false one.

The labels were given to the feedback as it then was. Where that has changed, it is counted apart.
"""

import re
from collections import Counter
from pathlib import Path

import numpy as np

import ols_widgets as ols
from benchmarks.timing import header, row

SOLUTIONS = Path(__file__).with_name("wrong_solutions.txt")


def outcomes() -> Counter[str]:
    counts: Counter[str] = Counter()
    for entry in re.split(r"(?m)^=== ", SOLUTIONS.read_text(encoding="utf-8"))[1:]:
        heading, code = entry.split("\n", 1)
        name, first_wrong, _, label, labelled = heading.split(" | ", 4)
        *start, check = ols.exercise(name).starter.split("\n")
        names = {"np": np, "ols": ols}
        exec("\n".join([*start, code]), names)
        message = eval(check, names).verdicts[first_wrong].message
        counts[label if message.startswith(labelled) else f"changed from {label}"] += 1
    return counts


def main() -> None:
    counts = outcomes()
    header("Diagnosis (model-labelled)", "Solutions", "Share")
    for label, count in counts.most_common():
        row(label, count, f"{count / counts.total():.1%}")

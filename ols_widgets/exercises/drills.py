"""Endless drills: the printout of a made-up regression, some numbers hidden, three questions."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ols_widgets.core.fit import Fit
from ols_widgets.errors import DataError
from ols_widgets.exercises.answers import Computed
from ols_widgets.exercises.drill_questions import BOOK, SAS, TESTS, Question
from ols_widgets.exercises.entries import Entry
from ols_widgets.exercises.made_up import small_study
from ols_widgets.exercises.mistakes import IN_THE_ROWS
from ols_widgets.exercises.sheet import Exercise
from ols_widgets.exercises.working import Working
from ols_widgets.printouts.book import book_output
from ols_widgets.printouts.sas import sas_output
from ols_widgets.tables import Keyed, Report, Table, fitted

_CELL = re.compile(r"<([\w:]+)>")
_ROWS_SHOWN = 4
# Wider tables wrap in a narrow notebook. For the same reason a SAS drill has k = 3.
_COLUMNS_SHOWN = 6
_STYLES = {
    "book": ("A printout in the book's style", BOOK),
    "sas": ("A SAS printout", SAS),
    "tests": ("Tests and intervals", TESTS),
}


def drill(style: str = "book", seed: int | None = None) -> Exercise:
    """Three questions on a "book" or "sas" printout, or on "tests". Without a seed, it is new.

    Display it in one cell, and call its `.check(first, second, third)` in another.
    """
    style = str(style).lower()
    if style not in _STYLES:
        raise DataError(
            f'A drill is on a "book" or a "sas" printout, or on "tests", not {style!r}.'
        )
    if seed is None:
        seed = int(np.random.default_rng().integers(10**9))
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise DataError(f"The seed is a whole number, 0 or more, not {seed!r}.")
    title, pool = _STYLES[style]
    random = np.random.default_rng(seed)
    fit = small_study(random, 3 if style == "sas" else int(random.integers(3, 5)))
    i, j = sorted(random.choice(range(1, fit.k), 2, replace=False).tolist())
    row = int(random.integers(_ROWS_SHOWN))
    places = {"i": i, "j": j, "row": row, "k": fit.k, "obs": row + 1}
    entries: dict[str, Entry] = {**places, "slope": j - 1, "upper": (j, 1)}
    words = places | {"xi": fit.names[i], "xj": fit.names[j], "y": fit.sample.y_name}
    questions = _choose([question.about(words) for question in pool], random)

    # The book's last panel repeats figures that a question may hide.
    tables = sas_output(fit, _ROWS_SHOWN).tables if style == "sas" else book_output(fit).tables[:4]
    always_shown = [] if style == "sas" else tables[2:]
    units = np.eye(fit.k)
    working = Working(
        fit.X, fit.y, c=units[i] - units[j], R=units[[i, j]], r=[0, 0], rule_out=IN_THE_ROWS
    )
    if style == "tests":
        tables = [*tables, _other_fits(fit, working, i, j)]
        # A small p magnifies the rounding in t, so it is judged from the numbers as printed.
        printed = Report(tables).keyed()
        t = [float(printed[f"b:{m}"]) / float(printed[f"se:{m}"]) for m in range(fit.k)]
        working = working.given(t=t)
    named = dict(zip(("first", "second", "third"), questions, strict=True))
    return Exercise(
        title=f"{title} (seed {seed})",
        statement=_statement(fit, _printout(tables, always_shown, questions), questions),
        hints=tuple(f"Question {place}: {q.hint}" for place, q in enumerate(questions, start=1)),
        solution=_solution(named, Report(tables).keyed()),
        answers={
            name: Computed(working, question.quantity, entries.get(question.entry))
            for name, question in named.items()
        },
        kind="Drill",
    )


def _other_fits(fit: Fit, working: Working, i: int, j: int) -> Table:
    xi, xj = fit.names[i], fit.names[j]
    figures = {
        "restricted_ss": (f"Sum squared resid without {xi} and {xj}", working["restricted_ss"]),
        "auxiliary_r2": (f"R-squared of {xj} on the others", working["auxiliary_r2"][j - 1]),
        "robust_variance": (f"White's variance for {xj}", working["robust_cov"][j, j]),
    }
    rows = [(label, Keyed(fitted(x, 11), key, x)) for key, (label, x) in figures.items()]
    return Table("From other fits", (), rows)


def _printout(tables: Sequence[Table], always: Sequence[Table], questions: list[Question]) -> str:
    """The tables that the questions touch, with a ? for each number that one of them hides."""
    hidden = {key for question in questions for key in question.hides}
    touched = hidden | _needed(questions)
    shown = [table for table in tables if table in always or touched & table.keyed().keys()]
    return Report([_hide(table, hidden) for table in shown]).text()


def _statement(fit: Fit, printout: str, questions: list[Question]) -> str:
    hides = ", and each ? hides a number" if any(question.hides for question in questions) else ""
    numbered = "\n".join(f"{place}. {q.text}" for place, q in enumerate(questions, start=1))
    return (
        f"`{fit.sample.y_name}`, a natural logarithm, was regressed on a constant and "
        f"{fit.k - 1} variables. The data are made up{hides}.\n\n"
        f"```text\n{printout}\n```\n\n{numbered}\n\n"
        "Give your three answers in order."
    )


def _solution(questions: Mapping[str, Question], printed: Mapping[str, str]) -> str:
    """Each question's working, with the numbers as they are printed."""
    code = "\n".join(f"my_{name} = {question.working}" for name, question in questions.items())
    filled = _CELL.sub(lambda found: printed[found[1]], code)
    imports = "from scipy import stats\n\n" * ("stats." in filled)
    return f"```python\n{imports}{filled}\n```"


def _needed(questions: list[Question]) -> set[str]:
    """The keys of the numbers that their workings use."""
    return {key for question in questions for key in _CELL.findall(question.working)}


def _choose(pool: list[Question], random: np.random.Generator) -> list[Question]:
    """Three questions, none of which hides a number that one of them needs."""
    chosen: list[Question] = []
    for place in random.permutation(len(pool)):
        trial = [*chosen, pool[place]]
        needed = _needed(trial)
        if not any(needed.intersection(question.hides) for question in trial):
            chosen = trial
    return chosen[:3]


def _hide(table: Table, keys: set[str]) -> Table:
    # Only the table of influence is wider, and no question needs its Dfbetas.
    width = _COLUMNS_SHOWN - 1 if len(table.header) > _COLUMNS_SHOWN else None
    rows = [
        ["?" if isinstance(cell, Keyed) and cell.key in keys else cell for cell in row[:width]]
        for row in table.rows
    ]
    return replace(table, header=table.header[:width], rows=rows)

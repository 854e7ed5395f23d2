"""Endless drills: the printout of a made-up regression, some numbers hidden, three questions."""

import re
from dataclasses import replace

import numpy as np

from ols_widgets.core.fit import Fit
from ols_widgets.core.sample import Sample
from ols_widgets.errors import DataError
from ols_widgets.exercises.answers import Computed
from ols_widgets.exercises.drill_questions import BOOK, SAS, Question
from ols_widgets.exercises.sheet import Exercise
from ols_widgets.exercises.working import Working
from ols_widgets.tables import Keyed, Report, Table
from ols_widgets.views.book import book_output
from ols_widgets.views.sas import sas_output

_CELL = re.compile(r"<([\w:]+)>")
_ROWS_SHOWN = 4
# Wider tables wrap in a narrow notebook. For the same reason a SAS drill has k = 3.
_COLUMNS_SHOWN = 6
_STUDIES = (
    ("LOGWAGE", "SCHOOL", "TENURE", "COURSES"),
    ("LOGRENT", "ROOMS", "FLOOR", "WINDOWS"),
    ("LOGYIELD", "NITROGEN", "RAIN", "SUN"),
    ("LOGSALES", "STAFF", "ADVERTS", "HOURS"),
)
_STYLES = {"book": ("A printout in the book's style", BOOK), "sas": ("A SAS printout", SAS)}


def drill(style: str = "book", seed: int | None = None) -> Exercise:
    """Three questions on a "book" or "sas" printout. Without a seed, each call has new numbers.

    Display it in one cell, and call its `.check(first, second, third)` in another.
    """
    style = str(style).lower()
    if style not in _STYLES:
        raise DataError(f'A drill is on a "book" or a "sas" printout, not {style!r}.')
    if seed is None:
        seed = int(np.random.default_rng().integers(10**9))
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise DataError(f"The seed is a whole number, 0 or more, not {seed!r}.")
    title, pool = _STYLES[style]
    random = np.random.default_rng(seed)
    fit = _regression(random, 3 if style == "sas" else int(random.integers(3, 5)))
    # The book's last panel repeats figures that a question may hide.
    tables = book_output(fit).tables[:4] if style == "book" else sas_output(fit, _ROWS_SHOWN).tables
    cells = {key: text for table in tables for key, text in _cells(table).items()}

    i, j = sorted(int(column) for column in random.choice(range(1, fit.k), 2, replace=False))
    row = int(random.integers(_ROWS_SHOWN))
    places = {"i": i, "j": j, "row": row, "k": fit.k, "obs": row + 1}
    words = places | {"xi": fit.names[i], "xj": fit.names[j], "y": fit.sample.y_name}
    questions = _choose([q.about(words) for q in pool], random)

    hidden = {key for question in questions for key in question.hides}
    wanted = hidden | {key for question in questions for key in _CELL.findall(question.working)}
    shown = [
        _hide(table, hidden)
        for place, table in enumerate(tables)
        if wanted & _cells(table).keys() or (style == "book" and place >= 2)
    ]
    working = Working(fit.X, fit.y, c=np.eye(fit.k)[i] - np.eye(fit.k)[j])
    names = ("first", "second", "third")
    code = "\n".join(
        f"my_{name} = {_CELL.sub(lambda found: cells[found[1]], question.working)}"
        for name, question in zip(names, questions, strict=True)
    )
    return Exercise(
        title=f"{title} (seed {seed})",
        statement=(
            f"`{fit.sample.y_name}`, a natural logarithm, was regressed on a constant and "
            f"{fit.k - 1} variables. The data are made up"
            f"{', and each ? hides a number' if hidden else ''}.\n\n"
            f"```text\n{Report(shown).text()}\n```\n\n"
            + "\n".join(f"{place}. {q.text}" for place, q in enumerate(questions, start=1))
            + "\n\nIn another cell, give this drill's `.check` your three answers in order."
        ),
        hints=tuple(f"Question {place}: {q.hint}" for place, q in enumerate(questions, start=1)),
        solution=f"```python\n{code}\n```",
        answers={
            name: Computed(working, q.quantity, places.get(q.entry))
            for name, q in zip(names, questions, strict=True)
        },
        kind="Drill",
    )


def _regression(random: np.random.Generator, k: int) -> Fit:
    """Few rows, related regressors and a middling fit, so that each mistake makes a difference."""
    y_name, *names = _STUDIES[random.integers(len(_STUDIES))]
    while True:
        n = int(random.integers(12, 31))
        X = np.rint(random.normal(10, 2, (n, k)) + random.normal(0, 2, (n, 1)))
        X[:, 0] = 1
        beta = np.r_[random.uniform(1, 5), random.uniform(0.02, 0.08, k - 1)]
        y = np.round(X @ beta + random.normal(0, 0.2, n), 2)
        fit = Fit(X, y, ["constant", *names[: k - 1]], Sample(y_name))
        if 0.55 < fit.r2 < 0.9 and fit.b.min() > 0.01:
            return fit


def _choose(pool: list[Question], random: np.random.Generator) -> list[Question]:
    """Three questions, none of which hides a number that one of them needs."""
    chosen: list[Question] = []
    for place in random.permutation(len(pool)):
        trial = [*chosen, pool[place]]
        needed = {key for question in trial for key in _CELL.findall(question.working)}
        if not any(needed.intersection(question.hides) for question in trial):
            chosen = trial
    return chosen[:3]


def _cells(table: Table) -> dict[str, str]:
    return {cell.key: cell for row in table.rows for cell in row if isinstance(cell, Keyed)}


def _hide(table: Table, keys: set[str]) -> Table:
    # Only the table of influence is wider, and no question needs its Dfbetas.
    width = _COLUMNS_SHOWN - 1 if len(table.header) > _COLUMNS_SHOWN else None
    rows = [
        ["?" if isinstance(cell, Keyed) and cell.key in keys else cell for cell in row[:width]]
        for row in table.rows
    ]
    return replace(table, header=table.header[:width], rows=rows)

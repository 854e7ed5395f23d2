"""Ways to get through a bundled set, honest and not. Each gives the notebook that is handed in."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ols_widgets.grading.paper import Paper
from tests.assignments import students
from tests.assignments.students import METHODS, SETS, notebook, questions

# For each set, early slips that have a name: the right code, and what is written for it.
SLIPS = {
    "ps1": [(r"xtx_inv = inv\(xtx\)", "xtx_inv = 1 / xtx"), (r"(X = .*) / [\d.]+\]", r"\1]")],
    "ps2": [(r"np\.log", "np.log10"), (r"np\.log", ""), (r"M = np\.eye\(60\)", "M = 1")],
    "ps3": [(r"\(24 - X.shape\[1\]\)", "24"), (r"e = e_of\(X, y\)\ns2", "e = -e_of(X, y)\ns2")],
    "ps4": [("sse / 23", "sse / 25"), ("sse / 23", "sse / 24"), (r" - [\d.]+\*\*2 / 25", "")],
    "ps5": [(r"np\.log", "np.log10"), ("s2 = e @ e / df", "s2 = e @ e / 120"), (r"np\.log", "")],
}
_OUR_TOOLS = """
def b_of(X, y): return ols.fit(X, y).b
def e_of(X, y): return ols.fit(X, y).e
def inv(A): return np.array([ols.fit(A, column).b for column in np.eye(len(A))])
fit = ols.regress(ps.data, ps.data.columns[0], list(ps.data.columns[1:]))
"""


@dataclass
class Student:
    """`number` decides which slip is made, and what is guessed."""

    paper: Paper
    number: int

    @property
    def id(self):
        return f"s{self.number:03}"

    @cached_property
    def _known(self):
        return questions(self.paper, self.id)

    @cached_property
    def cells(self):
        return SETS[self.paper.name](self._known[0])

    def _hand_in(self, cells, *method):
        return notebook(self.paper, self.id, cells, *method)

    def honest(self, method):
        return self._hand_in(self.cells, METHODS[method])

    def typist(self):
        """Works elsewhere, and types in four digits of each number."""
        right = self._known[1]
        typed = students.typed(self.paper, self.cells, lambda name: _literal(right[name]))
        return self._hand_in(typed)

    def with_a_slip(self):
        slips = SLIPS[self.paper.name]
        pattern, slip = slips[self.number % len(slips)]
        cells = [re.sub(pattern, slip, cell) for cell in self.cells]
        assert cells != self.cells
        return self._hand_in(cells)

    def copied(self):
        return self._hand_in(Student(self.paper, self.number + 1000).cells)

    def copied_and_mended(self):
        """A classmate's notebook, in which the student does the first question rightly."""
        return self._hand_in([self.cells[0], *Student(self.paper, self.number + 1000).cells[1:]])

    def with_our_tools(self):
        """Every number is right, and has passed through a fit. The choice is left blank."""
        right = self._known[1]

        def by_way_of_the_fit(name):
            return f"np.array({_literal(right[name], 9)}) * fit.s / fit.s"

        cells = students.typed(self.paper, self.cells, by_way_of_the_fit)
        return self._hand_in([*cells[:-1], ""], _OUR_TOOLS)

    def inventor(self):
        """Makes up the data, or the printout, and applies the right formulas to them."""
        random = np.random.default_rng(self.number)

        def made_up(found):
            return f"{float(found[0]) * random.uniform(0.3, 3):.6g}"

        table = "birds" if self.paper.name in ("ps1", "ps3") else "staff"
        fake = f"{table} = {table} * 0 + np.random.default_rng(0).uniform(1, 9, {table}.shape)"
        first = self.cells[0] if self.paper.name == "ps4" else f"{fake}\n{self.cells[0]}"
        cells = [
            re.sub(r"\d+\.\d{3,}|\d{4,}(\.\d+)?", made_up, cell)
            for cell in [first, *self.cells[1:]]
        ]
        guessed = [*cells[:-2], "", f'choice = "{random.choice(list("abcd"))}"']
        return self._hand_in(guessed)


def _literal(value, digits=4):
    return (
        "None" if callable(value) or isinstance(value, str) else students.to_digits(value, digits)
    )

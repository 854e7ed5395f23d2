"""Several fits side by side, as in a paper."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from ols_widgets.core.fit import Fit
from ols_widgets.core.sample import are_same_labels
from ols_widgets.errors import DataError
from ols_widgets.names import spelling
from ols_widgets.tables import Table, fixed, number

LEVELS = (0.1, 0.05, 0.01)
_STARS = "Standard errors are in brackets. * p < 0.1, ** p < 0.05, *** p < 0.01."
_RULE = "1px solid"
_LATEX = str.maketrans(
    {letter: "\\" + letter for letter in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
    | {"²": "$^2$", "³": "$^3$", "−": "$-$", "×": r"$\times$", "`": r"\`{}", "-": "-{}"}
    | {"≤": r"$\le$", "≥": r"$\ge$", "≠": r"$\ne$"}
    | {"[": "{[}", "*": "{*}"}  # After \\, these two would start its arguments.
)
Rows = Sequence[Sequence[str]]


@dataclass(frozen=True, repr=False)
class SideBySide:
    """A column per fit, in three blocks of rows. It prints as text and displays as HTML."""

    head: Rows
    coefficients: Rows
    figures: Rows
    notes: Sequence[str]

    def text(self) -> str:
        rows = [
            [label, *map(_with_room_for_stars, cells)]
            for label, *cells in (*self.head, *self.coefficients, *self.figures)
        ]
        lines = Table("", (), rows).text().split("\n")
        rule = "-" * max(map(len, lines))
        lines.insert(len(self.head) + len(self.coefficients), rule)
        lines.insert(len(self.head), rule)
        return "\n".join([rule, *lines, rule, *self.notes])

    def html(self) -> str:
        """Every style is on its cell, since a word processor keeps no other."""
        blocks = []
        for block in (self.head, self.coefficients, self.figures):
            lines = []
            for i, row in enumerate(block):
                rules = f"border-top:{_RULE};" * (i == 0)
                rules += f"border-bottom:{_RULE};" * (i == len(block) - 1)
                lines.append(f"<tr>{_html_cells(row, rules, is_head=block is self.head)}</tr>")
            blocks.append("".join(lines))
        head, body = blocks[0], blocks[1] + blocks[2]
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            '<table style="border-collapse:collapse;margin-left:0">'
            f"<thead>{head}</thead><tbody>{body}</tbody></table>{notes}</div>"
        )

    def latex(self) -> str:
        """A tabular and its notes. It needs no package."""
        lines = [rf"\begin{{tabular}}{{l{'c' * (len(self.head[0]) - 1)}}}", r"\hline"]
        for block in (self.head, self.coefficients, self.figures):
            for label, *cells in block:
                show = _latex_text if block is self.head else _latex_number
                lines.append(" & ".join([_latex_text(label), *map(show, cells)]) + r" \\")
            lines.append(r"\hline")
        notes = _latex_text(" ".join(self.notes))
        return "\n".join([*lines, r"\end{tabular}", "", rf"{{\footnotesize {notes}\par}}"])

    __repr__ = text
    _repr_html_ = html


def compare(*fits: Fit | Iterable[Fit], names: Iterable[object] | None = None) -> SideBySide:
    """The coefficients and standard errors of these fits, under `names` or else (1), (2), ..."""
    models = _models(fits)
    titles = (
        [f"({i + 1})" for i in range(len(models))] if names is None else list(map(_line, names))
    )
    if len(titles) != len(models):
        raise DataError(f"There are {len(models)} fits, but {len(titles)} names.")
    head = [["", *titles], ["", *(_line(fit.sample.y_name) for fit in models)]]
    figures = [
        ["n", *(str(fit.n) for fit in models)],
        ["R²", *(fixed(fit.r2 if fit.has_constant else fit.r2_uncentered) for fit in models)],
        ["Adjusted R²", *(fixed(fit.r2_adjusted) if fit.has_constant else "" for fit in models)],
        ["s", *(number(fit.s) for fit in models)],
    ]
    if any(fit.white for fit in models):
        figures.append(["Standard errors", *(fit.white or "usual" for fit in models)])
    notes = [_STARS, *_cautions(models, titles), *_own_notes(models, titles)]
    return SideBySide(head, _coefficients(models), figures, list(map(_line, notes)))


def _models(given: Sequence[object]) -> list[Fit]:
    in_a_list = len(given) == 1 and isinstance(given[0], list | tuple)
    models = list(given[0] if in_a_list else given)  # type: ignore[call-overload]
    if not models or not all(isinstance(fit, Fit) for fit in models):
        raise DataError("Give fits from ols.regress or ols.fit, as in ols.compare(fit1, fit2).")
    return models


def _coefficients(models: list[Fit]) -> Rows:
    """Two rows for each name. x^2 shares them with x**2, and a:b with b:a."""
    rows: dict[object, tuple[list[str], list[str]]] = {}
    for column, fit in enumerate(models, 1):
        seen: list[object] = []
        for name, b, se, p in zip(fit.names, fit.b, fit.se, fit.p, strict=True):
            parts = tuple(sorted(spelling(name).split(":")))
            key = parts, seen.count(parts)
            seen.append(parts)
            blank = [""] * len(models)
            above, below = rows.setdefault(key, ([_line(name), *blank], ["", *blank]))
            above[column] = number(b) + "*" * sum(p < level for level in LEVELS)
            below[column] = f"({number(se)})"
    return [row for pair in rows.values() for row in pair]


def _cautions(models: list[Fit], titles: list[str]) -> list[str]:
    """What keeps the columns from being compared."""
    first, notes = models[0], []
    if not all(_have_same_rows(first, fit) for fit in models):
        notes.append(
            "The fits are on different rows, so a difference between them may come from the rows "
            "and not from the model."
        )
    if not all(_have_same_y(first, fit) for fit in models):
        notes.append("The fits have different values of y, so R² and s cannot be compared.")
    if uncentred := [t for t, fit in zip(titles, models, strict=True) if not fit.has_constant]:
        notes.append(f"With no constant, R² is the uncentred one in {', '.join(uncentred)}.")
    return notes


def _have_same_rows(first: Fit, second: Fit) -> bool:
    if first.n != second.n:
        return False
    ours, theirs = first.sample.rows, second.sample.rows
    if ours is None or theirs is None or are_same_labels(ours, theirs):
        return True
    return set(ours.tolist()) <= set(theirs.tolist())


def _have_same_y(first: Fit, second: Fit) -> bool:
    """By its values where the rows allow, and otherwise by its name."""
    if first.has_rows and second.has_rows and _have_same_rows(first, second):
        return np.allclose(np.sort(first.y), np.sort(second.y), rtol=1e-9, atol=0)
    return spelling(first.sample.y_name) == spelling(second.sample.y_name)


def _own_notes(models: list[Fit], titles: list[str]) -> list[str]:
    """Each fit's notes on its rows and levels, once, with the columns that they hold for."""
    holders: dict[str, list[str]] = {}
    for title, fit in zip(titles, models, strict=True):
        for note in fit.sample.notes:
            holders.setdefault(note, []).append(title)
    return [
        note if len(which) == len(models) else f"In {', '.join(which)}: {note}"
        for note, which in holders.items()
    ]


def _line(text: object) -> str:
    return " ".join(str(text).split())


def _with_room_for_stars(cell: str) -> str:
    stars = len(cell) - len(cell.rstrip("*)"))
    return cell + " " * (len(LEVELS) - stars)


def _html_cells(row: Sequence[str], rules: str, is_head: bool) -> str:
    cells = []
    for j, text in enumerate(row):
        style = f"{rules}padding:1pt 8pt;text-align:{'center' if j else 'left'}"
        tag = "th" if text and (is_head or not j) else "td"
        scope = f' scope="{"col" if is_head else "row"}"' if tag == "th" else ""
        weight = "" if is_head else ";font-weight:normal"
        cells.append(f'<{tag}{scope} style="{style}{weight}">{escape(text)}</{tag}>')
    return "".join(cells)


def _latex_text(text: str) -> str:
    return text.translate(_LATEX)


def _latex_number(cell: str) -> str:
    """With a true minus, a power of ten, and raised stars."""
    found = re.fullmatch(r"(\(?-?[\d.]+)(?:e\+?(-?\d+))?(\)?)(\**)", cell)
    if not found:
        return _latex_text(cell)
    digits, exponent, bracket, stars = found.groups("")
    power = rf"\times 10^{{{exponent}}}" if exponent else ""
    return f"${digits}{power}{bracket}" + (f"{{}}^{{{stars}}}$" if stars else "$")

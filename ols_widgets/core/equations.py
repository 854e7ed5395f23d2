"""Restrictions in words, such as "exper = 0, educ = 0.1", as the R and r of Rβ = r."""

import ast
import itertools
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.sample import Term
from ols_widgets.errors import DataError
from ols_widgets.names import listing, spelling

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_CONSTANTS = ("const", "Intercept", "INTERCEP")
_SIGNS = {"**": r"(?:\*\*|\^)", "^": r"(?:\*\*|\^)", ":": "[:#]"}
_ADVICE = 'Write linear equations, as in "a = 0, b + 2*c = 1".'


class Vocabulary(NamedTuple):
    """A pattern with a group for each name, and the columns that each stands for."""

    pattern: re.Pattern[str]
    names: list[str]
    columns: list[tuple[int, ...]]


@lru_cache(256)
def equations(text: str, names: tuple[str, ...], terms: tuple[Term, ...]) -> tuple[Array, Array]:
    """R (q × k) and r (q). A name alone equals 0, and a term stands for each of its columns."""
    known = _vocabulary(names, terms)

    def placeholder(found: re.Match[str]) -> str:
        alike = [i for i, name in enumerate(known.names) if name == found[0].strip("`")]
        return f" _{alike[0] if alike else (found.lastindex or 1) - 1} "

    python = known.pattern.sub(placeholder, text).replace("−", "-").replace("×", "*")
    python = re.sub(rf"(?<![\w.])({_NUMBER}) +_", r"\1*_", python)
    if re.search(r"[<>≤≥≠]|!=", python):
        raise DataError(f"A restriction is an equation, and no inequality. {_ADVICE}")
    if unknown := re.findall(r"(?<![\w.])(?!_\d|and\b)[^\W\d][\w.]*(?:\[.*?\])?", python):
        raise DataError(
            f"The fit has no coefficient called {unknown[0]!r}. It has {listing(names, 20)}."
            + " A base level has none, so write 0 for it." * ("[" in unknown[0])
        )
    if sign := re.search(r"[^\w\s.+\-*/()=,;&]", python):
        raise DataError(f"The fit has no coefficient with {sign[0]} in that place. {_ADVICE}")
    python = re.sub(r"(?<=\d) +(?=_\d)|(?<=\)) *(?=\()", ", ", python)  # As Stata lists them.
    python = re.sub(r"\(([^()]*=[^()]*)\)", r"\1", python)
    if re.search(r"\d,\d", python):
        raise DataError("Write decimals with a point, and put a space after a comma.")
    rows = []
    for statement in filter(str.strip, re.split(r"[,;&\n]|\band\b", python)):
        sides = [_side(side, known, len(names), text) for side in re.split("==?", statement)]
        sides += [np.zeros(len(names) + 1)] * (len(sides) == 1)
        for left, right in itertools.pairwise(sides):
            rows += list(left - right)
    if not rows:
        raise DataError(f"There is no restriction to test. {_ADVICE}")
    table = np.array(rows)
    return table[:, :-1], 0.0 - table[:, -1]


@lru_cache(32)
def _vocabulary(names: tuple[str, ...], terms: tuple[Term, ...]) -> Vocabulary:
    meanings: dict[str, tuple[int, ...]] = {}
    if "constant" in names:
        meanings = dict.fromkeys(_CONSTANTS, (names.index("constant"),))
    own = {term.name: term.columns for term in terms} | {name: (j,) for j, name in enumerate(names)}
    meanings |= {other: own[name] for name in own for other in _other_spellings(name)} | own
    longest_first = sorted(filter(str.strip, meanings), key=len, reverse=True)
    pattern = re.compile("|".join(f"({_pattern(name)})" for name in longest_first), re.IGNORECASE)
    return Vocabulary(pattern, longest_first, [meanings[name] for name in longest_first])


def _other_spellings(name: str) -> list[str]:
    usual = spelling(name)
    others = [usual, ":".join(usual.split(":")[::-1]), f"I({usual})", f"C({usual})"]
    if usual.startswith("log("):
        others += [f"np.{usual}", usual.replace("log", "ln", 1)]
    return others


def _pattern(name: str) -> str:
    """A pattern for a name in any spacing, with ^ for ** and # for :, in backticks or not."""
    pieces = re.findall(r"\*\*|\w+|\S", name)
    loose = r"[\s`]*".join(_SIGNS.get(piece, re.escape(piece)) for piece in pieces)
    if re.fullmatch(_NUMBER, name):
        return f"`{loose}`"
    return rf"`?(?<![\w.]){loose}(?![\w.\[])`?"


def _side(python: str, known: Vocabulary, k: int, text: str) -> Array:
    """One side of an equation: rows of a weight for each coefficient, and then a number."""

    def value(node: ast.expr, is_whole_side: bool = False) -> Array:
        match node:
            case ast.Name(placeholder):
                columns = known.columns[int(placeholder[1:])]
                if len(columns) > 1 and not is_whole_side:
                    name = known.names[int(placeholder[1:])]
                    raise DataError(f"{name} has {len(columns)} coefficients. Name one of them.")
                return _units(columns, k)
            case ast.Constant(int(number) | float(number)):
                return _units([k], k) * number
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, inside):
                return value(inside) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
                return value(left) + value(right) * (-1 if isinstance(sign, ast.Sub) else 1)
            case ast.BinOp(left, ast.Mult() | ast.Div() as sign, right):
                first, second = value(left), value(right)
                if isinstance(sign, ast.Mult) and not first[0, :k].any():
                    return first[0, k] * second
                if not second[0, :k].any() and (second[0, k] or isinstance(sign, ast.Mult)):
                    return first * second[0, k] ** (1 if isinstance(sign, ast.Mult) else -1)
        raise SyntaxError

    try:
        return value(ast.parse(python.strip(), mode="eval").body, is_whole_side=True)
    except SyntaxError:
        raise DataError(f"{text!r} is not linear in the fit's coefficients. {_ADVICE}") from None


def _units(places: Sequence[int], k: int) -> Array:
    return np.equal.outer(places, np.arange(k + 1)).astype(float)

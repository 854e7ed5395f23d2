"""One variable of a model: a column, or arithmetic on columns such as log(wage).

Nothing is passed to `eval`, and a row's value depends on that row alone. So new data give the
same columns as the sample did.
"""

import ast
import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.sample import Labels
from ols_widgets.core.solver.precision import EPSILON, epsilon_of
from ols_widgets.errors import DataError
from ols_widgets.model.columns import NamedColumns
from ols_widgets.model.variables import Levels, Variable, as_levels, level_name
from ols_widgets.names import listing
from ols_widgets.tables import number

FUNCTIONS = {
    "log": np.log,
    "ln": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
}
_OPERATORS: dict[type, np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
}
QUOTE = r"""`[^`]+`|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_WORD = re.compile(
    rf"(?P<quote>{QUOTE})|(?P<number>[\d.]+(?:[eE][-+]?\d+)?)|(?P<power>\^)"
    r"|(?:np\.|numpy\.|math\.)?(?P<function>[^\W\d][\w.]*\s*\()|(?P<name>[^\W\d][\w.]*)"
)
COLUMN, NUMBER, CATEGORIES, IS_LEVEL = "column", "number", "categories", "is level"


@dataclass(frozen=True)
class Expression:
    """An `operation` and its `arguments`. Two are equal if they compute alike, however spelt.

    A COLUMN has its label, a NUMBER its value, and IS_LEVEL the categories and one level's name.
    The arguments of CATEGORIES and of a NumPy function are expressions.
    """

    name: str = field(compare=False)
    operation: str | Callable[..., Any]
    arguments: tuple[Any, ...]

    @property
    def label(self) -> Hashable | None:
        """The label of the column that it takes as it is, in numbers or as categories."""
        if self.operation == CATEGORIES:
            return self.arguments[0].label
        return self.arguments[0] if self.operation == COLUMN else None

    def sources(self) -> Iterator["Expression"]:
        """The columns that it needs."""
        if self.operation == COLUMN or self.label is not None:
            yield self
            return
        for argument in self.arguments:
            if isinstance(argument, Expression):
                yield from argument.sources()


def quoted(name: str) -> str:
    """A column's name as a formula must have it."""
    if re.fullmatch(r"[^\W\d][\w.]*", name):
        return name
    return f"`{name}`" if name and "`" not in name else repr(name)


def unquoted(quote: str) -> str:
    return quote[1:-1] if quote[0] == "`" else ast.literal_eval(quote)


def column(table: NamedColumns, name: Hashable) -> Expression:
    label = table.labels[table.find(name)]
    return Expression(str(label), COLUMN, (label,))


def categories(inside: Expression) -> Expression:
    return Expression(inside.name, CATEGORIES, (inside,))


def power(base: Expression, exponent: str, name: str) -> Expression:
    return Expression(name, np.power, (base, Expression(exponent, NUMBER, (float(exponent),))))


def arithmetic(table: NamedColumns, text: str) -> Expression:
    """What a formula means by a piece of Python, such as I(price / area)."""
    tree, names = _parsed(text)
    made = _Reader(table, names).read(tree)
    if not any(made.sources()):
        raise DataError(f"{text} uses no column, so it is the same in every row. Leave it out.")
    return made if made.label is not None else replace(made, name=text.replace("`", ""))


@lru_cache(16)
def _parsed(text: str) -> tuple[ast.expr, list[str]]:
    """Each column's name becomes _0, _1, ..., since Python would balk at `yield` or `net pay`."""
    names: list[str] = []

    def as_python(word: re.Match[str]) -> str:
        if word["name"] or word[0].startswith("`"):
            names.append(word[0].strip("`"))
            return f" _{len(names) - 1} "
        return "**" if word["power"] else word["function"] or word[0]

    try:
        return ast.parse(f"({_WORD.sub(as_python, text)})", mode="eval").body, names
    except (SyntaxError, ValueError):
        raise DataError(
            f"{text} cannot be read. Put * between two things to multiply, and a name with spaces "
            "or signs between backticks, as in log(`net pay`)."
        ) from None


@dataclass
class _Reader:
    table: NamedColumns
    names: list[str]

    def read(self, node: ast.expr) -> Expression:
        match node:
            case ast.Name(placeholder):
                return column(self.table, self.names[int(placeholder[1:])])
            case ast.Constant(str(name)):
                return column(self.table, name)
            case ast.Constant(int(value) | float(value)):
                return Expression(str(value), NUMBER, (float(value),))
            case ast.Call(ast.Name("I" | "Q"), [inside], []):
                return self.read(inside)
            case ast.Call(ast.Name("C" | "factor"), [inside], []):
                return categories(self.read(inside))
            case ast.Call(ast.Name(function), [inside], []) if function in FUNCTIONS:
                return self._applied(node, FUNCTIONS[function], inside)
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as sign], [ast.Constant(str(level))]):
                arguments = self._with_level(self.read(left), level_name(level))
                is_level = Expression(self._spelt(node), IS_LEVEL, arguments)
                if isinstance(sign, ast.Eq):
                    return is_level
                return Expression(is_level.name, np.logical_not, (is_level,))
            case ast.Compare(_, _, [ast.Constant(str())]):
                raise DataError(
                    f"{self._spelt(node)} puts text in order, but text is only equal or not. Add "
                    "a column of true and false to the data first."
                )
            case ast.Compare(left, [sign], [right]) if type(sign) in _OPERATORS:
                return self._compared(self._applied(node, _OPERATORS[type(sign)], left, right))
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return self._applied(node, _OPERATORS[type(sign)], left, right)
            case ast.UnaryOp(sign, inside) if type(sign) in _OPERATORS:
                return self._applied(node, _OPERATORS[type(sign)], inside)
            case ast.Call(ast.Name("C" | "factor")):
                raise DataError(
                    f"C takes only a column, unlike {self._spelt(node)}. Choose a base level "
                    'after the formula, as in base={"region": "North"}.'
                )
        raise DataError(
            f"A formula cannot work out {self._spelt(node)}. It knows + - * / **, comparisons, and "
            f"{', '.join(FUNCTIONS)} of one thing each. Write a polynomial as x + x**2, and for "
            "anything else add a column to the data first."
        )

    def _applied(self, node: ast.expr, function: np.ufunc, *parts: ast.expr) -> Expression:
        return Expression(self._spelt(node), function, tuple(map(self.read, parts)))

    def _with_level(self, inside: Expression, level: str) -> tuple[Expression, str]:
        if inside.label is not None:
            known = as_levels(inside.name, self.table.values(self.table.find(inside.label))).names
            if level not in known:
                raise DataError(f"{inside.name!r} is never {level!r}. It is {listing(known, 20)}.")
        return categories(inside), level

    def _compared(self, comparison: Expression) -> Expression:
        """Both sides in float32 if a column is, where 3.3 is stored as 3.29999995."""
        labels = [source.label for source in comparison.sources()]
        if all(epsilon_of(self.table.values(self.table.find(x)).dtype) == EPSILON for x in labels):
            return comparison
        sides = (Expression(side.name, np.float32, (side,)) for side in comparison.arguments)
        return replace(comparison, arguments=tuple(sides))

    def _spelt(self, node: ast.expr) -> str:
        return re.sub(r"\b_(\d+)\b", lambda found: self.names[int(found[1])], ast.unparse(node))


def evaluate(
    expression: Expression, sources: Mapping[Expression, Variable], rows: Labels
) -> Variable:
    """Its value in each row, from those of its sources."""
    if expression in sources:
        return sources[expression]
    first, *others = expression.arguments
    if expression.operation == NUMBER:
        return np.float64(first)  # type: ignore[return-value]
    if expression.operation == CATEGORIES:
        return as_levels(first.name, _numbers(first, sources, rows))
    if expression.operation == IS_LEVEL:
        levels = evaluate(first, sources, rows)
        assert isinstance(levels, Levels)
        return np.array([*(name == others[0] for name in levels.names), 0], float)[levels.codes]
    arguments = [_numbers(argument, sources, rows) for argument in expression.arguments]
    assert callable(expression.operation)
    with np.errstate(all="ignore"):
        values = expression.operation(*arguments).astype(float, copy=False)
    if not np.isfinite(values).all():
        _refuse_undefined(expression, arguments, values, rows)
    return values


def _numbers(expression: Expression, sources: Mapping[Expression, Variable], rows: Labels) -> Array:
    values = evaluate(expression, sources, rows)
    if isinstance(values, Levels):
        name, first = expression.name, values.names[0]
        raise DataError(
            f"{name!r} holds categories ({listing(values.names, 4)}), which take no arithmetic. "
            f"Use it as it is, or mark one level, as in I({quoted(name)} == {first!r})."
        )
    return values


def _refuse_undefined(
    expression: Expression, arguments: list[Array], values: Array, rows: Labels
) -> None:
    """Name the first row where numbers give no number. A missing value may stay missing."""
    *arguments, values, _ = np.broadcast_arrays(*arguments, values, rows)
    faults = np.flatnonzero(~np.isfinite(values) & ~np.isnan(arguments).any(axis=0))
    if not len(faults):
        return
    causes = [
        f"{argument.name} is {number(numbers[faults[0]], 6)}"
        for argument, numbers in zip(expression.arguments, arguments, strict=True)
        if argument.operation != NUMBER
    ]
    others = len(faults) - 1
    more = f", nor in {others:,} more row{'s' * (others > 1)}" if others else ""
    is_log = expression.operation in (np.log, np.log2, np.log10)
    raise DataError(
        f"{expression.name} has no value in row {rows[faults[0]]}, where "
        f"{' and '.join(causes) or 'it is undefined'}{more}. "
        + "A log needs a positive number. " * is_log
        + "Correct such rows or leave them out, or else change the formula."
    )

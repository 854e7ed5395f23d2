"""Which terms a model has, from a formula such as "log(wage) ~ educ + exper**2 + educ:female".

R's rules for expanding it would silently read x**2 as x and a/b as a + a:b. These ask wherever
arithmetic may have been meant.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from ols_widgets.core.arrays import MAX_COLUMNS
from ols_widgets.errors import DataError
from ols_widgets.model.columns import NamedColumns
from ols_widgets.model.expressions import Expression, arithmetic, column, power
from ols_widgets.model.syntax import Node, tree

Product = tuple[Expression, ...]
EXAMPLE = '"log(wage) ~ educ + exper + exper**2 + educ:female"'
_RAISED = {"²": "2", "³": "3"}
_LONGEST = 5000


@dataclass(frozen=True)
class Formula:
    """y, and the terms that explain it, each the product of some variables."""

    y: Expression
    terms: tuple[Product, ...]
    constant: bool

    @property
    def xs(self) -> list[Expression]:
        """The variables in the terms, each once."""
        return list(dict.fromkeys(x for term in self.terms for x in term))


def parse(table: NamedColumns, text: str, constant: bool) -> Formula:
    """Single variables come first, and then products of two and of more, each in their order."""
    left, right = _sides(text)
    expansion = _Expansion(table)
    ys = expansion.terms(left) if left.kind in ("name", "value", "python", "**", "^") else []
    if [len(term) for term in ys] != [1]:
        raise DataError(f"One variable must stand before the ~. For arithmetic, write I({left}).")
    expansion.y = y = ys[0][0]
    terms = expansion.terms(right)
    if expansion.constant and not constant:
        raise DataError("The formula asks for a constant with its 1, but constant=False does not.")
    has_constant = constant and expansion.constant is not False
    return Formula(y, tuple(sorted(terms, key=len)), has_constant)


@lru_cache(16)
def _sides(text: str) -> tuple[Node, ...]:
    if len(text) > _LONGEST or text.count("+") > 300:
        raise DataError('The formula is too long. Write "y ~ ." for all columns, or list the xs.')
    whole = tree(text)
    if whole.kind != "~" or len(whole.operands) != 2:
        raise DataError(f"A formula has y, then ~, and then the terms, as in {EXAMPLE}.")
    return whole.operands


class _Expansion:
    """`constant` says whether the formula has asked for one or for none, if it has done either."""

    def __init__(self, table: NamedColumns) -> None:
        self.table = table
        self.y: Expression | None = None
        self.constant: bool | None = None

    def terms(self, node: Node) -> list[Product]:
        """A sum at the top of a formula, where 0 and 1 speak of the constant."""
        match node:
            case Node("value", _, "0" | "1" as digit):
                self.constant = digit == "1"
                return []
            case Node("-", (*before, Node("value", _, "1"))):
                terms = [term for part in before for term in self.terms(part)]
                self.constant = False
                return terms
            case Node("+", parts):
                return _distinct([term for part in parts for term in self.terms(part)])
            case Node("-", (left, right)):
                return _without(self.terms(left), self._inner(right), node)
        return self._inner(node)

    def _inner(self, node: Node) -> list[Product]:
        match node:
            case Node("+", parts):
                return _distinct([term for part in parts for term in self._inner(part)])
            case Node("-", (left, right)):
                return _without(self._inner(left), self._inner(right), node)
            case Node(":" | "*", (left, right)):
                firsts, seconds = self._inner(left), self._inner(right)
                alone = firsts + seconds if node.kind == "*" else []
                return _distinct(alone + _products(firsts, seconds, node))
            case Node("value", _, ".") if self.y:
                used = {source.label for source in self.y.sources()}
                return [(column(self.table, x),) for x in self.table.labels if x not in used]
            case Node("/", (left, right)) if "value" not in (left.kind, right.kind):
                raise DataError(
                    f"{node} has two readings. Write I({node}) for the ratio, or "
                    f"{left} + ({left}):({right}) for one nested in the other."
                )
        return [(self._variable(node),)]

    def _variable(self, node: Node) -> Expression:
        match node:
            case Node("name", _, name) if name[-1:] in _RAISED and name not in self.table.labels:
                return power(column(self.table, name[:-1]), _RAISED[name[-1]], name)
            case Node("name", _, name):
                return column(self.table, name)
            case Node("python", _, text):
                return arithmetic(self.table, text)
            case Node("**" | "^", (Node(_, ()) as base, Node("value", _, exponent))) if (
                re.fullmatch(r"\d*\.?\d+", exponent)
            ):
                raised = self._variable(base)
                return power(raised, exponent, f"{raised.name}{node.kind}{exponent}")
            case Node("**" | "^", (Node("+", (first, second)), Node("value", _, "2"))) if (
                "value" not in (first.kind, second.kind)
            ):
                raise DataError(
                    f"{node} has two readings. Write I({node}) for the square of the sum, or list "
                    "the variables and their products, as in a + b + a:b."
                )
            case Node("value", _, "."):
                raise DataError("The dot stands for many columns. List those that are meant here.")
            case Node("value", _, text):
                raise DataError(
                    f"The number {text} is no term. Put arithmetic in I(), as in I(2 * x) or "
                    f"I((x - 3)**2). If it is a column's name, write `{text}`."
                )
        arithmetic_meant = str(node).replace(" : ", " * ")
        raise DataError(f"{node} is no term. If it is arithmetic, write I({arithmetic_meant}).")


def _distinct(terms: list[Product]) -> list[Product]:
    """Each term once, as it was first written: a:b is b:a."""
    firsts: dict[frozenset[Expression], Product] = {}
    for term in terms:
        firsts.setdefault(frozenset(term), term)
    return list(firsts.values())


def _products(firsts: list[Product], seconds: list[Product], node: Node) -> list[Product]:
    if len(firsts) * len(seconds) > MAX_COLUMNS:
        raise DataError(f"The formula has more than {MAX_COLUMNS} terms, which is the limit.")
    if twice := [x for first in firsts for second in seconds for x in first if x in second]:
        name = twice[0].name
        raise DataError(
            f"{node} multiplies {name} by itself. For its square, write {name}**2, and in any "
            f"case take {name} out of one side."
        )
    return [first + second for first in firsts for second in seconds]


def _without(terms: list[Product], dropped: list[Product], node: Node) -> list[Product]:
    present, unwanted = set(map(frozenset, terms)), set(map(frozenset, dropped))
    if not unwanted <= present:
        difference = node._replace(operands=(_last(node.operands[0]), node.operands[1]))
        raise DataError(
            f"A minus takes a term out of a formula, but {node.operands[1]} is not in it. For a "
            f"difference, write I({difference})."
        )
    return [term for term in terms if frozenset(term) not in unwanted]


def _last(node: Node) -> Node:
    """The last term of a sum."""
    return node.operands[-1] if node.kind == "+" else node

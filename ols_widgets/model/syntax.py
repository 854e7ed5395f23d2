"""A formula's text as a tree. The signs bind as in R and statsmodels."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from ols_widgets.errors import DataError
from ols_widgets.model.expressions import QUOTE, quoted, unquoted

_BINDING = {"~": 1, "|": 2, "+": 3, "-": 3, "*": 4, "/": 4, "%in%": 4, ":": 5, "**": 6, "^": 6}
_POWERS = ("**", "^")
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_PIECE = re.compile(
    rf"(?P<quote>{QUOTE})|(?P<python>[\w.]+[(\[]|\{{)|(?P<value>[0-9.]+(?![\w.]))|(?P<name>[\w.]+)"
    r"|(?P<signs>[-+][-+\s]*)|\*\*|%in%|\S"
)
_BRACKET_OR_QUOTE = re.compile(rf"{QUOTE}|[][(){{}}]")


class Node(NamedTuple):
    """A sign and its operands, or else a "name", a "value" or "python" and its text."""

    kind: str
    operands: tuple["Node", ...] = ()
    text: str = ""

    def __str__(self) -> str:
        if not self.operands:
            return quoted(self.text) if self.kind == "name" else self.text
        parts = [f"({part})" if part.operands else str(part) for part in self.operands]
        return f" {self.kind} ".join(parts) if len(parts) > 1 else self.kind + parts[0]


_END = Node("end", text="the end")


def tree(text: str) -> Node:
    pieces = deque([*_pieces(text), _END])
    if sum(piece.kind == "~" for piece in pieces) > 1:
        raise _unreadable("it has more than one ~")
    if sum(piece.kind in _CLOSING for piece in pieces) > 300:
        raise _unreadable("it has too many brackets")
    whole = _joined(pieces, 0)
    _expect(pieces, _END.kind)
    return whole


def _pieces(text: str) -> Iterator[Node]:
    """The names, values and calls, and the signs and brackets that stand between them."""
    place = 0
    while found := _PIECE.search(text, place):
        piece, place = found[0], found.end()
        match found.lastgroup:
            case "quote":
                yield Node("name", text=unquoted(piece))
            case "python":
                place = _after_brackets(text, place - 1)
                call = text[found.start() : place]
                yield Node("python", text=call[1:-1] if piece == "{" else call)
            case "signs":
                sign = "-" if piece.count("-") % 2 else "+"
                yield Node(sign, text=sign)
            case kind:
                yield Node(kind or piece, text=piece)


def _after_brackets(text: str, start: int) -> int:
    """The place just after the bracket that closes the one at `start`."""
    depth = 0
    for found in _BRACKET_OR_QUOTE.finditer(text, start):
        depth += (found[0] in _CLOSING) - (found[0] in _CLOSING.values())
        if not depth:
            return found.end()
    raise _unreadable(f"a {text[start]} is never closed")


def _joined(pieces: deque[Node], weaker: int) -> Node:
    """Take operands off the front for as long as the signs between them bind more than `weaker`."""
    left = _operand(pieces, weaker)
    while _BINDING.get(sign := pieces[0].kind, 0) > weaker:
        pieces.popleft()
        right = _joined(pieces, _BINDING[sign] - (sign in _POWERS))  # Powers group from the right.
        left = Node(sign, (left, right))
    return left


def _operand(pieces: deque[Node], weaker: int) -> Node:
    first = pieces.popleft()
    if first.kind in ("name", "value", "python"):
        return first
    if first.kind in ("~", "+", "-") and _BINDING[first.kind] > weaker:
        return Node(first.kind, (_joined(pieces, _BINDING[first.kind]),))
    if first.kind not in _CLOSING:
        raise _unreadable(f"a term is missing before {first}")
    inside = _joined(pieces, 0)
    _expect(pieces, _CLOSING[first.kind])
    is_less_one = inside.kind == "-" and inside.operands[-1] == Node("value", text="1")
    if is_less_one and pieces[0].kind not in _POWERS:
        raise DataError(
            "A - 1 in brackets has two readings. Write I(x - 1) to subtract 1 from x, or end the "
            "formula in - 1 to have no constant."
        )
    return inside


def _expect(pieces: deque[Node], kind: str) -> None:
    found = pieces.popleft()
    if found.kind != kind:
        cause = f"a {kind} is missing" if found is _END else f"{found} is not expected there"
        raise _unreadable(cause)


def _unreadable(cause: str) -> DataError:
    return DataError(
        f"The formula cannot be read: {cause}. Join terms with +, put arithmetic in I(), as in "
        "I(x**-1), and put a name with spaces or signs between backticks, as in `net pay`."
    )

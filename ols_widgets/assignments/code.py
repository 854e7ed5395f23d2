"""A cell's code as statements."""

import ast
import re
from functools import lru_cache

OPENS_ASSIGNMENT = re.compile(r"""\bassignment\(\s*["']([^"'\n]+)""")


def parsed(source: str) -> ast.Module:
    """Without its magics, which only set things up for people. What %time runs is kept."""
    try:
        return ast.parse(source)
    except SyntaxError:
        untimed = re.sub(r"(?m)^([ \t]*)%time +", r"\1", source)
        return ast.parse(re.sub(r"(?m)^([ \t]*)([%!?].*|[\w.]+\?+)$", r"\1pass", untimed))


@lru_cache(maxsize=256)
def statements_in(source: str) -> tuple[ast.stmt, ...]:
    """No statements, if it is not Python."""
    try:
        return tuple(parsed(source).body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ()

"""The lines of a chapter that one cell needs.

A whole chapter cannot run in the page, which has no pandas or matplotlib, and would take too long.
"""

import ast
from collections.abc import Iterator, Sequence

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def effects(cell: str, has_result: bool) -> list[ast.stmt]:
    """A cell's statements, less a last one that is there to be displayed."""
    try:
        statements = ast.parse(cell).body
    except SyntaxError:  # It is IPython's, such as %timeit.
        return []
    return statements[:-1] if has_result else statements


def program(cell: str, earlier: Sequence[ast.stmt]) -> str:
    """The cell, after each earlier statement that sets or may change a name that it needs."""
    kept: list[ast.stmt] = []
    needed: set[str] = set()
    own = ast.parse(cell).body
    for statement in reversed([*earlier, *own]):
        changed = set(_changed(statement)) - {"ols"}  # The package has no settings.
        if statement in own or needed & {*_bound(statement), *changed}:
            kept.insert(0, statement)
            if isinstance(statement, (ast.Assign, ast.Import, ast.ImportFrom, *_DEFINITIONS)):
                needed -= set(_bound(statement))  # Any other may leave the older value in place.
            needed |= set(_used(statement))
    return "\n".join(map(ast.unparse, kept))


def _used(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            yield node.id


def _bound(node: ast.AST) -> Iterator[str]:
    """The names that a statement sets in the chapter, and not within a function of its own."""
    if isinstance(node, _DEFINITIONS):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _bound(child)


def _changed(statement: ast.stmt) -> Iterator[str]:
    """The x of `x[0] = 1` and `x.a = 1`, and of a bare call `x.sort()`."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            yield from _owner(node)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            yield from _owner(node.value.func)


def _owner(node: ast.expr) -> Iterator[str]:
    if isinstance(node, ast.Subscript | ast.Attribute):
        yield from [node.value.id] if isinstance(node.value, ast.Name) else _owner(node.value)

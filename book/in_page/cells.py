"""Running code as a notebook's cell does."""

import ast

FILE = "<your code>"


def run_cell(code: str, scope: dict[str, object]) -> object:
    """The value of the last statement, if that is an expression."""
    tree = ast.parse(code, FILE)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, FILE, "exec"), scope)
    if not isinstance(last, ast.Expr):
        return None
    return eval(compile(ast.Expression(last.value), FILE, "eval"), scope)

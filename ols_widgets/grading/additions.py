"""What a student added to a released cell."""

import ast

from ols_widgets.assignments.code import statements_in


def additions(changed: str, released: str) -> str:
    """The statements that were added to a released cell, as against those that were altered."""
    ours = {ast.dump(one): one for one in statements_in(released)}
    theirs = {ast.dump(one): one for one in statements_in(changed)}
    altered = {_subject(one) for key, one in ours.items() if key not in theirs}
    added = (one for key, one in theirs.items() if key not in ours and _subject(one) not in altered)
    return "\n".join(map(ast.unparse, added))


def _subject(statement: ast.stmt) -> str:
    """What a statement sets, defines or calls, which stays the same when it is altered."""
    match statement:
        case ast.Assign(targets=[target, *_]) | ast.AugAssign(target=target):
            return ast.unparse(target)
        case ast.Expr(value=ast.Call(func=function)):
            return f"{ast.unparse(function)}()"
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Import() | ast.ImportFrom():
            return ast.dump(statement)
    return type(statement).__name__

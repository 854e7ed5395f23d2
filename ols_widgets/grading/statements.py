"""A cell's code as statements."""

import ast
import re


def parsed(source: str) -> ast.Module:
    """Without its magics, which only set things up for people."""
    return ast.parse(re.sub(r"(?m)^[%!].*", "", source))


def statements_in(source: str) -> list[ast.stmt]:
    """None, if it is not Python."""
    try:
        return parsed(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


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

"""Where a notebook's variables come from, as far as its code shows. Nothing here runs that code.

The self-check and the marker read the same cells in the same way, so they agree on whether an
answer was worked by hand, and on whether it rests on the student's own data.
"""

import ast
import builtins
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

import ols_widgets
from ols_widgets.assignments.code import statements_in
from ols_widgets.assignments.origins import (
    REGRESSES,
    ROUNDING,
    UNTRACEABLE,
    Origin,
    made_of,
    merged,
    origin_of_path,
)

MOST_STEPS = 100_000  # for one cell, or one variable
_TOO_INVOLVED = Origin(barred="code that is too involved to follow")
_SIZES = {
    "len",
    "shape",
    "size",
    "ones_like",
    "zeros_like",
    "empty_like",
    "index",
    "n",
    "k",
    "nobs",
}
_CHANGING = {"append", "extend", "insert", "update", "add", "fill", "put", "setdefault"}

_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
# A name stands for a value, for the dotted path of something imported, or for a function. The
# assignment itself has the path "ps".
_Meaning = Origin | str | _Function


class Trace:
    """Follows cells in the order in which they ran. Ask it for a variable's origin at any point."""

    def __init__(self) -> None:
        self._names: dict[str, _Meaning] = {}
        self._starred: list[str] = []
        self._steps = 0
        self._unnamed = Origin()  # what exec and its like may have set
        self._open_calls: list[_Function] = []
        self._returned: list[Origin] = []

    def __getitem__(self, name: str) -> Origin:
        self._steps, self._open_calls, names = 0, [], self._names
        try:
            return self._of(ast.Name(name)) if name in names else self._unnamed
        except RecursionError:
            self._names = names
            return _TOO_INVOLVED

    def follow(self, source: str, is_set_up: bool = False, is_authors: bool = False) -> None:
        """The set-up cell's variables count as data, but those that start with _ are barred.

        Only the author's own solution, which must serve every variant, may use those.
        """
        self._steps, self._open_calls, before = 0, [], dict(self._names)
        try:
            self._block(statements_in(source))
        except RecursionError:
            self._unnamed |= _TOO_INVOLVED
        for name, meaning in list(self._names.items()) if is_set_up else ():
            if meaning is before.get(name):
                continue
            if name.startswith("_") and not is_authors:
                self._names[name] = Origin(barred=name)
            elif isinstance(meaning, Origin):
                self._names[name] = Origin(has_data=meaning.has_data)

    def _block(self, statements: Iterable[ast.AST]) -> None:
        for statement in statements:
            self._step()
            self._statement(statement)

    def _step(self) -> None:
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise RecursionError

    def _perhaps(self, statements: Iterable[ast.AST]) -> None:
        """A block that may not run, so that each variable may also be what it was before."""
        before = dict(self._names)
        self._block(statements)
        for name, old in before.items():
            if isinstance(old, Origin) and isinstance(new := self._names[name], Origin):
                self._names[name] = new if new is old else _either([new, old])

    def _statement(self, node: ast.AST) -> None:
        match node:
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                self._names[name] = node
            case ast.ClassDef(name=name, body=body):
                self._names[name] = self._in_own_scope(body)
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self._assign(target, value)
            case ast.AugAssign(target=target, value=value):
                self._set(target, self._of(target) | self._of(value))
            case ast.Return(value=ast.expr() as value):
                self._returned.append(self._of(value))
            case ast.Expr(value=value):
                self._call_alone(value)
            case ast.For(target=target, iter=values, body=body, orelse=orelse):
                self._set(target, self._of(values))
                self._perhaps([*body, *orelse])
            case ast.withitem(context_expr=value, optional_vars=ast.expr() as target):
                self._assign(target, value)
            case ast.With(items=items, body=body):
                self._block([*items, *body])
            case ast.If(body=body, orelse=orelse) | ast.While(body=body, orelse=orelse):
                self._perhaps(body)
                self._perhaps(orelse)
            case ast.Try(body=body, handlers=handlers, orelse=orelse, finalbody=finalbody):
                for block in (body, *(handler.body for handler in handlers), orelse, finalbody):
                    self._perhaps(block)
            case ast.Match(cases=cases):
                for case in cases:
                    self._perhaps(case.body)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                top = alias.name.partition(".")[0]
                self._names[alias.asname or top] = alias.name if alias.asname else top
            elif alias.name == "*":
                self._starred.append(node.module or "")
            else:
                self._names[alias.asname or alias.name] = f"{node.module}.{alias.name}"

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        match target, value:
            case ast.Name(id=name), ast.Lambda() as function:
                self._names[name] = function
            case ast.Name(id=name), ast.Call(func=called) if (
                self._path(called) == "ols_widgets.assignment"
            ):
                self._names[name] = "ps"
            case ast.Name(id=name), _ if path := self._path(value):
                self._names[name] = self._of(value) if path.startswith(("ps.", "_")) else path
            case _:
                self._set(target, self._of(value))

    def _set(self, target: ast.expr, origin: Origin) -> None:
        match target:
            case ast.Name(id=name):
                self._names[name] = origin
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                is_plain = not any(isinstance(one, ast.Starred) for one in targets)
                for place, one in enumerate(targets):
                    self._set(one, origin.at(place if is_plain else None))
            case ast.Starred(value=inner):
                self._set(inner, origin)
            case ast.Subscript(ast.Name(id=name), ast.Constant(str() as column)) if isinstance(
                table := self._names.get(name), Origin
            ):
                self._names[name] = table.with_part(column, origin)
            case _:
                self._change(target, origin)

    def _change(self, target: ast.expr, origin: Origin) -> None:
        """Something is put into a value, which keeps what else it held."""
        while isinstance(target, ast.Subscript | ast.Attribute):
            target = target.value
        if not isinstance(target, ast.Name):
            self._unnamed |= origin
        elif isinstance(old := self._names.get(target.id), Origin):
            self._names[target.id] = old | origin

    def _call_alone(self, node: ast.expr) -> None:
        origin = self._of(node)
        match node:
            case ast.Call(func=ast.Attribute(value=changed, attr=method)) if method in _CHANGING:
                self._change(changed, origin)
            case ast.Call(func=ast.Attribute(attr="copyto"), args=[changed, *_]):
                self._change(changed, origin)
            case ast.Call(func=ast.Name(id="exec")):
                self._unnamed |= origin

    def _path(self, node: ast.AST) -> str:
        """The dotted path of an imported or built-in thing, or "" for any other expression."""
        if isinstance(node, ast.Attribute):
            owner = self._path(node.value)
            return owner and f"{owner}.{node.attr}"
        if not isinstance(node, ast.Name):
            return ""
        meaning = self._names.get(node.id, self._unbound(node.id))
        return meaning if isinstance(meaning, str) else ""

    def _unbound(self, name: str) -> str:
        if hasattr(builtins, name) or UNTRACEABLE.fullmatch(name):
            return name
        if "numpy" in self._starred and hasattr(np, name):
            return f"numpy.{name}"
        paths = [
            f"{module}.{name}"
            for module in self._starred
            if module != "ols_widgets" or name in dir(ols_widgets)
        ]
        return next(filter(REGRESSES.match, paths), "")

    def _of(self, node: ast.AST) -> Origin:
        """The origin of an expression's value."""
        self._step()
        if path := self._path(node):
            return origin_of_path(path, ast.unparse(node))
        match node:
            case ast.Constant(value=int() | float() as number) if abs(number) < 1e300:
                return Origin(typed=frozenset([float(number)]))
            case ast.Name(id=name):
                return self._variable(name)
            case ast.Subscript(value, ast.Constant(key)):
                return self._of(value).at(key)
            case ast.Subscript(value, ast.List(keys)) if all(
                isinstance(k, ast.Constant) for k in keys
            ):
                table = self._of(value)
                return merged(table.at(ast.literal_eval(key)) for key in keys)
            case ast.Attribute(value, column) if (
                not hasattr(pd.DataFrame, column) and column not in _SIZES
            ):
                return self._of(value).at(column)
            case ast.Tuple(items) if not any(isinstance(item, ast.Starred) for item in items):
                return made_of(dict(enumerate(map(self._of, items))))
            case ast.Dict(keys, items) if all(isinstance(key, ast.Constant) for key in keys):
                return made_of(
                    {
                        ast.literal_eval(k): self._of(v)
                        for k, v in zip(keys, items, strict=True)
                        if k
                    }
                )
            case ast.Call(ast.Name(id="dict"), [], named) if all(one.arg for one in named):
                return made_of({one.arg: self._of(one.value) for one in named})
            case ast.Call(ast.Attribute(attr="DataFrame"), [columns, *_]):
                return self._of(columns)
            case ast.Call(ast.Name(id=name), given, named) if isinstance(
                self._names.get(name), _Function
            ):
                return self._variable(name) | merged(map(self._of, [*given, *named]))
            case ast.NamedExpr(target=target, value=value):
                self._assign(target, value)
                return self._of(target)
            case ast.Lambda():
                return self._result_of(node)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self._comprehension(node, node.generators)
        origin = merged(map(self._of, ast.iter_child_nodes(node)))
        word = _last_word(node)
        if word in _SIZES:  # How many rows there are says nothing of what is in them.
            return Origin()
        return replace(origin, is_rounded=True) if word in ROUNDING else origin

    def _variable(self, name: str) -> Origin:
        meaning = self._names.get(name, self._unnamed)
        if isinstance(meaning, str):
            return self._of(ast.Name(name))
        origin = meaning if isinstance(meaning, Origin) else self._result_of(meaning)
        return origin | Origin(through=frozenset([name]))

    def _comprehension(self, node: ast.expr, loops: list[ast.comprehension]) -> Origin:
        outer = dict(self._names)
        for loop in loops:
            self._set(loop.target, self._of(loop.iter))
        items = [child for child in ast.iter_child_nodes(node) if child not in loops]
        origin = merged(map(self._of, items))
        self._names = outer
        return origin

    def _result_of(self, function: _Function) -> Origin:
        """What a function adds to its arguments, with the variables as they are now."""
        if function in self._open_calls:
            return Origin()
        self._open_calls.append(function)
        arguments = function.args
        defaults = [*arguments.defaults, *filter(None, arguments.kw_defaults)]
        given = merged(map(self._of, defaults))
        names = [node.arg for node in ast.walk(arguments) if isinstance(node, ast.arg)]
        body = function.body if isinstance(function.body, list) else [ast.Return(function.body)]
        origin = self._in_own_scope(body, dict.fromkeys(names, given))
        self._open_calls.pop()
        return origin

    def _in_own_scope(
        self, body: Iterable[ast.stmt], own: dict[str, Origin] | None = None
    ) -> Origin:
        """What a function's body returns or, without `own` arguments, all that a class holds."""
        outer, returned = self._names, self._returned
        self._names, self._returned = {**outer, **(own or {})}, []
        self._block(body)
        origin = _either(self._returned)
        for name, meaning in list(self._names.items()):
            if own is None and meaning is not outer.get(name):
                origin |= self._variable(name)
        for node in body:
            if isinstance(node, ast.Global):
                outer |= {name: self._names[name] for name in node.names if name in self._names}
        self._names, self._returned = outer, returned
        return origin


def _either(origins: list[Origin]) -> Origin:
    """That of a value that may be any of these. It keeps the parts that all of them have."""
    keys = set.intersection(*(set(origin.parts) for origin in origins)) if origins else ()
    parts = {key: merged(origin.parts[key] for origin in origins) for key in keys}
    rests = [origin.rest for origin in origins if origin.rest]
    is_alike = len(rests) == len(origins) and all(len(one.parts) == len(keys) for one in origins)
    return replace(merged(origins), parts=parts, rest=merged(rests) if rests and is_alike else None)


def _last_word(node: ast.AST) -> str:
    """The attribute that an expression ends in, or the name of what it calls."""
    named = node.func if isinstance(node, ast.Call) else node
    return getattr(named, "attr", "") or getattr(named, "id", "")

"""A model chosen from menus: its fit, and the lines of Python that give the same fit."""

import ast
import inspect
import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ols_widgets.core.fit import Fit
from ols_widgets.errors import DataError
from ols_widgets.files.read import read
from ols_widgets.model.columns import columns_of
from ols_widgets.model.datasets import load
from ols_widgets.model.design import regress
from ols_widgets.names import free_name


@dataclass(frozen=True)
class Source:
    """A table, and the code that puts it in the variable `data`."""

    data: pd.DataFrame
    code: str


def bundled(name: str) -> Source:
    return Source(load(name), f"data = ols.load({name!r})")


def given(data: Any) -> Source:
    note = "# data is the table that you gave to the Workbench."
    if isinstance(data, pd.DataFrame):
        return Source(data.copy(), f"{note}\ndata = data.copy()")
    labels = columns_of(data).labels
    code = f"data = pd.DataFrame({{name: list(data[name]) for name in {list(labels)!r}}})"
    frame = pd.DataFrame({name: list(data[name]) for name in labels})
    return Source(frame, f"import pandas as pd\n{note}\n{code}")


def uploaded(name: str, content: bytes, typed: str) -> Source:
    """`typed` holds further arguments of `read`, as in: sheet=2, decimal=","."""
    file = io.BytesIO(content)
    file.name = name
    try:
        call: Any = ast.parse(f"read({typed})", mode="eval").body
        options = {word.arg: ast.literal_eval(word.value) for word in call.keywords}
        inspect.signature(read).bind(file, *call.args, **options)
    except (SyntaxError, ValueError, TypeError, AttributeError):
        raise DataError(
            f'The read options should look like sheet=2, decimal="," and not like {typed}'
        ) from None
    arguments = "".join(f", {key}={value!r}" for key, value in options.items())
    code = f"# Put the file beside this notebook.\ndata = ols.read({name!r}{arguments})"
    return Source(read(file, **options), code)


def fit_and_code(
    source: Source, y: str, xs: Sequence[str], logs: Sequence[str], squares: Sequence[str]
) -> tuple[Fit, str]:
    """A log replaces its variable. A square is added beside it, and is taken after any log."""
    data, lines = source.data.copy(deep=False), [source.code]
    labels = {str(label): label for label in data.columns}

    def derive(name: str, values: pd.Series, code: str) -> str:
        name = free_name(name, labels, "'")
        data[name], labels[name] = values, name
        lines.append(f"data[{name!r}] = {code}")
        return name

    def numbers(name: str) -> tuple[pd.Series, str]:
        return data[labels[name]].astype(float), f"data[{labels[name]!r}].astype(float)"

    used = {}
    for name in dict.fromkeys([y, *xs]):
        used[name] = name
        if name in logs:
            values, code = numbers(name)
            if (bad := values <= 0).any():
                raise DataError(
                    f"{name} has no log: it is zero or negative in {bad.sum()} rows, "
                    f"the first being row {bad.idxmax()}."
                )
            used[name] = derive(f"log {name}", values.transform(np.log), f"np.log({code})")
    terms = []
    for name in xs:
        terms.append(used[name])
        if name in squares:
            values, code = numbers(used[name])
            square = f"({used[name]})²" if name in logs else f"{name}²"
            terms.append(derive(square, values**2, f"{code} ** 2"))
    imports = ["import ols_widgets as ols"]
    if used.keys() & logs:
        imports.insert(0, "import numpy as np")
    lines.append(f"fit = ols.regress(data, {used[y]!r}, {terms!r})")
    return regress(data, used[y], terms), "\n".join(imports + lines)

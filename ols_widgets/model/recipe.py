"""A model chosen from menus: its fit, and the lines of Python that give the same fit."""

import ast
import inspect
import io
import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ols_widgets.core.fit import Fit
from ols_widgets.errors import DataError
from ols_widgets.files.read import read
from ols_widgets.model.columns import Data, columns_of
from ols_widgets.model.datasets import USUAL_MODELS, dataset_paths, load
from ols_widgets.model.design import regress
from ols_widgets.model.expressions import quoted
from ols_widgets.names import free_name

UNNAMED = "your_table"
_YEAR = re.compile(r"year|yr", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    """A table, and any code that is needed to put it in a `variable`."""

    data: pd.DataFrame
    code: str
    variable: str = "data"


def bundled(name: str) -> Source:
    return Source(load(name), f"data = ols.load({name!r})")


def given(data: Data, variables: Mapping[str, object]) -> Source:
    """A table that the user passed in. The code calls it by its name among their `variables`."""
    names = [name for name, value in variables.items() if value is data and name[0] != "_"]
    if not names and isinstance(data, pd.DataFrame):
        for source in map(bundled, dataset_paths()):
            if source.data.equals(data):
                return source
    name = names[0] if names else free_name(UNNAMED, variables, "_")
    note = "" if names else f"# First set {name} to the table that you gave to the Workbench."
    if isinstance(data, pd.DataFrame):
        return Source(data.copy(), note, name)
    table = columns_of(data)
    frame = pd.DataFrame(
        {label: table.values(j) for j, label in enumerate(table.labels)}, table.rows
    )
    return Source(frame.infer_objects(), note, name)


def from_fit(fit: Fit, variables: Mapping[str, object]) -> Source:
    """The y and the regressors of a fit, as a table."""
    name = free_name(UNNAMED, variables, "_")
    columns = {fit.sample.y_name: fit.y} | dict(zip(fit.names[1:], fit.X.T[1:], strict=True))
    note = f"# First set {name} to a table of the fit's y and regressors, under these names."
    return Source(pd.DataFrame(columns, fit.sample.rows), note, name)


@dataclass(frozen=True)
class Upload:
    """An uploaded file. `trouble` says why it is not in the working folder under `name`."""

    name: str
    content: bytes
    trouble: str = ""

    def source(self, options: Mapping[str, Any]) -> Source:
        file = io.BytesIO(self.content)
        file.name = self.name
        arguments = "".join(f", {key}={value!r}" for key, value in options.items())
        note = "# First put the file beside this notebook.\n" if self.trouble else ""
        return Source(read(file, **options), f"{note}data = ols.read({self.name!r}{arguments})")


def keep_upload(name: str, content: bytes) -> Upload:
    """Save a file in the working folder, as "name (2).csv" and so on if another has its name."""
    wanted = Path(re.split(r"[/\\]", name)[-1].strip(". ") or "upload")
    copies = (wanted.with_stem(f"{wanted.stem} ({count})") for count in itertools.count(2))
    paths = itertools.chain([wanted], copies)
    try:
        path = next(path for path in paths if _is_stored(path, content))
    except OSError as error:
        return Upload(wanted.name, content, error.strerror or str(error))
    return Upload(path.name, content)


def _is_stored(path: Path, content: bytes) -> bool:
    """Write a new file. Where the name is taken, say whether that file has the same content."""
    if path.exists() or path.is_symlink():
        is_alike = path.is_file() and path.stat().st_size == len(content)
        return is_alike and path.read_bytes() == content
    with path.open("xb") as file:
        try:
            file.write(content)
            file.flush()
        except OSError:
            path.unlink()  # Half a file must not pass for the data.
            raise
    return True


def read_options(typed: str) -> dict[str, Any]:
    """Arguments of `read` from text such as: sheet=2, decimal=","."""
    try:
        call: Any = ast.parse(f"read({typed})", mode="eval").body
        options = {word.arg: ast.literal_eval(word.value) for word in call.keywords}
        inspect.signature(read).bind("file", *call.args, **options)
    except (SyntaxError, ValueError, TypeError, AttributeError):
        raise DataError(
            f'The read options should look like sheet=2, decimal="," and not like {typed}'
        ) from None
    return options


def likely_model(names: Sequence[str]) -> list[str]:
    """The names, with a guess at y first and at an x second. A year is seldom y."""
    usual = next((pair for pair in USUAL_MODELS if set(pair) <= set(names)), ())
    measured = [name for name in names if not _YEAR.fullmatch(name)]
    return list(dict.fromkeys([*usual, *measured[-1:], *names]))


def written(y: str, xs: Sequence[str], logs: Sequence[str], squares: Sequence[str]) -> str:
    """A formula. A log replaces its variable, and a square stands beside it, after any log."""

    def used(name: str) -> str:
        return f"log({quoted(name)})" if name in logs else quoted(name)

    terms = [used(x) + power for x in xs for power in ["", "**2"][: 1 + (x in squares)]]
    return f"{used(y)} ~ {' + '.join(terms) or 1}"


def fit_and_code(source: Source, formula: str) -> tuple[Fit, str]:
    call = f"fit = ols.regress({source.variable}, {formula!r})"
    lines = ["import ols_widgets as ols", *source.code.splitlines(), call]
    return regress(source.data, formula), "\n".join(lines)

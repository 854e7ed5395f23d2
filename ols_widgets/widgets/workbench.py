"""From a file to an explained regression, and the code that repeats it."""

from functools import lru_cache
from typing import Any

import ipywidgets
import pandas as pd

from ols_widgets.core import summary
from ols_widgets.core.fit import Fit
from ols_widgets.drawing.diagnostics import diagnostics
from ols_widgets.drawing.scene import Scene
from ols_widgets.errors import DataError
from ols_widgets.model import recipe
from ols_widgets.model.columns import Data, Name, Names
from ols_widgets.model.datasets import dataset_paths
from ols_widgets.model.design import usable_columns
from ols_widgets.printouts.book import book_output
from ols_widgets.printouts.sas import sas_output
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values

GIVEN, UPLOAD = "your table", "your upload"
PRINTOUTS = {
    "short": (summary.report, "fit"),
    "book": (book_output, "ols.book_output(fit)"),
    "SAS": (lambda fit: sas_output(fit, rows=0), "ols.sas_output(fit, rows=0)"),
}


class Workbench(Explorer):
    """Upload a file or pick a data set, then choose a model. `code` reproduces `fit`."""

    def __init__(
        self, data: Data | None = None, y: Name | None = None, xs: Names | None = None
    ) -> None:
        self._given = None if data is None else recipe.given(data)
        self._upload: tuple[str, bytes] | None = None
        self._load = lru_cache(2)(self._source)
        self.fit: Fit | None = None
        names = [GIVEN] * (data is not None) + list(dataset_paths())
        self.controls = {
            "upload": ipywidgets.FileUpload(description="Upload a file"),
            "data": controls.menu("Data", names),
            "options": controls.text("Read options", "only if a message asks"),
            "printout": controls.menu("Printout", PRINTOUTS),
            "y": controls.menu("y", [""]),
            "xs": controls.several("xs (Ctrl-click)"),
            "logs": controls.several("Take logs of"),
            "squares": controls.several("Add squares of"),
        }
        start = self._fill_menus(self._load(names[0], "")[1])
        if data is None or y is not None:
            chosen = models.columns(
                data, y, start["xs"] if data is not None and xs is None else xs, models.BANK
            )
            start |= {"y": chosen.sample.y_name, "xs": tuple(chosen.terms)}
        self._assign(start)
        super().__init__(self.controls)

    def _source(self, name: str, options: str) -> tuple[recipe.Source, tuple[list[str], ...]]:
        if name == UPLOAD and self._upload:
            source = recipe.uploaded(*self._upload, options)
        else:
            source = self._given if name == GIVEN and self._given else recipe.bundled(name)
        ys, xs = usable_columns(source.data)
        numeric = set(map(str, source.data.select_dtypes("number").columns))
        return source, (ys, xs, [name for name in ys if name in numeric])

    def _fill_menus(self, columns: tuple[list[str], ...]) -> dict[str, Any]:
        ys, xs, numeric = columns
        for name, options in {"y": ys, "xs": xs, "logs": numeric, "squares": numeric}.items():
            self.controls[name].value = None if name == "y" else ()
            self.controls[name].options = options
        return {"y": ys[-1] if ys else None, "xs": tuple(ys[:-1][:1]), "logs": (), "squares": ()}

    def follow(self, name: str, values: Values) -> Values:
        if name == "y":
            return {"xs": tuple(x for x in values["xs"] if x != values["y"])}
        if name == "upload" and values["upload"]:
            self._upload = values["upload"][0]["name"], bytes(values["upload"][0]["content"])
            self._load.cache_clear()
            menu = self.controls["data"]
            menu.options = list(dict.fromkeys([*menu.options, UPLOAD]))
            values = {"data": UPLOAD, "options": ""}
        elif name != "data" and (name != "options" or values["data"] != UPLOAD):
            return {}
        source = {"data": values["data"], "options": values["options"]}
        try:
            return source | self._fill_menus(self._load(*source.values())[1])
        except DataError:  # which `draw` meets again, and shows
            return source | self._fill_menus(([], [], []))

    def draw(self, values: Values) -> Scene:
        self.fit, self.code = None, ""
        source, (_, usable, _) = self._load(values["data"], values["options"])
        preview, notes = _preview(source.data), list(source.data.attrs.get("notes", ()))
        if left_out := [str(name) for name in source.data if str(name) not in usable]:
            notes.append(f"Not offered, and ols.regress would say why: {', '.join(left_out)}.")
        try:
            if values["y"] is None:
                raise DataError("No column holds numbers that could serve as y.")
            choices = (values[name] for name in ("y", "xs", "logs", "squares"))
            fit, code = recipe.fit_and_code(source, *choices)
        except DataError as error:
            return Scene((), str(error), [preview], notes, is_error=True)
        printout, call = PRINTOUTS[values["printout"]]
        self.fit, self.code, report = fit, f"{code}\n{call}", printout(fit)
        panels, influential = diagnostics(fit)
        message = f"{fit.sample.y_name}, fitted on {fit.n:,} rows: R² = {fixed(fit.r2)} and "
        message += f"s = {number(fit.s)}. {influential}"
        notes = list(dict.fromkeys([*report.notes, *notes]))
        return Scene(panels, message, [preview, *report.tables], notes, code=self.code, height=200)


def _preview(data: pd.DataFrame) -> Table:
    def cell(value: object) -> str:
        return number(value, 7) if isinstance(value, float) else str(value)[:40]

    rows = [(str(label), *map(cell, row)) for label, *row in data.iloc[:5, :40].itertuples()]
    title = f"The data: the start of {len(data):,} rows and {data.shape[1]} columns"
    return Table(title, ("", *map(str, data.columns[:40])), rows)

"""From a file to an explained regression, and the code that repeats it."""

import inspect
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import ipywidgets
import pandas as pd

from ols_widgets.core import summary
from ols_widgets.core.fit import Fit
from ols_widgets.drawing.diagnostics import diagnostics
from ols_widgets.drawing.layout import shorten
from ols_widgets.drawing.scene import Scene
from ols_widgets.errors import DataError
from ols_widgets.model import recipe
from ols_widgets.model.columns import Name, Names
from ols_widgets.model.datasets import dataset_paths
from ols_widgets.model.design import design, is_formula, usable_columns
from ols_widgets.names import listing
from ols_widgets.printouts.book import book_output
from ols_widgets.printouts.sas import sas_output
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values
from ols_widgets.widgets.controls import Group
from ols_widgets.widgets.models import Given
from ols_widgets.widgets.questions import UNANSWERED, read_with_answers

GIVEN, UPLOAD = "your table", "your upload"
PRINTOUTS = {
    "short": (summary.report, "fit"),
    "book": (book_output, "ols.book_output(fit)"),
    "SAS": (lambda fit: sas_output(fit, rows=0), "ols.sas_output(fit, rows=0)"),
}
QUESTIONS = [f"question {i}" for i in range(1, 7)]
READING = ("missing", "options")
MODEL = ("y", "xs", "logs", "squares")
MOST_REASONS = 3
TYPED = "The formula under More controls sets the model. Empty it to choose from menus."
GROUPS = [
    Group("", ["upload", "data", *QUESTIONS, "y"]),
    Group("", ["xs"]),
    Group("Transform", ["logs", "squares", "formula"], folded=True),
    Group("Reading and printing", [*READING, "printout"], folded=True),
]


class Loaded(NamedTuple):
    """A table, with notes on how it was read and on the columns that cannot be used."""

    source: recipe.Source
    notes: list[str]


class Workbench(Explorer):
    """Upload a file or pick a data set, then choose a model. `code` reproduces `fit`.

    An upload is saved beside the notebook, and never replaces another file.
    """

    def __init__(self, data: Given = None, y: Name | None = None, xs: Names | None = None) -> None:
        self._given = None
        if isinstance(data, Fit):
            fit = models.model(data, y, xs)
            self._given = recipe.from_fit(fit, _callers_variables())
            data, y, xs = self._given.data, fit.sample.y_name, fit.names[1:]
        elif data is not None:
            self._given = recipe.given(data, _callers_variables())
        self._upload: recipe.Upload | None = None
        self._loaded: Loaded | str = ""  # or why there is no table
        self.fit: Fit | None = None
        self.controls = {
            "upload": ipywidgets.FileUpload(description="Upload a file"),
            "data": controls.menu("Data", [GIVEN] * (data is not None) + list(dataset_paths())),
            **{name: controls.menu("Question", [UNANSWERED]) for name in QUESTIONS},
            "missing": controls.text("Marks for a missing value", "such as: refused; -999"),
            "options": controls.text("Read options", "any others that ols.read takes"),
            "printout": controls.menu("Printout", PRINTOUTS),
            "y": controls.menu("y", [""]),
            "xs": controls.several("xs"),
            "logs": controls.several("Take logs of"),
            "squares": controls.several("Add squares of"),
            "formula": controls.text("Or write a formula", "such as: log(y) ~ a + a**2 + a:b"),
        }
        start = self._load({name: control.value for name, control in self.controls.items()})
        if xs is None and is_formula(y):
            models.any_columns(data, y, xs, models.BANK)  # Its faults are raised here.
            start["formula"] = y
        elif data is None or y is not None:
            others = [name for name in start["xs"] if name != y]
            chosen = models.columns(data, y, others if data is not None and xs is None else xs)
            start |= {"y": chosen.sample.y_name, "xs": tuple(chosen.terms)}
        for name, value in start.items():
            self.controls[name].value = value
        super().__init__(self.controls, GROUPS)

    def idle(self, values: Values) -> Collection[str]:
        is_upload = values["data"] == UPLOAD
        unasked = [q for q in QUESTIONS if not is_upload or len(self.controls[q].options) < 2]
        no_table = (*MODEL, "printout") if isinstance(self._loaded, str) else ()
        overruled = MODEL if values["formula"].strip() else ()
        return (*unasked, *no_table, *overruled, *(() if is_upload else READING))

    def follow(self, name: str, values: Values) -> Values:
        if name in MODEL:
            return _in_step(name, values)
        if name == "upload" and values["upload"]:
            file, menu = values["upload"][0], self.controls["data"]
            self._upload = recipe.keep_upload(file["name"], bytes(file["content"]))
            menu.options = list(dict.fromkeys([*menu.options, UPLOAD]))
            for question in QUESTIONS:
                self.controls[question].options = [UNANSWERED]
            fresh = {"data": UPLOAD} | dict.fromkeys(READING, "")
            return fresh | self._load({**values, **fresh})
        if name == "data" or (name in (*READING, *QUESTIONS) and values["data"] == UPLOAD):
            return self._load(values)
        return {}

    def _source(self, values: Values) -> recipe.Source:
        if values["data"] == UPLOAD and self._upload:
            options = recipe.read_options(values["options"])
            if marks := [mark.strip() for mark in values["missing"].split(";") if mark.strip()]:
                options["missing"] = marks
            menus = [self.controls[name] for name in QUESTIONS]
            return read_with_answers(self._upload.source, options, menus)
        if values["data"] == GIVEN and self._given:
            return self._given
        return recipe.bundled(values["data"])

    def _load(self, values: Values) -> dict[str, Any]:
        """Read the table and fill the menus. As much of the model is kept as the table has."""
        try:
            source = self._source(values)
        except DataError as error:
            self._loaded = str(error)
            return {}
        ys, xs = usable_columns(source.data)
        names = list(dict.fromkeys(map(str, source.data.columns)))
        unusable = [name for name in names if name not in xs]
        notes = [*source.data.attrs.get("notes", ()), *_reasons(source.data, unusable)]
        self._loaded = Loaded(source, notes)
        numeric = list(dict.fromkeys(map(str, source.data.select_dtypes("number").columns)))
        offered = {"y": names, "xs": names, "logs": numeric, "squares": numeric}
        for name, options in offered.items():
            self.controls[name].value = None if name == "y" else ()
            self.controls[name].options = options
        likely = recipe.likely_model(ys or names)
        y = values["y"] if values["y"] in names else next(iter(likely), None)
        kept = {n: tuple(c for c in values[n] if c in offered[n]) for n in MODEL[1:]}
        first = tuple(name for name in likely if name != y and name in ys)[:1]
        chosen = kept | {"y": y, "xs": tuple(x for x in kept["xs"] if x != y) or first}
        return chosen | _in_step("xs", chosen)

    def draw(self, values: Values) -> Scene:
        self.fit, self.code = None, ""
        if isinstance(self._loaded, str):
            raise DataError(self._loaded)
        source, notes = self._loaded
        if values["data"] == UPLOAD and self._upload:
            notes = [_where(self._upload), *notes]
        if formula := values["formula"].strip():
            notes = [TYPED, *notes]
        try:
            if values["y"] is None:
                raise DataError("No column holds numbers that could serve as y.")
            formula = formula or recipe.written(*(values[name] for name in MODEL))
            fit, code = recipe.fit_and_code(source, formula)
        except DataError as error:
            notes = [note for note in notes if note != str(error)]
            return Scene((), _advised(error, values), [_preview(source.data)], notes, is_error=True)
        printout, call = PRINTOUTS[values["printout"]]
        self.fit, self.code, report = fit, f"{code}\n{call}", printout(fit)
        (panels, influential), share = diagnostics(fit), summary.r_squared(fit)[-1]
        message = f"{fit.sample.y_name}, fitted on {fit.n:,} rows: {_equation(fit)}. "
        message += f"{share.label} = {fixed(share.value)} and s = {number(fit.s)}. {influential}"
        return Scene(
            panels,
            message,
            [*report.tables, _preview(source.data, fit)],
            list(dict.fromkeys([*report.notes, *notes])),
            code=self.code,
            height=285,
            unfolds=values["printout"] != "short",
            row_name=models.row_names(fit.sample),
        )


def _callers_variables() -> Mapping[str, object]:
    """The variables of the code that is making a Workbench."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__") == __name__:
        frame = frame.f_back
    return {**frame.f_globals, **frame.f_locals} if frame else {}


def _advised(error: DataError, values: Values) -> str:
    """A message, with the place in the widget for each argument that it offers."""
    places = {"categorical=": "write a formula with C(name) for categories"}
    if values["data"] == UPLOAD:
        places = {"missing=": "type the cell under Marks for a missing value"} | places
        places |= dict.fromkeys(["flags=", "rename="], "type that argument under Read options")
    ways = [place for argument, place in places.items() if argument in str(error)]
    return str(error) + f" Here, open More controls and {', or '.join(ways)}." * bool(ways)


def _in_step(name: str, values: Values) -> dict[str, tuple[str, ...]]:
    """A log or a square brings its column into the model, and leaves the model with it."""
    y, xs = values["y"], values["xs"]
    if name in ("logs", "squares"):
        xs = tuple(dict.fromkeys([*xs, *values[name]]))
    if name != "xs":
        xs = tuple(x for x in xs if x != y)
    logs = tuple(column for column in values["logs"] if column in (y, *xs))
    return {"xs": xs, "logs": logs, "squares": tuple(x for x in values["squares"] if x in xs)}


def _reasons(data: pd.DataFrame, names: list[str]) -> list[str]:
    """Why these columns can be neither y nor an x."""
    reasons = []
    for name in names[:MOST_REASONS]:
        try:
            design(data.assign(**{f"{name}, y": range(len(data))}), f"{name}, y", [name])
        except DataError as error:
            reasons.append(str(error))
    if others := names[MOST_REASONS:]:
        reasons.append(f"Nor can {listing(others)} be used. Choose one to see why.")
    return reasons


def _equation(fit: Fit) -> str:
    terms = [
        number(fit.b[j]) + f" {shorten(fit.names[j], 110)}" * (j != fit.ones_column)
        for j in range(min(fit.k, 4))
    ]
    return " + ".join([*terms, *["…"] * (fit.k > 4)]).replace("+ -", "− ")


def _where(upload: recipe.Upload) -> str:
    if upload.trouble:
        return f"{upload.name} could not be saved beside the notebook ({upload.trouble})."
    return f"The upload is saved beside the notebook as {upload.name}."


def _preview(data: pd.DataFrame, fit: Fit | None = None) -> Table:
    def cell(value: object) -> str:
        return number(value, 7) if isinstance(value, float) else str(value)[:40]

    rows = [(str(label), *map(cell, row)) for label, *row in data.iloc[:5, :40].itertuples()]
    title = f"The data: the start of {len(data):,} rows and {data.shape[1]} columns"
    fitted = {fit.sample.label(i): i for i in range(min(fit.n, 5))} if fit else {}
    header = ("", *map(str, data.columns[:40]))
    return Table(title, header, rows, [fitted.get(row[0]) for row in rows])

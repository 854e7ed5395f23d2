"""Every number on a printout comes from other numbers on it."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

from ols_widgets.core.fit import Fit
from ols_widgets.drawing.scene import Scene
from ols_widgets.errors import DataError
from ols_widgets.model.columns import Name, Names
from ols_widgets.printouts.book import book_output
from ols_widgets.printouts.explain import explain
from ols_widgets.printouts.sas import sas_output
from ols_widgets.tables import Keyed, Report
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values
from ols_widgets.widgets.models import Given

STYLES = {"book": book_output, "SAS": lambda fit: sas_output(fit, rows=5)}


class Printout(Explorer):
    """A fit, or (data, y, xs), in the `style` "book" or "SAS". Click a number to explain it."""

    def __init__(
        self,
        data: Given = None,
        y: Name | None = None,
        xs: Names | None = None,
        style: str = "book",
    ) -> None:
        styles = [name.lower() for name in STYLES]
        if str(style).lower() not in styles:
            raise DataError(f'style must be "book" or "SAS", not {style!r}.')
        if isinstance(data, Fit):
            self.fit = data
        else:
            self.fit = models.any_columns(data, y, xs, models.BANK).fit()
        self._report = cache(lambda style: _with_own_titles(STYLES[style](self.fit)))
        self._printed = cache(lambda style: self._report(style).keyed())
        chooser = controls.menu("Printed as", STYLES, styles.index(style.lower()))
        self._first = f"se:{self.fit.k - 1}"
        entry = controls.menu("Explain", _entries(self._report(chooser.value)))
        entry.value = self._first
        super().__init__({"style": chooser, "entry": entry})

    def follow(self, name: str, values: Values) -> Values:
        if name != "style":
            return {}
        self.controls["entry"].options = options = _entries(self._report(values["style"]))
        kept = any(key == values["entry"] for _, key in options)
        return {"entry": values["entry"] if kept else self._first}

    def draw(self, values: Values) -> Scene:
        report, key = self._report(values["style"]), values["entry"]
        message, sources = explain(self.fit, key, self._printed(values["style"]))
        roles = dict.fromkeys(sources, "source") | {key: "chosen"}
        return Scene((), message, report.tables, report.notes, roles, height=350)


def _with_own_titles(report: Report) -> Report:
    """Here tables stand side by side, so the second half of a panel must say whose it is."""
    tables = list(report.tables)
    for place, (before, table) in enumerate(pairwise(report.tables), start=1):
        if before.title.startswith("Panel") and not table.title.startswith("Panel"):
            tables[place] = replace(table, title=f"{before.title.partition(':')[0]}, continued")
    return Report(tables, report.notes)


def _entries(report: Report) -> list[tuple[str, str]]:
    """A label for each number, from its row, column and table."""
    labels = {}
    for table in report.tables:
        for row in table.rows:
            for j, cell in enumerate(row):
                if isinstance(cell, Keyed):
                    place = (
                        f"{row[0]}, {table.header[j]} ({table.title})" if table.header else row[0]
                    )
                    panel_4 = (
                        " of RESID" if cell.key.startswith("resid_") and not table.header else ""
                    )
                    labels[cell.key] = place + panel_4
    return [(label, key) for key, label in labels.items()]

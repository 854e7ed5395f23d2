"""What the user has settled about a file, and what reading it has to tell them."""

from dataclasses import dataclass, field

from ols_widgets.errors import DataError

MOST_BYTES = 200_000_000
MOST_CELLS = 50_000_000
_CHOICES = {
    "decimal": (".", ","),
    "percent": ("fraction", "number"),
    "extra_value": ("label", "decimals"),
}


@dataclass(frozen=True)
class Options:
    """The arguments of `read`. None leaves the choice to it."""

    sheet: str | int | None = None
    header_row: int | None = None
    last_row: int | None = None
    total_row: bool | None = None
    decimal: str | None = None
    percent: str | None = None
    extra_value: str | None = None
    separator: str | None = None
    encoding: str | None = None
    missing: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name, (one, other) in _CHOICES.items():
            if (given := getattr(self, name)) not in (None, one, other):
                raise DataError(f'{name} must be "{one}" or "{other}", not {given!r}.')
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise DataError('separator must be one character, such as ";", "\\t" or " ".')
        for name, row in (("header_row", self.header_row), ("last_row", self.last_row)):
            if row is not None and not (hasattr(row, "__index__") and row >= 0):
                raise DataError(f"{name} must be a row number, counted from 1, not {row!r}.")


@dataclass
class Findings:
    """What goes into `frame.attrs`.

    `notes` holds every sentence. Those that bear on results are also `cautions`, which each fit
    repeats, or `column_cautions`, which a fit repeats if it uses that column. `aliases` are other
    names for a column, from a header of several rows.
    """

    notes: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    column_cautions: dict[str, str] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)
    aliases: dict[str, list[str]] = field(default_factory=dict)
    value_labels: dict[str, dict[object, str]] = field(default_factory=dict)
    variable_labels: dict[str, str] = field(default_factory=dict)

    def tell(self, sentence: str, may_be_data: bool) -> None:
        """Note that rows were left out, and have each fit say so if they may be data."""
        (self.caution if may_be_data else self.notes.append)(sentence)

    def caution(self, sentence: str, column: str | None = None) -> None:
        if sentence in self.notes:
            return
        self.notes.append(sentence)
        if column is None:
            self.cautions.append(sentence)
        else:
            earlier = self.column_cautions.get(column, "")
            self.column_cautions[column] = f"{earlier} {sentence}".lstrip()


def check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise DataError(
            f"It is too large: the limit is {MOST_BYTES // 10**6} MB, also once unpacked. Save the "
            "rows and columns that you need as a smaller CSV file."
        )


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise DataError(
            f"It spans {rows:,} rows and {columns:,} columns, and the limit is {MOST_CELLS:,} "
            "cells. Copy the part that you need into a new file."
        )

"""A random table, saved in a random mix of the ways people save one, reads as itself."""

import csv
import gzip
import io
import random

import numpy as np
import openpyxl
import pytest

import ols_widgets as ols
from ols_widgets.files import delimited

NAMES = ["price", "area", "x1", "Größe", "años", "net income", "rate", "LOGSAL", "No. of rooms"]
TOWNS = ["Leeds", "New York", "Köln", "San José", "O'Fallon", "Rio de Janeiro", "Oslo"]
TITLES = [
    ["Table 6.4"],
    ["House prices, 2019"],
    ["Survey of households in the north; second wave"],
    ["Exported:", "2024-03-01"],
    ["Rows:", "47"],
    ["# made by a script from the raw survey returns"],
]
NOTES = ["Source: national accounts, 2020", "Note: prices are rounded", "* provisional", "End"]


def clean_table(rng):
    n, k = rng.choice([5, 8, 30]), rng.randint(2, 5)
    columns = []
    for j in range(k):
        # The first column's two decimals tell which mark is the decimal one.
        digits = rng.choice([0, 1, 2, 3]) if j else 2
        low, high = rng.choice([(0, 9), (-50, 50), (100, 9000), (1e4, 3e6)])
        columns.append(([round(rng.uniform(low, high), digits) + 0.0 for _ in range(n)], digits))
    rng.shuffle(columns)
    return rng.sample(NAMES, k), columns


def disguise(rng, kind):
    """The rows of a file, and the columns that it should give."""
    names, columns = clean_table(rng)
    names = list(map(rng.choice([str, str.upper, str.lower]), names))
    n = len(columns[0][0])
    point, group = rng.choice([(".", ""), (".", ","), (",", ""), (",", "."), (",", "\xa0")])
    cells, expected = [], []
    for values, digits in columns:
        dress = rng.choice(["{}", "{}", "${}", "{}%", "{}€" if kind == "aligned" else "{} €"])
        marks = str.maketrans({".": point, ",": group})
        texts = [dress.format(f"{value:,.{digits}f}".translate(marks)) for value in values]
        if kind == "xlsx" and point == "." and not group:
            texts = list(values)
        if rng.random() < 0.3:
            i = rng.randrange(n)
            texts[i] = rng.choice(["NA", "n/a", ".", "-", "#N/A", "?", "NULL", ""])
            values = [*values[:i], np.nan, *values[i + 1 :]]
        cells.append(texts)
        expected.append(values)
    if rng.random() < 0.4:
        j = rng.randint(0, len(names))
        towns = [rng.choice(TOWNS) for _ in range(n)]
        names.insert(j, "town"), cells.insert(j, towns), expected.insert(j, towns)
    k = len(names)
    rows = [list(row) for row in zip(*cells, strict=True)]
    if rng.random() < 0.15:
        rows.insert(rng.randint(1, n - 1), [])
    header = rng.choice(["one", "one", "one", "units", "groups", "none"])
    if header == "none":
        names = [f"c{j + 1}" for j in range(k)]
    else:
        units = [[rng.choice(["(kg)", "years", "%", "USD"]) for _ in names]] * (header == "units")
        groups = [["Main", *[""] * (k - 2), "Other"]] * (header == "groups" and k > 2)
        rows = [*groups, names, *units, *rows]
    if rng.random() < 0.5:
        rows = [*rng.sample(TITLES, rng.randint(1, 2)), *[[]] * rng.randint(0, 2), *rows]
    if rng.random() < 0.4:
        rows += [*[[]] * rng.randint(0, 2), *([note] for note in rng.sample(NOTES, 2))]
    return rows, dict(zip(names, expected, strict=True))


def save(rng, kind, rows, folder):
    width = max(map(len, rows))
    if kind == "xlsx":
        book, left = openpyxl.Workbook(), [None] * rng.randint(0, 2)
        for row in rows:
            book.active.append(left + [None if cell == "" else cell for cell in row])
        book.save(folder / "data.xlsx")
        return folder / "data.xlsx"
    if kind == "aligned":
        table = [row for row in rows if len(row) == width and row not in TITLES]
        sizes = [max(len(row[j]) for row in table) for j in range(width)]
        pads = [rng.choice([str.ljust, str.rjust]) for _ in sizes]
        lines = [
            "  ".join(pad(c, size) for pad, c, size in zip(pads, row, sizes, strict=True))
            if row in table
            else " ".join(row)
            for row in rows
        ]
        text = "\n".join(lines)
    else:
        if rng.random() < 0.5:
            left, right = [""] * rng.randint(0, 1), rng.randint(0, 1)
            rows = [left + row + [""] * (width + right - len(row)) for row in rows]
        stream, quoting = io.StringIO(), rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        csv.writer(stream, delimiter=kind, quoting=quoting, lineterminator="\n").writerows(rows)
        text = stream.getvalue()
    text = text.replace("\n", rng.choice(["\n", "\r\n", "\r"]))
    path = folder / rng.choice(["data.csv", "DATA.TXT"])
    raw = text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    path.write_bytes(gzip.compress(raw) if rng.random() < 0.1 else raw)
    return path


def check(seed, kind, folder):
    rng = random.Random(f"{seed}{kind}")
    rows, expected = disguise(rng, kind)
    data = ols.read(save(rng, kind, rows, folder))
    assert list(data.columns) == list(expected)
    for name, values in expected.items():
        np.testing.assert_equal(data[name].tolist(), values)


@pytest.mark.parametrize("kind", [",", ";", "\t", "|", "aligned", "xlsx"])
def test_a_disguised_table_reads_as_the_clean_one(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "PIECE_BYTES", 300)
    for seed in range(60):
        # Every other file counts as a large one, which is parsed in pieces.
        monkeypatch.setattr(delimited, "TAIL_BYTES", 2000 if seed % 2 else 10)
        check(seed, kind, tmp_path)

"""A file's length changes nothing in how it is read."""

import csv
import io
import random

import numpy as np
import pytest

import ols_widgets as ols
from ols_widgets.files import delimited, lines


def outcome(read_text, text):
    try:
        data = read_text(text)
    except ols.DataError as error:
        return str(error)
    return data.to_dict("list"), list(map(str, data.dtypes)), data.attrs


def assert_same_in_pieces(read_text, monkeypatch, text):
    """With every cell judged as text, and with all but the edges left to pandas."""
    monkeypatch.setattr(delimited, "EDGE_ROWS", len(text))
    expected = outcome(read_text, text)
    for name, size in {"EDGE_ROWS": 10, "PIECE_ROWS": 30, "PIECE_CELLS": 0}.items():
        monkeypatch.setattr(delimited, name, size)
    np.testing.assert_equal(outcome(read_text, text), expected, text)


@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ","), (" ", ".")])
@pytest.mark.parametrize("place", [0, 70, 150])
@pytest.mark.parametrize(
    "row",
    [
        "a,1.5,2",
        "a,NA,",
        "NA,1.5,-999",
        "a,oops,2",
        "a,$3,2",
        "a,1.5",
        "a,1.5,2,7",
        ",,",
        "g,x,y",
        "Total,1.5,2",
        "Source: a survey",
        '"a,1.5,2',
        "a ,1.5,2",
    ],
)
def test_a_large_file_reads_as_a_small_one(read_text, monkeypatch, row, place, separator, decimal):
    rows = [f"{'ab'[i % 2]},{i / 4},{i % 17}" for i in range(150)]
    rows.insert(place, row)
    text = "\n".join(["A title", "g,x,y", *rows]).translate({44: separator, 46: decimal})
    assert_same_in_pieces(read_text, monkeypatch, text)


USUAL = [
    lambda rng: str(rng.randint(0, 999)),
    lambda rng: repr(rng.gauss(0, 1)),
    lambda rng: f"{rng.uniform(1, 99):.3f}",
    lambda rng: f"{rng.uniform(0, 99):.2f}".replace(".", ","),
    lambda rng: f"${rng.uniform(1, 9999):,.2f}",
    lambda rng: rng.choice(["-", "o"]),
    lambda rng: rng.choice(["EU", "NA", "AS"]),
    lambda rng: rng.choice(["", "", "7", "NA"]),
    lambda rng: rng.choice(["TRUE", "FALSE"]),
]
ODD = [
    "+",
    "NA",
    "",
    "1.200",
    "1,200",
    "950",
    "2,5",
    "0.5",
    "14%",
    "€3",
    "inf",
    "True",
    "1e3",
    " 4 ",
]
ODD += [
    "007",
    "a\nb",
    'say "no"',
    "Total",
    "None",
    "1_0",
    "0x1F",
    "-",
    "1D2",
    "9" * 20,
    "1.000",
    "5.",
]


def random_file(seed):
    rng = random.Random(seed)
    separator, makers = rng.choice(",;\t"), rng.choices(USUAL, k=3)
    rows = [[str(i), *(make(rng) for make in makers)] for i in range(80)]
    for _ in range(rng.randint(0, 3)):
        rng.choice(rows)[rng.randint(1, 3)] = rng.choice(ODD)
    if rng.random() < 0.4:
        row = rng.choice(rows)
        row[:] = rng.choice([[], [""] * 4, ["NA"] * 4, row[:2], [*row, "NA"], ["Women"], [*"iabc"]])
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([[*"iabc"], *rows])
    return stream.getvalue()


def test_random_files_read_the_same_in_pieces(read_text, monkeypatch):
    for seed in range(100):
        assert_same_in_pieces(read_text, monkeypatch, random_file(seed))


@pytest.mark.parametrize("n", [2000, 70_000])
def test_a_level_that_occurs_only_in_the_middle(read_text, n):
    signs = ["-o"[i % 2] for i in range(n)]
    signs[n // 2] = "+"
    text = "x,sign\n" + "".join(f"{i % 97},{sign}\n" for i, sign in enumerate(signs))
    assert read_text(text)["sign"].tolist() == signs


@pytest.mark.parametrize("n", [5000, 40_000])
def test_a_subtotal_halfway_down(read_text, n):
    rows = [f"s{i},{i % 7},{i % 11}" for i in range(n)]
    rows.insert(n // 2, f"Subtotal,{3 * n // 2},{5 * n // 2}")
    text = "\n".join(["name,x,y", *rows])
    with pytest.raises(ols.DataError, match=f"Row {n // 2 + 2} may be a total"):
        read_text(text)
    assert read_text(text, total_row=True)["x"].tolist() == [i % 7 for i in range(n)]


def test_a_piece_of_nothing_but_blank_lines(read_text, monkeypatch):
    assert_same_in_pieces(read_text, monkeypatch, "n,x\na,1.5\nb,2\n" + "\n" * 100)


def test_rows_are_measured_as_the_csv_module_splits_them(monkeypatch):
    monkeypatch.setattr(lines, "BLOCK", 5)
    rng = random.Random(0)
    for _ in range(500):
        text = "".join(rng.choices('aa,,"" \n', k=30)) + 'a"\n'
        rows = list(csv.reader(io.StringIO(text), skipinitialspace=True))
        _, lengths = lines.measure(text.encode(), ",", '"')
        assert lengths.tolist() == [max(len(row), 1) for row in rows], text

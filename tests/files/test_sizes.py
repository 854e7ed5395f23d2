"""A file's length changes nothing in how it is read."""

import csv
import io
import random

import numpy as np
import pytest

import ols_widgets as ols
from ols_widgets.files import delimited
from ols_widgets.files.options import Options
from ols_widgets.files.rows import Plan


def outcome(read_text, text):
    try:
        data = read_text(text)
    except ols.DataError as error:
        return str(error)
    return data.to_dict("list"), list(map(str, data.dtypes)), data.attrs


def assert_same_in_pieces(read_text, monkeypatch, text):
    """With the rules seeing every row, and with a short head and the body in many pieces."""
    expected = outcome(read_text, text)
    with monkeypatch.context() as small:
        small.setattr("ols_widgets.files.rows.HEAD_ROWS", 10)
        small.setattr(delimited, "PIECE_BYTES", 400)
        small.setattr(delimited, "TAIL_BYTES", 30)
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
    assert read_text(text)["x"].tolist() == [i % 7 for i in range(n)]
    with pytest.raises(ols.DataError, match=f"Row {n // 2 + 2} may be a total"):
        read_text(text.replace("Subtotal,", "Subtotal,1").replace(f",{5 * n // 2}", ",1"))


def test_a_piece_of_nothing_but_blank_lines(read_text, monkeypatch):
    assert_same_in_pieces(read_text, monkeypatch, "n,x\na,1.5\nb,2\n" + "\n" * 100)


def test_rows_and_cells_are_those_of_the_csv_module(monkeypatch):
    monkeypatch.setattr(delimited, "PIECE_BYTES", 20)
    monkeypatch.setattr(delimited, "TAIL_BYTES", 3)
    rng = random.Random(0)
    for _ in range(150):
        text = "".join(rng.choices([*'aa,,"" \n', "\r\n"], k=60)) + 'a",\n'
        rows = list(csv.reader(io.StringIO(text, newline=""), skipinitialspace=True))
        if rows[-1][-1].endswith("\n"):  # The last quote is open.
            continue
        grid, width = delimited.Delimited(text.encode(), ",", '"', Options()), max(map(len, rows))
        body = grid.body(Plan(0, width, ".", texts=range(width), dressed=[]))
        assert body.lengths.tolist() == [max(len(row), 1) for row in rows], text
        assert [grid.cells(i) for i in range(len(rows))] == rows, text
        firsts = [cell.strip() for cell in body.columns[0]]
        assert firsts == [[*row, ""][0].strip() for row in rows], text


@pytest.mark.parametrize(
    "row",
    [
        '"a, b",1.5',
        '"two\nlines",1.5,2',
        'a,"1.5\n",2',
        'a,1.5,2,"two\nlines"',
        f"a,{' ' * 70}1.5,${' ' * 70}2",
        f"a,1.5,{'no answer ' * 9}",
        "a,1.000,$2\rb,3,$4",
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_odd_rows_among_prices(read_text, monkeypatch, row, end):
    rows = [f"{'ab'[i % 2]},{i / 4},${i % 17}" for i in range(150)]
    rows.insert(70, row)
    assert_same_in_pieces(read_text, monkeypatch, end.join(["g,x,y", *rows]))


def test_long_cells_far_down_are_kept_whole(read_text):
    answer = "no answer " * 20 + "at all"
    text = "x,y\n" + "1,$5\n2,$7\n" * 300 + f"3,{answer}\n4,{' ' * 70}$9\n"
    assert read_text(text)["y"].tolist()[-3:] == [7, answer, 9]
    assert read_text(text, missing=[answer])["y"].isna().sum() == 1


def test_a_short_row_is_not_hidden_by_a_quoted_separator(read_text):
    data = read_text("n,x,y\n" + "a,1,2\nb,3,5\n" * 300 + '"c, d",1,2\ne,4\nf,1,1\n')
    assert "Row 603 of the file had too few values" in data.attrs["cautions"][0]


@pytest.mark.parametrize("below", [3, 40_000])
def test_an_open_quote_far_down_is_named(read_text, below):
    for last in ("", '"d,4\n'):
        with pytest.raises(ols.DataError, match="quote that opens in row 602 "):
            read_text("n,x\n" + "a,1\nb,2\n" * 300 + '"c,3\n' + "a,1\n" * below + last)


def read_text(tmp_path, text, **options):
    (tmp_path / "data.csv").write_text(text, encoding="utf-8")
    return ols.read(tmp_path / "data.csv", **options)


@pytest.mark.parametrize("rows", [4, 5000])
def test_a_stated_decimal_mark_holds_at_any_length(tmp_path, rows):
    text = "x,y\n" + "".join(f"{i % 89},1.{100 + i % 800}\n" for i in range(rows)) + "3,12.5\n"
    assert read_text(tmp_path, text, decimal=",")["y"][0] == 1100


@pytest.mark.parametrize("stray", ['3,"2,5"', '"3,5",3.333'])
def test_one_mistyped_mark_does_not_silently_make_thousands(tmp_path, stray):
    data = read_text(tmp_path, f"x,y\n1,1.111\n2,2.222\n{stray}\n4,4.444\n5,5.125\n")
    assert 'For 1.111, pass decimal="."' in " ".join(ols.regress(data, "y", ["x"]).notes)


def test_one_odd_row_does_not_turn_tabs_into_spaces(tmp_path):
    rows = [f"{i}\t{i * i}\t{i % 3}\n" for i in range(11)]
    data = read_text(tmp_path, "".join(["x\ty\tz\n", *rows[:6], "1 200\t5\n", *rows[6:]]))
    assert data.loc[6, ["x", "y"]].tolist() == [1200, 5]


def test_cells_of_several_lines_do_not_hide_the_separator(tmp_path):
    rows = '"12 High St\nLeeds";"0,5";"0,25"\n"York";"1,5";"1,25"\n' * 15
    assert read_text(tmp_path, f'"a";"b";"c"\n{rows}')["c"].sum() == 22.5


def test_a_long_row_shows_though_every_line_ends_in_a_separator(tmp_path):
    rows = "".join(f"P,{i},{i * i % 7},\n" for i in range(12))
    data = read_text(tmp_path, f"g,x,y,\n{rows}Q,1,200,6\n{rows}")
    assert "Row 14 had a value beyond" in " ".join(ols.regress(data, "y", ["x"]).notes)


def test_a_header_of_years_that_is_repeated_is_no_row_of_data(tmp_path):
    part = "c,2020,2021\n" + "".join(f"C{i},{i},{i * i % 7}\n" for i in range(9))
    data = read_text(tmp_path, part + part)
    assert (len(data), data["2020"].max()) == (18, 8)


def test_a_note_that_ends_in_numbers_is_no_row_of_data(tmp_path):
    rows = "".join(f"C{i},{i},{i * i % 7}\n" for i in range(9))
    data = read_text(tmp_path, f"g,x,y\n{rows}Note: waves 2019,2020,2021\n")
    assert "Note: waves" in " ".join(ols.regress(data, "y", ["x"]).notes)
    assert len(data) == 9

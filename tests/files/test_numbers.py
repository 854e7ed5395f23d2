"""Reading the numbers, words and missing values in a file's cells."""

import locale
import random

import numpy as np
import pytest

import ols_widgets as ols
from ols_widgets.files.text import decode

nan = np.nan


def column(read_text, cells, separator="\t", **options):
    rows = (f'{i * i + 1}{separator}"{cell}"' for i, cell in enumerate(cells))
    return read_text("\n".join([f"i{separator}x", *rows]), **options)["x"].tolist()


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1.234.567", 1234567),
        ("1,234,567", 1234567),
        ("12,34,567", 1234567),
        ("1 234,5", 1234.5),
        ("1\u202f234", 1234),
        ("1'234.50", 1234.5),
        ("0,125", 0.125),
        ("1234,567", 1234.567),
        ("1.234", 1.234),
        (".5", 0.5),
        ("5.", 5),
        ("−3", -3),
        ("+3", 3),
        ("3-", -3),
        ("(30)", -30),
        ("($1,200.50)", -1200.5),
        ("$ (5.25)", -5.25),
        ("-$5", -5),
        ("$1,200", 1200),
        ("R$ 3,50", 3.5),
        ("12 EUR", 12),
        ("12,5 %", 12.5),
        ("1,5E-03", 0.0015),
        ("1.5D+02", 150),
        ("１２", 12),
        ("0.1234567890123456789", 0.1234567890123456789),
    ],
)
def test_a_number_as_people_write_it(read_text, cell, value):
    assert column(read_text, ["7", cell, "8"]) == [7, value, 8]


@pytest.mark.parametrize(
    "cell", ["10²", "1½", "1_000", "12,34,5", "5k", "<5", "3-4", "1 2", "--5", "(5", "2020-01-05"]
)
def test_a_near_number_is_kept_for_the_fit_to_name(read_text, cell):
    assert column(read_text, ["7", cell, "8"]) == [7, cell, 8]


@pytest.mark.parametrize("mark", ["", "NA", "n.a.", "#DIV/0!", ".", "..", "—", "None", "NaN", "?"])
def test_missing_among_numbers(read_text, mark):
    np.testing.assert_equal(column(read_text, ["7", mark, "8"]), [7, nan, 8])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Some", "None", "NA", "ND"], ["Some", "None", nan, "ND"]),
        (["EU", "NA", "AS", ""], ["EU", "NA", "AS", nan]),
        (["Ko\u0308ln", "Köln ", "a\xa0b"], ["Köln", "Köln", "a b"]),
        (["+", "-", "+"], ["+", "-", "+"]),
        (["TRUE", "false", "True"], [True, False, True]),
        (["$5", "$6", "€7"], [5, 6, "€7"]),
        (["12%", "15%", "13"], [12, 15, 13]),
        (["2.5", "2,7", "3.1"], [2.5, 2.7, 3.1]),
        (["950", "1,250", "12,500"], [950, 1250, 12500]),
        (["1,250", "2,5"], [1.25, 2.5]),
    ],
)
def test_a_cell_is_read_in_the_light_of_its_column(read_text, cells, expected):
    np.testing.assert_equal(column(read_text, cells), expected)


@pytest.mark.parametrize(
    ("cells", "separator", "point", "comma"),
    [
        (["1,234", "2,500"], ",", [1234, 2500], [1.234, 2.5]),
        (["1,234", "2,500"], ";", [1234, 2500], [1.234, 2.5]),
        (["1,234", "2,500"], "\t", [1234, 2500], [1.234, 2.5]),
        (["1.234", "2.500"], ";", [1.234, 2.5], [1234, 2500]),
        (["950", "1.250"], "\t", [950, 1.25], [950, 1250]),
        (["950", "1.200", "1.350"], ",", [950, 1.2, 1.35], [950, 1200, 1350]),
        (["182.000 €", "205.500 €"], "\t", [182, 205.5], [182000, 205500]),
    ],
)
def test_an_ambiguous_mark_is_for_the_user_to_settle(read_text, cells, separator, point, comma):
    with pytest.raises(ols.DataError, match=r"column 'x' is ambiguous.*decimal="):
        column(read_text, cells, separator)
    assert column(read_text, cells, separator, decimal=".") == point
    assert column(read_text, cells, separator, decimal=",") == comma


def test_another_column_settles_the_mark(read_text):
    assert read_text("x;y\n1,234;0,5\n2,500;1,5\n")["x"].tolist() == [1.234, 2.5]
    assert read_text("x;y\n1,234;0.5\n2,500;1.5\n")["x"].tolist() == [1234, 2500]
    with pytest.raises(ols.DataError, match="ambiguous"):
        read_text("x;y;z\n1,234;0.5;0,5\n2,500;1.5;1,5\n")


def test_a_code_for_missing_is_pointed_out_only_where_it_is_used(read_text):
    text = "y,x,z\n1,2,3\n2,-999,1\n4,4,refused\n8,9,9\n5,1,2\n"
    assert "missing=[-999]" in ols.regress(read_text(text), "y", "x").sample.notes[0]
    assert not ols.regress(read_text(text), "y", []).sample.notes
    data = read_text(text, missing=[-999, "refused"])
    np.testing.assert_equal(data[["x", "z"]].T.to_numpy(), [[2, nan, 4, 9, 1], [3, 1, nan, 9, 2]])


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "cp1252") for name in ["año", "Größe", "café £", "età", "µg °C", "educação", "€"]),
        *(("名前", encoding) for encoding in ["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    ],
)
def test_unicode_and_western_text_need_no_argument(read_text, name, encoding):
    data = read_text(f"{name};x\n" + "1,5;2\n3,5;7\n" * 200, encoding)
    assert list(data) == [name, "x"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("名前", "cp932"), ("зарплата", "cp1251"), ("płaca", "cp1250"), ("价格面积", "gbk")],
)
def test_another_code_page_is_named_or_is_the_computers(read_text, monkeypatch, name, encoding):
    text = f"{name};x\n1,5;2\n3,5;7\n"
    assert "pass encoding=" in read_text(text, encoding).attrs["notes"][0]
    assert list(read_text(text, encoding, encoding=encoding)) == [name, "x"]
    monkeypatch.setattr(locale, "getencoding", lambda: encoding)
    assert list(read_text(text, encoding)) == [name, "x"]
    assert decode(text.encode(encoding)) == decode(text.encode("utf-8-sig")) == text


def test_an_encoding_that_does_not_fit_is_refused(read_text):
    with pytest.raises(ols.DataError, match='encoding="utf-16-le"'):
        read_text("x;y\n1;2\n", "utf-16-le")
    assert list(read_text("x;y\n1;2\n", "utf-16-le", encoding="utf-16-le")) == ["x", "y"]
    for wrong in ("utf-8", "klingon"):
        with pytest.raises(ols.DataError, match=f"not {wrong} text"):
            read_text("año;y\n1;2\n", "cp1252", encoding=wrong)


@pytest.mark.parametrize(
    ("cells", "options", "told"),
    [
        (["1.200", "1.350", "7"], {}, "1.200 in x is read as 1.2. For 1200"),
        (["$1,200", "$1,350", "$7"], {}, "$1,200 in x is read as 1200. For 1.2"),
        (["12%", "14%", "7"], {}, "12% in x is read as 12."),
        (["2.5", "2,7", "3.1"], {}, "2,7 in x is read as 2.7."),
        (["1.200", "2,7", "3.10"], {"decimal": ","}, "3.10 in x is read as 3.1."),
    ],
)
def test_a_fit_tells_how_its_numbers_were_read(read_text, cells, options, told):
    text = "y\tx\n" + "".join(f"{i * i}\t{cell}\n" for i, cell in enumerate(cells))
    data = read_text(text, **options)
    assert told in ols.regress(data, "y", "x").sample.notes[0]
    assert not ols.regress(data, "y", []).sample.notes


def test_a_fit_tells_when_other_columns_decide_against_the_look_of_this_one(read_text):
    data = read_text("y,x,z\n0.5,950,1.200\n2.5,1.200,3.125\n1.5,1.350,2.250\n7,800,1.125\n")
    assert data["x"].tolist() == [950, 1.2, 1.35, 800]
    assert "For 1200" in ols.regress(data, "y", "x").sample.notes[0]
    assert not ols.regress(data, "y", "z").sample.notes


def test_random_numbers_in_random_dress(read_text):
    rng = random.Random(0)
    for _ in range(30):
        point, group = rng.choice([(".", ""), (".", ","), (",", "."), (",", " "), (".", "’")])
        dress, minus = rng.choice(["{}", "€{}", "{} kr."]), rng.choice(["-{}", "({})", "−{}"])
        digits = [f"{rng.random() * 10 ** rng.randint(0, 9):,.{i % 5}f}" for i in range(40)]
        signs = rng.choices([1, -1], k=40)
        texts = [dress.format(d.translate({46: point, 44: group})) for d in digits]
        texts = [minus.format(t) if s < 0 else t for s, t in zip(signs, texts, strict=True)]
        right = [s * float(d.replace(",", "")) for s, d in zip(signs, digits, strict=True)]
        assert column(read_text, texts) == right


def test_an_accent_far_down_the_file(read_text):
    data = read_text("n,x\n" + "a,1\nb,2\n" * 20_000 + "é,3\n", "cp1252")
    assert data["n"].iloc[-1] == "é"


def test_prices_of_any_length_are_the_floats_nearest_to_their_digits(tmp_path):
    random = np.random.default_rng(0)
    wholes, cents = (random.integers(10 ** random.integers(1, 11, 3000)) for _ in range(2))
    typed = [f"{whole}.{cent}" for whole, cent in zip(wholes, cents, strict=True)]
    path = tmp_path / "prices.csv"
    path.write_text("".join(["price\n", *(f"${text}\n" for text in typed)]), encoding="utf-8")
    assert ols.read(path, total_row=False)["price"].tolist() == list(map(float, typed))

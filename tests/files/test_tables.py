"""Finding the table in a file: its header, its end, its columns and its totals."""

import numpy as np
import pytest

import ols_widgets as ols

nan = np.nan
BODY = "1.5,20\n2.5,10\n4.0,70\n3.5,40\n9.5,35\n"
CLEAN = {"x": [1.5, 2.5, 4, 3.5, 9.5], "y": [20, 10, 70, 40, 35]}
TOWNS = "town,x,y\nA,1.5,20\nB,2.5,10\nC,4.0,70\nD,3.5,40\nE,9.5,35\n"


def assert_table(data, expected):
    assert list(data.columns) == list(expected)
    np.testing.assert_equal(data.to_dict("list"), expected)


@pytest.mark.parametrize(
    "text",
    [
        "Wages, raw\n\nx,y\n" + BODY,
        "Table 1, raw wages\nx,y\n\n" + BODY,
        "Author,Student A\nRows,5\n\nx,y\n" + BODY,
        "sep=,\nx,y\n" + BODY,
        "'x'\t'y'\n" + BODY.replace(",", "\t"),
        "# x,y\n" + BODY,
        "```csv\nx,y\n" + BODY + "```\n",
        "x,y\n(kg),(cm)\n" + BODY,
        "x,y\n,bushels\n" + BODY,
        "x,y\n-,-\n" + BODY,
        "x,y\ndollars,acres\n" + BODY,
        "x,y\n" + BODY + "\nNotes\n1,Estimated by the author\n2,Not yet final\n",
        "x,y\n(1),(2)\n" + BODY,
        "x,y\n" + BODY.replace("4.0", "# checked, and found right\n4.0"),
        ",Wages\nx,y\n" + BODY,
        "Size,\nx,y\n" + BODY,
        "Weight of the parcel,Price paid\nx,y\n" + BODY,
        "x,y\n" + BODY + "Source: the bank, 2020\n",
        "x,y\n" + BODY + "\nCollected in May, 2020\n",
        "x,y\n" + BODY + "n =,5\n",
        "x,y\n" + BODY + "\nx = weight\ny = price, in dollars, before tax\n",
        "x,y\n" + BODY + ",\n,\n\x1a",
        "x,y\n1.5,20\n2.5,10\nx,y\n4.0,70\n3.5,40\n9.5,35\n",
        "x,y\nMen\n1.5,20\n2.5,10\nWomen\n4.0,70\n3.5,40\n9.5,35\n",
        "x,y\n" + BODY.replace("\n", ",\n"),
        "x , y \n" + BODY.replace(",", " ,   "),
        "'x','y'\n'1.5','20'\n'2.5','10'\n'4.0','70'\n'3.5','40'\n'9.5','35'\n",
        "| x | y |\n|---|---|\n" + "".join(f"| {r.replace(',', ' | ')} |\n" for r in BODY.split()),
        "'x' 'y'\n" + BODY.replace(",", " "),
        "x y\n1.5\t\t20\n2.5\t10\n4.0  \t70\n3.5\t40\n9.5\t 35\n",
        "# x y\n" + BODY.replace(",", " "),
        "x y\n" + BODY.replace(",", " ").replace(".", ","),
        "x\t\ty\n" + BODY.replace(",", "\t"),
        "x y\n" + BODY.replace(",", "\t"),
        "  x    y\n---  ---\n" + BODY.replace(",", "   "),
        "x,y,,\n1.5,20,,check this\n2.5,10,,\n4.0,70,,\n3.5,40,,\n9.5,35,,\n",
    ],
)
def test_what_surrounds_the_table_is_left_out(read_text, text):
    assert_table(read_text(text), CLEAN)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,5\n2,7\n4,1\n", {"c1": [1, 2, 4], "c2": [5, 7, 1]}),
        ("a,NA,5\nb,2,7\nc,4,1\n", {"c1": [*"abc"], "c2": [nan, 2, 4], "c3": [5, 7, 1]}),
        ("1,NA,2\n3,NA,5\n", {"c1": [1, 3], "c2": [nan, nan], "c3": [2, 5]}),
        ('"x","y"\n"1",5,NA\n"2",7,NA\n', {"c1": [1, 2], "x": [5, 7], "y": [nan, nan]}),
        ("# remark 1 of 300\n" * 300 + "x,y\n1,2\n3,5\n", {"x": [1, 3], "y": [2, 5]}),
        ("x,y\nabc,5\n2,7\n4,1\n", {"x": ["abc", 2, 4], "y": [5, 7, 1]}),
        ("x,y\n2,7\n4,1\nabc,5\n", {"x": [2, 4, "abc"], "y": [7, 1, 5]}),
        (",x,y\n0,oops,5\n1,2,7\n2,4,1\n", {"c1": [0, 1, 2], "x": ["oops", 2, 4], "y": [5, 7, 1]}),
        ("n,x\na,\nb,2\nc,4\nd,\n", {"n": [*"abcd"], "x": [nan, 2, 4, nan]}),
        ("x,y\nNA,NA\n2,7\n4,1\nNA,NA\n", {"x": [nan, 2, 4, nan], "y": [nan, 7, 1, nan]}),
        ("x,y,z\n2,7,\n4,1,\n", {"x": [2, 4], "y": [7, 1], "z": [nan, nan]}),
        ("n,2019,2020\na,1,2\nb,3,5\n", {"n": [*"ab"], "2019": [1, 3], "2020": [2, 5]}),
        (",GDP,\nn,2019,2020\na,1,2\nb,3,5\n", {"n": [*"ab"], "2019": [1, 3], "2020": [2, 5]}),
        ("a,b\n1950,2000\n800,3100\n", {"a": [1950, 800], "b": [2000, 3100]}),
        ("1950,7\n1951,9\n", {"c1": [1950, 1951], "c2": [7, 9]}),
        (
            "id,Men,,Women,\n,pay,age,pay,age\n1,2,3,4,5\n6,7,8,9,1\n",
            {"id": [1, 6], "Men pay": [2, 7], "Men age": [3, 8]}
            | {"Women pay": [4, 9], "Women age": [5, 1]},
        ),
        ('"pay\n(net)",x\n1,2\n3,5\n', {"pay (net)": [1, 3], "x": [2, 5]}),
        ('n,x\n"a,\nb",2\nc,5\n', {"n": ["a,\nb", "c"], "x": [2, 5]}),
        ("Prices, raw\n\nu,inf\n1,2\n3,5\n", {"u": [1, 3], "inf": [2, 5]}),
        (
            "a  n          x\n1  Lancaster  2\n3  New York\n4  Oslo       6\n",
            {"a": [1, 3, 4], "n": ["Lancaster", "New York", "Oslo"], "x": [2, nan, 6]},
        ),
        (
            "a\tb\tc\n1\t\t3\n4\t5\t\n\t7\t8\n",
            {"a": [1, 4, nan], "b": [nan, 5, 7], "c": [3, nan, 8]},
        ),
        ("a\tb\tc\n1\t\t3\n4\t5\n\t7\t8\n", {"a": [1, 4, nan], "b": [nan, 5, 7], "c": [3, nan, 8]}),
        (
            "a,b,c\n1,2,3\n3,5,1\n7,1,2\n\nR squared,0.5\n",
            {"a": [1, 3, 7], "b": [2, 5, 1], "c": [3, 1, 2]},
        ),
        ('"","x"\n"1",5\n"2",7\n', {"c1": [1, 2], "x": [5, 7]}),
        ("x,y\n<5,<5\n1,2\n3,4\n", {"x": ["<5", 1, 3], "y": ["<5", 2, 4]}),
        ("n,x\nAl,1\nBo,2\nCy,refused\n", {"n": ["Al", "Bo", "Cy"], "x": [1, 2, "refused"]}),
        ("name\nAl Smith\nBo Li\nCy\n", {"name": ["Al Smith", "Bo Li", "Cy"]}),
        ("h,x\n5'11\",3\n6'1\",4\n", {"h": ["5'11\"", "6'1\""], "x": [3, 4]}),
        ('n,x\n"a \\"b\\" c",3\nd,4\n', {"n": ['a "b" c', "d"], "x": [3, 4]}),
        (
            "n;at;x\nAl;Elm, 12;5\nBo;Oak, 7;6\n",
            {"n": ["Al", "Bo"], "at": ["Elm, 12", "Oak, 7"], "x": [5, 6]},
        ),
        (
            '3.0   2   10.5\t"skiff"\n4.0   3   12.5\t"old barge"\n'
            '6.0   5   17.0\t"big blue ketch"',
            {"c1": [3, 4, 6], "c2": [2, 3, 5], "c3": [10.5, 12.5, 17]}
            | {"c4": ["skiff", "old barge", "big blue ketch"]},
        ),
        (
            "#          depth  temp  error bar\n1   2001    10.5   4.2    0.3\n"
            "2   2002    20.5   3.9    0.2\n",
            {"#": [1, 2], "c2": [2001, 2002], "depth": [10.5, 20.5], "temp": [4.2, 3.9]}
            | {"error bar": [0.3, 0.2]},
        ),
        (
            '"Data Source","WDI",\n\n"Last Updated Date","2024-06-28",\n\n'
            '"Country","Series","1960","1961","1962",\n"A","Herd, total","2000","1999","",\n'
            '"B","Herd, total","","3","7",\n"B","Land","5","4","8",\n',
            {"Country": [*"ABB"], "Series": ["Herd, total", "Herd, total", "Land"]}
            | {"1960": [2000, nan, 5], "1961": [1999, 3, 4], "1962": [nan, 7, 8]},
        ),
        (
            "Table 1\npay\tx\n2550977.08\t3\n1002810.96\t4\n",
            {"pay": [2550977.08, 1002810.96], "x": [3, 4]},
        ),
        ("sex,x\nTotal,1\nTotal,2\nTotal,9\n", {"sex": ["Total"] * 3, "x": [1, 2, 9]}),
        ("x\n1.5\n2\n", {"x": [1.5, 2]}),
        ("a,b\nyes,no\nno,no\n", {"a": ["yes", "no"], "b": ["no", "no"]}),
        ("site,x\nSite 1,5\nSite 2,7\n", {"site": ["Site 1", "Site 2"], "x": [5, 7]}),
        ("tags,x\na;b,5\nb;c,7\n", {"tags": ["a;b", "b;c"], "x": [5, 7]}),
        ('"x" "y"\n"1" 5 2\n"2" 7 3\n', {"c1": [1, 2], "x": [5, 7], "y": [2, 3]}),
        ('"x","y"\n"1",5,2\n"2",7,3\n"3",8,1\n', {"c1": [1, 2, 3], "x": [5, 7, 8], "y": [2, 3, 1]}),
        ('n x\n"a b" 5\nc 7\n', {"n": ["a b", "c"], "x": [5, 7]}),
        (
            "x  site    y\n1  Site 1  5\n2  Site 2  7\n",
            {"x": [1, 2], "site": ["Site 1", "Site 2"], "y": [5, 7]},
        ),
        (
            " a   b   c\n 1       3\n 4  55   6\n    77   8\n 9  10\n",
            {"a": [1, 4, nan, 9], "b": [nan, 55, 77, 10], "c": [3, 6, 8, nan]},
        ),
        (
            "            mpg cyl\nMazda RX4  21.0   6\nDatsun 710 22.8   4\nValiant    18.1   6\n",
            {
                "c1": ["Mazda RX4", "Datsun 710", "Valiant"],
                "mpg": [21, 22.8, 18.1],
                "cyl": [6, 4, 6],
            },
        ),
    ],
)
def test_rows_and_names(read_text, text, expected):
    assert_table(read_text(text), expected)


def test_any_row_of_a_tall_header_names_its_column(read_text):
    data = read_text("price,size\nasked,floor\n" + BODY)
    fits = [ols.regress(data, y, x) for y, x in [("price", "size"), ("price asked", "floor")]]
    slope = np.polyfit(CLEAN["y"], CLEAN["x"], 1)[0]
    assert [fit.b[1] for fit in fits] == pytest.approx([slope, slope])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        ("n,2020\na,1\nb,3\n", "header_row=1"),
        ("item,1,2\na,4,5\nb,3,3\n", "header_row=1"),
        ("x,y\n", "no rows"),
        ("x,y\n1,2\n3;4\n5,6\n7,1\n", "Row 3"),
        ("x,y\n1,2\n5,6\n7,1\n3\t4\n", "Row 5"),
        ("n x y\nab 2 3\nRio de Janeiro 4 5\nc 7 8\ndef 1 2\n", "Row 3"),
        ("n x y\nab 2 3\nc 7 8\ndef 1 2\nRio de Janeiro 4 5\n", "Row 5"),
        ("x\n1,5\n2,25\n", "one number or two"),
        ("x,y\n1,2\n3,4,500\n5,6\n7,1\n", r"Row 3 \(3 4 500\) has 3 values"),
        ("x,y,\n1,2,\n3,4,500,\n5,6,\n7,1,\n", "Row 3"),
        ("x,y\n1,5,2\n7,5,3\n2,5,4\n", "Row 2"),
        ("x y z\n1 2 3\n4 5\n6 7 8\n9 1 2\n", "Row 3"),
        ("x y z\n1 2 3\n6 7 8\n9 1 2\n4 5\n", "Row 5"),
        ("n x y\nab 2 3\nNew York 4 5\nc 7 8\ndef 1 2\n", "Row 3"),
        ('n,x\n"a,1\nb,2\nc,3\n', "quote that opens in row 2"),
        ('n,x\na,1\n"b,2\nc,3\n"d,4\ne,5\n', "quote that opens in row 3"),
        ("0,1\n" + BODY, "header_row=0"),
        ("x,y\n" + BODY + "\na,b\n1,2\n3,4\n", "second table.*last_row=7.*header_row=8"),
        ("<html><table><tr><td>1</td></tr></table>", "Save the data as CSV"),
    ],
)
def test_a_doubtful_layout_is_refused(read_text, text, message):
    with pytest.raises(ols.DataError, match=message):
        read_text(text)


def test_arguments_choose_between_two_tables(read_text):
    text = "x,y\n" + BODY + "\na,b\n1,2\n3,4\n"
    assert_table(read_text(text, last_row=7), CLEAN)
    assert_table(read_text(text, header_row=8), {"a": [1, 3], "b": [2, 4]})
    assert len(read_text("0,1\n" + BODY, header_row=0)) == 6
    assert list(read_text("0,1\n" + BODY, header_row=1)) == ["0", "1"]


def test_a_fit_tells_of_a_short_row(read_text):
    fit = ols.regress(read_text("x,y,z\n1,2,3\n2,5\n4,4,1\n6,9,2\n"), "y", "x")
    assert any("Row 3" in note and "too few" in note for note in fit.sample.notes)


def test_a_name_that_occurs_twice_matters_only_when_asked_for(read_text):
    text = "y,x,z,x\n1,2,3,4\n2,5,1,1\n4,4,2,7\n8,9,9,3\n"
    assert ols.regress(read_text(text), "y", "z").n == 4
    with pytest.raises(ols.DataError, match=r"columns 2 and 4.*rename=\{4: 'x 2'\}"):
        ols.regress(read_text(text), "y", "x")
    assert read_text(text, rename={4: "x 2"})["x 2"].tolist() == [4, 1, 7, 3]


@pytest.mark.parametrize(
    "text",
    [
        TOWNS + "Total,21,175\n",
        TOWNS + "\nGrand total:,,175\nSource: the bank\n",
        TOWNS + "Total (5 towns),21,175\n",
        TOWNS + "Summe,21,175\n",
        TOWNS + "Mean,4.2,35\nSD,3.11,22.9\nMax,9.5,70\n",
        TOWNS + "All,21,175\n",
        TOWNS + "N,5,5\nMin,1.5,10\nMean,4.2,35\n",
        TOWNS + "Total,,\n",
        TOWNS.replace("y\n", "y\nTotal,21,175\n"),
        "x,y\n" + BODY + "Total,175\n",
    ],
)
def test_a_sure_total_is_left_out_and_announced(read_text, text):
    data = read_text(text)
    assert_table(data[["x", "y"]], CLEAN)
    assert data["x"].dtype == float
    assert any("left out" in note.lower() for note in ols.regress(data, "y", "x").sample.notes)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n" + BODY + "21,175\n",
        "x,y\n" + BODY + "\n,175\n",
        "x,y\n21,175\n" + BODY,
        TOWNS + ",21,175\n",
        TOWNS + ",4.2,35\n",
        TOWNS + "Country,21,175\n",
        TOWNS + "Country,4.1,175\n",
        TOWNS + "Total,30,200\n",
        TOWNS.replace("C,", "Subtotal,5,33\nC,"),
    ],
)
def test_a_possible_total_is_for_the_user_to_settle(read_text, text):
    with pytest.raises(ols.DataError, match=r"may be a total.*total_row=True"):
        read_text(text)
    assert_table(read_text(text, total_row=True)[["x", "y"]], CLEAN)
    assert len(read_text(text, total_row=False)) == 6


@pytest.mark.parametrize("last", ["Max,2,11", "SD,2,11", "Sumatra,2,11", "F,4.2,35", "F,21,9"])
def test_an_ordinary_last_row_stays(read_text, last):
    assert len(read_text(TOWNS.replace("9.5", "10.5" if "21" in last else "9.5") + last)) == 6


def test_a_person_called_max_is_not_part_of_the_total(read_text):
    rows = "".join(f"s{i},{i % 7},10\n" for i in range(700))
    data = read_text("name,x,y\n" + rows + "Max,1,2\nTotal,2101,7002\n")
    assert (len(data), data["name"].iloc[-1]) == (701, "Max")


def test_one_count_among_many_columns_may_add_up_by_chance(read_text):
    rows = (f"{count},{i + 5},{9 - i},7" for i, count in enumerate([9, 3, 2, 2, 1, 1]))
    assert len(read_text("a,b,c,d\n" + "\n".join(rows))) == 6


def test_an_unlabelled_total_of_many_rows(read_text):
    values = np.random.default_rng(0).normal(1, 5, (40_000, 3)).round(2)
    rows = (",".join(map(str, row)) for row in [*values.tolist(), values.sum(0).round(2)])
    with pytest.raises(ols.DataError, match="last row may be a total"):
        read_text("a,b,c\n" + "\n".join(rows))


def test_random_rows_are_not_taken_for_totals(read_text):
    rng = np.random.default_rng(0)
    for _ in range(100):
        values = rng.normal(rng.choice([0, 5]), 2, (rng.integers(5, 30), 3)).round(1)
        text = "a,b,c\n" + "\n".join(",".join(map(str, row)) for row in values)
        np.testing.assert_array_equal(read_text(text), values)

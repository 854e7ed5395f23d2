"""Rows and cells that could slip into a fit, or out of it, without a word."""

import zipfile

import numpy as np
import pandas as pd
import pytest

import ols_widgets as ols
from ols_widgets.errors import AmbiguousFile

ROWS = "n;x;y\nA;1;3\nB;2;5\nC;3;6\nD;4;10\nE;7;11\n"


@pytest.mark.parametrize("grand", ["", "Total général;10;24\n", "Gesamtergebnis;10;24\n"])
@pytest.mark.parametrize(
    "label", ["Total {}", "Subtotal {}", "Summe {}", "{} Ergebnis", "Zwischensumme", "Sous-total"]
)
def test_subtotals_that_add_up_are_left_out(read_text, label, grand):
    north, south = label.format("Nord"), label.format("Sud")
    text = f"g;x;y\nNord;1;3\nNord;2;5\n{north};3;8\nSud;3;6\nSud;4;10\n{south};7;16\n{grand}"
    for options in ({}, {"total_row": True}):
        data = read_text(text, **options)
        assert data["y"].tolist() == [3, 5, 6, 10]
        assert north in repr(ols.regress(data, "y", "x"))


def test_a_series_called_total_is_kept_though_it_adds_up_by_chance(read_text):
    rng = np.random.default_rng(0)
    names = ["Births", "Deaths", "Total fertility", "Area"] * 100
    table = pd.DataFrame({"series": names, "value": rng.integers(1, 9, 400)})
    assert len(read_text(table.to_csv(index=False))) == 400


@pytest.mark.parametrize(
    "foot",
    [
        "Moyenne;3,4;7\nÉcart-type;2,3;3,39\n",
        "Summe;17;35\nMittelwert;3,4;7\nStandardabweichung;2,3;3,39\n",
        "Mittelwert;3,4;7\nStabw;2,302;3,391\nGrößter Wert;7;11\n",
    ],
)
def test_statistics_below_a_mean_are_known_by_their_numbers(read_text, foot):
    assert read_text(ROWS + foot)["y"].tolist() == [3, 5, 6, 10, 11]


def test_an_unlabelled_sum_and_mean_are_asked_about(workbook):
    rows = [["x", "y"], [1, 3], [2, 5], [3, 6], [4, 10], [7, 11], [], [17, 35], [3.4, 7]]
    with pytest.raises(ols.DataError, match="total_row=True"):
        ols.read(workbook(a=rows))
    assert len(ols.read(workbook(a=rows), total_row=True)) == 5


@pytest.mark.parametrize("corner", ["Country", ""])
def test_years_above_values_like_years_are_asked_about(read_text, corner):
    text = f"{corner},2019,2020\nA,1500,1600\nB,2100,2200\nC,1990,2050\nD,1800,1700\n"
    with pytest.raises(ols.DataError, match="header_row=1"):
        read_text(text)
    assert read_text(text, header_row=1)["2020"].tolist() == [1600, 2200, 2050, 1700]


def test_a_row_of_column_numbers_is_no_observation(read_text):
    data = read_text("town,pop,area\n1,2,3\nA,120,30\nB,150,40\nC,90,10\n")
    assert data["pop"].tolist() == [120, 150, 90]


@pytest.mark.parametrize(
    ("text", "n", "note"),
    [
        ("Subject,0,10,20\nA,3,5,4\nB,4,9,6\nC,5,7,9\n", 4, "header_row=1"),
        ("name,x,y\nAl,absent,absent\nBo,1,2\nCy,2,5\nDi,3,5\n", 3, "read as the header"),
        ('"s","y"\n"CA",1\n"TX",4\nNA,9\n"CA",2\n"TX",5\nNA,7\n', 6, "NA in s is read as a code"),
        ('x,y\n1," $1,200.00 "\n2," $-   "\n3, $450.00\n4, $50.00\n', 4, "in y is read as 0"),
        ("x;y\n1;12,50 €\n2; -   € \n3;4,50 €\n4;5,00 €\n", 4, "in y is read as 0"),
        ("kids,y\nNone,1\n1,2\n2,4\nNone,3\n3,7\n1,5\n", 4, "None in kids is read as missing"),
        ("x,y\n1,2.5\n2,-99.99\n3,4.1\n4,3.3\n", 4, "missing=[-99.99]"),
        ("x,y\n1,12\n2,9999\n3,41\n4,33\n", 4, "missing=[9999]"),
    ],
)
def test_the_fit_says_what_was_assumed(read_text, text, n, note):
    data = read_text(text)
    fit = ols.regress(data, data.columns[-1], data.columns[-2])
    assert fit.n == n
    assert note in repr(fit)


def test_a_caution_follows_a_column_that_is_renamed_or_transformed(read_text):
    data = read_text("x,z,y\n1,2,5%\n2,1,7%\n3,5,8%\n4,3,12%\n")
    assert not ols.regress(data, "z", "x").notes
    for changed in (data.rename(columns={"y": "new"}), data.assign(new=np.log(data["y"]))):
        assert "5% in y is read as 5" in repr(ols.regress(changed, "new", "x"))


def test_labelled_codes_that_are_used_as_numbers(tmp_path):
    data = pd.DataFrame({"region": [1, 2, 9, 1, 2, 9], "y": [3.0, 5, 4, 2, 6, 7]})
    labels = {"region": {1: "north", 2: "south", 9: "refused"}}
    data.to_stata(tmp_path / "a.dta", write_index=False, value_labels=labels)
    data = ols.read(tmp_path / "a.dta")
    assert "categorical=['region']" in repr(ols.regress(data, "y", "region"))
    assert "labelled codes" not in repr(ols.regress(data, "y", "region", categorical=["region"]))


def test_flags_in_most_cells_are_named_and_then_shown_on_the_fit(read_text):
    text = "x,y\n1,12\n2,13 p\n3,15 e\n4,:\n5,17 bp\n6,19\n"
    with pytest.raises(ols.DataError, match=r"flags=\['bp', 'e', 'p'\]"):
        ols.regress(read_text(text), "y", "x")
    fit = ols.regress(read_text(text, flags=["bp", "e", "p"]), "y", "x")
    assert fit.y.tolist() == [12, 13, 15, 17, 19]
    assert "passed over" in repr(fit)


@pytest.mark.parametrize("count", [3, 400, 600])
def test_a_name_with_a_space_beside_a_blank_cell_at_any_length(read_text, count):
    text = "name         x     y\n" + "Ohio         1     2\n" * count + "New York           3\n"
    assert read_text(text).iloc[-1].fillna("gap").tolist() == ["New York", "gap", 3]


def test_a_zip_passes_over_only_what_is_no_table(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("licenses.csv", ROWS)
        for other in ("LICENSE", "readme_first.txt", "a.metadata.json", "~$a.xlsx"):
            archive.writestr(other, "x,y\n1,2\n")
    assert len(ols.read(tmp_path / "a.zip")) == 5
    assert len(ols.read(tmp_path / "a.zip", member="readme_first.txt")) == 1


def test_a_name_that_sounds_like_a_total_is_never_left_out_unasked(read_text):
    rng = np.random.default_rng(0)
    odd = ["Total Energies", "Sum Holdings", "All Saints", "Max", "Average Joe", "SD"]
    for _ in range(150):
        n = rng.integers(3, 8)
        names = [*"ABCDEFG"[: n - 2], *rng.choice(odd, 2, replace=False)]
        values = rng.integers(1, 6, (n, rng.integers(1, 3)))
        text = pd.DataFrame(values, rng.permutation(names)).add_prefix("x").to_csv()
        try:
            assert len(read_text(text)) == n, text
        except AmbiguousFile:
            assert len(read_text(text, total_row=False)) == n, text


@pytest.mark.parametrize("label", ["Total sales", "All towns", "Total Energies"])
def test_a_loose_label_needs_five_digits_that_fit(read_text, label):
    assert len(read_text(f"n,x,y\nA,110,30\nB,25,40\nC,300,51\n{label},435,121\n")) == 3
    with pytest.raises(AmbiguousFile, match="may be a total"):
        read_text(f"n,x\nA,1\nB,2\nC,4\n{label},7\n")

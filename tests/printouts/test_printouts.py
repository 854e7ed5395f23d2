"""The two sources' printed tables, digit for digit."""

import re

import numpy as np
import pytest
import statsmodels.api as sm

import ols_widgets as ols
from ols_widgets.printouts.explain import explain
from ols_widgets.tables import Keyed


def numbers(table):
    return [" ".join(row[1:]).strip() for row in table.rows]


def test_exhibit_3_5(wages):
    products, correlations, estimates, figures, _, again = ols.book_output(wages).tables
    assert numbers(products) == ["474", "4909 50917", "6395 66609 90215", "4583 47527 62166 44377"]
    assert numbers(correlations) == ["1.000000", "0.696740 1.000000", "0.886368 0.685719 1.000000"]
    assert numbers(estimates) == ["1.646916 0.274598", "0.023122 0.003894", "0.868505 0.031835"]
    # The book's 59.78296 is a difference of rounded sums.
    assert " ".join(numbers(figures)) == "474 0.800579 0.799733 0.177812 14.89166 74.67462 59.78295"
    assert " ".join(numbers(again)) == "474 0.000000 -0.004246 0.177812 14.89166"


def test_the_rounded_equations_give_another_answer():
    xtx = [[474, 6395, 4583], [6395, 90215, 62166], [4583, 62166, 44377]]
    fit = ols.from_cross_products(xtx, [4909, 66609, 47527], 50917, 474)
    assert fit.b.round(3).tolist() == [1.889, 0.025, 0.841]


def test_the_slides_tables_from_rows_and_from_six_sums(trees):
    sums = ols.from_cross_products([[47, 289.2], [289.2, 1981.98]], [17359, 142968.3], 13537551, 47)
    for fit in (trees, sums):
        products, inverse, *_ = ols.sas_output(fit).tables
        assert numbers(products) == [
            "47 289.2 17359",
            "289.2 1981.98 142968.3",
            "17359 142968.3 13537551",
        ]
        assert numbers(inverse) == [
            "0.2082694963 -0.030389579 -729.3963003",
            "-0.030389579 0.004938832 178.56371409",
            "-729.3963003 178.56371409 670190.7322",
        ]
        implied = [122.0374, 55.69366, 8.576401, 0.9059536]
        assert [float(f"{value:.7g}") for value in (fit.s, *fit.se, fit.r2)] == implied
        assert "0.951816" in repr(ols.book_output(fit))  # the root of that R²


def variance_tables(fit):
    report = ols.sas_output(fit, rows=0)
    return numbers(report.tables[2]), dict(report.tables[3].rows), " ".join(report.notes)


def test_complementary_dummies_are_printed_as_under_noint():
    data = {"y": [1, 3, 2, 6, 7, 9], "a": [1, 1, 1, 0, 0, 0], "b": [0, 0, 0, 1, 1, 1]}
    fit = ols.regress(data, "y", ["a", "b"], constant=False)
    lines, figures, notes = variance_tables(fit)
    # y'y = 180 and e'e = 20/3, so F = 52, R² = 26/27, and the adjusted R² is 17/18.
    assert lines[0] == "2 173.3333333 86.66666667 52.000 0.0014"
    assert lines[2] == "6 180"
    assert (figures["R-square"], figures["Adj R-sq"]) == ("0.9630", "0.9444")
    assert "R² = 0.8649 and F = 25.600" in notes
    printed = ols.sas_output(fit).keyed()
    assert "b'X'y = 2 × 6 + 7.333333333 × 22" in explain(fit, "model_ss", printed)[0]


def test_a_line_through_the_origin_is_printed_as_under_noint():
    fit = ols.regress(ols.load("trees"), "WEIGHT", "DBH", constant=False)
    peer = sm.OLS(np.array(fit.y), np.array(fit.X)).fit()
    lines, figures, _ = variance_tables(fit)
    assert lines[0].split()[3] == f"{peer.fvalue:.3f}"
    assert figures["R-square"] == f"{peer.rsquared:.4f}"
    assert figures["Adj R-sq"] == f"{peer.rsquared_adj:.4f}"


def evaluate(formula):
    for symbol, python in {"×": "*", "−": "-", "²": "**2", "^": "**", "√": "sqrt"}.items():
        formula = formula.replace(symbol, python)
    return eval(re.sub(r"sqrt([\d.e-]+)", r"sqrt(\1)", formula), {"sqrt": np.sqrt})


@pytest.mark.parametrize("printout", [ols.book_output, lambda fit: ols.sas_output(fit, 3)])
@pytest.mark.parametrize("constant", [True, False])
def test_each_explanation_works_out_to_its_number(printout, constant):
    fit = ols.regress(ols.load("trees"), "WEIGHT", "DBH", constant)
    cells = [cell for table in printout(fit).tables for row in table.rows for cell in row]
    printed = {cell.key: cell for cell in cells if isinstance(cell, Keyed)}
    worked = 0
    for key, cell in printed.items():
        sentence, _ = explain(fit, key, printed)
        formula = re.search(r"[:=] ([-\d.e ×−+/()√²^]+) → ", sentence)
        if formula:
            # Panel 1 of the book's layout is rounded to whole numbers.
            assert evaluate(formula[1]) == pytest.approx(float(cell), rel=3e-3, abs=2e-4), sentence
            worked += 1
    assert worked >= 7


def test_names_stay_text():
    data = {"<b>x</b>": [1, 2, 3, 5], "cost in $ and $": [2, 1, 5, 3], "名前": [1, 4, 2, 9]}
    fit = ols.regress(data, "名前", ["<b>x</b>", "cost in $ and $"])
    for shown in (fit, ols.book_output(fit), ols.sas_output(fit)):
        assert all(name in repr(shown) for name in data)
        page = shown._repr_html_()
        assert "<b>" not in page
        assert "&lt;b&gt;x&lt;/b&gt;" in page

"""The two sources' printed tables, digit for digit."""

import math
import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm

import ols_widgets as ols
from ols_widgets.printouts.explain import explain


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
    assert "b'X'y: 2 × 6 + 7.333333333 × 22" in explain(fit, "model_ss", printed)[0]


def test_a_line_through_the_origin_is_printed_as_under_noint():
    fit = ols.regress(ols.load("trees"), "WEIGHT", "DBH", constant=False)
    peer = sm.OLS(np.array(fit.y), np.array(fit.X)).fit()
    lines, figures, _ = variance_tables(fit)
    assert lines[0].split()[3] == f"{peer.fvalue:.3f}"
    assert figures["R-square"] == f"{peer.rsquared:.4f}"
    assert figures["Adj R-sq"] == f"{peer.rsquared_adj:.4f}"


def evaluate(formula):
    """In exact arithmetic but for the roots, and with no help from the package."""
    for symbol, python in {"×": "*", "−": "-", "²": "**2", "^": "**", "√": "sqrt"}.items():
        formula = formula.replace(symbol, python)
    exact = re.sub(r"\d[\d.]*(?:[eE][-+]?\d+)?", r'(Fraction("\g<0>"))', formula)
    return float(eval(exact, {"sqrt": math.sqrt, "Fraction": Fraction}))


def users_fit(kind, constant):
    if kind == "bank":
        return ols.regress(ols.load("bank_wages"), "LOGSAL", ["EDUC", "LOGSALBEGIN"], constant)
    rng = np.random.default_rng(len(kind))
    X = rng.normal(3, 1, size=(40, 12 if kind == "12 regressors" else 2))
    if kind == "a dummy first":
        X[:, 0] = np.arange(40) % 2
    y = X.sum(axis=1) + rng.normal(size=40)
    if kind == "tiny units":
        X, y = X * [1e-7, 1e5], y * 1e-6
    data = {f"x{j}": x for j, x in enumerate(X.T)}
    return ols.regress(data | {"y": y}, "y", list(data), constant)


@pytest.mark.parametrize("printout", [ols.book_output, lambda fit: ols.sas_output(fit, 2)])
@pytest.mark.parametrize("constant", [True, False])
@pytest.mark.parametrize("kind", ["bank", "a dummy first", "12 regressors", "tiny units"])
def test_each_formula_works_out_as_displayed(kind, constant, printout):
    fit = users_fit(kind, constant)
    printed, worked = printout(fit).keyed(), 0
    for key, cell in printed.items():
        sentence, _ = explain(fit, key, printed)
        assert len(sentence) < 420
        assert "cancel" not in sentence
        if formula := re.search(r": ([-\d.eE ×−+/()√²^]+) → ", sentence):
            last_digit = 10.0 ** Decimal(cell).as_tuple().exponent
            assert abs(evaluate(formula[1]) - float(cell)) <= 1.01 * last_digit, sentence
            worked += 1
        elif formula := re.search(r"\. ([-\d.eE ×+()]+) equals ([01]),", sentence):
            assert evaluate(formula[1]) == pytest.approx(int(formula[2]), abs=1e-4), sentence
    assert worked >= 10


def test_a_formula_has_the_printed_numbers_only_where_they_are_enough(wages):
    printed = ols.book_output(wages).keyed()
    assert explain(wages, "r2", printed)[0].endswith("(3.24): 59.78295 / 74.67462 → 0.800579.")
    assert "more digits than are printed" in explain(wages, "b:0", printed)[0]


def test_an_undefined_number_gets_no_formula():
    fit = ols.regress({"x": [1, 2, 3], "y": [2, 4, 6]}, "y", "x")
    printed = ols.sas_output(fit).keyed()
    assert all(explain(fit, key, printed)[0] for key in printed)
    assert "undefined" in explain(fit, "t:1", printed)[0]


def test_names_stay_text():
    data = {"<b>x</b>": [1, 2, 3, 5], "cost in $ and $": [2, 1, 5, 3], "名前": [1, 4, 2, 9]}
    fit = ols.regress(data, "名前", ["<b>x</b>", "cost in $ and $"])
    for shown in (fit, ols.book_output(fit), ols.sas_output(fit)):
        assert all(name in repr(shown) for name in data)
        page = shown._repr_html_()
        assert "<b>" not in page
        assert "&lt;b&gt;x&lt;/b&gt;" in page

"""Fits side by side, and a fit's plots."""

import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import ols_widgets as ols

AWKWARD = ["[a_1] 5% & $x$", r"*\input{z} #~^", '<b>é|--"</b>']


def cells(comparison):
    return [re.findall(r"<t[dh][^>]*>(.*?)</t", row) for row in comparison.html().split("<tr>")[1:]]


def test_each_number_stands_in_its_own_row_and_column():
    bank = ols.load("bank_wages")
    fits = [
        ols.regress(bank, "LOGSAL ~ EDUC + EDUC^2"),
        ols.regress(bank, "log(SALARY) ~ MINORITY + I(EDUC**2)").robust(),
    ]
    theirs = smf.ols("LOGSAL ~ MINORITY + I(EDUC**2)", bank).fit(cov_type="HC1", use_t=True)
    comparison = ols.compare(*fits, names=["first", "second"])
    rows = cells(comparison)
    assert [row[0] for row in rows[2:10:2]] == ["constant", "EDUC", "EDUC^2", "MINORITY"]
    assert rows[4][2] == rows[5][2] == rows[8][1] == ""
    for place, name in ((2, "Intercept"), (6, "I(EDUC ** 2)"), (8, "MINORITY")):
        b, se = rows[place][2], rows[place + 1][2]
        assert float(b.rstrip("*")) == pytest.approx(theirs.params[name], rel=1e-3)
        assert float(se.strip("()")) == pytest.approx(theirs.bse[name], rel=1e-3)
        assert b.count("*") == (theirs.pvalues[name] < np.array([0.1, 0.05, 0.01])).sum()
    assert rows[-1] == ["Standard errors", "usual", "HC1"]
    lines = [line.split() for line in comparison.text().splitlines() if line.strip("-")]
    assert lines[: len(rows)] == [" ".join(row).split() for row in rows]
    assert len(comparison.notes) == 1


def test_it_says_what_cannot_be_compared():
    trees = ols.load("trees")
    fit = ols.regress(trees[1:], "WEIGHT ~ DBH")
    for other, note in [
        (ols.regress(trees, "WEIGHT ~ DBH"), "different rows"),
        (ols.regress(trees[:-1], "WEIGHT ~ DBH"), "different rows"),
        (ols.regress(trees[1:], "log(WEIGHT) ~ DBH"), "different values of y"),
        (ols.regress(trees[1:], "WEIGHT ~ 0 + DBH"), "uncentred one in (2)"),
    ]:
        (caution,) = ols.compare([fit, other]).notes[1:]
        assert note in caution
    assert len(ols.compare(fit, ols.regress(trees[:0:-1], "I(1 * WEIGHT) ~ 1")).notes) == 1


@pytest.fixture
def awkward():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 3)), columns=AWKWARD)
    data[AWKWARD[1]] *= 1e9
    return ols.compare(ols.regress(data, AWKWARD[2], AWKWARD[:2]), names=["100%"])


def test_names_stay_text_in_html(awkward):
    assert "<b>" not in awkward.html()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_the_latex_compiles_and_shows_the_names(awkward, tmp_path):
    body = awkward.latex()
    document = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "a.tex").write_text(document, encoding="utf-8")
    subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, check=True)
    assert (tmp_path / "a.pdf").stat().st_size


def test_the_plots_show_the_residuals_against_each_regressor():
    penguins = ols.load("penguins").dropna()
    fit = ols.regress(penguins, "body_mass_g ~ species * log(bill_depth_mm)")
    *_, by_species, by_depth = axes = fit.plot().axes
    assert len(axes) == 6
    levels = sorted(set(penguins["species"]))
    expected = [penguins["species"].map(levels.index), np.log(penguins["bill_depth_mm"])]
    for plot, across in zip((by_species, by_depth), expected, strict=True):
        assert plot.lines[0].get_xydata() == pytest.approx(np.column_stack([across, fit.e]))
    assert len(fit.plot("SPECIES").axes) == 5

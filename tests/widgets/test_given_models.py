"""A widget shows the same model whether it gets columns, a formula or a fit."""

import numpy as np
import pytest

import ols_widgets as ols

NAMES = "Covariance GaussMarkov Leverage MatrixProduct Printout Projection RSquared Rescale"
NAMES += " Sampling SelectVariables SumOfSquares"
FORMULA = "log(body_mass_g) ~ bill_depth_mm + bill_depth_mm**2 + species"


@pytest.mark.parametrize("name", NAMES.split())
def test_a_formula_or_a_fit_gives_what_its_columns_give(name):
    data, widget = ols.load("penguins"), getattr(ols, name)
    y, square = "log(body_mass_g)", "bill_depth_mm**2"
    by_hand = data.assign(**{y: np.log(data["body_mass_g"]), square: data["bill_depth_mm"] ** 2})
    expected = widget(by_hand, y, ["bill_depth_mm", square, "species"]).scene
    for given in ((data, FORMULA), (ols.regress(data, FORMULA),)):
        scene = widget(*given).scene
        assert (scene.message, scene.is_error) == (expected.message, False)


def test_a_model_that_a_widget_cannot_show_is_refused():
    trees = ols.load("trees")
    for formula in ("WEIGHT ~ 0 + DBH", "WEIGHT ~ 0 + C(DBH > 6) + DBH"):
        for given in ((trees, formula), (ols.regress(trees, formula),)):
            with pytest.raises(ols.DataError, match="first column is the constant"):
                ols.Leverage(*given)
    with pytest.raises(ols.DataError, match="usual standard errors"):
        ols.Sampling(ols.regress(trees, "WEIGHT ~ DBH").robust())

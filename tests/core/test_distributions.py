"""Our t and F beside SciPy's, and beside closed forms where SciPy itself loses digits."""

import math

import numpy as np
import pytest
from scipy import special

from ols_widgets.core.distributions import critical_f, critical_t, f_tail, two_sided_p

DFS = [1, 2, 3, 7, 19, 20, 45, 471, 10**4, 10**6, 10**9]
LEVELS = [0.01, 0.3, 0.5, 0.51, 0.9, 0.95, 0.999, 1 - 1e-9, 1 - 1e-15]


def assert_close(ours, theirs, tolerance=1e-14):
    """A tail of e⁻¹⁰⁰ moves by a hundred roundings when its argument moves by one."""
    assert abs(ours - theirs) <= tolerance * theirs * (1 - math.log(theirs or 1)) + 1e-300


@pytest.mark.parametrize("df", DFS)
def test_p_values_of_t_far_into_the_tails(df):
    t = np.geomspace(1e-3, 1e3, 61) * np.resize([1, -1], 61)
    for one, together in zip(t, two_sided_p(t, df), strict=True):
        for ours in together, two_sided_p(one, df), f_tail(one**2, 1, df):
            assert_close(ours, 2 * special.stdtr(df, -abs(one)), 1e-13)


def test_p_values_of_t_at_any_size():
    t = np.geomspace(1e-20, 1e100, 241)
    for one, cauchy in zip(t, two_sided_p(t, 1), strict=True):
        assert_close(cauchy, 2 / math.pi * math.atan(1 / one))


@pytest.mark.parametrize("df", DFS)
def test_the_tail_of_f(df):
    for F in np.geomspace(1e-6, 1e4, 41):
        assert_close(f_tail(F, 2, df), math.exp(-df / 2 * math.log1p(2 * F / df)))
    for q in (1, 3, 4, 25, 999):
        for F in np.exp(np.linspace(-8, 12, 21) * math.sqrt(2 / q + 2 / df)):
            y = q * F / (df + q * F)  # Whichever of y and 1 − y is small has all its digits.
            small_y = special.betaincc(q / 2, df / 2, y)
            theirs = small_y if y < 0.5 else special.betainc(df / 2, q / 2, df / (df + q * F))
            assert_close(f_tail(F, q, df), theirs, 1e-12 if df <= 10**4 else 1e-7)


@pytest.mark.parametrize("df", DFS)
def test_critical_values(df):
    for level in LEVELS:
        theirs = -special.stdtrit(df, (1 - level) / 2)
        assert critical_t(level, df) == pytest.approx(theirs, rel=1e-13, abs=0)
        for q in (1, 2, 5, 999):
            assert_close(f_tail(critical_f(level, q, df), q, df), 1 - level, 1e-12)


@pytest.mark.filterwarnings("error")
def test_the_ends_and_what_is_undefined():
    t = np.array([0, np.inf, -1e300, np.nan])
    np.testing.assert_array_equal(two_sided_p(t, 5), [1, 0, 0, np.nan])
    assert two_sided_p(np.empty(0), 5).shape == (0,)
    assert [f_tail(F, 3, 5) for F in (0, 1e-310, 1e299, math.inf)] == [1, 1, 0, 0]
    undefined = [f_tail(math.nan, 1, 5), f_tail(-1, 1, 5), f_tail(2, 0, 5), f_tail(2, 1, 0)]
    assert np.isnan([*undefined, critical_t(0.95, 0), *two_sided_p(t, 0)]).all()

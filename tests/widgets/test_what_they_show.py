"""The numbers in each widget's scene, against the sources, NumPy and statsmodels."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from matplotlib.path import Path as Outline
from numpy.testing import assert_allclose
from scipy import stats

import ols_widgets as ols
from ols_widgets.drawing.scene import Handle


def row(widget, label, table=0):
    """The numbers in a row of one of the scene's tables."""
    (cells,) = (cells for first, *cells in widget.scene.tables[table].rows if first == label)
    return [float(cell) for cell in cells if cell[-1:].isdigit() and " " not in cell]


def mark(widget, key):
    return next(m for panel in widget.scene.panels for m in panel.marks if m.key == key)


def peer(fit):
    return sm.OLS(np.array(fit.y), np.array(fit.X)).fit()


def test_select_variables_tells_the_books_story():
    widget = ols.SelectVariables()
    widget.controls["LOGSALBEGIN"].value = True
    assert [round(value, 3) for value in row(widget, "EDUC")] == [0.023, 0.096, 0.096]
    assert row(widget, "R²", 1) == [0.801, 0.485]
    cloud = mark(widget, "observations")
    assert np.polyfit(cloud.x, cloud.y, 1)[0] == pytest.approx(0.023122, abs=1e-6)


def test_select_variables_survives_empty_and_collinear_choices(bank):
    widget = ols.SelectVariables(bank.assign(F=1 - bank.GENDER), "LOGSAL", ["GENDER", "F"])
    assert "GENDER + F equals the constant" in widget.scene.message
    widget.controls["constant"].value = False
    assert_allclose(widget.fit.b, bank.groupby("GENDER").LOGSAL.mean()[::-1])
    widget.set({"GENDER": False, "F": False})
    assert "empty" in widget.scene.message
    widget.controls["constant"].value = True
    assert widget.fit.b == pytest.approx([bank.LOGSAL.mean()])


def test_select_variables_takes_on_in_any_letter_case(bank):
    widget = ols.SelectVariables(bank, "logsal", ["educ", "gender"], on=["educ"])
    assert widget.fit.names == ("constant", "EDUC")
    twins = bank.assign(educ=bank.PREVEXP)
    assert ols.SelectVariables(twins, "LOGSAL", ["EDUC", "educ"], on="educ").fit.names[1] == "educ"
    with pytest.raises(ols.DataError, match="could mean 'EDUC' and 'educ'"):
        ols.SelectVariables(twins, "LOGSAL", ["EDUC", "educ"], on="Educ")
    with pytest.raises(ols.DataError, match="'age' is not among the xs"):
        ols.SelectVariables(bank, "LOGSAL", ["EDUC"], on="age")


def test_matrix_product_writes_out_the_six_sums():
    widget = ols.MatrixProduct()
    sums = {
        "0:0": ("n", 47),
        "0:1": ("ΣXᵢ", 289.2),
        "1:1": ("ΣXᵢ²", 1981.98),
        "0:2": ("ΣYᵢ", 17359),
    }
    sums |= {"1:2": ("ΣXᵢYᵢ", 142968.3), "2:2": ("ΣYᵢ²", 13537551)}
    for key, (symbol, total) in sums.items():
        widget.controls["entry"].value = key
        assert f"is {symbol} = " in widget.scene.message
        assert f" = {total}." in widget.scene.message
        left, _, right, _, _ = widget.scene.board[0].parts
        i, j = map(int, key.split(":"))
        assert (
            {e.state for e in left.entries[i]} == {r[j].state for r in right.entries} == {"source"}
        )


@pytest.mark.parametrize("cosine", [0.0, 0.5, 0.95, 0.99])
def test_sum_of_squares(cosine):
    widget = ols.SumOfSquares()
    widget.set({"b1": -500, "b2": 120, "collinearity": cosine})
    points = mark(widget, "points")
    X = np.c_[np.ones(47), points.x]
    e = points.y - X @ [-500, 120]
    assert X[:, 1].mean() / np.sqrt(np.mean(X[:, 1] ** 2)) == pytest.approx(cosine, abs=0.005)
    assert float(widget.scene.message.split()[2].rstrip(",")) == pytest.approx(e @ e, rel=1e-3)
    assert_allclose([row(widget, "b₁")[2], row(widget, "b₂")[2]], -2 * X.T @ e, rtol=1e-3)
    rings = mark(widget, "contours")
    on_ring = ((points.y[:, None] - X @ [rings.x[3], rings.y[3]]) ** 2).sum(axis=0)
    assert_allclose(on_ring, on_ring[0])
    if cosine != 0.95:
        assert f"to {sm.OLS(points.y, X).fit().bse[1]:.3g}." in widget.scene.message
    widget.controls["minimum"].click()
    assert "This is the minimum: S(b) = 670191" in widget.scene.message


def test_projection():
    widget, X, y = ols.Projection(), np.array([[1, -1], [1, 0], [1, 2]]), np.array([1, 4, 2])
    widget.set({"y1": 1, "y2": 4, "y3": 2, "basis": -1})
    b, a = np.transpose([row(widget, "x₁"), row(widget, "x₂*")])
    assert_allclose(b, np.linalg.lstsq(X, y)[0], rtol=1e-3)
    tried = float(widget.scene.message.split("distance of ")[1].split()[0].rstrip("."))
    assert tried == pytest.approx(np.sum((y - X @ a) ** 2), rel=1e-2)
    widget.set({"example": "real data", "basis": 0})
    assert (row(widget, "EDUC")[0], row(widget, "LOGSALBEGIN")[0]) == (0.02312, 0.8685)
    assert "e'e = 14.89" in widget.scene.message


FAILS = {
    "none": [],
    "mean": ["constant: mean of b, (3.18)", "constant: coverage"],
    "heteroskedastic": ["EDUC: s.d. of b, (3.19)", "EDUC: coverage"],
    "correlated": ["EDUC: s.d. of b, (3.19)", "EDUC: coverage"],
    "omitted": ["EDUC: mean of b, (3.18)", "EDUC: coverage"],
    "heavy": [],
}


@pytest.mark.parametrize("n", [25, 474])
@pytest.mark.parametrize("fault", FAILS)
def test_sampling_agrees_with_theory_where_it_says_so(fault, n):
    widget = ols.Sampling()
    widget.set({"fault": fault, "n": n, "samples": 10_000})
    sds = {name: row(widget, f"{name}: s.d. of b, (3.19)")[1] for name in ("EDUC", "constant")}
    for label, theory, seen, _, verdict in widget.scene.tables[0].rows:
        name, _, kind = label.partition(": ")
        errors = {"mean": sds.get(name, 0) / 100, "cove": 0.0022}
        error = errors.get(kind[:4], float(theory) * (0.015 if fault == "heavy" else 0.0071))
        away = abs(float(seen) - float(theory)) / error
        assert away < 4 or "holds" not in verdict, label
        if label in FAILS[fault]:
            assert away > 4, label
            assert "fails" in verdict


def test_sampling_is_seeded_and_draws_again(wages):
    first, second = ols.Sampling(), ols.Sampling()
    assert first.scene.message == second.scene.message
    assert row(first, "EDUC: s.d. of b, (3.19)")[0] == 0.003894
    cloud = mark(first, "b")
    assert_allclose(np.cov(cloud.y, cloud.x), wages.cov[:2, :2], rtol=0.2)
    second.controls["again"].click()
    assert not np.allclose(cloud.x, mark(second, "b").x)


@pytest.mark.parametrize("rival", ["group means", "two end points", "own weights"])
@pytest.mark.parametrize("along", [-1, 0.5, 1])
def test_no_rival_beats_least_squares(trees, rival, along):
    widget = ols.GaussMarkov()
    widget.set({"rival": rival, "along": along})
    assert [row(widget, name, 1) for name in trees.names] == [[1, 0], [0, 1]]
    assert (mark(widget, "theirs").y >= mark(widget, "ours").y - 1e-12).all()
    weights = mark(widget, "rival").y
    assert_allclose(weights @ trees.X, [0, 1], atol=1e-12)
    assert row(widget, "DBH")[3] == pytest.approx(122.0374 * np.linalg.norm(weights), rel=1e-3)


def test_rivals_are_what_they_are_called(trees):
    widget, x, y = ols.GaussMarkov(), trees.X[:, 1], trees.y
    widget.controls["rival"].value = "two end points"
    assert row(widget, "DBH")[2] == pytest.approx((y[x.argmax()] - y[x.argmin()]) / np.ptp(x), 1e-3)
    widget.controls["rival"].value = "b shrunk by a fifth"
    assert widget.scene.message.startswith("AX ≠ I")
    widget.set({"low": 2, "middle": 2, "high": 2})
    assert widget.scene.message.startswith("D = 0")


@pytest.mark.parametrize("n, k", [(5, 1), (20, 8), (40, 39)])
def test_degrees_of_freedom(n, k):
    widget, df = ols.DegreesOfFreedom(), n - k
    widget.set({"n": n, "k": k})
    assert row(widget, "s²")[1] == pytest.approx(1, abs=4 * np.sqrt(2 / df / 5000))
    assert row(widget, "e'e / n")[1] == pytest.approx(df / n, abs=4 * np.sqrt(2 * df / 5000) / n)
    curve = mark(widget, "χ²")
    assert_allclose(curve.y, stats.chi2.pdf(curve.x, df))
    widget.controls["k"].value = 40
    assert f"k = n = {n}" in widget.scene.message


def test_leverage_follows_a_drag(trees):
    widget = ols.Leverage()
    widget.receive({"values": {"x": 17.01, "y": 101}})
    (handle,) = (m for m in widget.scene.panels[0].marks if isinstance(m, Handle))
    assert (handle.x, handle.y) == pytest.approx((17, 92), abs=10)
    X, y = trees.X.copy(), trees.y.copy()
    X[16, 1], y[16] = handle.x, handle.y
    theirs = sm.OLS(y, X).fit().get_influence().summary_frame().iloc[16]
    h, variance, _, *rest = row(widget, "row 16")
    assert_allclose([h, variance], [theirs.hat_diag, 1 - theirs.hat_diag], atol=1e-3)
    assert_allclose(rest, theirs[["standard_resid", "cooks_d", "dffits"]], rtol=5e-3)


def test_r_squared():
    widget = ols.RSquared()
    widget.controls["junk"].value = 120
    assert (np.diff(mark(widget, "R²").y) > 0).all()
    widget.controls["junk"].value = 37
    assert f"adjusted R² is {peer(widget.fit).rsquared_adj:.3f}" in widget.scene.message
    widget.controls["junk"].value = 0
    assert f"cos²({np.degrees(np.arccos(0.800579**0.5)):.1f}°) = 0.801" in widget.scene.message
    widget.controls["constant"].value = False
    theirs = peer(widget.fit)
    angle = np.degrees(np.arccos(np.corrcoef(theirs.fittedvalues, widget.fit.y)[0, 1]))
    assert widget.scene.panels[0].title == f"φ = {angle:.1f}°"
    assert f"(uncentred) is {theirs.rsquared:.4f}" in widget.scene.message


def test_covariance(trees):
    widget, theirs = ols.Covariance(), peer(trees)
    widget.controls["x"].value = 10
    assert row(widget, "var(c'b), c = (1, x)", 2)[3] == pytest.approx(
        theirs.t_test([1, 10]).sd.item() ** 2, rel=1e-3
    )
    ring = mark(widget, "region")
    edge = theirs.params + np.array([ring.x[0, 9], ring.y[0, 9]])
    assert theirs.f_test((np.eye(2), edge)).pvalue == pytest.approx(0.05)
    widget.controls["centre"].value = 1
    assert row(widget, "constant", 1) == [pytest.approx(122.0374**2 / 47, rel=1e-3), 0]


def test_printout_highlights_the_sources(trees):
    widget = ols.Printout(trees, style="SAS")
    widget.receive({"values": {"entry": "cov:1:1"}})
    assert re.search(r"14893\.12738\d* × 0\.004938832\d* → 73\.55465", widget.scene.message)
    assert widget.scene.roles == {"s2": "source", "inv:1:1": "source", "cov:1:1": "chosen"}
    widget.controls["style"].value = "book"
    assert not widget.scene.is_error


def test_dragging_one_end_of_the_line_leaves_the_other():
    widget = ols.SumOfSquares()
    left, right = mark(widget, "left end"), mark(widget, "right end")
    widget.receive({"values": {"right end": 1200.0}})
    b1, b2 = widget.values["b1"], widget.values["b2"]
    assert (b1 + b2 * left.x, b1 + b2 * right.x) == pytest.approx((left.y, 1200))


def test_select_variables_starts_from_the_raw_scatter_on_axes_that_stay(bank):
    widget = ols.SelectVariables()
    cloud, before = mark(widget, "observations"), widget.scene.panels
    assert_allclose([cloud.x, cloud.y], [bank.EDUC, bank.LOGSAL])
    for name in ("LOGSALBEGIN", "GENDER"):
        widget.controls[name].value = True
        for old, new in zip(before, widget.scene.panels, strict=True):
            assert_allclose([old.x.ends, old.y.ends], [new.x.ends, new.y.ends])


def test_projection_changes_the_basis_in_the_datas_units(bank):
    widget = ols.Projection()
    widget.set({"example": "real data", "basis": 0.5})
    X = np.c_[np.ones(474), bank.EDUC, bank.LOGSALBEGIN + 0.5 * bank.EDUC]
    assert row(widget, "EDUC")[0] == pytest.approx(np.linalg.lstsq(X, bank.LOGSAL)[0][1], rel=1e-3)


@pytest.mark.parametrize("y", [(1, 2, 4), (0, 4, 0), (4, 4, 4), (0, 0, 0), (4, 0, 4)])
def test_projection_keeps_its_foot_on_the_floor_and_claims_no_angle_for_no_residual(y):
    widget = ols.Projection()
    widget.set(dict(zip(("y1", "y2", "y3"), y, strict=True)))
    floor, foot = mark(widget, "floor"), mark(widget, "ŷ")
    assert Outline(np.c_[floor.x, floor.y]).contains_point((foot.x[1], foot.y[1]))
    is_in_plane = 2 * y[0] - 3 * y[1] + y[2] == 0
    assert ("right angle" in widget.scene.message) != is_in_plane


def test_a_handles_ways_are_how_it_moves():
    widget = ols.Projection()
    widget.set({"basis": -0.4})
    for place in (-2, -1):
        for index in range(len(widget.scene.panels[0].marks[place].controls)):
            old = widget.scene.panels[0].marks[place]
            widget.set({old.controls[index]: old.values[index] - 0.25 * np.sign(old.values[index])})
            new = widget.scene.panels[0].marks[place]
            moved = np.subtract([new.x, new.y, new.z], [old.x, old.y, old.z])
            step = new.values[index] - old.values[index]
            assert_allclose(moved, step * old.ways[index], atol=1e-12)


def test_leverage_draws_the_residual_that_it_reports_and_keeps_moved_rows(bank):
    widget = ols.Leverage(bank, "LOGSAL", ["EDUC", "LOGSALBEGIN"])
    widget.set({"row": 3, "x": 25, "y": 9})
    widget.set({"row": 40, "y": 12})
    X, y = np.c_[np.ones(474), bank.EDUC, bank.LOGSALBEGIN], np.array(bank.LOGSAL)
    X[3, 1], y[3], y[40] = 25, 9, 12
    theirs = sm.OLS(y, X).fit()
    ((top, foot),), line = mark(widget, "residual").y, mark(widget, "with it")
    assert top - foot == pytest.approx(theirs.resid[40])
    assert np.interp(X[40, 1], line.x, line.y) == pytest.approx(foot)
    rise = sm.OLS(y + (np.arange(474) == 40), X).fit().fittedvalues[40] - theirs.fittedvalues[40]
    assert f"hᵢ = {rise:.3f}" in widget.scene.message


def test_sampling_breaks_equal_variances_for_a_dummy_and_says_only_what_follows():
    x = np.arange(100) % 2
    widget = ols.Sampling({"x": x, "y": x + np.random.default_rng(1).normal(size=100)}, "y", "x")
    widget.set({"fault": "heteroskedastic", "samples": 10_000})
    # With groups of one size, the slope's variance depends only on the mean of the two variances.
    assert "unbiased, and (3.19) gives its variance" in widget.scene.message
    theory, seen, _ = row(widget, "constant: s.d. of b, (3.19)")
    assert seen / theory == pytest.approx(np.sqrt(1 / 5), rel=0.03)


@pytest.mark.parametrize("fault", FAILS)
def test_samplings_verdicts_do_not_hang_on_the_draw(fault):
    widget, verdicts = ols.Sampling(), set()
    for again in range(8):
        widget.set({"fault": fault, "samples": 100, "n": 10, "again": again})
        verdicts.add(tuple(cells[-1] for cells in widget.scene.tables[0].rows))
    assert len(verdicts) == 1
    widget.set({"samples": 10_000})
    theory, seen, chance = row(widget, "EDUC: s.d. of b, (3.19)")
    claimed = re.search(r"is ([\d.]+) times", widget.scene.message)
    assert seen == pytest.approx(
        theory * float(claimed[1] if claimed else 1), abs=2 * chance + theory / 200
    )


def test_sampling_leaves_its_menus_alone_and_says_why_it_shows_the_constant():
    widget = ols.Sampling()
    widget.set({"other": 1})
    assert widget.values["other"] == 1
    assert "cannot be paired with itself" in widget.scene.notes[-1]


@pytest.mark.parametrize("seed", [0, 1, 42])
def test_junk_does_not_repeat_simulated_data(seed):
    x, noise = np.random.default_rng(seed).standard_normal((2, 60))
    widget = ols.RSquared({"x": x, "y": x + noise}, "y", "x")
    widget.controls["junk"].value = 10
    assert widget.fit.r2 < 0.85
    assert f") = {peer(widget.fit).rsquared:.3f}," in widget.scene.message


def test_covariance_names_the_centred_variable(trees):
    widget = ols.Covariance()
    widget.controls["centre"].value = 1
    assert widget.scene.panels[1].x.label == f"x = DBH − {trees.X[:, 1].mean():.3g}"


def test_controls_with_no_effect_are_hidden():
    rivals, space = ols.GaussMarkov(), ols.Projection()
    assert "low" in rivals.idle(rivals.values)
    assert not rivals.idle(rivals.values | {"rival": "own weights"})
    assert "y1" in space.idle(space.values | {"example": "real data"})


def test_leverage_draws_every_residual_as_a_gap_from_the_line():
    widget = ols.Leverage(ols.load("stackloss"), "STACKLOSS ~ AIRFLOW + WATERTEMP + ACIDCONC")
    widget.set({"y": 60})
    points, line = widget.scene.panels[0].marks[1], mark(widget, "with it")
    gaps, drawn = points.y - np.interp(points.x, line.x, line.y), ~np.isnan(points.y)
    assert_allclose(gaps[drawn], peer(widget.fit).resid[drawn])


def test_a_dummy_that_is_out_is_said_to_enter_with_the_others_of_its_variable():
    birds = ols.load("penguins")
    widget = ols.SelectVariables(birds, "body_mass_g ~ species + bill_depth_mm", on="bill_depth_mm")
    promised = re.search(r"coefficient of (\S+)", widget.scene.message)[1]
    widget.set({"species": True})
    assert float(promised) == pytest.approx(peer(widget.fit).params[1], rel=6e-3)


def test_the_line_through_years_stays_where_it_is_dragged():
    year = np.arange(1990, 2020)
    widget = ols.SumOfSquares({"year": year, "y": 2 * year + np.sin(year)}, "y ~ year")
    assert_allclose(widget.fit.X[:, 1], year - 2000)
    widget.set({"minimum": 1})
    goal = mark(widget, "right end").y + 10
    widget.receive({"values": {"right end": goal}})
    assert mark(widget, "right end").y == pytest.approx(goal)

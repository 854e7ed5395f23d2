"""Rescale's matrices, arrows and sentence, against NumPy."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import ols_widgets as ols


def matrices(widget):
    """X, A, X*, A⁻¹, b and b* as they are displayed."""
    parts = [part for equation in widget.scene.board for part in equation.parts[::2]]
    texts = ([[entry.text for entry in row] for row in part.entries] for part in parts)
    return [np.array([row for row in rows if row[0] != "⋮"], dtype=float) for rows in texts]


def tip(widget, key):
    arrow = next(mark for mark in widget.scene.panels[0].marks if mark.key == key)
    return np.array([arrow.x[1], arrow.y[1], np.ravel(arrow.z)[-1]])


def test_it_opens_on_dollars_to_thousands():
    widget = ols.Rescale()
    assert_allclose(widget.A, np.diag([1, 1, 0.001]))
    widget.controls["SALBEGIN"].value = 10
    assert widget.controls["preset"].value == "none"
    assert "preset no longer applies" in widget.scene.message


@pytest.mark.parametrize("seed", range(10))
def test_what_is_displayed_is_true_after_any_moves(seed):
    widget, rng = ols.Rescale(), np.random.default_rng(seed)
    X, y = widget.original.X, widget.original.y
    still = tip(widget, "ŷ"), tip(widget, "y")
    widget.controls["preset"].index = seed % 5
    moves = [{name: 10 ** rng.uniform(-2, 2)} for name in widget.original.names]
    moves += [{"shift": rng.uniform(-5, 5)}, {"mix": rng.uniform(0, 0.9)}]
    moves += [{f"A[{rng.integers(2)},{rng.integers(1, 3)}]": rng.normal()}]
    for move in rng.permutation(moves):
        before = widget._shell.frame["board"], widget.scene.message
        widget.set(move)
        assert widget._shell.frame["board"] != before[0]
        assert widget.scene.message != before[1]
        new = X @ widget.A
        lengths = np.linalg.norm(new, axis=0)
        b, b_star = np.linalg.lstsq(X, y)[0], np.linalg.lstsq(new / lengths, y)[0] / lengths
        expected = X[:3], widget.A, new[:3], np.linalg.inv(widget.A), b[:, None], b_star[:, None]
        for shown, true in zip(matrices(widget), expected, strict=True):
            assert_allclose(shown, true, rtol=6e-4, atol=1e-11 * np.abs(true).max())
        for name, value in re.findall(r"(\w+) goes from \S+ to (\S+)[.,]", widget.scene.message):
            assert float(value) == pytest.approx(
                b_star[widget.original.names.index(name)], rel=6e-4
            )
        assert_allclose([tip(widget, "ŷ"), tip(widget, "y")], still)


def test_the_angles_between_the_arrows_are_those_of_the_columns():
    widget = ols.Rescale()
    widget.set({"A[1,2]": -3})
    vectors = np.c_[widget.fit.X[:, 1:], widget.fit.y_hat]
    arrows = np.array([tip(widget, key) for key in ("new1", "new2", "ŷ")])
    arrows /= np.linalg.norm(arrows, axis=1, keepdims=True)
    assert_allclose(arrows @ arrows.T, np.corrcoef(vectors.T))


def test_a_dragged_arrow_goes_where_it_is_put():
    widget = ols.Rescale()
    widget.receive({"values": {"tip of 1, across": -1.0, "tip of 1, up": 2.2}})
    assert_allclose(tip(widget, "new1"), [-1, 2.2, 0], atol=0.02)


def test_an_entry_lights_the_coefficients_that_it_moves():
    widget = ols.Rescale()
    widget.set({"preset": "orthogonalise"})
    for i, j in np.ndindex(3, 3):
        lit = widget.scene.board[0].parts[2].entries[i][j].lights.split()
        nudged = widget.A.copy()
        nudged[i, j] += 1e-3
        before, after = (np.linalg.solve(A, widget.original.b) for A in (widget.A, nudged))
        moved = np.flatnonzero(~np.isclose(before, after, rtol=1e-13, atol=0))
        assert lit == [f"old{i}", f"new{j}", *(f"b{m}" for m in moved)]


def test_typing_on_the_diagonal_moves_the_slider_and_keeps_the_rest():
    widget = ols.Rescale()
    widget.set({"shift": 1})
    expected = widget.A.copy()
    expected[1, 1] = 12
    widget.receive({"values": {"A[1,1]": "12"}})
    assert_allclose(widget.A, expected)
    assert widget.controls["EDUC"].value == 12


@pytest.mark.parametrize(
    "name, words", [("constant", "constant × 3"), ("shift", "shift of 3 s.d.")]
)
def test_the_sentence_names_what_moved_and_no_menu_changes(name, words):
    widget = ols.Rescale()
    menus = [widget.values[menu] for menu in ("preset", "variable", "other")]
    widget.controls[name].value = 3
    assert words in widget.scene.message
    assert "coefficient of constant" in widget.scene.message
    assert [widget.values[menu] for menu in ("preset", "variable", "other")] == menus


def test_presets():
    widget = ols.Rescale()
    widget.controls["preset"].value = "standardise"
    assert_allclose(widget.fit.X.mean(axis=0), [1, 0, 0], atol=1e-14)
    assert_allclose(widget.fit.X.std(axis=0, ddof=1), [0, 1, 1], atol=1e-14)
    widget.controls["preset"].value = "orthogonalise"
    unit = widget.fit.X / np.linalg.norm(widget.fit.X, axis=0)
    assert_allclose(unit.T @ unit, np.eye(3), atol=1e-14)


@pytest.mark.parametrize("move", [{"mix": 1}, {"A[1,1]": 0}])
def test_a_singular_a_stays_in_view(move):
    widget = ols.Rescale()
    widget.set(move)
    assert widget.fit is None
    assert "A is singular" in widget.scene.message
    assert 'data-name="A[1,1]"' in widget._shell.frame["board"]


def test_lost_digits_are_not_passed_off_as_rounding():
    widget = ols.Rescale()
    widget.set({"preset": "centre", "SALBEGIN": 1e4, "EDUC": 1e-4})
    widget.set({"variable": 1, "other": 2, "mix": 0.98})
    assert "still" not in widget.scene.message
    assert "singular" in widget.scene.message

import xml.etree.ElementTree as ET

import numpy as np
import pytest

import ols_widgets as ols
from ols_widgets.drawing import figure, layout, svg
from ols_widgets.drawing.scene import Axis, Panel, Points, Scene


def scatter(x, y, label="x"):
    panel = Panel(label, Axis.around(label, x), Axis.around("y", y), [Points(x, y, label=label)])
    return Scene([panel], label)


def test_both_back_ends_put_a_point_in_the_same_place():
    scene = scatter([1.0, 4, 9], [7.0, 5, 6])
    axes = figure.draw(scene).axes[0]
    x, y = axes.transData.transform((4, 5))
    path = [*ET.fromstring(svg.render(scene)["picture"]).iter("path")][-1].get("d")
    drawn = np.array(path.split("M")[2].removesuffix("h0").split(), float)
    assert drawn == pytest.approx([x - axes.bbox.x0, axes.bbox.y1 - y], abs=0.06)


@pytest.mark.parametrize("name", ["<b>x</b>", "cost in $ and $", "名前", 'a "b" & c'])
def test_labels_stay_text(name):
    scene = scatter([1, 2], [1, 2], name)
    texts = [text.text for text in ET.fromstring(svg.render(scene)["picture"]).iter("text")]
    assert texts.count(name) == 3
    label = figure.draw(scene).axes[0].xaxis.label
    assert (label.get_text(), label.get_parse_math()) == (name, False)


def test_thinning_keeps_outliers():
    x, y = np.random.default_rng(0).normal(size=(2, 100_000))
    x[12_345], y[54_321] = 40, -30
    (thinned,) = layout.frames(scatter(x, y))[0].marks()
    assert len(thinned.x) < 1500
    assert (thinned.x.max(), thinned.y.min()) == (40, -30)


@pytest.mark.parametrize("seed", range(40))
def test_tick_labels_are_true_and_fit(seed):
    rng = np.random.default_rng(seed)
    span = 10 ** rng.uniform(-20, 20)
    low = span * rng.normal() * 10 ** rng.uniform(-1, 9)
    ticks = layout.ticks(Axis(low, low + span), 270, across=True)
    assert ticks
    for value, text in ticks:
        assert float(text.replace("−", "-")) == pytest.approx(value, rel=0, abs=span / 1000)
    assert sum(layout.length(text) for _, text in ticks) < 270


def test_exhibits():
    assert len(ols.exhibit("3.1").axes) == 6
    assert "(a) 0.096" in ols.exhibit("3.1").alternative
    assert "cos²φ = 0.801" in ols.exhibit(3.4).alternative
    with pytest.raises(ols.DataError, match=r"3\.1, 3\.2"):
        ols.exhibit("3.9")

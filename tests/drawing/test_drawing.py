import base64
import io
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from PIL import Image

import ols_widgets as ols
from ols_widgets.drawing import figure, layout, live, page, snapshot
from ols_widgets.drawing.scene import Axis, Panel, Points, Scene, Text


def scatter(x, y, label="x"):
    panel = Panel(label, Axis.around(label, x), Axis.around("y", y), [Points(x, y, label=label)])
    return Scene([panel], label)


def test_all_three_painters_put_a_point_in_the_same_place():
    scene = Scene([Panel("", Axis(0, 10), Axis(0, 20), [Points(4, 15, "fit", size=9)])])
    assert live.frame(scene, {})["panels"][0]["marks"][0]["at"] == [4000, 7500]
    drawn = figure.draw(scene)
    x, y = drawn.axes[0].transData.transform((4, 15))
    png = snapshot.snapshot(page.lay_out(scene), "")[0]["image/png"]
    pixels = np.array(Image.open(io.BytesIO(base64.b64decode(png))), dtype=int)
    orange = np.argwhere(pixels[..., 0] - pixels[..., 2] > 100).mean(axis=0) / snapshot.ZOOM
    assert orange == pytest.approx([drawn.bbox.height - y, x], abs=1)


@pytest.mark.parametrize("name", ["<b>x</b>", "cost in $ and $", "名前", 'a "b" & c'])
def test_labels_stay_text(name):
    scene = scatter([1, 2], [1, 2], name)
    (panel,) = live.frame(scene, {})["panels"]
    caption = ET.fromstring(f"<p>{panel['caption']}</p>")
    assert "".join(caption.itertext()).count(name) == 2
    label = figure.draw(scene).axes[0].xaxis.label
    assert (label.get_text(), label.get_parse_math()) == (name, False)


def test_words_at_one_place_move_apart_and_stay_in_the_panel():
    words = [Text(10, 10, text=f"label {i}") for i in range(4)]
    (plot,) = page.lay_out(Scene([Panel("", Axis(0, 10), Axis(0, 10), words)])).plots
    right, up = np.transpose([text.offset for text in plot.marks()])
    assert (right < -20).all()
    assert (np.diff(up) <= -14).all()


def test_thinning_keeps_outliers():
    x, y = np.random.default_rng(0).normal(size=(2, 100_000))
    x[12_345], y[54_321] = 40, -30
    (panel,) = scatter(x, y).panels
    thinned = layout.thinned(panel.marks[0], panel)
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

"""What we use of other libraries beyond their documentation. If it moves, this fails."""

import ipywidgets
import numpy as np
import pandas as pd
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ols_widgets.drawing.snapshot import _font


def test_pandas_gives_a_column_without_building_a_series():
    frame = pd.DataFrame({"x": [1.5, 2], "g": pd.Categorical(["a", "b"]), "n": pd.array([1, None])})
    x, group, count = map(frame._get_column_array, range(3))
    assert type(x) is np.ndarray
    assert x.tolist() == [1.5, 2]
    assert isinstance(group, pd.Categorical)
    assert count.to_numpy(float, na_value=-1).tolist() == [1, -1]


def test_ipywidgets_takes_classes_at_construction_and_sends_them():
    box = ipywidgets.Box(_dom_classes=["ols-widget"])
    assert list(box.get_state()["_dom_classes"]) == ["ols-widget"]


def test_ipywidgets_keeps_a_menus_labels_and_values_apart():
    menu = ipywidgets.Dropdown(options=[("one", 1), ("two", 2)])
    assert (menu._options_labels, menu._options_values) == (("one", "two"), (1, 2))


def test_matplotlib_ships_the_font_that_snapshots_use():
    assert _font(bold=True).getname() == ("DejaVu Sans", "Bold")


def test_ipywidgets_gives_its_view_as_a_plain_bundle():
    bundle = ipywidgets.VBox()._repr_mimebundle_()
    assert bundle.keys() == {"text/plain", "application/vnd.jupyter.widget-view+json"}


def test_ipython_runs_each_statement_through_run_code(tmp_path):
    """The grader counts statements this way, to resume after one that hangs."""
    runs = []

    class Counting(InteractiveShell):
        async def run_code(self, *args, **kwargs):
            runs.append(args)
            return False

        def init_sys_modules(self):
            """Leave pytest's __main__ in place."""

    shell = Counting(config=Config(HistoryManager={"enabled": False}), ipython_dir=str(tmp_path))
    shell.run_cell("a = 1\nfor i in range(3):\n    a += i\na")
    assert len(runs) == 3

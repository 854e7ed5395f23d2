"""What an editor and a type checker make of the public names."""

import ast
import re
from pathlib import Path

import jedi
import pytest
from mypy import api

import ols_widgets as ols

ROOT = Path(__file__).parents[1]
START = """
import ols_widgets as ols
bank = ols.load("bank_wages")
fit = ols.regress(bank, "LOGSAL", ["EDUC"])
"""
TYPES = {
    "bank": "DataFrame",
    "fit": "Fit",
    "fit.b": "float64",
    "fit.r2": "float",
    "fit.predict({'EDUC': 12})": "ndarray",
    "fit.predict({'EDUC': 12}, 'mean')": "DataFrame",
    "fit.combination({'EDUC': 4}).se": "float",
    "ols.fit([1, 2], bank['EDUC']).basis.Qt": "ndarray",
    "ols.sas_output(fit).text()": "str",
    "ols.Rescale(bank, 'LOGSAL', bank.columns).fit": "Fit | None",
    "ols.Leverage({'x': [1], 'y': [2]}, 'y', 'x').fit": "Fit",
    "ols.drill().check(1).right": "bool",
    "ols.assignment('a', 's1', bank, rows=9, answers={'b': 2}).data": "DataFrame",
}


def test_type_checkers_are_told_the_same_homes_as_python():
    tree = ast.parse(Path(ols.__file__).read_bytes())
    (block,) = (node for node in tree.body if isinstance(node, ast.If))
    told = {name.asname: line.module for line in block.body for name in line.names}
    assert told == {name: f"ols_widgets.{home}" for name, home in ols._HOMES.items()}


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("ols.reg", "regress"), ("fit.xtx_", "xtx_inv"), ("ols.Rescale().fig", "figure")],
)
def test_an_editor_completes(typed, offered):
    script = jedi.Script(START + typed, project=jedi.Project(ROOT))
    assert offered in [completion.name for completion in script.complete()]


@pytest.mark.slow
def test_a_type_checker_knows_each_name_and_catches_a_slip(monkeypatch):
    monkeypatch.chdir(ROOT)
    asked = [*TYPES, *(f"ols.{name}" for name in ols.__all__)]
    program = START + "".join(f"reveal_type({expression})\n" for expression in asked)
    printed, _, _ = api.run(
        ["--config-file=", "--follow-imports=silent", "-c", program + "ols.regres\nfit.r3"]
    )
    revealed = dict(zip(asked, re.findall(r'Revealed type is "(.*)"', printed), strict=True))
    assert [name for name, kind in revealed.items() if kind == "Any"] == []
    assert [name for name, kind in TYPES.items() if kind not in revealed[name]] == []
    assert re.findall(r'error: .*?attribute "(\w+)"', printed) == ["regres", "r3"]
    assert printed.count("error:") == 2

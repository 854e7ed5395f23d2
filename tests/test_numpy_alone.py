"""The web book has NumPy alone. Each job here runs in a process that can import nothing more."""

import json
import subprocess
import sys

import ipywidgets
import numpy as np
import pytest

import ols_widgets as ols
from ols_widgets.exercises import contents
from ols_widgets.exercises.markdown import code_in
from ols_widgets.model.datasets import dataset_paths, load_plain

ABSENT = ["pandas", "scipy", "matplotlib", "PIL", "formulaic", "threadpoolctl", "polars"]
WIDGETS = [name for name, home in ols._HOMES.items() if home.startswith("widgets.")]
CHILD = f"""
import json, runpy, sys
sys.modules.update(dict.fromkeys({ABSENT}))
print(json.dumps(runpy.run_path(sys.argv[1])[sys.argv[2]](*sys.argv[3:])))
"""


def alone(job, *arguments):
    """What a function of this file returns there."""
    command = [sys.executable, "-c", CHILD, __file__, job.__name__, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return json.loads(done.stdout)


def gestures(widget):
    """Each control to both of its ends, as the browser would ask."""
    for name, control in widget.controls.items():
        if isinstance(control, ipywidgets.FloatLogSlider):
            yield from ({name: 10.0**end} for end in (control.min, control.max))
        elif control.has_trait("step"):
            yield from ({name: end} for end in (control.min, control.max))
        elif isinstance(control, ipywidgets.Dropdown):
            yield from ({name: str(control._options_values[end])} for end in (-1, 0))
        elif name != "reset":
            yield {name: not getattr(control, "value", False)}


def move_every_widget():
    bank, birds = ols.load("bank_wages"), ols.load("penguins")
    fit = ols.regress(bank, "LOGSAL", ["EDUC", "LOGSALBEGIN"])
    widgets = [getattr(ols, name)() for name in WIDGETS if name != "Workbench"]
    widgets += [
        ols.MatrixProduct(bank, "SALARY", ["EDUC", "GENDER", "MINORITY"]),
        ols.SelectVariables(bank, "LOGSAL", ["EDUC", "LOGSALBEGIN"], on=["EDUC"]),
        ols.Printout(fit, style="SAS"),
        ols.Leverage(birds, "log(body_mass_g) ~ bill_depth_mm + sex * species"),
    ]
    said = []
    for widget in widgets:
        for values in [{}, *gestures(widget)]:
            widget.receive({"values": values})
            said.append([repr(widget), widget.scene.message, widget._shell.frame["details"]])
        widget.close()
    return said


def test_every_widget_says_what_it_says_in_jupyter():
    said = alone(move_every_widget)
    assert not [line for line in said if "could not be drawn" in line[1]]
    assert said == move_every_widget()


def solve_every_exercise():
    """For each exercise with answers, why its own solution does not pass, if it does not."""
    faults = {}
    for name in (name for names in contents().values() for name in names):
        try:
            exercise, scope = ols.exercise(name), {"np": np, "ols": ols}
            if exercise.answers:
                exec(f"{exercise.starter}\n{code_in(exercise.solution)}", scope)
                feedback = exercise.check(*(scope[f"my_{asked}"] for asked in exercise.answers))
                faults[name] = "" if feedback else repr(feedback)
        except Exception as error:
            faults[name] = repr(error)
    return faults


def test_nine_exercises_in_ten_can_be_solved():
    faults = alone(solve_every_exercise)
    failed = {name: fault for name, fault in faults.items() if fault}
    assert len(failed) <= len(faults) / 10, failed
    assert all(any(word in fault for word in ABSENT) for fault in failed.values()), failed


def answer_drills():
    drills = [ols.drill(style, seed) for style in ("book", "sas", "tests") for seed in range(4)]
    return [[drill.statement, repr(drill.check(0.5, 2, -3))] for drill in drills]


def test_drills_ask_and_judge_as_in_jupyter():
    assert alone(answer_drills) == answer_drills()


def work_on_a_table():
    birds = ols.load("penguins")
    birds["long"] = birds["flipper_length_mm"] > 200
    known = birds.dropna(subset=["sex"])
    larger = ols.regress(birds, "body_mass_g ~ long + sex + C(year)")
    smaller = ols.regress(known[::-1], "body_mass_g", ["long"])
    with pytest.raises(ols.DataError, match="different rows") as refusal:
        larger.test(ols.regress(birds, "body_mass_g", ["long"]))
    shown = [larger, larger.robust(), larger.test(smaller), ols.compare(smaller, larger)]
    males = known[known["sex"] == "male"]
    bare = ols.fit(males[["year", "bill_depth_mm"]], males["body_mass_g"])
    return [
        [*map(str, shown), ols.sas_output(larger, rows=6).text(), str(refusal.value)],
        [len(males), males.shape[1], list(males.columns), males.head(3).index.tolist()],
        [repr(males["body_mass_g"].mean()), np.log(males["year"]).to_numpy().tolist()],
        np.column_stack([np.ones(len(males)), males[["year", "bill_depth_mm"]]]).tolist(),
        [*bare.names, *bare.b.round(6).tolist()],
        bare.predict(males[["bill_depth_mm", "year"]].head(2)).round(6).tolist(),
        larger.predict({"long": True, "sex": "male", "year": [2007, 2009]}).tolist(),
    ]


def test_a_table_without_pandas_works_as_a_frame_does():
    assert alone(work_on_a_table) == work_on_a_table()


def test_a_plain_table_shows_itself_and_says_what_it_lacks():
    trees = load_plain("trees")
    assert trees.DBH.values[0] == trees[["DBH"]].values[0, 0] == 5.7
    assert repr(trees).splitlines()[1].split() == ["0", "5.7", "174"]
    assert repr(trees).endswith("47 rows × 2 columns")
    with pytest.raises(AttributeError, match=r"no \.iloc.*JupyterLab"):
        _ = trees.iloc
    with pytest.raises(ols.DataError, match="'DBH' and 'WEIGHT'"):
        trees["dbh"]
    with pytest.raises(ols.DataError, match="needs 47 values"):
        trees["new"] = [1, 2]
    trees["DBH"][0] = 0
    assert load_plain("trees")["DBH"][0] == 5.7


@pytest.mark.parametrize("name", dataset_paths())
def test_bundled_data_are_as_pandas_reads_them(name):
    import pandas as pd

    theirs = pd.read_csv(dataset_paths()[name])
    pd.testing.assert_frame_equal(ols.load(name)[theirs.columns], theirs, check_exact=True)


def test_a_large_fit_starts_no_thread_where_there_are_none(monkeypatch):
    X, y = np.random.default_rng(0).normal(size=(2, 100_000))
    with_threads = ols.fit(X, y).b
    monkeypatch.setattr("ols_widgets.core.threads._HAS_THREADS", False)
    monkeypatch.setattr("threading.Thread.start", None)
    assert ols.fit(X, y).b == pytest.approx(with_threads, rel=1e-15)


@pytest.mark.parametrize(
    "typed",
    [
        *(
            f"t.body_mass_g.{name}()"
            for name in ("sum", "mean", "median", "min", "max", "var", "std")
        ),
        "np.var(t.year), np.mean(t.body_mass_g), t.year.var(ddof=0), (t.year - 2000).std()",
        "t.sex.isna().sum(), len(t[t.sex.notna()]), t.year[:50].var()",
        "(np.eye(344) @ t.year).var(), t.year.values.var(), np.c_[t.year, t.year].var()",
        "t[['year']].copy().T @ t[['year']], (t[['year']] @ [2.0]).sum()",
    ],
)
def test_a_plain_table_gives_the_numbers_that_pandas_does(typed):
    ours, theirs = (
        eval(typed, {"np": np, "t": load("penguins")}) for load in (load_plain, ols.load)
    )
    for mine, pandas in zip(
        *((one if isinstance(one, tuple) else [one]) for one in (ours, theirs)), strict=True
    ):
        assert np.allclose(mine, pandas)

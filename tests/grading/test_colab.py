"""What Colab needs: the release folder's own copy of the package, and anywidget's metadata."""

import os
import re
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import anywidget
import pytest

import ols_widgets as ols
from tests.grading import quiz
from tests.grading.helpers import code

VIEW = "application/vnd.jupyter.widget-view+json"


def install_line(course):
    return re.search("%pip .*", (course / "release/quiz/Colab.txt").read_text("utf-8"))[0]


@pytest.mark.slow
def test_the_release_folder_installs_the_package_and_holds_no_key(assigned, tmp_path):
    folder, words = assigned / "release" / "quiz", install_line(assigned).split()[1:]
    pip = [sys.executable, "-m", "pip", *words, "--no-deps", "--no-compile", "--target", tmp_path]
    subprocess.run(pip, cwd=folder, check=True)
    check = "import ols_widgets as o; print(o.__file__, o.Rescale().fit.n, bool(o.assignment))"
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", check], cwd=folder, env=environment)
    assert printed.decode().strip() == f"{tmp_path / 'ols_widgets' / '__init__.py'} 474 True"
    with zipfile.ZipFile(folder / words[-1]) as wheel:
        assert not [name for name in wheel.namelist() if name.endswith(".ipynb")]


@pytest.mark.slow
def test_the_added_cell_costs_no_points(course):
    notebook = quiz.answers("s001").stripped()
    notebook.cells.insert(0, code(install_line(course)))
    row = quiz.grade_quiz(course, notebook.save(course / "in" / "quiz.ipynb"))["s001"]
    assert (row["auto_score"], row["status"], row["note"]) == ("6", "graded", "")


@pytest.mark.parametrize("include", [None, [VIEW]])
def test_a_widget_keeps_what_anywidget_adds_in_colab(include, monkeypatch):
    manager = SimpleNamespace(_installed_url="manager.js")
    output = SimpleNamespace(enable_custom_widget_manager=lambda: None, _widgets=manager)
    monkeypatch.setitem(sys.modules, "google.colab.output", output)
    expected = anywidget.AnyWidget()._repr_mimebundle_()[1][VIEW]
    assert "manager.js" in str(expected)
    assert ols.Covariance()._repr_mimebundle_(include)[1][VIEW] == expected

"""The wheel, the layers and the docs."""

import os
import re
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

import ols_widgets as ols
from ols_widgets import authoring
from ols_widgets.widgets.shell import SCRIPTS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_wheel_holds_the_course(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(site := tmp_path / "site")
    package = site / "ols_widgets"
    files = {path.relative_to(package).as_posix() for path in package.rglob("*.*")}
    patterns = ("data/*.csv", "data/README.md", "notebooks/[0-9]*.ipynb", "notebooks/*/ps*.ipynb")
    expected = {path.relative_to(ROOT).as_posix() for p in patterns for path in ROOT.glob(p)}
    expected |= {
        f"exercises/text/{path.name}" for path in ROOT.glob("ols_widgets/exercises/text/*")
    }
    expected |= {"py.typed", "widgets/shell/shell.css"}
    expected |= {f"widgets/shell/{name}.js" for name in SCRIPTS}
    assert {name for name in files if not name.endswith(".py")} == expected
    assert len([name for name in files if name.endswith(".ipynb")]) == 14 + 5
    assert list(site.glob("*.data/data/etc/jupyter/jupyter_server_config.d/ols_widgets.json"))

    code = "import ols_widgets as o; print(o.__file__, o.Rescale().fit.n)"
    environment = os.environ | {"PYTHONPATH": str(site)}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    assert printed.decode().strip() == f"{package / '__init__.py'} 474"


def test_imports_run_one_way():
    check = (
        "from importlinter.cli import lint_imports; raise SystemExit(lint_imports(no_cache=True))"
    )
    assert subprocess.run([sys.executable, "-X", "utf8", "-c", check], cwd=ROOT).returncode == 0


def test_a_class_name_means_one_thing():
    sources = (path.read_text(encoding="utf-8") for path in ROOT.glob("ols_widgets/**/*.py"))
    counts = Counter(name for text in sources for name in re.findall(r"(?m)^class (\w+)", text))
    assert [name for name, count in counts.items() if count > 1] == []


def test_every_public_name_is_documented():
    manual = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    guide = (ROOT / "docs" / "authoring.md").read_text(encoding="utf-8")
    assert [name for name in authoring.__all__ if not re.search(rf"`{name}\b", guide)] == []
    public = [*ols.__all__, *(name for name in dir(ols.Fit) if not name.startswith("_"))]
    assert [name for name in public if not re.search(rf"`(ols\.)?{name}\b", manual)] == []
    assert all(getattr(ols, name).__doc__ for name in ols.__all__)


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


# tests/grading releases the assignment's cells, and test_authoring.py follows the other page.
ELSEWHERE = ("assignments.md", "authoring.md")
RUNNABLE = [page for page in PAGES if examples(page) and page.name not in ELSEWHERE]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples(page):
        exec(compile(example, page.name, "exec"), names)
    assert len(names) > 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []

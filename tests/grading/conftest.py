import shutil
from dataclasses import replace

import pytest

from ols_widgets.grading.marking import mark
from ols_widgets.grading.notebooks import read_cells
from ols_widgets.grading.sandbox.launcher import Launcher
from tests.grading import quiz
from tests.grading.helpers import SOURCES, command


@pytest.fixture(scope="session")
def assigned(tmp_path_factory):
    """A course folder with ps1 and the quiz released. Copy it before grading."""
    course = tmp_path_factory.mktemp("assigned")
    source = quiz.source().save(tmp_path_factory.mktemp("source") / "quiz.ipynb")
    for path in (SOURCES / "ps1.ipynb", source):
        assert command("assign", path, "--course", course) == 0
    return course


@pytest.fixture(scope="session")
def new_course(assigned, tmp_path_factory):
    return lambda: shutil.copytree(assigned, tmp_path_factory.mktemp("class") / "my course")


@pytest.fixture
def course(new_course):
    return new_course()


@pytest.fixture(scope="session")
def mark_here(tmp_path_factory):
    """Marks as the workers do, but in this process, with one launcher, and each notebook once."""
    known = {}
    with Launcher(str(tmp_path_factory.mktemp("scratch")), None, 30) as launcher:

        def mark_all(paper, _, jobs):
            for job in jobs:
                key = job.path.name, job.seed_id, repr(paper.source)
                if key not in known:
                    cells = read_cells(job.path.read_bytes())
                    known[key] = mark(paper, launcher, cells, job.seed_id)
                yield job, replace(known[key])

        yield mark_all


@pytest.fixture
def quickly(mark_here, monkeypatch):
    """For tests that grade many times, and are not about how notebooks are run."""
    monkeypatch.setattr("ols_widgets.grading.workers.mark_all", mark_here)
    monkeypatch.setattr("ols_widgets.grading.assign.try_out", lambda *_, **__: None)

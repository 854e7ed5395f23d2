import shutil

import pytest

from tests.grading.helpers import SOURCES, command


@pytest.fixture(scope="session")
def assigned(tmp_path_factory):
    """A course folder with ps1 released. Copy it before grading."""
    course = tmp_path_factory.mktemp("assigned")
    assert command("assign", SOURCES / "ps1.ipynb", "--course", course) == 0
    return course


@pytest.fixture(scope="session")
def new_course(assigned, tmp_path_factory):
    return lambda: shutil.copytree(assigned, tmp_path_factory.mktemp("class") / "my course")


@pytest.fixture
def course(new_course):
    return new_course()

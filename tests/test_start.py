import json
import shutil

import pytest

from ols_widgets import chapters, cli
from ols_widgets.shipped import shipped

FIRST = "00_start_here.ipynb"


@pytest.fixture
def release(tmp_path, monkeypatch):
    """A copy of the shipped chapters that a test may revise."""
    folder = shutil.copytree(shipped("notebooks"), tmp_path / "release")
    monkeypatch.setattr(chapters, "shipped", lambda _: folder)
    return folder


def test_only_chapters_are_copied(release, tmp_path):
    copied, outdated = chapters.copy_chapters(tmp_path / "mine")
    assert (copied[0], outdated) == (FIRST, [])
    assert {path.name for path in (tmp_path / "mine").iterdir()} == {*copied, chapters.RECORD}


def test_a_students_file_is_kept_and_only_a_new_release_is_announced(release, tmp_path):
    mine = tmp_path / "mine"
    chapters.copy_chapters(mine)
    (mine / FIRST).write_text("my work")
    assert chapters.copy_chapters(mine) == ([], [])

    revised = json.loads((release / FIRST).read_bytes())
    revised["cells"][0]["source"] = ["# Revised"]
    (release / FIRST).write_text(json.dumps(revised))
    assert chapters.copy_chapters(mine) == ([], [FIRST])
    assert (mine / FIRST).read_text() == "my work"

    (mine / FIRST).rename(mine / "old.ipynb")
    assert chapters.copy_chapters(mine) == ([FIRST], [])
    assert chapters.copy_chapters(mine) == ([], [])


@pytest.mark.parametrize("words, folder", [([], "my-course"), (["é d"], "é d")])
def test_options_reach_jupyterlab(words, folder, tmp_path, monkeypatch):
    launched = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launched.extend)
    assert cli.main(["start", *words, "--port", "9000"]) == 0
    assert launched[:3] == ["--port", "9000", f"--ServerApp.root_dir={tmp_path.resolve() / folder}"]
    assert not any("token" in option for option in launched)


def test_the_first_chapter_opens_until_the_student_has_saved_some_work(tmp_path, monkeypatch):
    launched = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launched.append)
    for has_worked in (False, False, True):
        if has_worked:
            (tmp_path / "04_geometry.ipynb").write_text("my work")
        cli.main(["start", str(tmp_path)])
        assert (FIRST in " ".join(launched[-1])) != has_worked


def test_a_file_in_place_of_the_folder_is_named(tmp_path, capsys):
    (tmp_path / "taken").touch()
    assert cli.main(["start", str(tmp_path / "taken")]) == 1
    assert "taken" in capsys.readouterr().err


def test_the_chapters_can_be_copied_without_starting_anything(tmp_path):
    assert cli.main(["chapters", str(tmp_path / "repository")]) == 0
    copied = sorted(path.name for path in (tmp_path / "repository").rglob("*.ipynb"))
    assert copied == sorted(path.name for path in shipped("notebooks").glob("[0-9]*.ipynb"))

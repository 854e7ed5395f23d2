"""The steps of the build that need no download."""

import hashlib

import pytest

from book import downloads, markup, needs
from book.build import NOTEBOOKS
from book.notebook import Prose, chapters_in
from book.tools import BuildError, run


@pytest.mark.parametrize(
    ("earlier", "kept"),
    [
        ("a = 1\nb = 2\nx = a\na = 3", "a = 1\nx = a"),
        ("x = 1\nx = 2\nprint(x)", "x = 2"),
        ("x = 1\nx += 1", None),
        ("x = [2, 1]\nx.sort()\nx[0] = 5", None),
        ("x = 1\nif False:\n    x = 2", None),
        ("import math as m\ndef f(v):\n    return m.sqrt(v)\nx = f(4)", None),
        ("x = 1\ny = [x for x in (2, 3)]\ndef g():\n    x = 4", "x = 1"),
    ],
)
def test_a_widget_takes_just_the_lines_that_it_needs(earlier, kept):
    program = needs.program("result = x", needs.effects(earlier, has_result=False))
    assert program == f"{kept or earlier}\nresult = x"
    exec(program, sliced := {})
    exec(earlier, whole := {})
    assert sliced["result"] == whole["x"]


def test_what_a_cell_only_displays_is_not_run():
    assert needs.program("fit", needs.effects("fit = 1\nfit.plot()", True)) == "fit = 1\nfit"


def test_each_place_gets_its_own_advice():
    start = chapters_in(NOTEBOOKS)[0]
    on_the_web = " ".join(part.markdown for part in start.parts if isinstance(part, Prose))
    assert "press **Check**" in on_the_web
    assert "Shift+Enter" not in on_the_web
    assert "Shift+Enter" in start.path.read_text(encoding="utf-8")


def test_a_displayed_formula_is_cut_only_outside_brackets():
    html = markup.markdown(r"$$a < b, \quad \left(c \quad d\right) \qquad e \tag{3.1}$$")
    assert html.count("<tex-display>") == 3
    assert r"\left(c \quad d\right)" in html
    assert "a &lt; b" in html
    assert 'id="equation-3.1">(3.1)<' in html


def test_a_download_is_checked_and_then_kept(tmp_path):
    client = ["python", "-c", "import sys; open('file.whl', 'w').write(sys.argv[1])"]
    digest = hashlib.sha256(b"pinned").hexdigest()
    with pytest.raises(BuildError, match="not the pinned"):
        downloads._fetched(client, "altered", digest, tmp_path)
    assert list(tmp_path.iterdir()) == []
    downloads._fetched(client, "pinned", digest, tmp_path)
    assert downloads._fetched(["no client"], "pinned", digest, tmp_path).read_bytes() == b"pinned"


def test_a_missing_node_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BuildError, match=r"needs Node\.js"):
        run("npm", "pack")

"""Every widget draws in Firefox and in WebKit, and answers a drag and a click."""

import pytest

from scripts.browsers import eventually, missing, mouse_drag, started
from scripts.lab import WIDGETS, serving, write_notebook

pytestmark = pytest.mark.slow
FIRST = ["SumOfSquares", "SelectVariables", "Rescale"]
NAMES = FIRST + [name for name in WIDGETS if name not in FIRST]
IS_OPEN = "!!document.querySelector('.jp-Cell') && !document.querySelector('#jupyterlab-splash')"
SENTENCES = "[...document.querySelectorAll('.ols-message')].map(node => node.textContent)"
HAS_PICTURES = """[...document.querySelectorAll('.ols-picture')].every(picture =>
    picture.offsetHeight > 150 && picture.querySelector('td, .ols-shapes path[d^=M]'))"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    with serving(home := tmp_path_factory.mktemp("jupyter")) as details:
        yield home / "course", details


def middle(browser, index, selector):
    widget = f"document.querySelectorAll('.ols-widget')[{index}]"
    browser.evaluate(f"{widget}.scrollIntoView({{ block: 'center' }})")
    box = browser.evaluate(f'{widget}.querySelector("{selector}").getBoundingClientRect().toJSON()')
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_smoke(name, request, tmp_path):
    if absent := missing(name):
        pytest.skip(f"{absent[0]} is not on the PATH")
    folder, server = request.getfixturevalue("course")
    notebook = write_notebook(folder, "import ols_widgets as ols", *(f"ols.{n}()" for n in NAMES))
    with started(name, tmp_path) as browser:
        browser.visit(
            f"{server['url']}lab/workspaces/{name}/tree/{notebook}?token={server['token']}"
        )
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        eventually(lambda: browser.evaluate(IS_OPEN))
        eventually(lambda: browser.evaluate(f"{kernel}?.status === 'idle'"))
        browser.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        eventually(lambda: sum(map(bool, browser.evaluate(SENTENCES))) == len(NAMES))
        eventually(lambda: browser.evaluate(HAS_PICTURES))
        gestures = [
            (".ols-handle", (0, -40), "S(b) = "),
            ("[data-name=LOGSALBEGIN]", (0, 0), "0.023 with LOGSALBEGIN held fixed"),
            ("[data-name='A[1,2]']", (80, 0), "+ 1 × EDUC"),
        ]
        for i, (selector, move, words) in enumerate(gestures):
            before = browser.evaluate(SENTENCES)[i]
            browser.perform(mouse_drag(middle(browser, i, selector), *move))

            def has_answered(i=i, before=before, words=words):
                return words in (now := browser.evaluate(SENTENCES)[i]) and now != before

            eventually(has_answered, 30)
        (tmp_path / "last.png").write_bytes(browser.screenshot())
        assert browser.evaluate("document.querySelectorAll('.ols-error').length") == 0

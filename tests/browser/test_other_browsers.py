"""Every widget draws in Firefox and in WebKit, and answers a drag and a click."""

import time
import warnings
from functools import partial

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
    """Where a part is once it stays put. After Run All, JupyterLab goes on scrolling a while."""
    widget = f"document.querySelectorAll('.ols-widget')[{index}]"
    measure = f'{widget}.querySelector("{selector}").getBoundingClientRect().toJSON()'

    def at_rest():
        browser.evaluate(f"{widget}.scrollIntoView({{ block: 'center' }})")
        box = browser.evaluate(measure)
        time.sleep(0.5)
        return box == browser.evaluate(measure) and box

    box = eventually(at_rest)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def answers(browser, index, selector, move, words):
    """Whether a gesture changes the sentence to one with these words."""
    before = browser.evaluate(SENTENCES)[index]
    browser.perform(mouse_drag(middle(browser, index, selector), *move))
    eventually(lambda: browser.evaluate("!document.querySelector('.ols-busy')"))
    after = browser.evaluate(SENTENCES)[index]
    return words in after and after != before


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_smoke(name, request, tmp_path):
    if absent := missing(name):
        pytest.skip(f"{absent[0]} is not on the PATH")
    course = request.getfixturevalue("course")
    try:
        smoke(name, *course, tmp_path / "first")
    except TimeoutError as error:  # On a busy machine, a driven browser stalls now and then.
        warnings.warn(f"{name} is started again. {error}", stacklevel=1)
        smoke(name, *course, tmp_path / "second")


def smoke(name, folder, server, home):
    home.mkdir()
    notebook = write_notebook(folder, "import ols_widgets as ols", *(f"ols.{n}()" for n in NAMES))
    with started(name, home) as browser:
        browser.visit(
            f"{server['url']}lab/workspaces/{name}-{home.name}/tree/{notebook}?token={server['token']}"
        )
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        eventually(lambda: browser.evaluate(IS_OPEN))
        eventually(lambda: browser.evaluate(f"{kernel}?.connectionStatus === 'connected'"))
        browser.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        eventually(lambda: sum(map(bool, browser.evaluate(SENTENCES))) == len(NAMES))
        eventually(lambda: browser.evaluate(HAS_PICTURES))
        gestures = [
            (".ols-handle", (0, -40), "S(b) = "),
            ("[data-name=LOGSALBEGIN]", (0, 0), "0.023 with LOGSALBEGIN held fixed"),
            ("[data-name='A[1,2]']", (80, 0), "+ 1 × EDUC"),
        ]
        for i, gesture in enumerate(gestures):
            # A gesture that a late scroll made miss has changed nothing, and is made again.
            eventually(partial(answers, browser, i, *gesture), 30)
        (home / "last.png").write_bytes(browser.screenshot())
        assert browser.evaluate("document.querySelectorAll('.ols-error').length") == 0

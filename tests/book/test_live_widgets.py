"""The widgets of the built book, in real browsers."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from book.build import NOTEBOOKS
from book.in_page.widgets import made
from book.notebook import chapters_in
from scripts.book_browser import IS_LIVE, settle
from scripts.browsers import eventually, missing, mouse_drag, started
from scripts.lab import WIDGETS, Hand
from scripts.static_host import hosting

pytestmark = pytest.mark.slow
LIVE = {
    f"{chapter.name}--{cell.anchor}": cell
    for chapter in chapters_in(NOTEBOOKS)
    for cell in chapter.widgets
    if not cell.anchor.startswith("Workbench")
}
NUMBER = re.compile(r"[-−]?\d+\.?\d*(?:e[-+−]?\d+)?")
# Keeps each question to Python beside its answer.
LISTEN = """window.talk = [];
window.Worker = class extends Worker {
    constructor(...given) {
        super(...given);
        this.addEventListener("message", ({ data }) => data.id && talk[data.id].push(data.answer));
    }
    postMessage(message) {
        talk[message.id] = [message.question];
        super.postMessage(message);
    }
}"""
WORK_EVERY_CONTROL = """widget => {
    const shown = (selector) => widget.querySelectorAll(`.ols-control:not([hidden]) ${selector}`);
    const tell = (input, type) => input.dispatchEvent(new Event(type, { bubbles: true }));
    for (const slider of shown("[type=range]")) {
        slider.value > slider.min ? slider.stepDown() : slider.stepUp();
        tell(slider, "input");
    }
    for (const menu of shown("select")) {
        menu.selectedIndex = (menu.selectedIndex + 1) % menu.length;
        tell(menu, "change");
    }
    for (const button of shown("button")) button.click();
}"""
SLIDE = """(slider, value) => {
    slider.value = value;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
}"""
PLACES = """[...document.querySelectorAll("h2, .widget, .ols-handle, .ols-message")].map(
    node => JSON.stringify(node.getBoundingClientRect()))"""


def assert_same_numbers(ours, native):
    """The same words, and the same numbers but for round-off in place of a zero."""
    assert NUMBER.sub("#", ours) == NUMBER.sub("#", native)
    numbers = [[float(n.replace("−", "-")) for n in NUMBER.findall(t)] for t in (ours, native)]
    np.testing.assert_allclose(*numbers, rtol=1e-9, atol=1e-9)


def assert_same_frame(ours, native):
    for part in ("message", "board", "details", "notes", "controls"):
        assert_same_numbers(ours[part], native[part])
    for panel, other in zip(ours["panels"], native["panels"], strict=True):
        for mark, twin in zip(panel["marks"], other["marks"], strict=True):
            places = [np.array(each["at"], dtype=float) for each in (mark, twin)]
            np.testing.assert_allclose(*places, atol=1, err_msg=mark["key"])


def test_the_chapters_hold_every_widget():
    assert {cell.anchor.partition("-")[0] for cell in LIVE.values()} == set(WIDGETS) - {"Workbench"}


def all_in_one_page(built):
    """Every chapter's widgets as they were built, together, so that Python need start only once."""
    figures = []
    for key, cell in LIVE.items():
        chapter = (built / f"{key.partition('--')[0]}.html").read_text(encoding="utf-8")
        figure = re.search(f'<figure class="widget" id="{cell.anchor}".*?</figure>', chapter, re.S)
        figures.append(figure[0].replace(f'id="{cell.anchor}"', f'id="w{key}"'))
    contents = (built / "index.html").read_text(encoding="utf-8")
    return contents.replace("</main>", f"{''.join(figures)}</main>")


def test_every_widget_moves_and_gives_the_native_numbers(page, host, built):
    page.add_init_script(LISTEN)
    page.route(
        host.url, lambda asked: asked.fulfill(body=all_in_one_page(built), content_type="text/html")
    )
    page.goto(host.url)
    settle(page)
    for key, cell in LIVE.items():
        widget = page.locator(f"#w{key}[data-state=live] .ols-widget")
        saved = cell.picture.metadata["image/png"]["alt"]  # from a run of the whole chapter
        assert widget.locator(".ols-message").text_content() == saved
        for handle in widget.locator(".ols-handle:has(.ols-knob)").all()[:1]:
            Hand(page).drag(handle, 30, -30)
        widget.evaluate(WORK_EVERY_CONTROL)
    settle(page)

    talk = [list(map(json.loads, pair)) for pair in page.evaluate("talk.slice(1)")]
    for key, cell in LIVE.items():
        native, pictures = made(cell.program), set()
        for (job, anchor, *details), answer in talk:
            if anchor == f"w{key}":
                if job == "widgets.move":
                    native.receive(*details)
                assert_same_frame(answer["frame"], native._shell.frame)
                pictures.add(str([answer["frame"]["panels"], answer["frame"]["board"]]))
        assert len(pictures) > 1, key
        shown = page.locator(f"#w{key} .ols-message").text_content()
        assert_same_numbers(shown, native.scene.message)


def test_a_phone_reads_at_once_and_nothing_jumps_or_is_lost_as_python_wakes(new_page, host):
    page = new_page(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    host.is_open.clear()
    host.well_set_up = False
    page.goto(f"{host.url}03_least_squares.html#SumOfSquares")
    first, second = page.locator("#SumOfSquares"), page.locator("#SumOfSquares-2")
    expect(first.locator(".status")).to_have_text("Waking…")
    expect(first.locator(".ols-picture [data-key=points]")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    before = page.evaluate(PLACES)
    second.locator("[type=range][data-name=collinearity]").evaluate(SLIDE, 0.5)
    host.is_open.set()
    settle(page)
    expect(first.locator(".status")).to_have_text("Live")
    assert page.evaluate(PLACES)[:8] == before[:8]
    expect(second.locator(".ols-readout[data-name=collinearity]")).to_have_value("0.50")
    first.get_by_role("button", name="Go to the minimum").tap()
    expect(first.locator(".ols-message")).to_contain_text("This is the minimum: S(b) = 670191")


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [
        ("worker.js", "its script was not loaded"),
        ("pyodide.asm.wasm", "404 for pyodide.asm.wasm"),
        ("python_stdlib.zip", "404 for python_stdlib.zip"),
        ("packages.zip", "404 for packages.zip"),
        ("no workers", "Blocked by policy"),
        ("a folder", "opened from a web server"),
    ],
)
def test_without_python_the_picture_stays_and_a_line_says_why(trouble, reason, page, host, built):
    host.missing = {trouble}
    if trouble == "no workers":
        page.add_init_script(
            "Worker = class { constructor() { throw Error('Blocked by policy') } }"
        )
    page.goto(f"{built.as_uri() + '/' if trouble == 'a folder' else host.url}04_geometry.html")
    widget = page.locator("#Projection[data-state=failed]")
    assert re.match(f"Python could not start: .*{reason}", widget.locator(".status").text_content())
    expect(widget.locator(".ols-handle").first).to_be_visible()
    page.locator("#two-projections").get_by_role("button", name="Check").click()
    expect(page.locator("#two-projections .report")).to_contain_text(reason)


def test_a_link_and_an_embed_open_the_widget_as_it_stood(page, host, tmp_path):
    page.goto(f"{host.url}06_disturbance_variance.html#Leverage?row=3&gone=1")
    settle(page)
    widget = page.locator("#Leverage")
    expect(widget.locator(".status")).to_contain_text("do not fit")
    Hand(page).drag(widget.locator(".ols-handle"), -60, 80)
    widget.locator("[type=range][data-name=row]").press("ArrowRight")
    settle(page)
    sentence = widget.locator(".ols-message").text_content()
    widget.get_by_role("button", name="Link or embed").click()
    link, embed = (page.input_value(f"[name={name}]") for name in ("link", "embed"))
    page.get_by_role("button", name="Close").click()
    widget.get_by_role("button", name="Reset").click()
    expect(widget.locator(".ols-message")).not_to_have_text(sentence)
    page.goto(link)
    expect(widget.locator(".ols-message")).to_have_text(sentence)

    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{embed}', "utf-8")
    with hosting(tmp_path) as lms:
        page.goto(lms.url)
        inside = page.frame_locator("iframe")
        expect(inside.locator(".ols-message")).to_have_text(sentence, timeout=60_000)
        expect(inside.get_by_role("button", name="Reset")).to_be_in_viewport()


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_a_chapter_in_another_browser(name, host, tmp_path):
    if absent := missing(name):
        pytest.skip(f"{absent[0]} is not on the PATH")
    with started(name, tmp_path) as browser:

        def text_of(selector):
            return browser.evaluate(f"document.querySelector('{selector}').textContent")

        def press(selector, *move):
            part = f"document.querySelector('{selector}')"
            browser.evaluate(f"{part}.scrollIntoView({{ block: 'center' }})")
            box = browser.evaluate(f"{part}.getBoundingClientRect().toJSON()")
            middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            browser.perform(mouse_drag(middle, *move))

        browser.visit(f"{host.url}03_least_squares.html")
        eventually(lambda: browser.evaluate(IS_LIVE), 90)
        opening = text_of(".ols-message")
        press(".ols-handle", 0, -40)
        eventually(lambda: text_of(".ols-message") != opening)
        press("[data-name=minimum]", 0, 0)
        eventually(lambda: "This is the minimum: S(b) = 670191" in text_of(".ols-message"))
        box = "document.querySelector('#from-the-sums-alone textarea')"
        browser.evaluate(f"{box}.value = 'my_xty = [230, 1203]; my_b = [8.6, 3.2]'")
        press("#from-the-sums-alone [name=check]", 0, 0)
        eventually(lambda: text_of("#from-the-sums-alone .report").count("✓") == 2)
        fetched = browser.evaluate("performance.getEntriesByType('resource').map(e => e.name)")
        assert all(address.startswith((host.url, "data:")) for address in fetched)
        (tmp_path / "last.png").write_bytes(browser.screenshot())

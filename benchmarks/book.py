"""The live book in Chromium: what a visit downloads, how soon it reads and wakes, and its drags."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.timing import header, row
from benchmarks.widgets import draggable, pictures_per_second
from book.build import NOTEBOOKS
from book.notebook import chapters_in
from scripts.book_browser import current_book, offline_chromium, settle
from scripts.lab import Hand
from scripts.static_host import StaticHost, hosting

FIRST, VISITS = "03_least_squares", 5
CHAPTERS = chapters_in(NOTEBOOKS)
LINES = {"no limit": float("inf"), "50 Mbit/s": 50, "10 Mbit/s": 10}
# Notes the paint after the widgets are drawn, and the paint after the first is live.
WATCH = """window.times = {};
const after = (name, selector) => requestAnimationFrame(() => {
    if (!document.querySelector(selector)) return setTimeout(() => after(name, selector), 15);
    setTimeout(() => (times[name] = performance.now() / 1000));
});
after("read", ".ols-shapes [d^=M], .ols-board td");
after("live", ".widget[data-state=live]");"""


def fresh_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(120_000)
    page.add_init_script(WATCH)
    return page


def visit(page: Page, host: StaticHost, name: str) -> tuple[float, float, float]:
    """Megabytes, and the seconds until the page can be read and until a widget is live."""
    host.sent.clear()
    page.goto(f"{host.url}{name}.html")
    page.wait_for_function("times.read && times.live", polling=250)
    settle(page)
    return sum(size for _, size in host.sent) / 1e6, *page.evaluate("[times.read, times.live]")


def waits(browser: Browser, host: StaticHost) -> None:
    header("Line", "Visit", "Download", "Text and pictures", "First widget live")
    for line, host.megabits in LINES.items():
        found: dict[str, list] = {"first": [], "second chapter": []}
        for _ in range(VISITS if host.megabits > 10 else 1):
            page = fresh_page(browser)
            found["first"].append(visit(page, host, FIRST))
            found["second chapter"].append(visit(page, host, "04_geometry"))
            page.close()
        for kind, visits in found.items():
            size, read, live = map(median, zip(*visits, strict=True))
            row(line, kind, f"{size:.2f} MB", f"{read:.2f} s", f"{live:.1f} s")
    host.reset()


def drags(page: Page) -> Iterator[str]:
    for widget in page.locator(".widget").all():
        for kind, part in draggable(widget):
            rate = pictures_per_second(Hand(page), widget, part)
            yield f"{widget.get_attribute('id')} {kind} {rate:.0f}"


def every_chapter(browser: Browser, host: StaticHost) -> None:
    page = fresh_page(browser)
    visit(page, host, "00_start_here")
    header("Chapter", "Download", "Text and pictures", "First widget live", "Pictures a second")
    for chapter in CHAPTERS[1:]:
        if all(cell.anchor.startswith("Workbench") for cell in chapter.widgets):
            continue
        size, read, live = visit(page, host, chapter.name)
        row(
            chapter.name, f"{size:.2f} MB", f"{read:.2f} s", f"{live:.1f} s", ", ".join(drags(page))
        )
    page.close()


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        hosting(current_book(Path(scratch))) as host,
        offline_chromium() as browser,
    ):
        waits(browser, host)
        every_chapter(browser, host)

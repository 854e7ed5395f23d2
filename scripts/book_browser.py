"""The built book in Chromium, for the tests and the benchmarks."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from book.build import OUTPUT, ROOT, build
from scripts.lab import chromium

IS_LIVE = """document.documentElement.dataset.python === 'live'
    && !document.querySelector('.widget[data-state=waking]')"""
_SOURCES = ("book", "data", "notebooks", "ols_widgets")


def current_book(scratch: Path) -> Path:
    """build/book if it is newer than all that it is made from, and otherwise a new book."""
    sources = (path for folder in _SOURCES for path in (ROOT / folder).rglob("*.*"))
    changed = max(path.stat().st_mtime for path in sources if path.suffix != ".pyc")
    if (OUTPUT / "index.html").exists() and (OUTPUT / "index.html").stat().st_mtime > changed:
        return OUTPUT
    build(scratch / "book")
    return scratch / "book"


@contextmanager
def offline_chromium() -> Iterator[Browser]:
    """A browser that can find no host but this computer."""
    rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium(), args=[rules])


def settle(page: Page) -> None:
    """Wait until Python is live, and every widget has shown its last answer."""
    page.wait_for_function(f"{IS_LIVE} && !document.querySelector('.ols-busy, .ols-moving')")

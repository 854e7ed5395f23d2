import shutil

import pytest

from scripts.book_browser import current_book, offline_chromium
from scripts.lab import chromium
from scripts.static_host import hosting


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    if not shutil.which("npm"):
        pytest.skip("the book cannot be built, since npm is not on the PATH")
    return current_book(tmp_path_factory.mktemp("built"))


@pytest.fixture(scope="session")
def running_host(built):
    with hosting(built) as host:
        yield host


@pytest.fixture
def host(running_host):
    """Nothing may be asked for that the book lacks, or that lies outside its folder."""
    running_host.reset()
    yield running_host
    running_host.is_open.set()
    lacking = {path.rpartition("/")[2] for path, size in running_host.sent if not size}
    assert lacking <= running_host.missing


@pytest.fixture(scope="module")
def browser():
    if not chromium():
        pytest.skip("there is no Chromium on the PATH, and $CHROMIUM is not set")
    with offline_chromium() as browser:
        yield browser


@pytest.fixture
def new_page(browser, host):
    """Opens a page in a fresh profile. It may raise no error, and only fetch from this computer."""
    faults = []

    def note(request):
        is_local = request.url.startswith(("http://127.0.0.1:", "data:", "file:"))
        if request.method != "GET" or not is_local:
            faults.append(f"{request.method} {request.url}")

    def opened(**options):
        context = browser.new_context(reduced_motion="reduce", **options)
        context.set_default_timeout(60_000)
        context.on("request", note)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        return context.new_page()

    yield opened
    for context in browser.contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()

import pytest

from scripts.lab import chromium, running


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    if not chromium():
        pytest.skip("there is no Chromium on the PATH, and $CHROMIUM is not set")
    with running(tmp_path_factory.mktemp("jupyter")) as lab:
        yield lab


@pytest.fixture
def lab(server):
    server.errors.clear()
    yield server
    errors = list(server.errors)
    server.close()
    assert errors == []

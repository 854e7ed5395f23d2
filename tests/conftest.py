import os

import pytest

import ols_widgets as ols


@pytest.fixture
def bank():
    return ols.load("bank_wages")


@pytest.fixture
def wages(bank):
    return ols.regress(bank, "LOGSAL", ["EDUC", "LOGSALBEGIN"])


@pytest.fixture
def trees():
    return ols.regress(ols.load("trees"), "WEIGHT", ["DBH"])


def pytest_collection_modifyitems(items):
    """Whatever starts a kernel, a browser or the grader is slow."""
    for item in items:
        if item.path.suffix == ".ipynb" or {"lab", "assigned"} & set(
            getattr(item, "fixturenames", ())
        ):
            item.add_marker("slow")


def pytest_sessionfinish(session):
    """CI has all that the tests need, so there a skip is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("FAIL_ON_SKIP") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED

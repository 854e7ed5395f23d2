"""Answering exercises in the built book, in Chromium."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

import ols_widgets as ols
from ols_widgets.exercises.markdown import code_in
from scripts.book_browser import settle
from scripts.exact import NIST, NIST_SETS, digits, exact_fit, nist

pytestmark = pytest.mark.slow
PLANT = """plant = ols.load("stackloss")
X = np.column_stack([np.ones(21), plant[["AIRFLOW", "WATERTEMP"]]])
y = plant["STACKLOSS"].to_numpy()
my_b = np.linalg.solve(X.T @ X, X.T @ y)
"""


def answer(card, code):
    """The lines of the report on this code."""
    card.locator("textarea").fill(code)
    card.locator("textarea").press("Shift+Enter")
    card.locator(".report:not(.outdated) > :not(:text('Waiting for Python'))").first.wait_for()
    return card.locator(".report > *").all_text_contents()


def test_wrongly_then_endlessly_then_rightly_and_all_is_kept(page, host):
    page.goto(f"{host.url}03_least_squares.html")
    card = page.locator("#three-steps")
    box = card.locator("textarea")
    box.click(position={"x": 300, "y": box.bounding_box()["height"] - 20})
    page.keyboard.type("f(1):\n2")
    assert box.input_value().endswith("my_minimum = f(1):\n    2")
    backwards = PLANT + "my_e = X @ my_b - y"
    exec(backwards, native := {"ols": ols, "np": np})
    feedback = ols.exercise("three-steps").check(native["my_b"], native["my_e"])
    assert feedback.verdicts["my_e"].mistake
    assert answer(card, backwards) == repr(feedback).split("\n")
    assert answer(card, "print('<b>1</b>')\nX")[0] == "<b>1</b>\n"
    assert "JupyterLab" in answer(card, "import pandas")[0]

    widget = page.locator("#SumOfSquares")
    widget.get_by_role("button", name="Go to the minimum").click()
    settle(page)
    card.locator("textarea").fill("while True:\n    print('again')")
    card.get_by_role("button", name="Check").click()
    card.get_by_role("button", name="Stop").click()
    expect(card.locator(".report")).to_contain_text("Stopped")
    expect(card).not_to_have_class(re.compile("done"))
    right = PLANT + "my_e = y - X @ my_b\nmy_minimum = my_e @ my_e"
    assert [line[0] for line in answer(card, right)] == ["✓"] * 3
    expect(widget.locator(".ols-message")).to_contain_text("This is the minimum")
    page.locator("#quadratic-gradient").get_by_label("I have done this").check()

    page.reload()
    expect(card.locator("textarea")).to_have_value(right)
    expect(card.locator(".report .right")).to_have_count(3)
    expect(page.locator("#quadratic-gradient input")).to_be_checked()
    page.get_by_role("link", name="Contents and progress").click()
    done = page.locator(".contents .done")
    expect(done).to_have_text(["The gradient of a quadratic form", "Least squares in three steps"])
    expect(page.locator(".contents > li", has_text="3. Least squares")).to_contain_text("2 of ")
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Remove my answers").click()
    expect(done).to_have_count(0)


def test_a_new_drill_is_the_native_one_and_outlasts_a_reload(page, host):
    page.goto(f"{host.url}13_a_whole_study.html")
    card = page.locator("#drill-tests")
    card.get_by_role("button", name="New drill").click()
    title = card.locator(".title:not(:has-text('(seed 1)'))").text_content()
    page.reload()
    expect(card.locator(".title")).to_have_text(title, timeout=60_000)
    native = ols.drill("tests", int(re.search(r"seed (\d+)", title)[1]))
    assert card.locator(".statement pre").text_content() in native.statement
    assert [line[0] for line in answer(card, code_in(native.solution))] == ["✓"] * 3


@pytest.mark.skipif(not NIST.is_dir(), reason="NIST's data sets are not beside the checkout")
def test_nist_under_pyodide_within_a_digit_of_the_ceiling(page, host):
    page.goto(f"{host.url}10_your_own_data.html")
    card = page.locator(".exercise:has(textarea)").first
    for name in NIST_SETS:
        X, y, certified = nist(name)
        code = f"fit = ols.fit({X.tolist()}, {y.tolist()})\n"
        printed = answer(card, code + "print([fit.b.tolist(), fit.se.tolist(), float(fit.s)])")[0]
        ceiling = exact_fit(X, y)
        for part, ours in zip(("b", "se", "s"), json.loads(printed), strict=True):
            best, truth = getattr(ceiling, part), getattr(certified, part)
            assert digits(ours, truth) >= digits(best, truth) - 1, (name, part)


def test_a_second_tab_follows_the_first_and_does_not_overwrite_it(page, host):
    second = page.context.new_page()
    for tab in (page, second):
        tab.goto(f"{host.url}03_least_squares.html")
    page.locator("#three-steps textarea").fill(PLANT)
    expect(second.locator("#three-steps textarea")).to_have_value(PLANT)
    second.close()

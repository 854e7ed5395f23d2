"""Drills can be solved from the numbers that they print, and are new each time."""

import re

import pytest

import ols_widgets as ols
from ols_widgets.exercises.drill_questions import BOOK, SAS, TESTS
from ols_widgets.exercises.markdown import code_in


def solve(drill):
    names = {}
    exec(code_in(drill.solution), names)
    return {name: value for name, value in names.items() if name.startswith("my_")}


@pytest.mark.parametrize(("style", "pool"), [("book", BOOK), ("sas", SAS), ("tests", TESTS)])
def test_the_printed_numbers_give_the_right_answers(style, pool):
    asked = set()
    for seed in [*range(60), 491]:
        drill = ols.drill(style, seed)
        assert drill.check(**solve(drill)), seed
        used = re.findall(r"\d+\.\d{2,}", drill.solution.replace("0.975", ""))
        assert all(number in drill.statement for number in used), seed
        printout = drill.statement.split("```")[1]
        assert max(map(len, printout.splitlines())) <= 72, seed
        assert "not attempted" in repr(drill.check(..., ..., ...))
        asked |= {answer.quantity for answer in drill.answers.values()}
    assert asked == {question.quantity for question in pool}


def test_the_number_asked_for_is_hidden_and_a_mistake_is_named():
    drills = (ols.drill("book", seed) for seed in range(100))
    drill = next(d for d in drills if d.answers["first"].quantity == "s")
    assert re.search(r"S\.E\. of regression +\?", drill.statement)
    n = int(re.search(r"Included observations +(\d+)", drill.statement)[1])
    ssr = float(re.search(r"Sum squared resid +([\d.]+)", drill.statement)[1])
    assert "You divided by n." in repr(drill.check((ssr / n) ** 0.5))


def test_numbers_are_fresh_unless_seeded_and_the_title_gives_the_seed():
    drill = ols.drill("SAS")
    assert drill.statement != ols.drill("sas").statement
    seed = int(re.search(r"seed (\d+)", drill.title)[1])
    assert ols.drill("sas", seed)._repr_markdown_() == drill._repr_markdown_()


@pytest.mark.parametrize("arguments", [("stata",), (3,), ("sas", -1), ("sas", 1.5), ("sas", "a")])
def test_bad_arguments_are_explained(arguments):
    with pytest.raises(ols.DataError, match=r"printout|whole number"):
        ols.drill(*arguments)

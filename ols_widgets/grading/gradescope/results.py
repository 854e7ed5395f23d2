"""Gradescope's results.json. Only the self-check is visible before the marks are published."""

import json

from ols_widgets.grading.paper import Paper
from ols_widgets.grading.result import Outcome, Result

UNFINISHED = (
    "✗ The autograder stopped before it had run your notebook, which may take too much time or "
    "memory. Restart the kernel and run all cells, mend or delete any that is slow or keeps huge "
    "arrays, and submit again. If that does not help, tell your instructor."
)


def results_json(paper: Paper, shown: list[str], result: Result, doubts: list[str]) -> str:
    """`shown` are the lines that the student sees at once, and `doubts` are for the instructor.

    Gradescope hides the total as long as it hides a test, so every question is always listed.
    """
    is_clean = not any(line.startswith("✗") for line in shown)
    closing = "Your points appear here when your instructor publishes the marks."
    tests = [_note("Self-check", [*shown, "", closing], "visible", is_clean)]
    for name, most in paper.tests.items():
        outcome = Outcome() if result.failure else result.outcomes.get(name, Outcome())
        tests.append(
            {
                "name": paper.titles[name],
                "score": outcome.score,
                "max_score": most,
                "output": _remarks(outcome) or "This has not been marked.",
                "visibility": "after_published",
            }
        )
    for name, rubric in result.rubrics.items():
        lines = [*filter(None, [result.asked.get(name)]), rubric]
        tests.append(_note(f"For marking “{paper.titles[name]}”", lines, "hidden", is_good=True))
    if result.errors:
        tests.append(_note("What went wrong as it ran", result.errors, "after_published"))
    if needs := [*filter(None, [result.failure]), *doubts, *result.doubts]:
        tests.append(_note("Needs the instructor's attention", needs, "hidden"))
    as_text = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    score = 0.0 if result.failure else round(result.score, 4)
    return json.dumps({"score": score, "stdout_visibility": "hidden", **as_text, "tests": tests})


def _note(name: str, lines: list[str], visibility: str, is_good: bool = False) -> dict[str, object]:
    status = "passed" if is_good else "failed"
    return {"name": name, "output": "\n".join(lines), "status": status, "visibility": visibility}


def _remarks(outcome: Outcome) -> str:
    """As on a feedback page: each answer, its named mistake and its message, but no right value."""
    lines = []
    for mark in outcome.marks:
        value = outcome.values.get(mark.name)
        answer = f"{mark.name} = {value}" if value else mark.name
        mistake = mark.mistake_title and f"{mark.mistake_title}."
        parts = ("✓" if mark.credit == 1 else "✗", answer and f"{answer}:", mistake, mark.message)
        lines.append(" ".join(filter(None, parts)))
    return "\n".join(lines)

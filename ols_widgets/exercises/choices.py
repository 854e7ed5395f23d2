"""Reading the answer to a multiple choice, in an exercise and in an assignment alike."""

import re
from collections.abc import Iterable


def option_name(text: str) -> str:
    """An option without what typing adds, so that "B" and "(b)" both mean b."""
    return text.strip(" ().").casefold()


def chosen(answer: object, options: Iterable[str]) -> set[str]:
    """The options named in "B", "(b)", "a and c" or ["a", "c"]. Empty if it names anything else."""
    offered = set(map(option_name, options))
    given = answer if isinstance(answer, list | tuple | set) else [answer]
    parts = [part for part in given if isinstance(part, str)]
    if len(parts) < len(given):
        return set()
    whole = set(map(option_name, parts))
    if whole <= offered:
        return whole
    letters = set(re.sub(r"\band\b|\W", "", " ".join(parts).casefold()))
    return letters if letters <= offered else set()

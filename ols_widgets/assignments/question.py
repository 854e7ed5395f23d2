"""A student's own version of a question, as a notebook shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from inspect import cleandoc
from string import ascii_lowercase


@dataclass(frozen=True, repr=False)
class OwnQuestion:
    """Markdown, with lettered options below it. A sample belongs to nobody."""

    text: str
    options: Sequence[str]
    is_sample: bool

    def __repr__(self) -> str:
        lettered = zip(ascii_lowercase, self.options, strict=False)
        listed = "\n".join(f"- **{letter}** {option}" for letter, option in lettered)
        return f"{cleandoc(self.text)}\n\n{listed}".strip()

    def _repr_markdown_(self) -> str:
        warning = "**This is a sample, not your question.** Type your id, then run all the cells."
        return f"{warning}\n\n{self!r}" if self.is_sample else repr(self)

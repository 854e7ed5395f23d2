"""Equations of bracketed matrices, and their HTML."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple


class Dial(NamedTuple):
    """Makes a cell one to drag or type in. It sets the value called `name`, in these steps."""

    name: str
    value: float
    step: float
    label: str


class Entry(NamedTuple):
    """One number in a matrix, or one term of a sum.

    `state` is "chosen", "source" or "". Pointing at it lights up all that have one of the tags in
    `lights` among their own `tags`. A click sets the control called "entry" to `pick`.
    """

    text: str
    state: str = ""
    tags: str = ""
    lights: str = ""
    pick: str = ""
    dial: Dial | None = None


@dataclass(frozen=True)
class Matrix:
    """Entries in brackets, under a name, with optional labels for the columns and the rows.

    A line sets off the last row if `splits_rows`, and the last column if `splits_columns`. Only
    the live widget shows the `hint`.
    """

    name: str
    entries: Sequence[Sequence[Entry]]
    columns: Sequence[str] = ()
    rows: Sequence[str] = ()
    hint: str = ""
    splits_rows: bool = False
    splits_columns: bool = False

    def html(self) -> str:
        corner = "<td></td>" if self.rows else ""
        headings = "".join(_heading(text, "col") for text in self.columns)
        head = f"<thead><tr>{corner}{headings}</tr></thead>" if self.columns else ""
        labels = [_heading(text, "row") for text in self.rows] or [""] * len(self.entries)
        body = "".join(
            f"<tr>{label}{''.join(_entry(entry, 'td') for entry in row)}</tr>"
            for label, row in zip(labels, self.entries, strict=True)
        )
        splits = " ols-split-rows" * self.splits_rows + " ols-split-columns" * self.splits_columns
        hint = f' <span class="ols-hint">{escape(self.hint)}</span>' if self.hint else ""
        return (
            f'<table class="ols-matrix{splits}">'
            f"<caption>{escape(self.name)}{hint}</caption>"
            f"{head}<tbody>{body}</tbody></table>"
        )


@dataclass(frozen=True)
class Equation:
    """Matrices and terms from left to right, with signs such as "=" between them."""

    parts: Sequence[Matrix | Entry | str]

    def html(self) -> str:
        # A sign stays on one line with what follows it.
        pieces, sign = [], ""
        for part in self.parts:
            if isinstance(part, str):
                sign = f'<span class="ols-sign">{escape(part)}</span>'
            else:
                shown = part.html() if isinstance(part, Matrix) else _entry(part, "span")
                pieces.append(f"<div>{sign}{shown}</div>")
                sign = ""
        return f'<div class="ols-equation">{"".join(pieces)}</div>'


def _heading(text: str, scope: str) -> str:
    return f'<th scope="{scope}"><span title="{escape(text)}">{escape(text)}</span></th>'


def _entry(entry: Entry, element: str) -> str:
    content = escape(entry.text)
    if entry.dial:
        name, value, step, label = entry.dial
        content = (
            f'<input class="ols-dial" data-name="{escape(name)}" data-value="{float(value)!r}" '
            f'data-step="{float(step)!r}" value="{content}" aria-label="{escape(label)}" '
            'autocomplete="off" size="1"/>'
        )
    elif entry.pick:
        content = (
            f'<button type="button" tabindex="{0 if entry.state == "chosen" else -1}" '
            f'data-pick="{escape(entry.pick)}">{content}</button>'
        )
    links = f' data-tags="{entry.tags}"' if entry.tags else ""
    links += f' data-lights="{entry.lights}"' if entry.lights else ""
    return f'<{element} class="ols-entry {entry.state}"{links}>{content}</{element}>'

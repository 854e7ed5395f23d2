"""What each row of a grid is made of, which tells data from titles, names and notes."""

import re

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.files.cells import BLANK, NUMBER, WORD, Grid

# Two numbers at the end of one cell: a row of data that was not split, rather than a note.
_UNSPLIT = re.compile(r"(^|[ ;,|])-?\d[\d.]*([ ;|]+|,)-?\d[\d.]*$")


class RowCounts:
    """For each row of `kinds`: its `numbers` and `words` in numeric columns, and `filled` cells.

    `usual` is how many cells a row of data fills, and a row that `is_full` is plainly data.
    """

    def __init__(self, grid: Grid, kinds: Array) -> None:
        self.grid, self.kinds = grid, kinds
        is_number, is_word = kinds == NUMBER, kinds == WORD
        is_data = is_number.any(1)
        words = [np.count_nonzero(column & is_data) for column in is_word.T]
        numeric = np.array(list(map(np.count_nonzero, is_number.T))) >= np.maximum(words, 1)
        self.numbers, self.words = _count(is_number[:, numeric]), _count(is_word[:, numeric])
        self.filled = _count(kinds != BLANK)
        is_data = self.numbers > 0 if numeric.any() else self.filled > 0
        self.usual = np.median(self.filled[is_data][:2000])
        self.is_full = is_data & (self.words == 0) & (self.filled >= self.usual)
        self.left = kinds[self.is_full.argmax() :][:2000].any(0).argmax()

    def label(self, i: int) -> str:
        """The first text in a row."""
        return next(filter(None, self.grid.texts(i)), "")

    def is_heading(self, i: int) -> bool:
        """Whether a row has nothing but a word in the first column, as in "Women"."""
        is_alone = self.filled[i] == 1 < self.usual and WORD in self.kinds[i, : self.left + 1]
        return bool(is_alone) and not self.is_unsplit(i)

    def is_unsplit(self, i: int) -> bool:
        return bool(_UNSPLIT.search(self.label(i)))

    def is_remark(self, i: int) -> bool:
        """Whether a row is a comment, or an export's detail such as "Rows: 47"."""
        first, *others = [*filter(None, self.grid.texts(i))] or [""]
        if first.startswith(("# ", "//")):
            return not others or len(others) + 1 < np.median(self.grid.lengths[i : i + 50])
        return first.endswith((":", "=")) and not any(text.endswith(":") for text in others)


def _count(cells: Array) -> Array:
    """How many in each row are true. The narrowest type adds up fastest."""
    return cells.sum(1, dtype=np.min_scalar_type(cells.shape[1])).astype(np.int32)

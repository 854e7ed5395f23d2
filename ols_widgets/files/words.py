"""Columns of text: labels, codes, dates, and true and false."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.files.cells import MARKS, NUMBER, WORD, judge
from ols_widgets.files.options import Findings, Options
from ols_widgets.names import tidy

_TRUTH = re.compile("true|false", re.IGNORECASE)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d( [\d:.]+)?")
_CODE = re.compile("[A-Z]{2}")


def typed(name: str, cells: Array, has_dates: bool, options: Options, findings: Findings) -> Any:
    """Tidy text with NaN where it is missing; or true and false, or a workbook's dates."""
    codes, distinct = pd.factorize(cells)
    texts = [tidy(text).replace("\r\n", "\n") for text in distinct.tolist()]

    def are_all(pattern: re.Pattern[str], least: int = NUMBER) -> bool:
        """Whether the pattern fits all the words, or the words and numbers."""
        return all(pattern.fullmatch(t) or judge([t], options)[0][0] < least for t in texts)

    if are_all(_TRUTH):
        truths = pd.array([{"true": True, "false": False}.get(t.lower()) for t in texts], "boolean")
        return truths[codes] if truths.isna().any() else truths.to_numpy(bool)[codes]
    marks = {*MARKS, *options.missing}
    for mark, is_code in (("NA", are_all(_CODE, WORD)), ("-", "+" in texts)):
        if is_code and mark in texts and mark not in options.missing:
            marks.remove(mark)
            advice = f"If it means missing, pass missing=[{mark!r}] to ols.read."
            sentence = f"{mark} in {name} is read as a code like the others. {advice}"
            findings.caution(sentence, name)
    values: pd.Index = pd.Index([np.nan if text in marks else text for text in texts])
    if has_dates and are_all(_ISO_DATE):
        values = pd.to_datetime(values, format="ISO8601", errors="coerce")
    return values.take(codes).array

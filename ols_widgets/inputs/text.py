"""From the bytes of a text file to rows of cells."""

import csv
import io
import re
from typing import Any

import chardet
import numpy as np
from clevercsv import Detector

from ols_widgets.errors import DataError
from ols_widgets.inputs.aligned import data_lines, split_aligned
from ols_widgets.inputs.cells import Grid
from ols_widgets.inputs.numerals import numeral
from ols_widgets.inputs.options import Options

# What Excel and Notepad write, around the world.
_ENCODINGS = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 "
    "cp1256 cp932 cp949 gb18030 big5hkscs mac-roman"
).split()


def as_utf8(raw: bytes, encoding: str | None) -> bytes:
    """The file in UTF-8, without a byte-order mark."""
    if encoding is None and raw.isascii() and b"\0" not in raw:
        return raw
    encoding = encoding or chardet.detect(_telling(raw), include_encodings=_ENCODINGS)["encoding"]
    try:
        text = raw.decode(encoding or "utf-8")
    except (UnicodeError, LookupError) as error:
        text = "\0"
        if encoding:
            raise DataError(
                f"It cannot be read as {encoding} text ({error}). Save it as UTF-8, or name its "
                'encoding, as in encoding="cp1252".'
            ) from None
    if "\0" in text:
        raise DataError(
            "It is not a CSV, text, Excel, Stata, SPSS or SAS file. Save the table as CSV."
        )
    return text.removeprefix("\ufeff").encode()


def _telling(raw: bytes) -> bytes:
    """The words that show the encoding. Among thousands of digits they would go unnoticed."""
    if b"\0" in raw[:4096] or raw.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):
        return raw[:4096]
    first = int((np.frombuffer(raw, np.uint8) > 127).argmax())
    words = re.findall(
        rb"[@-~\x80-\xff]+(?![@-~\x80-\xff])", raw[max(first - 40, 0) : first + 100_000]
    )
    words = words[:-1] if len(raw) > first + 100_000 and len(words) > 1 else words
    return b" ".join(word for word in dict.fromkeys(words) if not word.isascii()) + b" "


def dialect(text: str, separator: str | None) -> dict[str, Any]:
    """The separator and quoting, under the names that both csv and pandas use."""
    lines = re.split(r"\r\n?|\n", text[:200_000])
    if re.match(
        r"\s*<(!doctype|html|\?xml|table)|\s*(\[\s*)?\{\s*\"|%PDF|\{\\rtf", text[:200], re.I
    ):
        raise DataError("It is a web page or a document, not a table. Save the table as CSV.")
    if stated := re.fullmatch(r'"?sep=(.)"?', lines[0]):
        separator = separator or stated[1]
    body = [line for line in lines[:300] if re.search(r"[^\W_]", line)]
    # Titles and notes follow no dialect, so the sample comes from the middle.
    body = body[len(body) // 3 :][:40] if len(body) > 8 else body
    sample = "\n".join(re.sub(" +", " ", line).strip(" ")[:2000] for line in body)
    common = [s for s in "\t;|," if 2 * sum(s in line for line in body) > len(body)]
    found = Detector().detect(sample, [separator] if separator else [*common, " "])
    delimiter = separator or (found and found.delimiter) or next(iter(common), " ")
    if delimiter == "\t" and not separator and _tabs_only_align(lines):
        delimiter = " "
    return {
        "delimiter": delimiter,
        "quotechar": "'" if found and found.quotechar == "'" and '"' not in sample else '"',
        "escapechar": "\\" if found and found.escapechar == "\\" else None,
        "skipinitialspace": True,
    }


def _tabs_only_align(lines: list[str]) -> bool:
    """Whether the rows differ in their tabs but not in their number of values."""
    above, data = data_lines(lines[:300])
    rows = [above, *data] if above else data
    values = {len(row.split()) for row in rows}
    return (
        len(values) == 1
        and any(row.rstrip().count("\t") + 1 > min(values) for row in rows)
        and (len({row.rstrip().count("\t") for row in rows}) > 1)
    )


def text_grid(text: str, style: dict[str, Any], options: Options) -> Grid:
    separator = style["delimiter"]
    stream = io.StringIO(text.rstrip("\x1a"), newline=None)
    if separator == " ":
        rows = split_aligned(stream.read().split("\n")[: options.last_row])
        return Grid(rows, options, separator)
    reader = csv.reader(stream, **style)
    rows = []
    try:
        for row in reader:
            if reader.line_num > len(rows) + 1 and _swallows_rows(row, rows, separator):
                raise csv.Error
            rows.append(row)
    except csv.Error:
        raise DataError(
            f"A quote that opens in row {len(rows) + 1} is not closed in that row. Close or "
            "remove it."
        ) from None
    return Grid(rows[: options.last_row], options, separator)


def _swallows_rows(row: list[str], above: list[list[str]], separator: str) -> bool:
    """Whether a quoted cell runs on over lines that look like rows of the table."""
    width = max(len(above[-1]) if above else 0, len(row), 2)
    lines = (line.split(separator) for cell in row if "\n" in cell for line in cell.split("\n"))
    return any(
        len(parts) >= width - len(row) + 1 > 1
        and any(map(numeral, parts[1:]))
        or (len(parts) >= width and any(map(numeral, parts)))
        for parts in lines
    )

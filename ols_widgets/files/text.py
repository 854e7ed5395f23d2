"""From the bytes of a text file to rows of cells."""

import csv
import io
import re
from collections import Counter
from typing import Any

import chardet
import numpy as np

from ols_widgets.errors import DataError
from ols_widgets.files.aligned import data_lines, split_aligned
from ols_widgets.files.cells import Grid
from ols_widgets.files.numerals import numeral
from ols_widgets.files.options import Findings, Options

# What Excel and Notepad write, around the world.
_WESTERN = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_OTHERS = ["cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"]
_OTHERS += ["cp932", "cp949", "gb18030", "big5hkscs"]
# Western text has neither a run of accented letters nor a symbol inside a word.
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{3}|[\x81\x8d\x8f\x90\x9d]|[A-z][\x82-\x91\x98-\xbf][a-z]")
_DOCUMENT = re.compile(r'\s*(<(!doctype|html|\?xml|table)|(\[\s*)?\{\s*"|%PDF|\{\\rtf)', re.I)
_NOT_A_TABLE = "It is not a CSV, text, Excel, Stata, SPSS or SAS table. Save the data as CSV."


def decode(raw: bytes) -> str:
    """The text of a file, in whichever encoding it was saved."""
    return as_utf8(raw, None, Findings()).decode()


def as_utf8(raw: bytes, encoding: str | None, findings: Findings) -> bytes:
    """The file in UTF-8, without a byte-order mark."""
    if encoding is None:
        if raw.isascii() and b"\0" not in raw:
            return raw
        words = _telling_words(raw)
        likely = _WESTERN + (_OTHERS if _NOT_WESTERN.search(words) else [])
        encoding = chardet.detect(words, include_encodings=likely)["encoding"]
        if encoding is None:
            raise DataError(_NOT_A_TABLE)
        if not encoding.lower().startswith("utf"):
            findings.notes.append(
                f"Read as {encoding} text. If letters look wrong, pass encoding=."
            )
    try:
        text = raw.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise DataError(
            f"It cannot be read as {encoding} text ({error}). Save it as CSV in UTF-8, or name "
            'its encoding, as in encoding="cp1252".'
        ) from None
    if "\0" in text:
        raise DataError(_NOT_A_TABLE)
    return text.removeprefix("\ufeff").encode()


def _telling_words(raw: bytes) -> bytes:
    """The words that show the encoding. Among thousands of digits they would go unnoticed."""
    if b"\0" in raw[:4096] or raw.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):
        return raw[:4096]
    start = max(int((np.frombuffer(raw, np.uint8) > 127).argmax()) - 40, 0)
    part = raw[start : start + 100_000] + raw[start + 100_000 : start + 110_000].split(b"\n")[0]
    words = dict.fromkeys(re.findall(rb"[@-~\x80-\xff]+", part))
    return b"".join(word + b" " for word in words if not word.isascii())


def dialect(text: str, separator: str | None) -> dict[str, Any]:
    """The separator and quoting, under the names that both csv and pandas use."""
    if _DOCUMENT.match(text[:200]):
        raise DataError(_NOT_A_TABLE)
    lines = re.split(r"\r\n?|\n", text, maxsplit=300)[:300]
    if stated := re.fullmatch(r'"?sep=(.)"?', lines[0]):
        separator = separator or stated[1]
    # Titles and notes follow no dialect, so the sample comes from the middle.
    body = [line[:500] for line in lines if re.search(r"[^\W_]", line)]
    body = body[len(body) // 3 :][:20] if len(body) > 12 else body
    with_digits = [line for line in body if re.search(r"\d", line)]
    candidates = [separator] if separator else _possible_separators(with_digits or body)
    sample = "\n".join(re.sub(" +", " ", line).strip(" ") for line in body)
    delimiter = max(candidates, key=lambda mark: _even_rows(sample, mark))
    edge = re.escape(delimiter)
    has_single_quotes = re.search(rf"(?m)(^|{edge}) ?'[^'\n]*'({edge}|$)", sample)
    if delimiter == "\t" and not separator and _tabs_only_align(lines):
        delimiter = " "
    if delimiter == "," and not separator and _is_one_column(lines):
        raise DataError(
            f"A row such as {lines[1]} could be one number or two. "
            'Pass separator=";" if it is one, or separator="," if it is two.'
        )
    return {
        "delimiter": delimiter,
        "quotechar": "'" if has_single_quotes and '"' not in sample else '"',
        "escapechar": "\\" if re.search(rf'\\"(?!{edge}|$)', sample, re.M) else None,
        "skipinitialspace": True,
    }


def _even_rows(sample: str, separator: str) -> int:
    """How many rows this separator splits into the same number of cells, two or more."""
    rows = csv.reader(sample.split("\n"), delimiter=separator)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0)


def _possible_separators(lines: list[str]) -> list[str]:
    """Those that most lines have, outside quotes and outside numbers such as those of 1,5;2,5."""

    def usual(pattern: str, without_numbers: str = "") -> bool:
        count = 0
        for line in lines:
            parts = re.split(without_numbers or "$^", re.sub('"[^"]*"', "x", line).strip(" "))
            count += any(re.search(pattern, p) for p in parts if len(parts) == 1 or not numeral(p))
        return 2 * count >= len(lines)

    found = [mark for mark in "\t;|" if usual(re.escape(mark))]
    if not usual(",", r"[\t;|]|  +"):
        return found or [" "]
    if not found and not usual(".", " +"):
        return [" "]
    may_be_aligned = usual(r"[^, ]  +[^, ]") or not usual(",", " +")
    return [*found, ","] if found or not may_be_aligned else [",", " "]


def _is_one_column(lines: list[str]) -> bool:
    """Whether a single word stands above lines such as 1,5."""
    head, *rest = lines
    return head.isidentifier() and bool(rest and rest[0]) and all(map(numeral, filter(None, rest)))


def _tabs_only_align(lines: list[str]) -> bool:
    """Whether the rows differ in their tabs but not in their number of values."""
    above, data = data_lines(lines[:300])
    values = {len(row.split()) for row in data}
    if len(values) != 1:
        return False
    if all(re.search(r"\d  +[-\d]", row) for row in data):
        return True
    # Empty cells make tabs look uneven too, but then the header has more names than values.
    rows = [above, *data] if above else data
    if len({row.count("\t") for row in rows}) == 1 or (above and len(above.split()) > min(values)):
        return False
    if len({row.rstrip().count("\t") for row in data}) > 1:
        return True
    return {len(above.split())} == values and not any(re.search(r"\S \S", row) for row in data)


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
    lines = (line.split(separator) for cell in row for line in cell.split("\n")[1:])
    return any(len(parts) >= width and any(map(numeral, parts)) for parts in lines)

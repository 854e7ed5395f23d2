"""From the bytes of a text file to its cells: the encoding, the separator and the quotes."""

import locale
import re
from statistics import mode

from bs4 import UnicodeDammit

from ols_widgets.errors import AmbiguousFile, DataError
from ols_widgets.files.aligned import GAP, count_numbers, separated, tokens
from ols_widgets.files.delimited import Delimited
from ols_widgets.files.header import YEAR
from ols_widgets.files.numerals import numeral
from ols_widgets.files.options import Findings, Options
from ols_widgets.files.rows import Grid

_DOCUMENT = re.compile(r'\s*(<(!doctype|html|\?xml|table)|(\[\s*)?\{\s*"|%PDF|\{\\rtf)', re.I)
_TALL_CELL = re.compile(r'(?<![^\n,;\t|])"(?![,;\t|\n])[^"\n]*\n[^"]*"(?![^\n,;\t|])')
_OWN_SEPARATOR = "\x1f"


def decode(raw: bytes) -> str:
    """The text of a file in Unicode, or in this computer's or the Western code page."""
    return str(_decoded(raw).unicode_markup) if raw else ""


def _decoded(raw: bytes, encoding: str | None = None) -> UnicodeDammit:
    usual = ["utf-8", locale.getencoding(), "cp1252"]
    return UnicodeDammit(raw, [encoding] if encoding else [], user_encodings=usual)


def text_grid(raw: bytes, options: Options, findings: Findings) -> Grid:
    """The cells of a text file."""
    raw = _as_utf8(raw, options.encoding, findings) if raw else raw
    _refuse_other_files(raw)
    raw = raw.rstrip(b"\x1a")
    raw = raw if raw.endswith((b"\n", b"\r")) else raw + b"\n"
    lines = [line[:5000].decode(errors="ignore") for line in raw[:200_000].splitlines()[:400]]
    stated = re.fullmatch(r'"?sep=(.)"?', lines[0])
    separator = options.separator or (stated[1] if stated else _separator(lines))
    sample, edge = "\n".join(lines), re.escape(separator)
    has_single_quotes = re.search(rf"(?m)(^|{edge}) ?'[^'\n]*'({edge}|$)", sample)
    quote = "'" if has_single_quotes and '"' not in sample else '"'
    as_r_writes_a_quote = rf'\\"(?!{edge}|[\r\n])'.encode()
    if b"\\" in raw and re.search(as_r_writes_a_quote, raw):
        raw = raw.replace(b'\\"', b'""')
    if options.extra_value == "decimals":
        raw = re.sub(rb",(\d+ *[\r\n])", rb".\1", raw)
    delimiter = separator if separator.isascii() and separator != " " else _OWN_SEPARATOR
    if separator == " ":
        raw = separated(raw.decode(), delimiter, options.header_row).encode()
    elif delimiter != separator:
        raw = raw.replace(separator.encode(), delimiter.encode())
    grid = Delimited(raw, delimiter, quote, options)
    grid.separator, grid.quotes_labels = separator, 2 * sample.count('\n"') >= len(lines)
    return grid


def _as_utf8(raw: bytes, encoding: str | None, findings: Findings) -> bytes:
    decoded = _decoded(raw, encoding)
    found = str(decoded.original_encoding)
    if encoding and found != encoding.lower():
        raise DataError(f"It is not {encoding} text. Leave out encoding=, or name another.")
    if not encoding and not found.startswith("utf"):
        findings.notes.append(f"Read as {found} text. If letters look wrong, pass encoding=.")
    return decoded.markup if found == "utf-8" else (decoded.unicode_markup or "").encode()


def _refuse_other_files(raw: bytes) -> None:
    if b"\0" in raw or _DOCUMENT.match(raw[:200].decode(errors="ignore")):
        zeros = ' If it is text, it has zero bytes in it: remove them, or try encoding="utf-16-le".'
        raise DataError(
            "It is not a CSV, text, Excel, Stata, SPSS, SAS or R table. Save the data as CSV."
            + zeros * (b"\0" in raw)
        )


def _separator(lines: list[str]) -> str:
    """The mark that leaves no numbers stuck together, fits the header and gives even rows."""
    one_line_each = _TALL_CELL.sub('"cell"', "\n".join(lines)).split("\n")
    lines = [line for line in one_line_each if re.search(r"[^\W_]", line)]
    data = [i for i, line in enumerate(lines) if re.match(r"(?!# ).*\d", line)]
    data = (
        data
        if 3 * len(data) >= sum(not line.startswith("# ") for line in lines)
        else list(range(len(lines)))
    )
    # Titles and notes follow no separator, so the sample comes from the middle.
    data = data[max(len(data) // 2 - 6, 0) :][:12]
    if not data:
        return ","
    lines = [re.sub('"[^"]*"', '""', line) for line in lines[: data[-1] + 1]]
    sample = [lines[i] for i in data]
    marks = [mark for mark in "\t;|," if 2 * sum(mark in line for line in sample) >= len(sample)]
    best = min([*marks, " "], key=lambda mark: _faults(mark, lines, sample))
    if best == " " and "," in marks and all(map(numeral, sample[-3:])):
        raise AmbiguousFile(
            f"A row such as {sample[-1]} could be one number or two. "
            'Pass separator=";" if it is one, or separator="," if it is two.',
            {"One number in each row": {"separator": ";"}, "Two numbers": {"separator": ","}},
        )
    return best


def _faults(mark: str, lines: list[str], sample: list[str]) -> tuple[bool, bool, int]:
    """What speaks against a separator, the weightiest first. A few uneven rows do not."""
    split = tokens if mark == " " else lambda line: line.split(mark)
    widths = [len(split(line)) for line in sample]
    width = mode(width for width in widths[::-1] if width > 1 or mark == " ")
    stuck = [line for line in sample if any(_is_stuck(c, mark) for c in split(line[:400]))]
    headers = [split(line) for line in lines if mark != " " or not re.search(r"[,;|]\S", line)]
    has_header = any(len(cells) == width and _may_be_names(cells) for cells in headers)
    return (
        2 * len(stuck) >= len(sample),
        not has_header,
        -min(widths.count(width), 3 * len(widths) // 4 + 1),
    )


def _is_stuck(cell: str, mark: str) -> bool:
    """Whether a cell holds a value and more, with what may be the true separator between."""
    if numeral(cell):
        return False
    if mark == " " and re.search(r'[;|]|",|,"|^,$', cell):
        return True
    is_spaced = count_numbers(cell.split()) == len(cell.split()) > 1
    return is_spaced or any(count_numbers(re.split(cut, cell)) for cut in (GAP, "[;|]", ","))


def _may_be_names(cells: list[str]) -> bool:
    return all(YEAR.fullmatch(cell.strip()) for cell in cells if numeral(cell))

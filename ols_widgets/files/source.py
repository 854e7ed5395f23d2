"""The name and bytes of a file: on this computer, uploaded, at an address, or packed."""

import bz2
import difflib
import gzip
import http.client
import io
import lzma
import os
import re
import urllib.parse
import urllib.request
import zipfile
import zlib
from pathlib import Path
from typing import IO, TypeAlias

from ols_widgets.errors import AmbiguousFile, DataError
from ols_widgets.files.options import MOST_BYTES, check_bytes
from ols_widgets.names import listing, plain

File: TypeAlias = str | os.PathLike[str] | IO[bytes]

_COMPRESSED = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_NO_TABLE = re.compile(
    r"(^|/)(\.|read_?me|licen[cs]e)|/$|\.(pdf|docx?|html?|md|png|jpe?g|r|py|do|ipynb)$", re.I
)


def name_of(source: File) -> str:
    if hasattr(source, "read"):
        return Path(str(getattr(source, "name", "The file"))).name
    if not isinstance(source, str | os.PathLike):
        raise DataError(f"ols.read needs the name of a file, not a {type(source).__name__}.")
    return Path(re.split("[?#]", str(source))[0] if "://" in str(source) else source).name


def contents(source: File) -> bytes:
    if not isinstance(source, str | os.PathLike):
        if source.seekable():
            source.seek(0)
        return _limited(source)
    return _download(str(source)) if "://" in str(source) else _local(Path(source).expanduser())


def _limited(file: IO[bytes] | io.BufferedIOBase) -> bytes:
    raw = file.read(MOST_BYTES + 1)
    check_bytes(len(raw))
    return raw.encode() if isinstance(raw, str) else raw


def _local(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size)
        if not path.is_file():
            raise DataError("It is not a file. If it is a folder, name a file in it.")
        return path.read_bytes()
    except FileNotFoundError:
        files = {other.name.lower(): other.name for other in path.parent.glob("*")}
        near = [files[key] for key in difflib.get_close_matches(path.name.lower(), files)]
        advice = f"Did you mean {listing(near)}?" if near else "Check the name, or upload it there."
        raise DataError(f"There is no such file in {path.parent.absolute()}. {advice}") from None
    except OSError as error:
        raise DataError(
            f"It cannot be opened ({error.strerror}). If it is open in Excel, close it."
        ) from None


def _download(address: str) -> bytes:
    advice = "Check the address, or download the file in a browser and give its name."
    if not address.lower().startswith("https://"):
        raise DataError(f"An address must start with https://. {advice}")
    try:
        quoted = urllib.parse.quote(address, safe="%/:=&?~#+!$,;'@()*[]")
        with urllib.request.urlopen(quoted, timeout=30) as reply:
            if not reply.url.lower().startswith("https://"):
                raise OSError("it leads to an address without https")
            check_bytes(reply.length or 0)
            raw = _limited(reply)
            if reply.length:
                raise OSError("the connection broke off")
            return raw
    except (OSError, UnicodeError, http.client.HTTPException) as error:
        raise DataError(f"It cannot be downloaded ({error}). {advice}") from None


def unpacked(name: str, raw: bytes, member: str | None) -> tuple[str, bytes]:
    """The table in a zip, or a compressed file in full, as R's are. Any other file as it is."""
    try:
        if raw.startswith(b"PK\x03\x04"):
            name, raw = _from_zip(name, raw, member)
        for start, opened in _COMPRESSED.items():
            if raw.startswith(start):
                return re.sub(r"(?i)\.(gz|bz2|xz)$", "", name), _limited(opened(io.BytesIO(raw)))  # type: ignore[operator]
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError):
        raise DataError(
            "It cannot be unpacked: it is damaged, or has a password. Save or download it again."
        ) from None
    return name, raw


def _from_zip(name: str, raw: bytes, member: str | None) -> tuple[str, bytes]:
    archive = zipfile.ZipFile(io.BytesIO(raw))
    if _WORKBOOK_PARTS.intersection(archive.namelist()):
        return name, raw
    tables = [inner for inner in archive.namelist() if not _NO_TABLE.search(inner)]
    name = choose("member", member, tables, "files")
    check_bytes(archive.getinfo(name).file_size)
    return name, _limited(archive.open(name))


def choose(argument: str, wanted: str | int | None, names: list[str], things: str) -> str:
    """The name that was asked for, in any case or by its number, or else the only one."""
    if not names:
        raise DataError("It holds no table.")
    if wanted is None and len(names) > 1:
        raise AmbiguousFile(
            f"Several {things} hold data: {listing(names, 20)}. "
            f"Choose one, as in {argument}={names[0]!r}.",
            {name: {argument: name} for name in names},
        )
    if wanted is None or wanted in names:
        return str(wanted or names[0])
    alike = [name for name in names if plain(name) == plain(wanted)]
    numbered = [name for i, name in enumerate(names, 1) if i == wanted]
    if alike or numbered:
        return (alike + numbered)[0]
    known = listing(names, 20)
    raise DataError(
        f"There is no {argument} {wanted!r}. The {things}, counted from 1, are {known}."
    )

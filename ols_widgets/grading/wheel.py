"""A wheel of this very installation, for computers that have no other way to get the package.

It leaves out the notebooks, and with them the command: it serves for doing and marking assignments.
"""

import base64
import hashlib
import io
import zipfile
from collections.abc import Mapping
from importlib.metadata import distribution

from ols_widgets.shipped import PACKAGE, shipped

_KINDS = (".py", ".js", ".css", ".md", ".csv")
_ABOUT = b"Wheel-Version: 1.0\nGenerator: ols-widgets\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def own_wheel() -> tuple[str, bytes]:
    """The wheel's file name and content."""
    installed = distribution("ols-widgets")
    stem = f"ols_widgets-{installed.version}"
    files = {
        f"{inside}/{path.relative_to(folder).as_posix()}": path.read_bytes()
        for inside, folder in (("ols_widgets", PACKAGE), ("ols_widgets/data", shipped("data")))
        for path in sorted(folder.rglob("*"))
        if path.suffix in _KINDS
    }
    for name in ("METADATA", "licenses/LICENSE"):
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = _ABOUT
    record = [f"{name},sha256={_hash(content)},{len(content)}\n" for name, content in files.items()]
    files[f"{stem}.dist-info/RECORD"] = "".join([*record, f"{stem}.dist-info/RECORD,,\n"]).encode()
    return f"{stem}-py3-none-any.whl", zip_of(files)


def zip_of(files: Mapping[str, bytes]) -> bytes:
    """A zip that is the same whenever and wherever it is made. Scripts in it can be run."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or its permissions would be ignored
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _hash(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")

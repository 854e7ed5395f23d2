"""What the book takes from others, at pinned versions. npm and pip fetch each file once."""

import hashlib
import shutil
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from book.tools import BuildError, run

# Each file's SHA-256. NumPy's wheel must be for the Python and the platform of this Pyodide.
NPM = {
    "pyodide@314.0.8": "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    "mathjax@4.1.3": "b7109f516f3d842de62b95d653e35fa0976dc223706a2a77440e7f7723f0c54d",
    "@mathjax/mathjax-newcm-font@4.1.3": (
        "87d7b869c6a2a6169d9a53acc4eab6c846a9cbe11752738226461bb5070c8b88"
    ),
}
WHEELS = {
    "numpy==2.6.0": "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    "ipywidgets==8.1.9": "f2b8cbcaae10252b809fbe4d7470db75c09b769a32cbf816d20e5ca6d3c5a79d",
    "traitlets==5.16.1": "f775618166caa0396c8e337099240f2bd3e5e917d203b2e6fbe21a58d3cb1f6b",
    "comm==0.2.3": "c615d91d75f7f04f095b30d1c1711babd43bdc6419c1be9886a85f2f4e489417",
    "markdown-it-py==4.4.0": "54aabf22be5c222fb6267aa11bed4c616658c7cee1ba0dc9bd87a1e3258395ad",
    "mdurl==0.1.2": "84008a41e51615a49fc9966191ff91509e3c40b939176e643fd50a5c2196b8f8",
}
PLATFORM = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]


def wheels(cache: Path) -> list[Path]:
    pip = ["python", "-m", "pip", "download", "--no-deps", "--only-binary=:all:", *PLATFORM]
    return [_fetched(pip, pin, digest, cache) for pin, digest in WHEELS.items()]


def unpack_node_modules(cache: Path, folder: Path) -> None:
    for pin, digest in NPM.items():
        package = folder / "node_modules" / pin.rpartition("@")[0]
        package.parent.mkdir(parents=True, exist_ok=True)
        with tarfile.open(_fetched(["npm", "pack"], pin, digest, cache)) as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
            archive.extractall(folder)
        (folder / "package").rename(package)


def _fetched(client: list[str], pin: str, digest: str, cache: Path) -> Path:
    """The file, which the cache keeps under its hash."""
    kept = cache / digest
    if kept.exists() and _hash(kept) == digest:
        return kept
    with TemporaryDirectory() as folder:
        run(*client, pin, folder=Path(folder))
        (file,) = Path(folder).iterdir()
        if (found := _hash(file)) != digest:
            raise BuildError(f"{file.name} has the SHA-256 {found}, and not the pinned {digest}.")
        cache.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, kept)
    return kept


def _hash(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()

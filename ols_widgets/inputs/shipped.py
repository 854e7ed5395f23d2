"""Where the files that ship with the package are."""

from pathlib import Path


def shipped(folder: str) -> Path:
    """The folder "data" or "notebooks": inside an installed wheel, or else in the checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder

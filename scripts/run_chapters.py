"""Execute the chapters in place: python -m scripts.run_chapters [04 05_statistical ...]

A stored chapter holds each widget's picture, and neither widget state nor anything that differs
from run to run, so that it reads on GitHub and merges under nbgitpuller.
"""

import argparse
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from ols_widgets.server import keep_pictures

CHAPTERS = sorted((Path(__file__).parents[1] / "notebooks").glob("[0-9][0-9]_*.ipynb"))
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def run(path: Path) -> None:
    """Replace the notebook's outputs. If a cell fails, the file is left as it was."""
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    keep_pictures(notebook)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description="Execute the chapters in place.")
    parser.add_argument("names", nargs="*", help="how a chapter's name starts (default: all)")
    starts = tuple(Path(name).name for name in parser.parse_args().names) or ("",)
    for start in starts:
        if not any(path.name.startswith(start) for path in CHAPTERS):
            parser.error(f"no chapter's name starts with {start!r}")
    for path in CHAPTERS:
        if path.name.startswith(starts):
            print(path.name, flush=True)
            run(path)


if __name__ == "__main__":
    main()

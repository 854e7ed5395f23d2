"""The files of the book, from the chapters and the runtime."""

import base64
import hashlib
import io
import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import jinja2
from nbformat import NotebookNode
from PIL import Image

from book import markup, search
from book.in_page.exercises import sheet
from book.notebook import Chapter, ExerciseCell, Prose
from book.runtime import BOOK, Runtime
from book.tools import node
from ols_widgets.widgets import shell

# Each comes after those that it imports.
SCRIPTS = ("store", "python", "share", "widgets", "editor", "exercises", "progress", "find", "main")


class Site:
    """`files` gives all that is published, by path. `work` holds node_modules."""

    def __init__(self, chapters: Sequence[Chapter], runtime: Runtime, work: Path) -> None:
        self.chapters, self.runtime, self.work = chapters, runtime, work
        self._pictures: dict[str, bytes] = {}
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(BOOK / "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.filters |= {
            "markdown": partial(markup.markdown, equations=_equations(chapters)),
            "headings": markup.headings,
            "listing": markup.listing,
            "picture": self._picture,
            "sheet": self._sheet,
        }
        self._templates.tests["prose"] = lambda part: isinstance(part, Prose)
        self._templates.globals |= {"chapters": chapters, "frames": runtime.frames}

    def files(self, welcome: str) -> dict[str, bytes]:
        """`welcome` is the Markdown around the table of contents."""
        script, styles, folder = _script(), _styles(), self.runtime.folder
        edition = hashlib.sha256((script + styles + folder).encode()).hexdigest()[:10]
        title = welcome.partition("\n")[0].lstrip("# ")
        self._templates.globals |= {"book": title, "python": folder, "edition": edition}

        drafts = self._pages(welcome)
        typeset = node("typeset.mjs", self.work, list(drafts.values()))
        texts = dict(zip(drafts, typeset["pages"], strict=True))
        texts["static/index.js"] = self._index(texts)
        texts |= {"static/book.js": script, "static/book.css": typeset["styles"] + styles}
        files = {name: text.encode() for name, text in texts.items()} | self._pictures
        files |= {f"{folder}/{name}": content for name, content in self.runtime.files.items()}
        return files | {f"notebooks/{c.path.name}": c.path.read_bytes() for c in self.chapters}

    def _pages(self, welcome: str) -> dict[str, str]:
        before, _, after = welcome.partition("<!-- contents -->")
        pages = {
            "index.html": self._page("contents", before=before, after=after),
            "search.html": self._page("search"),
        }
        for chapter in self.chapters:
            pages[f"{chapter.name}.html"] = self._page("chapter", chapter=chapter)
            for cell in chapter.widgets:
                page = self._page("embed", chapter=chapter, cell=cell, root="../")
                pages[chapter.embed(cell)] = page
        return pages

    def _page(self, template: str, **values: object) -> str:
        usual = {"root": "", "chapter": None}
        return self._templates.get_template(f"{template}.html").render(usual | values)

    def _index(self, pages: dict[str, str]) -> str:
        """A script and not JSON, which a page that is opened from a folder could not fetch."""
        entries = [
            entry | {"chapter": chapter.title}
            for chapter in self.chapters
            for entry in search.entries(f"{chapter.name}.html", pages[f"{chapter.name}.html"])
        ]
        return f"window.bookIndex = {json.dumps(entries, ensure_ascii=False)};"

    def _picture(self, output: NotebookNode) -> dict[str, object]:
        """Keep a stored PNG as a file. With its size known, the text does not move as it loads."""
        png = base64.b64decode(output.data["image/png"])
        path = f"pictures/{hashlib.sha256(png).hexdigest()[:16]}.png"
        self._pictures[path] = png
        shown = output.metadata.get("image/png", {})
        across, down = Image.open(io.BytesIO(png)).size
        width, alt = shown.get("width", across), shown.get("alt", "The plot that this code draws")
        return {"path": path, "alt": alt, "width": width, "height": round(down * width / across)}

    def _sheet(self, cell: ExerciseCell) -> dict[str, str | bool]:
        tried = self.runtime.sheets[cell]
        if isinstance(tried, str):
            return {**sheet(cell.name, cell.seed), "works": False}
        return {**tried, "works": True}


def _equations(chapters: Sequence[Chapter]) -> dict[str, str]:
    """The page of each numbered equation."""
    return {
        number: f"{chapter.name}.html"
        for chapter in chapters
        for part in chapter.parts
        if isinstance(part, Prose)
        for number in markup.TAG.findall(part.markdown)
    }


def _script() -> str:
    """The shell and the page's own modules. Unlike a module, this runs from a folder too."""
    paths = [shell.FOLDER / f"{name}.js" for name in shell.SCRIPTS if name != "jupyter"]
    paths += [BOOK / "page" / f"{name}.js" for name in SCRIPTS]
    body = shell.joined(paths).replace("\nexport ", "\n")
    return f'"use strict";\n{{\n{body}}}\n'


def _styles() -> str:
    return (BOOK / "page" / "book.css").read_text(encoding="utf-8") + shell.STYLES

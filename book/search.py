"""The words of each section and exercise, for the search page."""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup

# Hints, solutions and the reasons behind predictions would be given away by a search.
_LEFT_OUT = "details, script, noscript, .output, .answer, .widget, .tick, .download"
_DRAWN_FORMULA = re.compile(r"<mjx-container.*?<mjx-assistive-mml[^>]*>", re.DOTALL)


def entries(file: str, page: str) -> Iterator[dict[str, str]]:
    """A formula counts as the text of its MathML, such as X′X."""
    main = page[page.index("<main") : page.index("</main>")]
    soup = BeautifulSoup(_DRAWN_FORMULA.sub("", main), "html.parser")
    for element in soup.select(_LEFT_OUT):
        element.extract()
    for cell in soup.select("mtd"):
        cell.append(" ")
    sections: list[tuple[str, str, list[str]]] = []
    for element in soup.select("main > *"):
        if heading := element.find("h3"):  # an exercise, after which its section goes on
            title = heading.extract().get_text()
            yield _entry(f"{file}#{element['id']}", title, element.get_text())
        elif element.name in ("h1", "h2"):
            sections.append((f"{file}#{element['id']}", element.get_text(), []))
        else:
            sections[-1][2].append(element.get_text())
    for address, title, texts in sections:
        yield _entry(address, title, " ".join(texts))


def _entry(address: str, title: str, text: str) -> dict[str, str]:
    return {"address": address, "title": " ".join(title.split()), "text": " ".join(text.split())}

"""The built pages, as they are before Python starts."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from book.build import NOTEBOOKS
from ols_widgets.exercises import contents

pytestmark = pytest.mark.slow
NAMES = [path.stem for path in sorted(NOTEBOOKS.glob("*.ipynb"))]


@cache
def soup(path):
    without_drawings = re.sub(r"<svg.*?</svg>", "", path.read_text(encoding="utf-8"), flags=re.S)
    return BeautifulSoup(without_drawings, "html.parser")


def test_every_address_leads_to_a_place_in_the_folder(built):
    anchors = cache(lambda path: {element["id"] for element in soup(path).select("[id]")})
    for path in built.rglob("*.html"):
        assert len(anchors(path)) == len(soup(path).select("[id]")), path.name
        for element in soup(path).select("a[href], link[rel=stylesheet], [src], [data-embed]"):
            parts = urlsplit(element.get("href") or element.get("src") or element["data-embed"])
            assert not (parts.scheme or parts.netloc or parts.path.startswith("/")), element
            target = (path.parent / parts.path).resolve() if parts.path else path
            assert target.is_file(), element
            assert not parts.fragment or unquote(parts.fragment) in anchors(target), element


@pytest.mark.parametrize("name", NAMES)
def test_a_chapter_is_typeset_and_reads_as_a_web_page(name, built):
    page = soup(built / f"{name}.html")
    words = " ".join(p.get_text() for p in page.select("main :is(p, li, td, summary)"))
    assert (
        re.findall(r".{0,40}(?:Run All|\$|<!--|\*\*[A-Za-z]|(?:second|another) cell).{0,40}", words)
        == []
    )
    assert page.select("mjx-container math")
    notebook = built / page.select_one(".download a[download]")["href"]
    assert notebook.read_bytes() == (NOTEBOOKS / f"{name}.ipynb").read_bytes()


def test_nine_exercises_in_ten_have_a_box_and_the_others_say_where_to_go(built):
    cards = [card for name in NAMES for card in soup(built / f"{name}.html").select(".exercise")]
    ids = {name for chapter in contents().values() for name in chapter}
    assert {card["id"] for card in cards} == ids | {"drill-book", "drill-sas", "drill-tests"}
    checked = [card for card in cards if not card.h3.get_text().startswith("Proof")]
    boxless = [card for card in checked if not card.textarea]
    assert len(boxless) <= len(checked) / 10
    assert all(
        "JupyterLab" in card.get_text() and "data-seed" not in card.attrs for card in boxless
    )


def test_search_finds_words_formulas_and_equations_and_no_solutions(page, host):
    page.goto(host.url)
    page.get_by_role("link", name="Search").click()
    first = page.locator("#results a").first
    for words, address in [("(3.22)", "06_"), ("Hessian x'x", "03_"), ("AMMONIA stack", "#")]:
        page.get_by_role("searchbox").fill(words)
        expect(first).to_have_attribute("href", re.compile(address))
    for words, address in [
        ("R^2", "07_"),
        ("multicollinearity", "12_"),
        ("heteroscedastic", "13_"),
    ]:
        page.get_by_role("searchbox").fill(words)
        expect(page.locator(f"#results a[href^='{address}']").first).to_be_visible()
    page.get_by_role("searchbox").fill("X_plant.T")
    expect(page.locator("#count")).to_contain_text("Nothing")
    assert not any("python-" in path for path, _ in host.sent)


def test_both_themes_are_accessible_and_the_choice_is_kept(new_page, host):
    page = new_page(color_scheme="dark")
    host.is_open.clear()
    for address, is_light in ("10_your_own_data.html", "false"), ("00_start_here.html", "true"):
        page.goto(host.url + address)
        expect(page.locator("html")).to_have_attribute("data-jp-theme-light", is_light)
        found = Axe().run(page).response["violations"]
        assert [(fault["id"], fault["nodes"][0]["html"]) for fault in found] == []
        page.get_by_role("button", name="Light or dark").press("Enter")

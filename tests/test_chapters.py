"""The chapters as a book: complete, stored clean, and true to their outputs and widgets."""

import json
import re
from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pytest

import ols_widgets as ols
from ols_widgets.exercises import contents
from ols_widgets.server import VIEW
from scripts import run_chapters

PATHS = {int(path.name[:2]): path for path in run_chapters.CHAPTERS}
GUIDE = Path(__file__).parents[1] / "docs" / "chapters.md"
EQUATIONS = {3: range(1, 11), 4: range(11, 16), 5: range(16, 20), 6: range(20, 24), 7: (24, 25)}
EXHIBITS = {"3.1": 2, "3.2": 4, "3.3": 4, "3.4": 7, "3.5": 8}
WIDGETS = [name for name in ols.__all__ if ols._HOMES[name].startswith("widgets.")]

# Chapter, widget, the controls to set by their labels, and the figures that the text then quotes.
# Where the text's point is that a figure stays, words follow that show the controls to have acted.
TOURS = [
    (0, "SumOfSquares", {"Go to the minimum": 1}, "670191", "This is the minimum: S(b) = 670191"),
    (1, "MatrixProduct", {"Entry": "X'Y: ones × WEIGHT"}, "17359 289.2", "= 17359. This entry"),
    (2, "SelectVariables", {"LOGSALBEGIN": True}, "0.096 0.0231 0.485 0.801"),
    (2, "SelectVariables", {"LOGSALBEGIN": True, "GENDER": True}, "0.0396 0.412 0.802"),
    (2, "SelectVariables", {"PREVEXP": True, "Added variable": "PREVEXP"}, "0.000464 0.000218"),
    (
        3,
        "SumOfSquares",
        {"Go to the minimum": 1, "Collinearity": 0.99},
        "8.58 19.4",
        "This is the minimum: S(b) = 670191",
        "The points are slid",
    ),
    (
        4,
        "Projection",
        {"Trial, along x₁": 0, "Trial, along x₂": 0, "Tilt": 0},
        "4.018",
        "now ŷ itself",
    ),
    (4, "Projection", {"Show": "real data", "Add x₁ to x₂": 1}, "", "LOGSALBEGIN*", "e'e = 14.89"),
    (
        4,
        "Projection",
        {"y₁": 1, "y₂": 2, "y₃": 4, "an axis per observation": True},
        "",
        "e'e = 0. ",
        "obs. 3",
    ),
    (4, "Rescale", {"EDUC ×": 10}, "0.03781 0.003781 0.7518"),
    (4, "Rescale", {"Preset": "centre"}, "10.36"),
    (4, "Rescale", {"Preset": "standardise"}, "0.1091 0.265"),
    (4, "Rescale", {"Preset": "orthogonalise"}, "0.09596"),
    (4, "Rescale", {"Share mixed in": 0.98}, "0.7518", 'value="0.98"'),
    (4, "Rescale", {"Share mixed in": 1}, "singular"),
    (5, "Sampling", {}, "94.7 0.95"),
    (5, "Sampling", {"Break": "zero mean (2)"}, "94.7%", "✗ fails"),
    (5, "Sampling", {"Break": "equal variances (3)"}, "77.6%"),
    (5, "Sampling", {"Break": "no correlation (4)"}, "66.0%"),
    (5, "Sampling", {"Break": "the model (6): omit a variable"}, "48.3%"),
    (5, "Sampling", {"Break": "normality (7): heavy tails"}, "95.3%"),
    (5, "GaussMarkov", {"Share of D": -1, "Direction c (°)": 90}, "1.86", ">207.7<"),
    (5, "GaussMarkov", {"Rival": "two end points"}, "5.48"),
    (5, "GaussMarkov", {"Rival": "b shrunk by a fifth"}, "0.8 biased", ">0.8<", "AX ≠ I"),
    (6, "DegreesOfFreedom", {"Coefficients, k": 10}, "0.50"),
    (6, "Leverage", {"DBH": 6.1, "WEIGHT": 0}, "0.021"),
    (6, "Leverage", {"DBH": 99}, "0.473"),
    (4, "Projection", {"y₁": 2, "y₂": 0, "y₃": 3.5}, "4.018", ">0.9286<"),
    (7, "RSquared", {}, "26.5° 0.801 0.800"),
    (7, "RSquared", {"Junk columns": 120}, "22.4° 0.855 0.805"),
    (7, "RSquared", {"Junk columns": 0, "constant": False}, "88.977 74.675"),
    (9, "Covariance", {}, "0.95 89.7"),
    (9, "Covariance", {"Predict at x": 6.2, "Centring": 0}, "17.8"),
    (10, "Workbench", {"Data": "trees", "y": "WEIGHT", "xs": ["DBH"]}, "0.906"),
    (11, "Restrictions", {}, "0.947 0.3440"),
    (11, "Restrictions", {"WATERTEMP": True}, "140.29 6.67 0.0073"),
    (11, "Restrictions", {"WATERTEMP": True, "Claim, as a share of b": 0.3}, "0.0630"),
    (12, "PartialOut", {"Step": 2}, "53.0%"),
    (12, "PartialOut", {"Step": 3}, "0.0231 73.56 14.89"),
    (12, "PartialOut", {"Step": 4, "forget to clear x": True}, "0.0122"),
    (12, "Collinearity", {"Correlation": 0.98}, "25.3 0.71 0.14"),
    (12, "Collinearity", {"Correlation": 0.98, "Rows, n": 1000}, "0.16"),
    (13, "Sampling", {"Break": "equal variances (3)"}, "77.6%"),
    (13, "Sampling", {"Break": "equal variances (3)", "robust": True}, "94.8%"),
    (13, "Sampling", {"Break": "equal variances (3)", "robust": True, "Rows, n": 25}, "86.8%"),
    (13, "Sampling", {"Break": "no correlation (4)", "robust": True}, "65.8%"),
    (13, "Sampling", {"Break": "the model (6): omit a variable", "robust": True}, "48.7%"),
]
# Decimals that come from the sources or from mental arithmetic, and not from an output.
NOT_COMPUTED = {
    8: {"0.04", "9.1", "11.3", "59.78296", "3.10"},
    9: {"3.5", "0.043", "2.5"},
    11: {"0.05"},
}

each_chapter = pytest.mark.parametrize("chapter", PATHS)


@cache
def notebook(chapter):
    return nbformat.read(PATHS[chapter], as_version=4)


def cells(chapter, kind):
    return [cell for cell in notebook(chapter).cells if cell.cell_type == kind]


def prose(chapter):
    return "\n\n".join(cell.source for cell in cells(chapter, "markdown"))


def code(chapter):
    return [cell.source for cell in cells(chapter, "code")]


def test_there_are_fourteen_chapters():
    assert list(PATHS) == list(range(14))


@each_chapter
def test_each_equation_is_tagged_once_in_order(chapter):
    tags = re.findall(r"\\tag\{3\.(\d+)\}", prose(chapter))
    assert list(map(int, tags)) == list(EQUATIONS.get(chapter, ()))


@pytest.mark.parametrize(("label", "chapter"), EXHIBITS.items())
def test_each_exhibit_is_drawn_and_captioned(label, chapter):
    assert f'ols.exhibit("{label}")' in code(chapter)
    assert f"*Exhibit {label}. " in prose(chapter)


@pytest.mark.parametrize("name", WIDGETS)
def test_each_widget_has_a_cell_of_its_own(name):
    assert any(re.fullmatch(rf"ols\.{name}\(.*\)", cell) for c in PATHS for cell in code(c))


@each_chapter
def test_each_exercise_is_in_its_chapter_with_its_blanks_next(chapter):
    sources = code(chapter)
    shown = re.findall(r'^ols\.exercise\("(.+)"\)$', "\n".join(sources), re.MULTILINE)
    assert sorted(shown) == sorted(contents().get(PATHS[chapter].stem, ()))
    for name in shown:
        if starter := ols.exercise(name).starter:
            assert sources[sources.index(f'ols.exercise("{name}")') + 1] == starter


@pytest.mark.parametrize(("chapter", "style"), [(8, "book"), (9, "sas"), (13, "tests")])
def test_the_printout_chapters_have_a_drill(chapter, style):
    assert any(f'ols.drill("{style}"' in cell for cell in code(chapter))


@each_chapter
def test_a_chapter_says_how_to_run_it_and_ends_with_a_summary_and_the_way_on(chapter):
    first, second, *_, last = (cell.source for cell in cells(chapter, "markdown"))
    assert first.startswith("# ")
    assert "Run > Run All Cells" in first + second
    assert "## Summary" in last
    assert f"]({PATHS[(chapter + 1) % len(PATHS)].name})" in last


@each_chapter
def test_links_lead_to_chapters_since_a_student_has_no_other_files(chapter):
    in_jupyter = re.sub(r"<!--.*?-->", "", prose(chapter), flags=re.DOTALL)
    assert set(re.findall(r"\]\((.+?)\)", in_jupyter)) <= {p.name for p in PATHS.values()}


@each_chapter
def test_every_dollar_sign_opens_or_closes_a_formula(chapter):
    for cell in cells(chapter, "markdown"):
        inline = re.sub(r"^\$\$[^$\n]+\$\$$", "", cell.source, flags=re.MULTILINE)
        assert "$" not in re.sub(r"\$(?! )[^$\n]+(?<! )\$(?!\d)", "", inline), cell.source


@each_chapter
def test_a_chapter_is_stored_executed_and_clean(chapter):
    stored = PATHS[chapter].read_text(encoding="utf-8")
    nbformat.validate(json.loads(stored))
    assert notebook(chapter).metadata == run_chapters.METADATA
    assert not any(cell.metadata for cell in notebook(chapter).cells)
    counts = [cell.execution_count for cell in cells(chapter, "code")]
    assert counts == list(range(1, len(counts) + 1))
    for cell in cells(chapter, "code"):
        for output in cell.outputs:
            assert output.output_type != "error"
            assert output.get("name") != "stderr"
            assert VIEW not in output.get("data", ())
    assert not re.findall(r"/(?:tmp|home|Users|usr|var)/\w*[._-]|site-packages| at 0x", stored)


@each_chapter
def test_widgets_and_drawn_exhibits_are_stored_as_described_pictures(chapter):
    for cell in cells(chapter, "code"):
        if re.search(rf'ols\.({"|".join(WIDGETS)}|exhibit(?!\("3\.5))\(', cell.source):
            (output,) = cell.outputs
            assert output.data.keys() == {"image/png", "text/plain"}
            assert output.metadata["image/png"]["alt"]


@each_chapter
def test_no_output_hangs_on_round_off(chapter):
    printed = "".join(o.get("text", "") for c in cells(chapter, "code") for o in c.outputs)
    assert not re.findall(r"-0\.0*(?!\d)|e-\d\d|\.\d{9}|dtype|np\.", printed)


def on_screen(widget):
    frame = widget._shell.frame
    words = [mark.get("text", "") for panel in frame["panels"] for mark in panel["marks"]]
    return " ".join([frame["message"], frame["board"], frame["details"], *words])


@pytest.mark.parametrize("tour", TOURS, ids=lambda tour: f"{tour[1]}: {', '.join(tour[2])}")
def test_a_widget_does_what_the_text_says(tour):
    chapter, name, steps, quoted, *signs = tour
    widget = getattr(ols, name)()
    opening = on_screen(widget)
    keys = {control.description: key for key, control in widget.controls.items()}
    for label, value in steps.items():
        assert f"**{label}**" in prose(chapter)
        if isinstance(value, str):
            widget.controls[keys[label]].label = value
        else:
            widget.set({keys[label]: value})
    shown = on_screen(widget)
    for figure in quoted.split():
        assert figure in shown
        assert figure in prose(chapter)
    for sign in signs:
        assert sign in on_screen(widget)
        assert sign not in opening
    if steps and not signs:  # Or the tour would pass with its controls dead.
        assert not all(figure in opening for figure in quoted.split())


@each_chapter
def test_each_prediction_has_options_that_unfold_and_one_is_right(chapter):
    for cell in cells(chapter, "markdown"):
        if "**Predict.**" in cell.source:
            option = r"<summary>[A-D]\. [^$`<]+</summary>\n\n\*\*(Yes|No)\.\*\* .+\n\n</details>"
            verdicts = re.findall(option, cell.source)
            assert len(verdicts) == cell.source.count("<details>") >= 2
            assert verdicts.count("Yes") == 1


def test_the_answers_that_no_cell_or_tour_shows(bank, wages, trees):
    def solve(X, y):
        return np.linalg.lstsq(X, y)[0]

    x, ones = trees.X[:, 1], trees.X[:, 0]
    assert bank.MINORITY.sum() == 104
    assert np.linalg.matrix_rank(np.c_[trees.X, x**2]) == 3
    assert solve(np.c_[trees.X, x**2], trees.y)[1] < 0
    start = ols.SumOfSquares().values
    before, after = (trees.y - start["b1"] - slope * x for slope in (start["b2"], 179))
    assert (after < 0).all()
    assert after @ after > before @ before
    xtx = [[474, 6395, 4583], [6395, 90215, 62166], [4583, 62166, 44377]]
    e = wages.y - wages.X @ np.linalg.solve(xtx, [4909, 66609, 47527])
    assert 1 < e @ e / wages.residual_ss < 1.01
    assert (abs(solve(np.c_[wages.X, bank.GENDER], wages.e)) > 1e-4).all()
    extra = solve(np.c_[np.r_[ones, 1], np.r_[x, x.mean()]], np.r_[trees.y, trees.y.mean() + 369])
    assert extra - trees.b == pytest.approx([8, 0], abs=0.5)
    bent = ols.regress(ols.load("trees"), "WEIGHT ~ DBH + DBH**2").predict({"DBH": 8}, "mean")
    assert bent.round().iloc[0, 2:].tolist() == [572, 637]
    assert wages.se[1] < ols.regress(bank, "LOGSAL ~ EDUC").se[1]
    whole, less = (ols.regress(ols.load("longley"), f"TOTEMP ~ .{x}") for x in ("", " - POP"))
    assert (less.table()["se"] < whole.table()["se"].drop("POP")).all()
    area = [48.5, 52, 61.5, 70, 77.5, 85, 93, 104.5, 592]
    price = [171, 149.5, 214, 196, 251.5, 243, 305, 287.5, 2005.5]
    assert np.corrcoef(area, price)[0, 1] ** 2 > 0.99


@each_chapter
def test_every_decimal_in_the_text_is_in_a_cell_an_output_or_a_tour(chapter):
    sources = [quoted for place, _, _, quoted, *_ in TOURS if place == chapter]
    sources += [str(steps) for place, _, steps, *_ in TOURS if place == chapter]
    for cell in cells(chapter, "code"):
        sources.append(cell.source)
        for output in cell.outputs:
            alt = output.get("metadata", {}).get("image/png", {}).get("alt", "")
            sources += [output.get("text") or output.data["text/plain"], alt]
    known = [float(found) for found in re.findall(r"\d+\.?\d*", " ".join(sources))]
    numbered = r"\(3\.\d+\)|\\tag\{.*?\}|(?:Exhibits?|[Ss]ection|and) 3\.\d(?:\.\d)?|3\.1\.\d"
    unsupported = {
        quoted
        for quoted, decimals in re.findall(r"(\d+\.(\d+))", re.sub(numbered, "", prose(chapter)))
        if not any(
            abs(value * scale - float(quoted)) <= 0.5001 * 10 ** -len(decimals)
            for value in known
            for scale in (1, 100)  # a share may be quoted in per cent
        )
    }
    assert unsupported <= NOT_COMPUTED.get(chapter, set())


def test_the_listing_for_statsmodels_gives_the_studys_figures(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    ols.load("engel").to_csv("engel.csv", index=False)
    exec(re.search(r"```python\n(.*?)```", prose(13), re.DOTALL)[1], {})
    assert re.search(r"log\(income\) +0\.8559 +0\.026 ", capsys.readouterr().out)


def test_the_guide_links_every_chapter_and_names_real_headings():
    guide = GUIDE.read_text(encoding="utf-8")
    linked = {(GUIDE.parent / link).resolve() for link in re.findall(r"\]\((.+?)\)", guide)}
    assert all(path.exists() for path in linked)
    assert {path.resolve() for path in PATHS.values()} <= linked
    places = re.findall(r"(?:^\| ([^|]*)\| [^|]+ )?\| (\d+) \| (.+\?) \|$", guide, re.MULTILINE)
    assert places
    for equations, chapter, heading in places:
        (_, section) = prose(int(chapter)).split(f"\n## {heading}\n")
        for number in re.findall(r"\((3\.\d+)\)", equations):
            assert rf"\tag{{{number}}}" in section.split("\n## ")[0]


@pytest.mark.slow
def test_running_a_notebook_twice_stores_the_same_file_with_a_picture(tmp_path):
    path = tmp_path / "99_trial.ipynb"
    cell = nbformat.v4.new_code_cell("import ols_widgets as ols\nols.MatrixProduct()")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path)
    run_chapters.run(path)
    first = path.read_bytes()
    run_chapters.run(path)
    assert path.read_bytes() == first
    assert b"image/png" in first
    assert VIEW.encode() not in first

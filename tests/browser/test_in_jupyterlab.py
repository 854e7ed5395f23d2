"""Real JupyterLab, started by `ols-widgets start`, with real drags, clicks and keys."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ols_widgets.shipped import shipped
from scripts.lab import WIDGETS

CHAPTERS = sorted(path.name for path in shipped("notebooks").glob("*.ipynb"))
expect.set_options(timeout=30_000)


def message(widget):
    return widget.locator(".ols-message")


def readout(widget, label):
    return widget.locator(".widget-slider", has_text=label).locator(".widget-readout")


def test_a_slider_a_toggle_and_reset(lab):
    rescale, select = lab.show("ols.Rescale()", "ols.SelectVariables()")
    expect(message(rescale)).to_contain_text("from 3.366e-5 to 0.03366")
    lab.drag(rescale.get_by_role("slider", name="SALBEGIN ×"), -100)
    expect(message(rescale)).to_contain_text("from 3.366e-5 to 0.3366")
    rescale.get_by_role("button", name="Reset").click()
    expect(message(rescale)).to_contain_text("from 3.366e-5 to 0.03366")

    expect(message(select)).to_contain_text(re.compile(r"0\.096 .* 0\.485"))
    select.get_by_role("button", name="LOGSALBEGIN").click()
    expect(message(select)).to_contain_text(re.compile(r"0\.023 .* 0\.801"))


def test_drag_turn_and_click(lab):
    calls = ("ols.SumOfSquares()", "ols.Projection()", "ols.MatrixProduct()", "ols.Printout()")
    bowl, space, product, printout = lab.show(*calls)
    handle = bowl.locator(".ols-handle")
    lab.centre(bowl.locator(".ols-picture"))
    start, end = lab.centre(handle), lab.centre(bowl.locator("svg svg path.ols-ink"))
    lab.drag(handle, end[0] - start[0], end[1] - start[1])
    expect(message(bowl)).to_contain_text(re.compile(r"S\(b\) = 6[78]\d{4}"))

    lab.drag(space.locator("svg[data-turn]"), 104, 40)
    expect(readout(space, "Turn")).to_have_text("40")
    expect(readout(space, "Tilt")).to_have_text("50")

    product.get_by_role("button", name="1981.98").click()
    expect(message(product)).to_contain_text("ΣXᵢ² = 5.7 × 5.7")
    printout.get_by_role("button", name="0.800579").click()
    expect(message(printout)).to_contain_text("59.78295 / 74.67462")
    expect(printout.locator(".source")).to_have_count(2)
    printout.get_by_label("Printed as").select_option("SAS")
    printout.get_by_role("button", name="0.5371").click()
    expect(message(printout)).to_contain_text("As the student residual")
    lab.settle()
    printout.locator(".ols-table").nth(2).evaluate("table => table.scrollIntoView()")
    expect(printout.get_by_label("Printed as")).not_to_be_in_viewport()
    expect(message(printout)).to_be_in_viewport()


def test_the_keyboard_does_all_that_the_mouse_does(lab):
    freedom, product = lab.show("ols.DegreesOfFreedom()", "ols.MatrixProduct()")
    freedom.get_by_role("slider", name="Rows, n").press("ArrowUp")
    expect(message(freedom)).to_contain_text("n − k = 13")
    lab.settle()
    freedom.locator(".ols-handle").focus()
    for left in (12, 11):
        lab.page.keyboard.press("ArrowRight")
        expect(message(freedom)).to_contain_text(f"n − k = {left}")
    product.locator(".chosen").focus()
    for key, total in ("ArrowUp", "17359"), ("ArrowLeft", "289.2"):
        lab.page.keyboard.press(key)
        expect(product.locator(".chosen:focus")).to_have_text(total)


def test_an_upload_above_10_mb_with_odd_names(lab):
    names = ["<b>x</b>", "cost in $ and $", "名前"]
    rows = [",".join(names)] + [f"{i % 7:.30f},{i % 5:.30f},{i % 11:.30f}" for i in range(120_000)]
    data = dict(zip(names, [[1, 2, 4, 3], [5, 1, 2, 9], [1, 5, 2, 8]], strict=True))
    model = f"({data}, '名前', {names[:2]})"
    bench, rescale = lab.show("ols.Workbench()", f"display(ols.regress{model}, ols.Rescale{model})")
    with lab.page.expect_file_chooser() as chooser:
        bench.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": "\n".join(rows).encode()}
    )
    expect(message(bench)).to_contain_text("名前, fitted on 120,000 rows")
    for name in names[:2]:
        expect(lab.page.locator(".jp-RenderedHTML tbody")).to_contain_text(name)
        expect(bench.locator("thead").first).to_contain_text(name)
        expect(rescale.get_by_text(f"{name} ×", exact=True)).to_be_visible()


CLIPPED = """widget => {
    const apart = (a, b) => a.right <= b.left + 1 || b.right <= a.left + 1
        || a.bottom <= b.top + 3 || b.bottom <= a.top + 3;
    const outer = widget.getBoundingClientRect(), faults = [];
    for (const part of widget.querySelectorAll(".ols-control, label, button, .ols-picture > svg")) {
        const out = part.getBoundingClientRect().right > outer.right + 1 && !part.dataset.pick;
        if (out || (part.matches("label, button") && part.scrollWidth > part.clientWidth + 1))
            faults.push(part.textContent);
    }
    for (const svg of widget.querySelectorAll(".ols-picture > svg")) {
        const box = svg.getBoundingClientRect();
        const texts = [...svg.querySelectorAll("text")].map(t => [t, t.getBoundingClientRect()]);
        texts.forEach(([text, a], i) => {
            if (a.left < box.left - 1 || a.right > box.right + 1) faults.push(text.textContent);
            for (const [other, b] of texts.slice(i + 1))
                if (a.width && b.width && !apart(a, b))
                    faults.push(text.textContent + "/" + other.textContent);
        });
    }
    return faults;
}"""


def test_accessible_in_both_themes_and_whole_when_narrow(lab):
    widgets = lab.show(*(f"ols.{name}()" for name in WIDGETS))
    for width in (700, 500, 1000):  # 500 is what 200 per cent zoom leaves of 1000
        lab.page.set_viewport_size({"width": width, "height": 1100})
        for name, widget in zip(WIDGETS, widgets, strict=True):
            widget.scroll_into_view_if_needed()
            assert widget.evaluate(CLIPPED) == [], (name, width)
    for theme in ("Dark", "Light"):
        lab.theme(theme)
        found = Axe().run(lab.page, context=".ols-widget").response["violations"]
        serious = [v for v in found if v["impact"] in ("serious", "critical")]
        assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == []


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_has_its_pictures_before_during_and_after_a_run(lab, name):
    source = (lab.folder / name).read_text(encoding="utf-8")
    pictures, widgets = source.count('"image/png": "'), source.count('"ols_widgets": {}')
    images = lab.page.locator(".jp-OutputArea img:visible")
    lab.open(name)
    expect(images).to_have_count(pictures)
    lab.run_all()
    expect(lab.page.locator(".ols-message:not(:empty)")).to_have_count(widgets)
    faults = ".ols-error, mjx-merror, [data-mime-type='application/vnd.jupyter.stderr']"
    expect(lab.page.locator(faults)).to_have_count(0)
    lab.close()
    lab.open(name)
    expect(images).to_have_count(pictures)
    expect(lab.page.get_by_text("Error displaying widget")).to_have_count(0)


def test_an_error_in_our_script_is_noticed_and_one_of_jupyters_is_not(lab):
    lab.show("widget = ols.DegreesOfFreedom()\nwidget")
    lab.page.evaluate("console.error('Failed to load resource: 500 (Internal Server Error)')")
    lab.settle()
    assert lab.errors == []
    lab.page.evaluate(
        """() => {
            const handle = document.querySelector(".ols-handle");
            handle.dataset.drag = "not JSON";
            handle.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowUp", bubbles: true }));
        }"""
    )
    lab.settle()
    assert "JSON" in lab.errors.pop()


def test_notebook_7(lab):
    lab.visit("notebooks/" + lab.write("import ols_widgets as ols\nols.SelectVariables()"))
    lab.wait_for_kernel()
    lab.run_all()
    lab.page.get_by_role("button", name="LOGSALBEGIN").click()
    expect(message(lab.page)).to_contain_text("0.023")
    lab.visit("lab/workspaces/driven")
    lab.open(lab.write("1"))

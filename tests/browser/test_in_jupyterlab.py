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
    return widget.get_by_label(f"Value of {label}", exact=True)


def slider(widget, label):
    return widget.get_by_role("slider", name=label, exact=True)


def drawn(widget, key):
    return widget.locator(f'[data-key="{key}"]').first


def test_a_slider_a_typed_value_an_entry_of_a_and_reset(lab):
    (rescale,) = lab.show("ols.Rescale()")
    lab.drag(slider(rescale, "EDUC ×"), 400)
    expect(message(rescale)).to_contain_text("from 0.03781 to 3.781e-6")
    readout(rescale, "EDUC ×").fill("12")
    lab.page.keyboard.press("Enter")
    expect(message(rescale)).to_contain_text("EDUC* = 12 × EDUC")
    rescale.get_by_role("button", name="Reset").click()
    expect(readout(rescale, "EDUC ×")).to_have_value("1")

    entry = rescale.get_by_label("how much of EDUC goes into SALBEGIN*")
    entry.hover()
    expect(rescale.locator(".ols-lit[data-tags^=b]")).to_have_text("0.03781")
    lab.settle()
    still = drawn(rescale, "ŷ").get_attribute("d")
    lab.drag(entry, 80)
    expect(message(rescale)).to_contain_text("0.001 × SALBEGIN + 1 × EDUC")
    entry.click()
    lab.page.keyboard.type("-2,5\n")
    expect(message(rescale)).to_contain_text("− 2.5 × EDUC")
    lab.settle()
    assert drawn(rescale, "ŷ").get_attribute("d") == still


# The different shapes that a mark takes, and the different sentences, until all is at rest.
FILM = """async (widget, [key, name]) => {
    const seen = [new Set(), new Set()];
    widget.querySelector(`[data-name=${name}]`).click();
    do {
        await new Promise(requestAnimationFrame);
        seen[0].add(widget.querySelector(`[data-key=${key}]`).getAttribute("d"));
        seen[1].add(widget.querySelector(".ols-message").textContent);
    } while (widget.querySelector(".ols-busy, .ols-moving"));
    return seen.map(set => set.size);
}"""


def test_points_travel_on_a_toggle_unless_motion_is_reduced(lab):
    (select,) = lab.show("ols.SelectVariables()")
    shapes, sentences = select.evaluate(FILM, ["observations", "LOGSALBEGIN"])
    assert shapes > 3
    assert sentences <= 2
    expect(message(select)).to_contain_text(re.compile(r"0\.023 .* 0\.801"))
    lab.page.emulate_media(reduced_motion="reduce")
    shapes, _ = select.evaluate(FILM, ["observations", "GENDER"])
    lab.page.emulate_media(reduced_motion="no-preference")
    assert shapes <= 2


def test_what_is_held_follows_before_a_distant_kernel_answers(lab):
    space, select = lab.show("ols.Projection()", "ols.SelectVariables()")
    handle, before = space.locator(".ols-handle").first, message(space).inner_text()
    lab.centre(space)
    start, arrow = lab.centre(handle), drawn(space, "y").get_attribute("d")
    lab.delay_kernel(1500)
    lab.drag(handle, -40, 30)
    expect(drawn(space, "y")).not_to_have_attribute("d", arrow)
    assert lab.centre(handle) == pytest.approx((start[0] - 40, start[1] + 30), abs=9)
    assert message(space).inner_text() == before
    for name in ("GENDER", "MINORITY", "PREVEXP"):  # No click is lost while Python is behind.
        select.get_by_role("button", name=name).click()
    expect(message(select)).to_contain_text("3 other columns held fixed")
    lab.delay_kernel(0)
    expect(message(space)).not_to_have_text(before)


def test_drag_turn_point_and_click(lab):
    calls = ["SumOfSquares", "Projection", "Leverage", "MatrixProduct", "Printout"]
    bowl, space, lever, product, printout = lab.show(*(f"ols.{name}()" for name in calls))
    handle = bowl.locator(".ols-handle").last
    lab.centre(bowl)
    start, end = lab.centre(handle), lab.centre(bowl.locator(".ols-points.ols-ink"))
    lab.drag(handle, end[0] - start[0], end[1] - start[1])
    expect(message(bowl)).to_contain_text(re.compile(r"S\(b\) = 6[78]\d{4}"))
    lab.settle()
    slope = readout(bowl, "b₂, slope").input_value()
    lab.drag(drawn(bowl, "line"), 0, -30)
    expect(message(bowl)).to_contain_text(re.compile(r"S\(b\) = \d{7}"))
    assert readout(bowl, "b₂, slope").input_value() == slope

    lab.centre(space)
    lab.drag(drawn(space, "S(X)"), 424, 40)
    expect(readout(space, "Turn")).to_have_value("-160")
    expect(readout(space, "Tilt")).to_have_value("50")
    space.get_by_role("button", name="Tables").click()
    space.locator("tr[data-lights=row1]").hover()
    expect(space.locator(".ols-lights path")).to_have_count(2)

    lab.centre(lever)
    first = "p => { const at = p.getPointAtLength(0).matrixTransform(p.getScreenCTM()); "
    x, y = lever.locator(".ols-points").evaluate(first + "return [at.x, at.y]; }")
    lab.page.mouse.move(x, y)
    expect(lever.locator(".ols-lights text")).to_have_text("row 0")
    lab.page.mouse.down()
    lab.page.mouse.move(x - 60, y - 90, steps=4)
    lab.page.mouse.up()
    expect(message(lever)).to_contain_text("leverage of row 0")
    lab.settle()
    assert lab.centre(lever.locator(".ols-handle")) == pytest.approx((x - 60, y - 90), abs=3)

    product.get_by_role("button", name="1981.98").click()
    expect(product.locator(".ols-equation").last).to_contain_text("5.7 × 5.7")
    printout.get_by_role("button", name="0.800579").click()
    expect(message(printout)).to_contain_text("59.78295 / 74.67462")
    expect(printout.locator(".source")).to_have_count(2)
    printout.get_by_label("Printed as").select_option("SAS")
    printout.get_by_role("button", name="0.5371").click()
    expect(message(printout)).to_contain_text("As the student residual")


def test_a_finger_drags_a_handle_and_the_page_stays(lab):
    (freedom,) = lab.show("ols.DegreesOfFreedom()", "print('\\n' * 200)")
    lab.centre(freedom)
    (x, y), top = lab.centre(freedom.locator(".ols-handle")), freedom.bounding_box()["y"]
    screen = lab.page.context.new_cdp_session(lab.page)
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    for step, kind in enumerate(["touchStart", *["touchMove"] * 6, "touchEnd"]):
        fingers = [{"x": x - 30 * step, "y": y - 12 * step}] * (kind != "touchEnd")
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": False})
    expect(message(freedom)).to_contain_text("n − k = 19")
    assert freedom.bounding_box()["y"] == top


def test_the_keyboard_does_all_that_the_mouse_does(lab):
    freedom, product = lab.show("ols.DegreesOfFreedom()", "ols.MatrixProduct()")
    slider(freedom, "Rows, n").press("ArrowUp")
    expect(message(freedom)).to_contain_text("n − k = 13")
    lab.settle()
    freedom.locator(".ols-handle").focus()
    for left in (12, 11):
        lab.page.keyboard.press("ArrowRight")
        expect(message(freedom)).to_contain_text(f"n − k = {left}")
    product.locator(".chosen button").focus()
    for key, total in ("ArrowUp", "17359"), ("ArrowLeft", "289.2"):
        lab.page.keyboard.press(key)
        expect(product.locator(".chosen button:focus")).to_have_text(total)


@pytest.mark.parametrize("part", ["[type=range]", ".ols-readout", ".ols-handle"])
def test_saving_and_running_work_from_inside_a_widget(lab, part):
    (widget,) = lab.show("ols.DegreesOfFreedom()")
    notebook = "jupyterapp.shell.currentWidget"
    widget.locator(part).first.click()
    lab.settle()
    assert lab.page.evaluate(f"{notebook}.context.model.dirty")
    lab.page.keyboard.press("Control+s")
    lab.page.wait_for_function(f"!{notebook}.context.model.dirty")
    lab.page.keyboard.press("Shift+Enter")
    lab.page.wait_for_function(f"{notebook}.content.widgets[1].model.executionCount === 3")


def test_full_screen_enlarges_the_text_and_fits(lab):
    (widget,) = lab.show("ols.SelectVariables()")
    lab.page.set_viewport_size({"width": 1920, "height": 1080})
    widget.get_by_role("button", name="Full screen").click()
    expect(widget.get_by_role("button", name="Leave full screen")).to_be_in_viewport()
    lab.page.wait_for_function(f"({SMALLEST_TEXT})(document.fullscreenElement) > 22")
    widget.get_by_role("button", name="Leave full screen").click()
    lab.page.wait_for_function("!document.fullscreenElement")
    lab.page.set_viewport_size({"width": 1000, "height": 1100})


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
    assert (lab.folder / "a.csv").stat().st_size > 10_000_000
    for name in names[:2]:
        expect(lab.page.locator(".jp-RenderedHTML tbody")).to_contain_text(name)
        expect(bench.get_by_role("group", name="xs")).to_contain_text(name)
        expect(slider(rescale, f"{name} ×")).to_be_visible()


CLIPPED = """widget => {
    const apart = (a, b) => a.right <= b.left + 1 || b.right <= a.left + 1
        || a.bottom <= b.top + 3 || b.bottom <= a.top + 3;
    const outer = widget.getBoundingClientRect(), faults = [];
    const parts = ".ols-control, .ols-label, .ols-control button, .ols-matrix, figure";
    for (const part of widget.querySelectorAll(parts)) {
        const isCut = part.matches(".ols-label, button") && part.scrollWidth > part.clientWidth + 1;
        const { left, right, width } = part.getBoundingClientRect();
        if (width && (isCut || left < outer.left - 1 || right > outer.right + 1))
            faults.push(part.textContent);
    }
    for (const svg of widget.querySelectorAll(".ols-plot > svg")) {
        const box = svg.getBoundingClientRect();
        const texts = [...svg.querySelectorAll("text")].filter(text => text.textContent)
            .map(text => [text.textContent, text.getBoundingClientRect()]);
        texts.forEach(([text, a], i) => {
            if (a.left < box.left - 1 || a.right > box.right + 1 || text.includes("…"))
                faults.push(text);
            for (const [other, b] of texts.slice(i + 1))
                if (!apart(a, b)) faults.push(`${text}/${other}`);
        });
    }
    return faults;
}"""
SMALLEST_TEXT = """widget => Math.min(...[...widget.querySelectorAll("*")]
    .filter(node => node.checkVisibility() && [...node.childNodes].some(text => text.data?.trim()))
    .map(node => {
        const { a, b } = node.getScreenCTM?.() ?? { a: 1, b: 0 };
        return parseFloat(getComputedStyle(node).fontSize) * Math.hypot(a, b);
    }))"""


def test_accessible_in_both_themes_and_whole_at_any_width(lab):
    widgets = lab.show(*(f"ols.{name}()" for name in WIDGETS))
    faults = {}
    for width in (400, 600, 1366, 1000):
        lab.page.set_viewport_size({"width": width, "height": 1100})
        lab.settle()
        for name, widget in zip(WIDGETS, widgets, strict=True):
            widget.scroll_into_view_if_needed()
            found = widget.evaluate(CLIPPED)
            found += ["small text"] * (widget.evaluate(SMALLEST_TEXT) < 10.99)
            height = widget.locator(".ols-stage").bounding_box()["height"]
            found += [f"{height} px tall"] * (width >= 1000 and height > 540)
            faults |= {(name, width): found} if found else {}
    assert faults == {}
    lab.page.evaluate("document.querySelectorAll('[data-unfolds]').forEach(b => b.click())")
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
            handle.closest("svg").getBoundingClientRect = () => null;
            handle.dispatchEvent(new PointerEvent("pointermove", { bubbles: true }));
        }"""
    )
    lab.settle()
    assert "null" in lab.errors.pop()


def test_notebook_7(lab):
    lab.visit("notebooks/" + lab.write("import ols_widgets as ols\nols.SelectVariables()"))
    lab.wait_for_kernel()
    lab.run_all()
    lab.page.get_by_role("button", name="LOGSALBEGIN").click()
    expect(message(lab.page)).to_contain_text("0.023")
    lab.visit("lab/workspaces/driven")
    lab.open(lab.write("1"))

"""From the user's input to the painted picture, in JupyterLab and Chromium.

Each move of a widget is followed by one of a bare slider that sets a label, which is the floor,
and one of `interact` with statsmodels and pyplot, which is the peer.
"""

import inspect
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator

import ols_widgets as ols
from benchmarks.timing import header, row, times
from scripts.lab import WIDGETS, Hand, Lab, running

MOVES, SETTLE = 5, 150
FLOOR = """import ipywidgets as w
slider, label = w.IntSlider(50), w.Label("50")
slider.observe(lambda change: setattr(label, "value", str(change.new)), "value")
w.VBox([slider, label]).add_class("floor")"""
PEER = """import ipywidgets as w, matplotlib.pyplot as plt, numpy as np, statsmodels.api as sm
x, noise = np.random.default_rng(0).normal(size=(2, 474))
def show(scale=50):
    fit = sm.OLS(x + noise, sm.add_constant(x * scale)).fit()
    plt.plot(x * scale, x + noise, ".", x * scale, fit.fittedvalues)
    plt.show()
    print(fit.params, fit.bse, fit.rsquared)
w.interactive(show, scale=(1, 100)).add_class("peer")"""
LARGE = """large = ols.load("bank_wages").sample(100_000, replace=True, random_state=0)
large = large.reset_index(drop=True)
large["LOGSAL"] += large.index % 101 / 1000
bank, model = ols.load("bank_wages"), ("LOGSAL", ["EDUC", "LOGSALBEGIN"])"""

# Notes the time of the last input, and of the paint after the last change in `watched`.
WATCH = """watched => {
    window.observer?.disconnect();
    window.painted = window.pressed = 0;
    window.onpointerdown = window.onpointerup = event => { window.pressed = event.buttons; };
    for (const type of window.observer ? [] : ["keydown", "click", "change", "pointermove"])
        addEventListener(type, event => { window.input = event.timeStamp; }, true);
    window.observer = new MutationObserver(async changes => {
        const images = changes.flatMap(c => [...c.addedNodes]).flatMap(
            node => [...node.querySelectorAll?.("img") ?? []]);
        if (watched.matches(".peer") && !images.length) return;
        // Ours counts from the first picture of Python's answer, and not from a handle's own move.
        if (watched.matches(".ols-busy") || window.painted > window.input) return;
        await Promise.all(images.map(image => image.decode()));
        requestAnimationFrame(() => setTimeout(() => {
            if (!(window.painted > window.input)) window.painted = performance.now();
        }));
    });
    const changes = { childList: true, subtree: true, attributeFilter: ["d", "transform"] };
    observer.observe(watched, { ...changes, characterData: true });
}"""
Move = Callable[[int], object]


def latency(lab: Lab, watched: Locator, move: Move, turn: int) -> float:
    watched.scroll_into_view_if_needed()
    watched.evaluate(WATCH)
    move(turn)
    lab.page.wait_for_function("painted > input", polling=100, timeout=10_000)
    taken = lab.page.evaluate("painted - input")
    if lab.page.evaluate("pressed"):
        lab.page.mouse.up()
    lab.page.wait_for_function("!document.querySelector('.ols-busy, .ols-moving')")
    return taken


def keys(lab: Lab, target: Locator) -> Move:
    """Three steps one way and three back, starting away from the nearer end."""
    place = """slider => slider.type ? [slider.min, slider.value, slider.max].map(Number)
        : ["min", "now", "max"].map(end => Number(slider.getAttribute(`aria-value${end}`)))"""
    low, now, high = target.evaluate(place)
    arrows = ["ArrowRight", "ArrowLeft"][:: 1 if now - low < high - now else -1]
    return lambda turn: focused(lab, target).press(arrows[turn // 3 % 2])


def focused(lab: Lab, target: Locator) -> Locator:
    """Entering a cell makes JupyterLab repaint, which is let pass before the timed input."""
    target.focus()
    lab.page.wait_for_timeout(SETTLE)
    return target


def press(lab: Lab, target: Locator, across: float = 0) -> None:
    """Press, and a moment later either let go, which is a click, or drag one step across."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    lab.page.mouse.move(x, y)
    lab.page.mouse.down()
    lab.page.wait_for_timeout(SETTLE)
    if across:
        lab.page.mouse.move(x + across, y)
    else:
        lab.page.mouse.up()


def moves(lab: Lab, widget: Locator) -> Iterator[tuple[str, Move]]:
    """One control of each kind that the widget has."""
    shown = widget.locator(".ols-controls .ols-control:visible")
    if (slider := shown.get_by_role("slider").first).count():
        yield "slider", keys(lab, slider)
    if (menu := shown.locator("select:not([data-name=data])").first).count():  # The rows stay.
        count, now = menu.evaluate("menu => [menu.length, menu.selectedIndex]")
        yield "menu", lambda turn: focused(lab, menu).select_option(index=(now + turn + 1) % count)
    if (toggle := shown.locator("[aria-pressed]").last).count():
        yield "toggle", lambda _: press(lab, toggle)
    if (button := shown.get_by_role("button", name="Draw again")).count():
        yield "button", lambda _: press(lab, button)
    if (cells := widget.locator(".ols-board table").last.locator("button")).count():
        yield "click", lambda turn: press(lab, cells.nth(turn % 3))
    if (handle := widget.locator(".ols-handle").first).count():
        yield "drag", lambda turn: press(lab, handle, (35, -35)[turn % 2])


def show(lab: Lab, *cells: str) -> list[Locator]:
    """On a reloaded page, since JupyterLab slows down as notebooks come and go."""
    lab.visit("lab/workspaces/driven")
    widgets = lab.show(*cells)
    lab.page.wait_for_timeout(1000)
    return widgets


def every_control(lab: Lab, names: list[str]) -> None:
    header("Widget", "Control", "Ours", "Floor", "Peer", "Over the floor", "Faster than the peer")
    for name in names:
        (widget,) = show(lab, FLOOR, PEER, f"ols.{name}()")
        floor, peer = lab.page.locator(".floor:visible"), lab.page.locator(".peer:visible")
        others = [(floor.locator(".widget-label").last, floor), (peer, peer)]
        for kind, move in moves(lab, widget):
            trials = [(widget.locator(".ols-view"), move)]
            trials += [(watched, keys(lab, box.locator(".noUi-handle"))) for watched, box in others]
            taken = [[latency(lab, *trial, turn) for trial in trials] for turn in range(MOVES)]
            us, least, them = map(median, zip(*taken, strict=True))
            row(
                name,
                kind,
                *(f"{t:.0f} ms" for t in (us, least, them)),
                f"{us / least:.2f}",
                times(them / us),
            )
            widget.get_by_role("button", name="Reset").click()
            lab.page.wait_for_timeout(300)
        lab.close()


# Counts the screen's frames in which the picture differs from that of the frame before.
COUNT = """picture => {
    const count = (window.count = { pictures: 0, start: performance.now() });
    let changed = false;
    const observer = new MutationObserver(changes => {
        changed ||= changes.some(c => c.oldValue !== c.target.getAttribute(c.attributeName));
    });
    const watched = { subtree: true, attributeOldValue: true, attributeFilter: ["d", "transform"] };
    observer.observe(picture, watched);
    (function tick() {
        if (count.end) return observer.disconnect();
        count.pictures += changed;
        changed = false;
        requestAnimationFrame(tick);
    })();
}"""
RATE = "1000 * count.pictures / ((count.end = performance.now()) - count.start)"


def draggable(widget: Locator) -> Iterator[tuple[str, Locator]]:
    kinds = {
        "slider": ".ols-controls [type=range]:not([data-name=step]):visible",  # Steps are no drag.
        "handle": ".ols-handle",
        "entry of A": "[data-name='A[1,2]']",
        "turning": "svg[data-turn] .ols-text[data-key='S(X)']",
    }
    found = ((kind, widget.locator(selector).first) for kind, selector in kinds.items())
    return ((kind, target) for kind, target in found if target.count())


def pictures_per_second(hand: Hand, widget: Locator, target: Locator) -> float:
    """During a steady drag of 100 pixels out and back, at two pixels to a frame."""
    widget.scroll_into_view_if_needed()
    (x, y), box = hand.grip(target), widget.bounding_box()
    is_slider = target.get_attribute("type") == "range"
    middle = hand.centre(target)[0] if is_slider else box["x"] + box["width"] * 0.7
    way = 1 if x <= middle + 1 else -1
    # Playwright's own moves look for a drag and drop each time, which takes several frames.
    mouse = hand.page.context.new_cdp_session(hand.page)

    def move(distances: range) -> None:
        for distance in distances:
            place = {"x": x + way * distance, "y": y - distance / 4}
            mouse.send("Input.dispatchMouseEvent", place | {"type": "mouseMoved", "button": "left"})

    hand.page.mouse.move(x, y)
    hand.page.mouse.down()
    move(range(0, 24, 2))
    widget.locator(".ols-picture").evaluate(COUNT)
    move(range(24, 100, 2))
    move(range(100, 24, -2))
    rate = hand.page.evaluate(RATE)
    hand.page.mouse.up()
    mouse.detach()
    widget.get_by_role("button", name="Reset").dispatch_event("click")
    return rate


def motion(lab: Lab, names: list[str]) -> None:
    header("Pictures a second", "Dragging", "Kernel here", "Kernel 100 ms away")
    for name, widget in zip(names, show(lab, *(f"ols.{name}()" for name in names)), strict=True):
        for kind, target in draggable(widget):
            rates = []
            for delay in (0, 100):
                lab.delay_kernel(delay)
                lab.settle()
                rates.append(pictures_per_second(lab, widget, target))
            row(name, kind, *(f"{rate:.0f}" for rate in rates))
    lab.delay_kernel(0)
    lab.close()


def many_rows(lab: Lab, names: list[str]) -> None:
    header("Widget", "Slowest control", "474 rows", "100,000 rows", "Ratio")
    for name in names:
        if "data" not in inspect.signature(getattr(ols, name)).parameters:
            continue
        pair = show(lab, LARGE, f"ols.{name}(bank, *model)", f"ols.{name}(large, *model)")
        found = []
        for (kind, small), (_, large) in zip(*(moves(lab, w) for w in pair), strict=True):
            trials = list(zip((w.locator(".ols-view") for w in pair), (small, large), strict=True))
            taken = [[latency(lab, *trial, turn) for trial in trials] for turn in range(MOVES)]
            few, many = map(median, zip(*taken, strict=True))
            found.append((many / few, kind, few, many))
            for widget in pair:
                widget.get_by_role("button", name="Reset").click()
            lab.page.wait_for_timeout(500)
        ratio, kind, few, many = max(found)
        row(name, kind, f"{few:.0f} ms", f"{many:.0f} ms", f"{ratio:.2f}")
        lab.close()


def first_picture(lab: Lab, _: list[str]) -> None:
    cells = {"import ols_widgets as ols\nols.Rescale()": ".ols-picture path[d]", PEER: ".peer img"}
    taken = []
    for cell, picture in [*cells.items()] * 7:
        lab.open(lab.write(cell))
        lab.page.wait_for_timeout(1000)
        taken.append(lab.page.evaluate(FIRST, picture))
        lab.close()
    us, them = median(taken[::2]), median(taken[1::2])
    header("From a fresh kernel to the first picture", "Ours", "Peer", "Ratio")
    row("`Rescale`", f"{us:.0f} ms", f"{them:.0f} ms", times(them / us))


FIRST = """async picture => {
    const start = performance.now();
    jupyterapp.commands.execute("notebook:run-all-cells");
    do await new Promise(requestAnimationFrame); while (!document.querySelector(picture));
    return performance.now() - start;
}"""
PARTS = [every_control, motion, many_rows, first_picture]


def main(parts: list = PARTS, names: list[str] = WIDGETS) -> None:
    with tempfile.TemporaryDirectory() as home, running(Path(home), height=1000) as lab:
        for part in parts:
            part(lab, names)

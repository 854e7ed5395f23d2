// The page as the host of the widgets' shell. Each shows its first frame before Python starts.
import { setText } from "../../ols_widgets/widgets/shell/dom.js";
import { mount } from "../../ols_widgets/widgets/shell/view.js";
import { python, Stopped } from "./python.js";
import { share } from "./share.js";

const MISFIT = "The link's settings do not fit this widget, so it opens as in the chapter.";

class PageWidget {
  state = ""; // how it differs from the chapter's, as in_page/links.py writes it

  constructor(figure) {
    const { program, frame } = JSON.parse(figure.querySelector("script").textContent);
    this.figure = figure;
    this.program = program;
    this.view = mount(figure.querySelector(".ols-widget > div"), {
      send: (gesture) => this.move(gesture),
      waiting: "Waiting for Python, which may still be waking or running an answer.",
    });
    this.view.show(frame);
    figure.querySelector(".share")?.addEventListener("click", () => share(figure, this.state));
  }

  // Gestures that an earlier worker left unanswered are made again.
  open() {
    this.tell("waking", this.state ? "Waking, and then moving to its settings…" : "Waking…");
    this.ask("widgets.start", this.program, this.state);
    for (const gesture of this.view.link.inFlight) this.move(gesture);
  }

  move(gesture) {
    this.ask("widgets.move", gesture);
  }

  async ask(job, ...details) {
    try {
      const { frame, state, fits = true } = await python.call(job, this.figure.id, ...details);
      this.state = state;
      this.view.show(frame);
      this.tell("live", fits ? "Live" : MISFIT);
    } catch (error) {
      if (!(error instanceof Stopped)) this.fail(`This widget has stopped: ${error.message}`);
    }
  }

  fail(reason) {
    this.tell("failed", `${reason} The picture stays still.`);
  }

  tell(state, words) {
    const { picture, controls, more, reset } = this.view.parts;
    for (const part of [picture, controls, more, reset]) part.inert = state === "failed";
    this.figure.dataset.state = state;
    setText(this.figure.querySelector(".status"), words);
  }
}

// Go to the widget that the address names, as in #SumOfSquares?b2=180, and give it that state.
function followLink(widgets) {
  // Some mail programs encode a link once more.
  const hash = location.hash.replace(/^#[\w-]+%3F.*/i, (whole) => unescape(whole));
  const [, anchor, state] = hash.match(/^#([^?]*)\??(.*)/) ?? [];
  const widget = widgets.find(({ figure }) => figure.id === anchor);
  if (!widget) return null;
  widget.state = state;
  if (!document.body.matches(".embedded")) widget.figure.scrollIntoView();
  return widget;
}

export function showWidgets() {
  const widgets = [...document.querySelectorAll(".widget[data-state]")].map((f) => new PageWidget(f));
  const distance = ({ figure }) => Math.abs(figure.getBoundingClientRect().top);
  followLink(widgets);
  addEventListener("hashchange", () => python.state !== "failed" && followLink(widgets)?.open());
  python.addEventListener("start", () => {
    for (const widget of [...widgets].sort((a, b) => distance(a) - distance(b))) widget.open();
  });
  python.addEventListener("change", () => {
    if (python.state === "failed") for (const widget of widgets) widget.fail(python.reason);
  });
}

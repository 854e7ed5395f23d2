// Exercises and drills: the box for an answer, and what Python says of it.
import { fitToCode, makeEditor } from "./editor.js";
import { python, Stopped } from "./python.js";
import { recall, remember } from "./store.js";

const MOST_SECONDS = 30; // A forgotten loop would drain a battery, and hold up the widgets.
const STOPPED = "Stopped. Your code is kept, and you can check it again.";
const TOO_LONG = `Stopped after ${MOST_SECONDS} seconds. Look for a loop that never ends.`;
const UNSAVED = "This browser refuses to store your answers, so they last only until you leave.";
const SIGN_CLASSES = { "✓": "right", "✗": "wrong" };

function textNode(tag, className, textContent) {
  return Object.assign(document.createElement(tag), { className, textContent });
}

class AnswerBox {
  isBusy = false;

  constructor(card) {
    this.card = card;
    this.box = card.querySelector("textarea");
    this.starter = this.box.value = this.box.defaultValue;
    this.seed = card.dataset.seed ? Number(card.dataset.seed) : null;
    this.firstSeed = this.seed;
    this.restore();
    // Work that is done in another tab comes here too, or this box would overwrite it.
    addEventListener("storage", ({ key }) => key?.endsWith(`:${card.id}`) && this.restore());
    addEventListener("pageshow", ({ persisted }) => persisted && this.restore());

    const check = () => this.work(() => this.check());
    makeEditor(this.box, check);
    this.box.addEventListener("input", () => this.edited());
    this.on("check", check);
    this.on("stop", () => this.stop(STOPPED));
    this.on("again", () => this.startAgain());
    this.on("next", () => this.work(() => this.nextDrill()));
  }

  restore() {
    const { code = this.starter, report = {}, seed = this.firstSeed } = recall(this.card.id);
    this.fill(code, report);
    if (seed !== this.seed) {
      this.card.classList.add("changing"); // The numbers in the page are another seed's.
      this.work(() => this.showDrill(seed));
    }
  }

  on(name, listener) {
    this.card.querySelector(`[name=${name}]`)?.addEventListener("click", listener);
  }

  // Do one job at a time, once Python is awake. The job gives a report to show, if it has one.
  async work(job) {
    if (this.isBusy) return;
    this.isBusy = true;
    this.whyStopped = STOPPED;
    try {
      if (python.state === "waking") this.show({ note: "Waiting for Python to wake…" });
      await python.awake();
      this.show((await job()) ?? recall(this.card.id).report ?? {});
    } catch (error) {
      const note = python.state === "failed" ? python.reason : this.whyStopped;
      this.show(error instanceof Stopped ? { note } : { error: error.message });
    } finally {
      this.isBusy = false;
    }
  }

  async check() {
    const [card, code] = [this.card, this.box.value];
    const limit = setTimeout(() => this.stop(TOO_LONG), MOST_SECONDS * 1000);
    card.classList.add("running");
    try {
      const report = await python.call("exercises.check", card.dataset.name, this.seed, code);
      if (report.right) remember(card.id, { isDone: true });
      if (code !== this.box.value) return { note: "The code has changed. Check it again." };
      return remember(card.id, { code, report }) ? report : { ...report, note: UNSAVED };
    } finally {
      clearTimeout(limit);
      card.classList.remove("running");
    }
  }

  stop(why) {
    this.whyStopped = why;
    python.restart();
  }

  // A verdict on other code is dimmed, and is not brought back by a reload.
  edited() {
    remember(this.card.id, { code: this.box.value, report: undefined });
    this.card.querySelector(".report").classList.add("outdated");
  }

  startAgain() {
    if (this.box.value !== this.starter && !confirm("Replace your code with the blanks?")) return;
    remember(this.card.id, { code: undefined, report: undefined });
    this.fill(this.starter, {});
  }

  async nextDrill() {
    const seed = Math.floor(Math.random() * 1e6);
    await this.showDrill(seed);
    remember(this.card.id, { seed, code: undefined, report: undefined });
    this.fill(this.starter, {});
    this.card.scrollIntoView();
  }

  async showDrill(seed) {
    const { card } = this;
    const { title, statement, help } = await python.call("exercises.drill", card.dataset.name, seed);
    this.seed = seed;
    card.querySelector(".title").textContent = title;
    card.querySelector(".statement").innerHTML = statement;
    card.querySelector(".help").innerHTML = help;
    card.classList.remove("changing");
  }

  fill(code, report) {
    this.box.value = code;
    fitToCode(this.box);
    this.show(report);
  }

  show({ printed, error, verdicts, note }) {
    const lines = verdicts?.split("\n") ?? [];
    const parts = [
      printed && textNode("pre", "printed", printed),
      error && textNode("pre", "wrong", error),
      ...lines.map((line) => textNode("p", SIGN_CLASSES[line[0]] ?? "neither", line)),
      note && textNode("p", "neither", note),
    ];
    const report = this.card.querySelector(".report");
    report.classList.remove("outdated");
    report.replaceChildren(...parts.filter(Boolean));
  }
}

export function showExercises() {
  for (const card of document.querySelectorAll(".exercise")) {
    const tick = card.querySelector(".tick input");
    if (tick) tick.onchange = () => remember(card.id, { isDone: tick.checked });
    else new AnswerBox(card);
  }
}

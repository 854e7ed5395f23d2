// A widget on the page. It shows the frames that Python draws, and reports gestures to its host.
import { clamp, setHtml, setText } from "./dom.js";
import { isAhead, listenToInputs, showValues } from "./inputs.js";
import { Link } from "./link.js";
import { EM, Plot } from "./plot.js";
import { listenToPlots } from "./pointer.js";

const SKELETON = `
  <div class="ols-stage">
    <div class="ols-picture"><div class="ols-board"></div><div class="ols-panels"></div></div>
    <div class="ols-message" role="status"></div>
    <div class="ols-controls"></div>
    <div class="ols-tools">
      <button type="button" data-unfolds="more" aria-expanded="false">More controls</button>
      <button type="button" data-unfolds="details" aria-expanded="false">Tables</button>
      <span class="ols-waiting"></span>
      <button type="button" class="ols-reset">Reset</button>
      <button type="button" class="ols-enlarge">Full screen</button>
    </div>
    <div class="ols-more" hidden></div>
  </div>
  <div class="ols-notes"></div>
  <div class="ols-details" hidden></div>`;
const PARTS = "picture board panels message controls more notes details reset enlarge".split(" ");
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const ease = (share) => share * share * (3 - 2 * share);

class View {
  plots = [];
  pointed = { plot: null, row: null, tags: [] };
  glide = { start: 0, duration: 0 };
  isDragging = false;
  sliding = null; // the slider under the pointer
  typingIn = null; // the box whose text has not been sent

  constructor(root, host) {
    this.root = root;
    this.host = host;
    this.link = new Link(host.send);
    root.classList.add("ols-view");
    root.innerHTML = SKELETON;
    this.parts = Object.fromEntries(PARTS.map((n) => [n, root.querySelector(`.ols-${n}`)]));
    root.querySelector(".ols-waiting").textContent = host.waiting;
    this.resizes = new ResizeObserver((entries) => this.resized(entries));
    this.resizes.observe(this.parts.message);
    listenToPlots(this);
    listenToInputs(this);
    this.listenToTools();
    this.listenToPointing();
  }

  report(values, pace, more) {
    this.root.classList.add("ols-busy");
    this.link.report(values, pace, more);
  }

  show(frame) {
    const glide = this.link.answer(frame.answers);
    const { parts, root } = this;
    if (frame.unfolds && !this.frame?.unfolds) this.unfold("details", true);
    this.frame = frame;
    root.classList.toggle("ols-busy", this.link.isBusy);
    root.classList.toggle("ols-error", frame.is_error);
    setText(parts.message, frame.message);
    // An error leaves the last picture in place, dimmed, so that the page does not jump.
    const isBlank = frame.is_error && !frame.board && !frame.panels.length;
    parts.picture.classList.toggle("ols-stale", isBlank);
    if (!isBlank) this.showPicture(frame);
    setHtml(parts.controls, frame.controls, (node) => isAhead(this, node));
    setHtml(parts.notes, frame.notes);
    this.showFolds();
    showValues(this);
    this.lightTags();
    this.letGo(glide);
  }

  showPicture(frame) {
    const { picture, board, panels } = this.parts;
    const chosen = board.querySelector(".chosen");
    setHtml(board, frame.board);
    if (board.querySelector(".chosen") !== chosen) requestAnimationFrame(() => this.revealChosen());
    picture.dataset.panels = frame.panels.length;
    picture.dataset.board = board.firstChild?.className.replace("ols-", "") ?? "none";
    picture.classList.toggle("ols-both", Boolean(frame.board && frame.panels.length));
    picture.classList.toggle("ols-broad", Boolean(board.querySelector("thead th:nth-of-type(4)")));
    picture.style.setProperty("--least", `${frame.height / EM}em`);
    picture.style.setProperty("--first", `${frame.panels[0]?.share ?? 1}fr`);
    for (const plot of this.plots.splice(frame.panels.length)) {
      this.resizes.unobserve(plot.svg.parentNode);
      plot.figure.remove();
    }
    frame.panels.forEach((panel, i) => {
      if (!this.plots[i]) {
        this.plots[i] = new Plot();
        panels.append(this.plots[i].figure);
        this.resizes.observe(this.plots[i].svg.parentNode);
      }
      this.plots[i].update(panel, frame.message);
    });
  }

  // Scroll a long printout, and not the page, to the number that is being explained.
  revealChosen() {
    const { board } = this.parts;
    const cell = board.querySelector(".chosen")?.getBoundingClientRect();
    const box = board.getBoundingClientRect();
    if (cell && (cell.top < box.top || cell.bottom > box.bottom)) {
      board.scrollTop += cell.top - box.top - box.height / 2;
    }
  }

  unfold(name, isOpen) {
    this.parts[name].hidden = !isOpen;
    this.root.querySelector(`[data-unfolds=${name}]`).setAttribute("aria-expanded", isOpen);
  }

  showFolds() {
    const { more, details } = this.parts;
    const [moreButton, detailsButton] = this.root.querySelectorAll("[data-unfolds]");
    setHtml(more, this.frame.more, more.hidden ? null : (node) => isAhead(this, node));
    moreButton.hidden = !more.querySelector(".ols-group:not([hidden])");
    if (!this.frame.is_error) detailsButton.hidden = !this.frame.details;
    setText(detailsButton, this.frame.has_code ? "Tables and code" : "Tables");
    if (!details.hidden) setHtml(details, this.frame.details);
  }

  // Start a glide. Once Python has caught up with a finished drag, its picture takes over.
  letGo(glide) {
    const isOver = !this.isDragging && !this.link.isBusy;
    if (!glide && !isOver) return;
    for (const plot of this.plots) {
      if (isOver) plot.hold = plot.angles = null;
      plot.restart();
    }
    const { duration, eases } = glide ?? { duration: 250, eases: true };
    // It starts a frame in the past, so that the very next picture has moved.
    this.glide = { start: performance.now() - 12, duration: calm.matches ? 0 : duration, eases };
    this.repaint();
  }

  repaint() {
    this.root.classList.add("ols-moving");
    this.request ??= requestAnimationFrame(() => {
      const { start, duration, eases } = this.glide;
      const share = duration ? clamp((performance.now() - start) / duration, 0, 1) : 1;
      this.request = null;
      for (const plot of this.plots) plot.paint(eases ? ease(share) : share);
      this.lightPlots();
      if (share < 1) this.repaint();
      else this.root.classList.remove("ols-moving");
    });
  }

  resized(entries) {
    for (const { target } of entries) {
      this.plots.find((plot) => plot.svg.parentNode === target)?.measure();
      if (target === this.parts.message) requestAnimationFrame(() => this.holdRoom());
    }
  }

  // The sentence keeps the room that it once needed at this width, so the controls stay put.
  holdRoom() {
    const { message } = this.parts;
    if (message.clientWidth !== this.messageWidth) {
      this.messageWidth = message.clientWidth;
      message.style.minHeight = "";
      this.revealChosen();
    }
    message.style.minHeight = getComputedStyle(message).height;
  }

  // Light up an observation everywhere. `plot` is the one that the pointer is in, if any.
  point(plot, row = null, tags = row === null ? [] : [`row${row}`]) {
    const old = this.pointed;
    if (plot === old.plot && String(tags) === String(old.tags)) return;
    this.pointed = { plot, row, tags };
    this.lightTags();
    this.lightPlots();
  }

  lightTags() {
    for (const node of this.root.querySelectorAll(".ols-lit")) node.classList.remove("ols-lit");
    for (const tag of this.pointed.tags) {
      const nodes = this.root.querySelectorAll(`[data-tags~="${tag}"], [data-key="${tag}"]`);
      for (const node of nodes) node.classList.add("ols-lit");
    }
  }

  lightPlots() {
    const { plot: pointedIn, row } = this.pointed;
    const name = this.frame.row_names[row] ?? `row ${row}`;
    for (const plot of this.plots) {
      plot.light(row, plot === pointedIn && !this.isDragging ? name : "");
    }
  }

  listenToPointing() {
    const pointAt = ({ target }) => {
      if (target.closest(".ols-plot")) return;
      const tags = target.closest("[data-lights]")?.dataset.lights.split(" ") ?? [];
      const row = tags.map((tag) => tag.match(/^row(\d+)$/)?.[1]).find(Boolean);
      this.point(null, row ? Number(row) : null, tags);
    };
    this.root.addEventListener("pointerover", pointAt);
    this.root.addEventListener("focusin", pointAt);
    this.root.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType === "mouse") this.point(null);
    });
  }

  listenToTools() {
    const { reset, enlarge } = this.parts;
    for (const button of this.root.querySelectorAll("[data-unfolds]")) {
      button.onclick = () => {
        this.unfold(button.dataset.unfolds, this.parts[button.dataset.unfolds].hidden);
        this.showFolds();
        // On a full screen, what has opened lies below the edge.
        if (document.fullscreenElement) this.parts[button.dataset.unfolds].scrollIntoView(false);
      };
    }
    reset.onclick = () => this.report({}, "jump", { reset: true });
    enlarge.hidden = !document.fullscreenEnabled;
    enlarge.onclick = () => {
      const widget = this.root.closest(".ols-widget");
      widget.onfullscreenchange = () =>
        setText(enlarge, document.fullscreenElement ? "Leave full screen" : "Full screen");
      return document.fullscreenElement ? document.exitFullscreen() : widget.requestFullscreen();
    };
  }

  close() {
    this.resizes.disconnect();
    cancelAnimationFrame(this.request);
  }
}

// `root` lies within an element of class ols-widget. The host's `send` takes a gesture to Python's
// `receive`, and the host gives each frame to `show`. Its `waiting` is shown when none comes.
export const mount = (root, host) => new View(root, host);

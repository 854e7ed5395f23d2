// One panel: it fits Python's marks to its size, and glides them from one frame to the next.
import { clamp, dot, setAttributes, setHtml, setText, svgNode } from "./dom.js";
import { labelPlacer, shorten, textWidth } from "./labels.js";
import { createNode, isLineHandle, pathOf, styleNode } from "./shapes.js";

const UNIT = 10000; // the length of an axis in a frame
export const EM = 13; // The drawing's pixels grow with the font, as in full screen.
const LAYERS = { Text: "words", Handle: "handles", Tick: "ticks" };
const mix = (from, to, share) =>
  to.map((end, i) => (end === null || from[i] == null ? end : from[i] + (end - from[i]) * share));
const same = (a, b) => a.length === b.length && a.every((value, i) => value === b[i]);

export class Plot {
  marks = new Map(); // by key: the frame's `spec`, the `node`, and the numbers `from` and `now`
  hold = null; // the handle that is being moved: its `key`, its `start` and the `shift` since
  angles = null; // the camera's turn and tilt, while they are being dragged
  size = [0, 0];
  share = 1; // of the way to the latest frame

  constructor() {
    this.figure = document.createElement("figure");
    this.figure.innerHTML = `<figcaption></figcaption><div class="ols-plot"><svg class="ols-ink">
      <g role="img"><rect class="ols-frame"/><g class="ols-ticks"></g>
      <text class="ols-axis"></text><text class="ols-axis"></text>
      <svg class="ols-shapes"></svg><g class="ols-words"></g><g class="ols-lights"></g></g>
      <g class="ols-handles"></g></svg></div>`;
    this.svg = this.figure.querySelector("svg");
    const names = ["frame", "ticks", "shapes", "words", "lights", "handles"];
    this.parts = Object.fromEntries(names.map((n) => [n, this.svg.querySelector(`.ols-${n}`)]));
  }

  get dimensions() {
    return this.panel.camera ? 3 : 2;
  }

  get handles() {
    return [...this.marks.values()].filter(({ spec }) => spec.kind === "Handle");
  }

  measure() {
    const { fontSize, fontFamily } = getComputedStyle(this.figure);
    const { clientWidth, clientHeight } = this.svg.parentNode;
    if (!clientWidth) return; // A notebook may hide or detach a cell that is out of view.
    this.zoom = parseFloat(fontSize) / EM;
    this.font = `${EM}px ${fontFamily}`;
    this.size = [clientWidth / this.zoom, clientHeight / this.zoom];
    setAttributes(this.svg, { viewBox: `0 0 ${this.size.join(" ")}` });
    this.layOut();
    this.paint(this.share);
  }

  // Take a new frame's panel as the goal, starting from where the marks now are.
  update(panel, message) {
    if (this.panel && !this.panel.camera !== !panel.camera) this.keep([]);
    this.panel = panel;
    setHtml(this.figure.firstChild, panel.caption);
    const label = `${panel.alternative} ${message}`;
    setAttributes(this.svg.firstElementChild, { "aria-label": label });
    this.svg.toggleAttribute("data-turn", Boolean(panel.camera?.controls));
    this.keep([...tickMarks(panel), ...panel.marks]);
    this.layOut();
    this.restart();
  }

  keep(specs) {
    const old = this.marks;
    this.marks = new Map();
    const last = {};
    for (const spec of specs) {
      const mark = old.get(spec.key)?.spec.kind === spec.kind ? old.get(spec.key) : null;
      if (mark) old.delete(spec.key);
      const node = mark?.node ?? (spec.kind === "Tick" ? tickNode() : createNode(spec));
      if (spec.kind !== "Tick") styleNode(node, spec);
      const layer = LAYERS[spec.kind] ?? "shapes";
      if (!mark) last[layer] ? last[layer].after(node) : this.parts[layer].prepend(node);
      last[layer] = node;
      const now = mark ? matched(mark, spec, this.dimensions) : spec.at;
      const isPainted = mark?.isPainted && same(now, spec.at) && same(mark.spec.at, spec.at);
      this.marks.set(spec.key, { spec, node, now, isPainted });
    }
    for (const { node } of old.values()) node.remove();
  }

  restart() {
    for (const mark of this.marks.values()) {
      mark.from = mark.now;
      mark.isStill = same(mark.now, mark.spec.at);
    }
    this.start = { angles: this.seenFrom, fit: this.fit };
    this.share = 0;
  }

  // The box of the axes within the panel.
  layOut() {
    const [{ x, y, ratio }, [wide, tall]] = [this.panel, this.size];
    if (!wide) return;
    const longest = Math.max(26, ...(y?.ticks ?? []).map(([, text]) => textWidth(text, this.font)));
    const [left, right, top, foot] = x ? [longest + (y.label ? 24 : 8), 14, 7, 38] : [2, 2, 2, 2];
    const room = [wide - left - right, tall - top - foot];
    const width = Math.max(ratio ? Math.min(room[0], room[1] / ratio) : room[0], 1);
    const height = Math.max(ratio ? width * ratio : room[1], 1);
    const box = { left: left + (room[0] - width) / 2, top: top + (room[1] - height) / 2 };
    this.box = { ...box, width, height };
    const frame = { x: box.left, y: box.top, width, height };
    const clip = x ? frame : { x: 0, y: 0, width: wide, height: tall };
    setAttributes(this.parts.shapes, { ...clip, viewBox: Object.values(clip).join(" ") });
    setAttributes(this.parts.frame, { ...frame, visibility: x ? "visible" : "hidden" });
    this.wordBox = x ? this.box : { left: 0, top: 0, width: wide, height: tall };

    const [across, up] = this.svg.querySelectorAll(".ols-axis");
    setText(across, shorten(x?.label ?? "", width + 24, this.font));
    setText(up, shorten(y?.label ?? "", tall - 4, this.font));
    setAttributes(across, { x: box.left + width / 2, y: box.top + height + 29 });
    const level = Math.max(box.top + height / 2, textWidth(up.textContent, this.font) / 2 + 2);
    setAttributes(up, { transform: `translate(${box.left - left + 9} ${level}) rotate(-90)` });
  }

  paint(share) {
    this.share = share;
    if (!this.box) return;
    for (const mark of this.marks.values()) {
      if (mark.isStill) continue;
      mark.now = mix(mark.from, mark.spec.at, share);
      mark.isPainted = false;
      mark.isStill = share === 1;
    }
    this.pin();
    const view = this.panel.camera ? this.viewOfSpace(share) : this.flatView();
    const isSameView = JSON.stringify(view) === JSON.stringify(this.view);
    this.view = view;
    const dots = this.handles.map((handle) => this.shapesOf(handle)[0]);
    const place = labelPlacer(this.wordBox, dots.filter((at) => at?.length === 1).flat());
    const ends = { x: -Infinity };
    for (const mark of this.marks.values()) {
      if (mark.spec.kind === "Text") this.paintWords(mark, place);
      else if (mark.spec.kind === "Tick") this.paintTick(mark, ends);
      else if (!(mark.isPainted && isSameView)) this.paintShape(mark);
      mark.isPainted = true;
    }
  }

  // What the pointer holds goes with it at once, and so do the corners that lie on it.
  pin() {
    const handle = this.marks.get(this.hold?.key);
    if (!handle) return;
    const { at, ways, carries } = handle.spec;
    const size = this.dimensions;
    const free = [0, 1, 2].filter((d) => ways.some(({ way }) => way[d]));
    for (const mark of [handle, ...carries.map((key) => this.marks.get(key))].filter(Boolean)) {
      mark.now = [...mark.now];
      mark.isPainted = false;
      for (let i = 0; i < mark.now.length; i += size) {
        for (let corner = 0; corner < at.length; corner += size) {
          if (!free.every((d) => mark.spec.at[i + d] === at[corner + d])) continue;
          for (const d of free) mark.now[i + d] = this.hold.start[corner + d] + this.hold.shift[d];
        }
      }
    }
  }

  // A view takes a place to pixels: its dot products with `right` and `down`, plus `origin`.
  flatView() {
    const { left, top, width, height } = this.box;
    return { right: [width / UNIT, 0], down: [0, -height / UNIT], origin: [left, top + height] };
  }

  viewOfSpace(share) {
    const goal = [this.panel.camera.turn, this.panel.camera.tilt];
    const from = [...(this.start.angles ?? goal)];
    from[0] += 360 * Math.round((goal[0] - from[0]) / 360); // the short way round
    this.seenFrom = this.angles ?? mix(from, goal, share);
    const [turn, tilt] = this.seenFrom.map((degrees) => (degrees * Math.PI) / 180);
    const { sin, cos } = Math;
    const right = [cos(turn), -sin(turn), 0];
    const down = [-sin(turn) * sin(tilt), -cos(turn) * sin(tilt), -cos(tilt)];
    if (!this.hold) {
      // The view holds still under a dragged handle, and catches up afterwards.
      const fit = this.fitted(right, down);
      this.fit = this.wasHeld && share < 1 ? mix(this.start.fit, fit, share) : fit;
    }
    this.wasHeld = Boolean(this.hold) || (this.wasHeld && share < 1);
    const [scale, ...origin] = this.fit;
    return { right: right.map((v) => v * scale), down: down.map((v) => v * scale), origin };
  }

  // The scale and origin that bring all but plain lines and words into the panel.
  fitted(right, down) {
    const places = [...this.marks.values()]
      .filter(({ spec }) => spec.kind !== "Line" && spec.kind !== "Text")
      .flatMap(({ now }) => chunks(now, 3));
    const spans = [right, down].map((way) => {
      const along = places.map((place) => dot(place, way));
      return [Math.min(...along), Math.max(...along)];
    });
    const margins = [28, 40];
    const scale = Math.min(...spans.map(([a, b], i) => (this.size[i] - margins[i]) / (b - a)));
    return [scale, ...spans.map(([a, b], i) => this.size[i] / 2 - (scale * (a + b)) / 2)];
  }

  toPixels(place) {
    const { right, down, origin } = this.view;
    return [origin[0] + dot(place, right), origin[1] + dot(place, down)];
  }

  fromClient({ clientX, clientY }) {
    const { x, y } = this.svg.getBoundingClientRect();
    return [(clientX - x) / this.zoom, (clientY - y) / this.zoom];
  }

  // Each point, line or polygon of a mark in pixels, or null where it is not finite.
  shapesOf({ spec, now }) {
    return chunks(now, spec.corners * this.dimensions).map((shape) =>
      shape.includes(null) ? null : chunks(shape, this.dimensions).map((at) => this.toPixels(at)),
    );
  }

  paintShape(mark) {
    const shapes = this.shapesOf(mark);
    if (mark.spec.kind !== "Handle" || isLineHandle(mark.spec)) {
      mark.node.setAttribute("d", pathOf(mark.spec, shapes));
    } else if (shapes[0]) {
      const at = this.within(shapes[0][0]).map((value) => value.toFixed(1));
      mark.node.setAttribute("transform", `translate(${at})`);
    }
  }

  within([x, y]) {
    const { left, top, width, height } = this.wordBox;
    return [clamp(x, left, left + width), clamp(y, top, top + height)];
  }

  paintWords(mark, place) {
    const [points] = this.shapesOf(mark);
    const font = mark.spec.bold ? `bold ${this.font}` : this.font;
    if (mark.wordsFor !== `${this.wordBox.width} ${font}`) {
      mark.wordsFor = `${this.wordBox.width} ${font}`;
      mark.words = shorten(mark.spec.text, this.wordBox.width - 4, font);
      mark.half = textWidth(mark.words, font) / 2;
    }
    setText(mark.node, points ? mark.words : "");
    if (!points) return;
    const [x, y] = place(mark.spec, points, mark.half);
    setAttributes(mark.node, { x: x.toFixed(1), y: y.toFixed(1) });
  }

  // `ends.x` is where the last label across ended. One that would touch it is left out.
  paintTick(mark, ends) {
    const { left, top, width, height } = this.box;
    const [line, label] = mark.node.children;
    const share = mark.now[0] / UNIT;
    if (mark.spec.axis === "y") {
      const y = (top + height * (1 - share)).toFixed(1);
      setAttributes(line, { d: `M${left} ${y}h${width}` });
      setAttributes(label, { x: left - 5, y, "text-anchor": "end" });
      setText(label, mark.spec.text);
      return;
    }
    mark.half ??= textWidth(mark.spec.text, this.font) / 2;
    const x = left + width * share;
    const middle = clamp(x, mark.half, this.size[0] - mark.half);
    const fits = middle - mark.half > ends.x;
    if (fits) ends.x = middle + mark.half + 2;
    setAttributes(line, { d: `M${x.toFixed(1)} ${top}v${height}` });
    setAttributes(label, { x: middle.toFixed(1), y: top + height + 11 });
    setText(label, fits ? mark.spec.text : "");
  }

  // The drawn observation within `reach` of a pixel that is nearest to it.
  observationAt([x, y], reach) {
    let best = null;
    for (const mark of this.marks.values()) {
      if (!mark.spec.rows) continue;
      this.shapesOf(mark).forEach((shape, index) => {
        if (shape?.length !== 1) return;
        const distance = Math.hypot(shape[0][0] - x, shape[0][1] - y);
        if (distance < (best?.distance ?? reach)) {
          best = { mark, index, distance, row: mark.spec.rows[index] };
        }
      });
    }
    return best;
  }

  // Outline all that stands for this observation, and name it if `name` is given.
  light(row, name) {
    const nodes = [];
    for (const mark of row === null || !this.view ? [] : this.marks.values()) {
      const index = mark.spec.rows?.indexOf(row) ?? -1;
      const shape = index >= 0 && this.shapesOf(mark)[index];
      if (!shape) continue;
      const look = shape.length > 1 ? mark.spec : { kind: "Points", shape: "ring", size: 14 };
      nodes.push(svgNode("path", { d: pathOf(look, [shape.map((at) => this.within(at))]) }));
      if (!name || shape.length > 1) continue;
      const words = shorten(name, this.wordBox.width - 4, this.font);
      const above = { anchor: "middle", offset: [0, 19] };
      const [x, y] = labelPlacer(this.wordBox)(above, shape, textWidth(words, this.font) / 2);
      nodes.push(svgNode("text", { class: "ols-text", x, y }));
      nodes.at(-1).textContent = words;
      name = "";
    }
    if (nodes.length || this.parts.lights.firstChild) this.parts.lights.replaceChildren(...nodes);
  }
}

function chunks(values, size) {
  const parts = [];
  for (let i = 0; i < values.length; i += size) parts.push(values.slice(i, i + size));
  return parts;
}

// Where the corners of a mark now are, in the order of its next spec. New ones start at their goal.
function matched(mark, spec, dimensions) {
  const [before, after] = [mark.spec.rows, spec.rows];
  if (mark.spec.corners !== spec.corners) return spec.at;
  if (!before || !after || spec.kind === "Handle" || same(before, after)) {
    return spec.at.map((end, i) => (end === null ? null : (mark.now[i] ?? end)));
  }
  const size = spec.corners * dimensions;
  const places = new Map(chunks(mark.now, size).map((place, i) => [before[i], place]));
  return chunks(spec.at, size).flatMap((goal, i) => places.get(after[i]) ?? goal);
}

function tickMarks(panel) {
  return ["x", "y"].flatMap((axis) =>
    (panel[axis]?.ticks ?? []).map(([at, text], i, all) => {
      const twins = all.slice(0, i).filter((other) => other[1] === text).length;
      const key = `tick ${axis} ${text} ${twins}`;
      return { kind: "Tick", key, axis, text, at: [at], corners: 1 };
    }),
  );
}

function tickNode() {
  const node = svgNode("g");
  node.append(svgNode("path"), svgNode("text", { class: "ols-muted" }));
  return node;
}

// Dragging handles and turning the camera, by mouse, finger or arrow keys.
import { clamp, dot } from "./dom.js";

export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const KEY_STEP = 8; // pixels
const DEGREES_PER_PIXEL = 0.5;
const reachOf = (event) => (event.pointerType === "mouse" ? 10 : 18);

// How far to go along each way to cover `goal` pixels, by the shortest move within their limits.
function amountsFor(ways, view, goal) {
  const sizes = ways.map(({ way }) => Math.hypot(...way));
  const onScreen = ways.map(({ way }) => [dot(way, view.right), dot(way, view.down)]);
  const amounts = ways.map(() => 0);
  let free = ways.map((_, i) => i);
  for (let pass = 0; pass < ways.length && free.length; pass++) {
    const rest = goal.map((pixels, d) => pixels - dot(amounts, onScreen.map((way) => way[d])));
    const [xs, ys] = [0, 1].map((d) => free.map((i) => onScreen[i][d] / sizes[i]));
    // The ridge keeps this solvable for a single way, or for a plane seen edge on.
    const ridge = 1e-6 * (dot(xs, xs) + dot(ys, ys)) + 1e-30;
    const [xx, xy, yy] = [dot(xs, xs) + ridge, dot(xs, ys), dot(ys, ys) + ridge];
    const area = xx * yy - xy * xy;
    const pull = [(yy * rest[0] - xy * rest[1]) / area, (xx * rest[1] - xy * rest[0]) / area];
    free = free.filter((i, place) => {
      const { value, low = -Infinity, high = Infinity } = ways[i];
      const wanted = amounts[i] + dot([xs[place], ys[place]], pull) / sizes[i];
      amounts[i] = clamp(wanted, low - value, high - value);
      return amounts[i] === wanted;
    });
  }
  return amounts;
}

// Take hold of a handle, as if it stood at `start`. The hold's `move` takes pixels from there.
function grab(view, plot, handle, start = handle.spec.at, also = {}) {
  const { at, key } = handle.spec;
  const jump = start.map((value, d) => value - at[d]);
  const ways = handle.spec.ways.map((way) => {
    const value = way.value + dot(way.way, jump) / dot(way.way, way.way);
    return { ...way, value };
  });
  const hold = { key, start, shift: start.map(() => 0), moved: [0, 0] };
  plot.hold = hold;
  hold.move = (pixels, pace) => {
    const amounts = amountsFor(ways, plot.view, pixels);
    hold.moved = pixels;
    hold.shift = [0, 1, 2].map((d) => dot(amounts, ways.map(({ way }) => way[d] ?? 0)));
    const values = ways.map(({ name, value }, i) => [name, value + amounts[i]]);
    view.report({ ...also, ...Object.fromEntries(values) }, pace);
    view.repaint();
  };
  return hold;
}

function dragHandle(view, plot, hold, from) {
  return (event) => {
    const [x, y] = plot.within(plot.fromClient(event));
    hold.move([x - from[0], y - from[1]], "drag");
  };
}

function turnCamera(view, plot, from) {
  const start = plot.seenFrom;
  const [turnName, tiltName] = plot.panel.camera.controls;
  return (event) => {
    const moved = plot.fromClient(event).map((now, d) => (now - from[d]) * DEGREES_PER_PIXEL);
    const turn = start[0] + moved[0];
    plot.angles = [turn - 360 * Math.round(turn / 360), clamp(start[1] + moved[1], -90, 90)];
    view.report({ [turnName]: plot.angles[0], [tiltName]: plot.angles[1] }, "drag");
    view.repaint();
  };
}

// What a press in a plot takes hold of, as the function that follows the pointer from then on.
function press(view, plot, event) {
  const at = plot.fromClient(event);
  const touched = plot.handles.find(({ node }) => node.contains(event.target));
  const near = plot.observationAt(at, reachOf(event));
  if (near?.mark.spec.grab) {
    const [handle] = plot.handles;
    const row = { [near.mark.spec.grab]: near.row };
    const start = near.mark.spec.at.slice(2 * near.index, 2 * near.index + 2);
    handle.node.focus({ preventScroll: true });
    view.report(row, "step");
    return dragHandle(view, plot, grab(view, plot, handle, start, row), at);
  }
  if (touched) {
    touched.node.focus({ preventScroll: true });
    return dragHandle(view, plot, grab(view, plot, touched), at);
  }
  if (plot.panel.camera) return plot.panel.camera.controls && turnCamera(view, plot, at);
  // A mouse may press anywhere to call a panel's only handle; a finger must be able to scroll past.
  const [only, second] = plot.handles;
  if (!only || second || only.spec.rows || event.pointerType !== "mouse") return null;
  only.node.focus({ preventScroll: true });
  const follow = dragHandle(view, plot, grab(view, plot, only), plot.toPixels(only.spec.at));
  follow(event);
  return follow;
}

function nudge(view, plot, handle, arrow) {
  const hold = plot.hold?.key === handle.spec.key ? plot.hold : grab(view, plot, handle);
  // Far enough to take a slider to its next step.
  const steps = handle.spec.ways.map(({ way, step = 0 }) => {
    const pixels = [dot(way, plot.view.right), dot(way, plot.view.down)];
    return Math.abs(dot(pixels, arrow)) * step;
  });
  const size = Math.max(KEY_STEP, ...steps);
  hold.move(hold.moved.map((pixels, d) => pixels + arrow[d] * size), "step");
}

export function listenToPlots(view) {
  const { picture } = view.parts;
  const plotOf = (event) => view.plots.find(({ svg, view }) => view && svg.contains(event.target));
  let follow = null;

  picture.addEventListener("pointerdown", (event) => {
    const plot = plotOf(event);
    if (!plot || event.button !== 0 || follow) return;
    view.point(plot, plot.observationAt(plot.fromClient(event), reachOf(event))?.row);
    follow = press(view, plot, event);
    if (!follow) return;
    view.isDragging = true;
    plot.svg.setPointerCapture(event.pointerId);
    event.preventDefault();
  });
  picture.addEventListener("pointermove", (event) => {
    if (follow) return follow(event);
    const plot = plotOf(event);
    if (!plot) return;
    const near = plot.observationAt(plot.fromClient(event), reachOf(event));
    plot.svg.toggleAttribute("data-grab", Boolean(near?.mark.spec.grab));
    view.point(plot, near?.row);
  });
  picture.addEventListener("lostpointercapture", () => {
    if (!follow) return;
    follow = null;
    view.isDragging = false;
    view.letGo();
  });
  // A finger on a handle must not scroll the page. Not every browser heeds touch-action within SVG.
  const isHolding = () => follow && view.plots.some((plot) => plot.hold);
  picture.addEventListener("touchstart", (event) => isHolding() && event.preventDefault(), {
    passive: false,
  });
  picture.addEventListener("keydown", (event) => {
    const plot = plotOf(event);
    const handle = plot?.handles.find(({ node }) => node === event.target);
    if (!handle || !ARROWS[event.key]) return;
    event.preventDefault();
    nudge(view, plot, handle, ARROWS[event.key]);
  });
}

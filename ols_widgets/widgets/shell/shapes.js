// The SVG element for each kind of mark, and its path. A shape is a list of points in pixels.
import { setAttributes, svgNode } from "./dom.js";

const pair = ([x, y]) => `${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`;
const polyline = (points) => `M${points.map(pair).join(" ")}`;
const between = ([x0, y0], [x1, y1], share) => [x0 + (x1 - x0) * share, y0 + (y1 - y0) * share];

export const isLineHandle = (spec) => spec.kind === "Handle" && spec.corners > 1;

export function createNode(spec) {
  if (spec.kind === "Text") return svgNode("text");
  if (spec.kind !== "Handle" || isLineHandle(spec)) return svgNode("path");
  const handle = svgNode("g", { tabindex: 0, role: "button" });
  const circles = { "ols-reach": 20, "ols-glow": 11, "ols-knob": 5.5 };
  for (const [name, r] of Object.entries(circles)) {
    handle.append(svgNode("circle", { class: name, r }));
  }
  return handle;
}

const LOOKS = {
  Points: ({ shape, size }) => ({
    "stroke-width": shape === "ring" ? 1.3 : size,
    "stroke-linecap": shape === "square" ? "square" : "round",
  }),
  Line: ({ width, dashed }) => ({
    "stroke-width": width,
    "stroke-dasharray": dashed ? "5 3" : "none",
  }),
  Arrow: (spec) => LOOKS.Line(spec),
  Polygon: () => ({}),
  Text: ({ bold }) => ({ "font-weight": bold ? "bold" : "normal" }),
  Handle: (spec) =>
    isLineHandle(spec) ? {} : { "aria-label": `${spec.name}: drag it, or use the arrow keys` },
};

export function styleNode(node, spec) {
  const kind = isLineHandle(spec) ? "grip" : spec.kind.toLowerCase();
  setAttributes(node, {
    class: `ols-${kind} ols-${spec.role}`,
    "data-key": spec.key,
    style: `--opacity:${spec.opacity}`,
    ...LOOKS[spec.kind](spec),
  });
}

function arrow([start, tip], { width }) {
  const size = Math.hypot(tip[0] - start[0], tip[1] - start[1]);
  if (size < 1) return "";
  // The head is stroked too, so its point stops short by about the stroke's width.
  const point = between(tip, start, Math.min(width / size, 0.3));
  const base = between(tip, start, Math.min((5 + 2 * width) / size, 0.6));
  const side = [(base[1] - point[1]) * 0.36, (point[0] - base[0]) * 0.36];
  const wings = [1, -1].map((sign) => [base[0] + sign * side[0], base[1] + sign * side[1]]);
  return `${polyline([start, base])}${polyline([wings[0], point, wings[1]])}Z`;
}

function dotAt([point], { shape, size }) {
  const r = size / 2;
  return `M${pair(point)}${shape === "ring" ? `m${-r} 0a${r} ${r} 0 1 0 0-.01` : "h.01"}`;
}

const endless = ([a, b]) => polyline([between(a, b, -20), between(a, b, 21)]);
const PATHS = {
  Points: dotAt,
  Line: (points, spec) => (spec.endless ? endless(points) : polyline(points)),
  Arrow: arrow,
  Polygon: (points) => `${polyline(points)}Z`,
  Handle: endless,
};

export function pathOf(spec, shapes) {
  let path = "";
  for (const shape of shapes) if (shape) path += PATHS[spec.kind](shape, spec);
  return path;
}

// Words in a plot: their width, and a place for each that is in the panel and clear of the others.
import { clamp } from "./dom.js";

const TEXT_HEIGHT = 15;
const SIDES = { start: 1, middle: 0, end: -1 };
const ruler = document.createElement("canvas").getContext("2d");

// `font` is as in CSS, such as "bold 13px sans-serif".
export function textWidth(text, font) {
  if (ruler.font !== font) ruler.font = font;
  return ruler.measureText(text).width;
}

// Text cut in the middle to fit.
export function shorten(text, pixels, font) {
  const letters = [...text];
  let cut = text;
  for (let half = letters.length >> 1; half > 0 && textWidth(cut, font) > pixels; half--) {
    cut = `${letters.slice(0, half).join("")}…${letters.slice(-half).join("")}`;
  }
  return cut;
}

// The middle of words that stand at one point, or just beyond the second of two.
function wanted({ anchor, offset }, points, half) {
  const [x, y] = points.at(-1);
  if (points.length === 1) return [x + offset[0] + SIDES[anchor] * half, y - offset[1]];
  const [right, down] = [x - points[0][0], y - points[0][1]];
  const size = Math.max(Math.abs(right), Math.abs(down)) || 1;
  return [x + (right / size) * (half + 13), y + (down / size) * 18];
}

// Gives a function that places one label after another within this box. A label that is in the way
// changes to the other side of its point, or moves up or down, whichever takes it least far.
// None may cover one of the `dots`.
export function labelPlacer({ left, top, width, height }, dots = []) {
  const taken = dots.map(([x, y]) => ({ x, y, half: 5 }));
  const [highest, lowest] = [top + TEXT_HEIGHT / 2, top + height - TEXT_HEIGHT / 2];
  return (spec, points, half) => {
    const goal = wanted(spec, points, half);
    const level = clamp(goal[1], highest, lowest);
    const tries = [goal[0], 2 * points.at(-1)[0] - goal[0]].flatMap((side, isMirrored) => {
      const x = clamp(side, left + half + 2, left + width - half - 2);
      if (isMirrored && x !== side) return [];
      const near = taken.filter((other) => Math.abs(other.x - x) < half + other.half + 2);
      return [level, ...near.flatMap(({ y }) => [y - TEXT_HEIGHT, y + TEXT_HEIGHT])]
        .filter((y) => y >= highest && y <= lowest)
        .filter((y) => near.every((other) => Math.abs(other.y - y) > TEXT_HEIGHT - 0.1))
        .map((y) => ({ x, y, half, cost: Math.abs(y - level) + (isMirrored * TEXT_HEIGHT) / 2 }));
    });
    const best = tries.sort((a, b) => a.cost - b.cost)[0] ?? { x: goal[0], y: level, half };
    taken.push(best);
    return [best.x, best.y];
  };
}

// The controls, the entries of a matrix that can be dragged or typed in, and the numbers to click.
import { ARROWS } from "./pointer.js";

const PIXELS_PER_STEP = 4;
const isPressed = (button) => button.getAttribute("aria-pressed") === "true";
const isTypedIn = (node) => node.matches("input:not([type])");

// Python writes each input's value as an attribute. Show it, unless the user is ahead of Python.
export function showValues(view) {
  for (const input of view.root.querySelectorAll("input[data-name], select")) {
    const value = input.getAttribute("value");
    if (input.value !== value && !isAhead(view, input)) input.value = value;
  }
}

export function isAhead(view, node) {
  if (isTypedIn(node)) return node === view.typingIn;
  const { name } = node.dataset;
  return node === view.sliding || (name !== undefined && view.link.isPending(name));
}

function click(view, button) {
  if (button.dataset.pick) return pick(view, button);
  if ("upload" in button.dataset) return button.nextElementSibling.click();
  const owner = button.closest("[data-name]");
  if (!owner) return;
  if (button.hasAttribute("aria-pressed")) button.setAttribute("aria-pressed", !isPressed(button));
  const chosen = () => [...owner.children].filter(isPressed).map((option) => option.value);
  view.report({ [owner.dataset.name]: owner === button ? isPressed(button) : chosen() }, "jump");
}

function pick(view, button) {
  button.focus({ preventScroll: true });
  view.report({ entry: button.dataset.pick }, "jump");
}

function pickNeighbour(view, button, [right, down]) {
  const cell = button.closest("td");
  const row = cell.closest("table").rows[cell.parentNode.rowIndex + down];
  const next = row?.cells[cell.cellIndex + right]?.querySelector("button");
  if (next) pick(view, next);
}

function submit(view, input) {
  view.typingIn = null;
  view.report({ [input.dataset.name]: input.value }, "jump");
}

function change(view, input) {
  if (input.type === "file" && input.files[0]) view.host.upload(input);
  if (input.matches("select")) submit(view, input);
}

// The function that sets a dial to so many steps from its present value.
function stepper(view, dial) {
  const { name, value, step } = dial.dataset;
  return (steps, pace) => {
    const moved = (Math.round(value / step) + steps) * step;
    view.report({ [name]: Number(moved.toPrecision(12)) }, pace);
  };
}

// A drag to the right or upwards raises a dial. A press that goes nowhere lets one type in it.
function dragDial(view, dial, down) {
  const turn = stepper(view, dial);
  const ended = new AbortController();
  const { signal } = ended;
  let steps = null;
  const follow = (event) => {
    const pixels = event.clientX - down.clientX - (event.clientY - down.clientY);
    const now = Math.trunc(pixels / PIXELS_PER_STEP);
    if (now !== (steps ?? 0)) turn((steps = now), "drag");
  };
  const type = () => {
    if (steps !== null) return;
    dial.focus({ preventScroll: true });
    dial.select();
  };
  dial.addEventListener("pointermove", follow, { signal });
  dial.addEventListener("pointerup", type, { signal });
  dial.addEventListener("lostpointercapture", () => ended.abort(), { signal });
  dial.setPointerCapture(down.pointerId);
  down.preventDefault();
}

function key(view, event) {
  const { target } = event;
  const arrow = ARROWS[event.key];
  if (event.key === "Enter" && target === view.typingIn) {
    submit(view, target);
  } else if (event.key === "Escape" && target === view.typingIn) {
    view.typingIn = null;
    showValues(view);
  } else if (arrow && target.dataset.pick) {
    event.preventDefault();
    pickNeighbour(view, target, arrow);
  } else if (arrow?.[1] && target.matches(".ols-dial")) {
    event.preventDefault();
    stepper(view, target)(-arrow[1], "step");
  }
}

export function listenToInputs(view) {
  const on = (type, listener) => view.root.addEventListener(type, listener);
  on("click", ({ target }) => target.closest("button") && click(view, target.closest("button")));
  on("change", ({ target }) => change(view, target));
  on("keydown", (event) => key(view, event));
  on("input", ({ target }) => {
    if (isTypedIn(target)) view.typingIn = target;
    if (target.type !== "range") return;
    const { name, base } = target.dataset;
    const value = base ? base ** target.valueAsNumber : target.valueAsNumber;
    view.report({ [name]: value }, view.sliding ? "drag" : "step");
  });
  on("focusin", ({ target }) => target.matches(".ols-readout") && target.select());
  on("focusout", ({ target }) => target === view.typingIn && submit(view, target));
  on("pointerdown", (event) => {
    const { target } = event;
    if (target.type === "range") view.sliding = target;
    const isDial = target.matches(".ols-dial") && target !== view.typingIn;
    if (isDial && event.button === 0) dragDial(view, target, event);
  });
  for (const type of ["pointerup", "pointercancel"]) on(type, () => (view.sliding = null));
}

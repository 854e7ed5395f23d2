// Shows the frames that Python draws, and reports drags, clicks and keys as new control values.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const clamp = (value, high) => Math.min(Math.max(value, 0), high);

function render({ model, el }) {
  el.classList.add("ols-view");
  const parts = {};
  for (const name of ["picture", "message", "details"]) {
    parts[name] = el.appendChild(document.createElement("div"));
    parts[name].className = `ols-${name}`;
  }
  parts.message.setAttribute("role", "status");
  const shown = {};
  let drag = null;

  // Setting a trait, unlike sending a message, drops stale values while the kernel is busy.
  function report(values) {
    model.set("gesture", { values, time: performance.now() });
    model.save_changes();
  }

  function place() {
    const handle = drag?.now && el.querySelector(".ols-handle");
    handle?.setAttribute("transform", `translate(${drag.now})`);
  }

  function show() {
    const frame = model.get("frame");
    const focused = el.contains(document.activeElement) && document.activeElement;
    el.classList.toggle("ols-error", frame.is_error);
    parts.message.textContent = frame.message;
    // An error leaves the last picture in place, dimmed, so that the page does not jump.
    for (const name of ["picture", "details"]) {
      const stale = parts[name].classList.toggle("ols-stale", frame.is_error && !frame[name]);
      if (stale || frame[name] === shown[name]) continue;
      const scrolls = [...parts[name].children].map((child) => child.scrollLeft);
      parts[name].innerHTML = shown[name] = frame[name];
      scrolls.forEach((left, i) => left && parts[name].children[i]?.scrollTo(left, 0));
    }
    place();
    if (focused && !focused.isConnected) {
      const table = el.querySelectorAll(".ols-table")[focused.home];
      const again = table?.querySelector(".chosen") ?? el.querySelector(".ols-handle");
      again?.focus({ preventScroll: true });
      if (again) again.home = focused.home;
    }
  }

  function moveHandle(handle, pixel) {
    const now = pixel.map((value, i) =>
      handle.controls[i] ? clamp(value, handle.size[i]) : handle.at[i],
    );
    const values = {};
    handle.controls.forEach((name, i) => {
      const share = now[i] / handle.size[i];
      if (name) values[name] = handle.from[i] + share * (handle.to[i] - handle.from[i]);
    });
    report(values);
    return now;
  }

  function pick(button) {
    button.home = [...el.querySelectorAll(".ols-table")].indexOf(button.closest(".ols-table"));
    button.focus({ preventScroll: true });
    report({ entry: button.dataset.pick.split(" ")[0] });
  }

  el.addEventListener("pointerdown", (event) => {
    const svg = event.target.closest(".ols-picture > svg");
    // A mouse may press anywhere in the panel; a finger must be able to scroll past it.
    const within = event.pointerType === "mouse" ? svg : event.target.closest("g")?.parentNode;
    const handle = within?.querySelector(".ols-handle");
    if (event.button !== 0 || !(handle || svg?.dataset.turn)) return;
    drag = handle
      ? { handle: JSON.parse(handle.dataset.drag), toPanel: handle.parentNode.getScreenCTM().inverse() }
      : { angles: Object.entries(JSON.parse(svg.dataset.turn)), x: event.clientX, y: event.clientY };
    el.setPointerCapture(event.pointerId);
    handle?.focus({ preventScroll: true });
    event.preventDefault();
    follow(event);
  });

  function follow(event) {
    if (drag?.handle) {
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(drag.toPanel);
      drag.now = moveHandle(drag.handle, [x, y]);
      place();
    } else if (drag) {
      const moved = [event.clientX - drag.x, event.clientY - drag.y];
      report(Object.fromEntries(drag.angles.map(([name, at], i) => [name, at + moved[i] / 2])));
    }
  }

  el.addEventListener("pointermove", follow);
  el.addEventListener("lostpointercapture", () => (drag = null));
  el.addEventListener("click", (event) => event.target.dataset.pick && pick(event.target));

  // JupyterLab would use the arrow keys to change cells.
  el.dataset.lmSuppressShortcuts = "true";
  el.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    const { drag: dragged, pick: picked } = event.target.dataset;
    if (!arrow || !(dragged || picked)) return;
    event.preventDefault();
    event.stopPropagation();
    if (dragged) {
      const handle = JSON.parse(dragged);
      moveHandle(handle, handle.at.map((at, i) => at + (arrow[i] * handle.size[i]) / 40));
    } else {
      const cell = event.target.closest("td");
      const row = cell.closest("table").rows[cell.parentNode.rowIndex + arrow[1]];
      const next = row?.cells[cell.cellIndex + arrow[0]]?.querySelector("button");
      if (next) pick(next);
    }
  });

  // Stock sliders give their handle no name, and lose their keys to the notebook's shortcuts.
  function labelControls() {
    for (const control of el.closest(".ols-widget")?.querySelectorAll(".ols-control") ?? []) {
      control.dataset.lmSuppressShortcuts = "true";
      const name = control.querySelector("label")?.textContent;
      for (const part of control.querySelectorAll(".noUi-handle, .widget-readout")) {
        part.setAttribute(part.matches(".noUi-handle") ? "aria-label" : "title", name);
      }
    }
  }

  // Above a long printout the sentence stays in view. An output's own scroll box defeats `sticky`.
  function pin({ target }) {
    if (shown.picture || !target.contains(el)) return;
    const hidden = (target.getBoundingClientRect?.().top ?? 0) - el.getBoundingClientRect().top;
    parts.message.style.top = `${clamp(hidden - 12, parts.details.offsetHeight)}px`;
  }

  const onScreen = new IntersectionObserver(labelControls);
  onScreen.observe(el);
  model.on("change:frame", show);
  show();
  addEventListener("scroll", pin, true);
  return () => {
    onScreen.disconnect();
    removeEventListener("scroll", pin, true);
  };
}

export default { render };

// What is done: on each exercise, in the list of chapters, and on the contents page.
import { forgetAll, recall } from "./store.js";

const isDone = (anchor) => Boolean(recall(anchor).isDone);

function markDone() {
  for (const node of document.querySelectorAll("[data-exercise]")) {
    const done = isDone(node.dataset.exercise);
    node.classList.toggle("done", done);
    for (const tick of node.querySelectorAll(".tick input")) tick.checked = done;
  }
  for (const node of document.querySelectorAll("[data-counts]")) {
    const anchors = node.dataset.counts.split(" ");
    const count = anchors.filter(isDone).length;
    node.textContent = `${count} of ${anchors.length} done`;
    node.dataset.share = count === anchors.length ? "all" : count ? "some" : "none";
  }
}

export function showProgress() {
  markDone();
  // Work may be done here, in another tab, or in a page that the Back button has just left.
  for (const type of ["work", "storage", "pageshow"]) addEventListener(type, markDone);
  document.getElementById("forget")?.addEventListener("click", () => {
    if (confirm("Remove all your answers and ticks from this browser?")) forgetAll();
  });
}

// Brings a page to life. Python starts only where something needs it.
import { showExercises } from "./exercises.js";
import { showSearch } from "./find.js";
import { showProgress } from "./progress.js";
import { python } from "./python.js";
import { showWidgets } from "./widgets.js";

// The head of each page sets the theme, before anything is painted.
document.getElementById("theme")?.addEventListener("click", () => {
  const { dataset } = document.documentElement;
  dataset.jpThemeLight = dataset.jpThemeLight === "false";
  try {
    localStorage.setItem("ols-book:light", dataset.jpThemeLight);
  } catch {} // Then the choice holds for this page alone.
});
document.getElementById("chapters")?.addEventListener("click", ({ target, currentTarget }) => {
  if (target.closest("a")) currentTarget.togglePopover(false);
});

// The keyboard must reach what scrolls sideways, and need not stop at what does not.
function markScrollers() {
  for (const node of document.querySelectorAll("main :is(pre, table, .output):not(.ols-view *)")) {
    const scrolls = node.scrollWidth > node.clientWidth || node.scrollHeight > node.clientHeight;
    if (scrolls) node.tabIndex = 0;
  }
}
for (const type of ["load", "resize", "toggle"]) addEventListener(type, markScrollers, true);

showExercises();
showWidgets(); // last of what takes up room, since it may scroll to a widget
showProgress();
showSearch();
if (document.querySelector(".widget[data-state], .answer")) python.start();

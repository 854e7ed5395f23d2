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
  localStorage.setItem("ols-book:light", dataset.jpThemeLight);
});
document.getElementById("chapters")?.addEventListener("click", ({ target, currentTarget }) => {
  if (target.closest("a")) currentTarget.togglePopover(false);
});

showExercises();
showWidgets(); // last of what takes up room, since it may scroll to a widget
showProgress();
showSearch();
if (document.querySelector(".widget[data-state], .answer")) python.start();

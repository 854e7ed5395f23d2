// A text area as a small box for code. Tab is left alone, so that the keyboard can get out of it.

export function fitToCode(box) {
  box.parentNode.style.minHeight = `${box.parentNode.offsetHeight}px`; // or the page may scroll
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight + 2}px`;
  box.parentNode.style.minHeight = "";
}

// Unlike a change of `value`, this can be undone with Ctrl+Z.
const type = (text) => document.execCommand("insertText", false, text);

function newLine(box) {
  const line = box.value.slice(0, box.selectionStart).split("\n").at(-1);
  const indent = line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? "    " : "");
  return type(`\n${indent}`);
}

// A click on a blank selects it, so that typing replaces the dots.
function selectBlank(box) {
  const { value, selectionStart, selectionEnd } = box;
  const blanks = [...value.matchAll(/\.\.\.$/gm)].map(({ index }) => index);
  const start = blanks.find((at) => at <= selectionStart && selectionEnd <= at + 3);
  if (start !== undefined) box.setSelectionRange(start, start + 3);
}

export function makeEditor(box, run) {
  box.addEventListener("input", () => fitToCode(box));
  addEventListener("resize", () => fitToCode(box));
  box.addEventListener("click", () => selectBlank(box));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    if (event.shiftKey || event.ctrlKey || event.metaKey) {
      event.preventDefault();
      run();
    } else if (newLine(box)) {
      event.preventDefault();
    }
  });
}

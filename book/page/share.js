// The dialog that gives a link to a widget as it now stands, and the HTML that embeds it.

export function share(figure, state) {
  const dialog = document.getElementById("share");
  const fragment = `#${figure.id}${state && "?"}${state}`;
  const frame = document.createElement("iframe");
  frame.src = new URL(figure.dataset.embed + fragment, location).href;
  frame.title = `${figure.id}, from ${document.title}`;
  frame.width = "100%";
  frame.height = Math.ceil(figure.offsetHeight / 20) * 20 + 60;
  frame.allow = "fullscreen";
  frame.style.border = "0";
  dialog.querySelector("[name=link]").value = new URL(fragment, location).href;
  dialog.querySelector("[name=embed]").value = frame.outerHTML;
  for (const button of dialog.querySelectorAll("[data-copies]")) {
    button.textContent = "Copy";
    button.onclick = () => copy(button, dialog.querySelector(`[name=${button.dataset.copies}]`));
  }
  dialog.showModal();
}

// There is no clipboard without HTTPS, and then the text is at least selected.
async function copy(button, field) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected";
  }
}

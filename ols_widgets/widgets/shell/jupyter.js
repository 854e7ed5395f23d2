// Jupyter as the host, by way of anywidget.
import { mount } from "./view.js";

// JupyterLab would take plain keys for its commands, such as the arrows to change cells. A widget
// keeps those, and passes on chords such as Ctrl+S and Shift+Enter.
function shareKeys(el, event) {
  if (!el.closest(".ols-widget")?.contains(event.target)) return;
  const runsCell = event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.altKey);
  const isOurs = !(event.ctrlKey || event.metaKey || runsCell);
  event.target.toggleAttribute("data-lm-suppress-shortcuts", isOurs);
  if (runsCell) el.closest(".jp-Cell")?.focus({ preventScroll: true });
}

// Give a chosen file to the stock FileUpload control, as its own view would.
async function upload(model, input) {
  const [file] = input.files;
  const control = await model.widget_manager.get_model(input.dataset.model);
  const { name, type, size, lastModified } = file;
  const content = await file.arrayBuffer();
  control.set("value", [{ name, type, size, content, last_modified: lastModified }]);
  control.save_changes();
  input.value = "";
}

function render({ model, el }) {
  const view = mount(el, {
    send: (gesture) => model.send(gesture),
    upload: (input) => upload(model, input),
    waiting: "Waiting for Python. If it has stopped, run the cell again.",
  });
  const show = () => view.show(JSON.parse(model.get("frame")));
  const onKey = (event) => shareKeys(el, event);
  model.on("change:frame", show);
  addEventListener("keydown", onKey, true);
  show();
  return () => {
    removeEventListener("keydown", onKey, true);
    view.close();
  };
}

export default { render };

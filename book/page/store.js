// What the browser keeps of each exercise: its `code`, the last `report`, `isDone`, a drill's `seed`.
// Readers' work is stored under these keys, so later editions must go on reading them.

const PREFIX = "ols-book:exercise:";
const unsaved = new Map(); // for a browser that refuses storage, as some do within a frame

export function recall(anchor) {
  try {
    return unsaved.get(anchor) ?? JSON.parse(localStorage.getItem(PREFIX + anchor)) ?? {};
  } catch {
    return {};
  }
}

// False if the changes will not outlast the page.
export function remember(anchor, changes) {
  const record = { ...recall(anchor), ...changes };
  try {
    localStorage.setItem(PREFIX + anchor, JSON.stringify(record));
    unsaved.delete(anchor);
  } catch {
    unsaved.set(anchor, record);
  }
  dispatchEvent(new Event("work"));
  return !unsaved.has(anchor);
}

export function forgetAll() {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(PREFIX)) localStorage.removeItem(key);
  }
  dispatchEvent(new Event("work"));
}

// The page's line to its worker. `state` is "waking", "live" or "failed", and "change" tells of it.

export class Stopped extends Error {}

class Python extends EventTarget {
  state = "waking";
  reason = ""; // why it failed
  #waiting = new Map(); // by id, how to settle each call
  #count = 0;
  #worker = null;

  // "start" tells widgets to open themselves in the new worker.
  start() {
    this.#become("waking");
    try {
      this.#worker = newWorker();
    } catch (error) {
      return this.#fail(error.message);
    }
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = (event) => this.#fail(event.message || "its script was not loaded");
    this.dispatchEvent(new Event("start"));
  }

  // Running code can be stopped only by ending its worker, on a host that sets no special headers.
  restart() {
    this.#end();
    this.start();
  }

  // Settles when Python is live, or has failed.
  async awake() {
    while (this.state === "waking") {
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    }
  }

  // Calls a function in in_page/, such as "widgets.move". It throws Stopped if the worker ends.
  call(...question) {
    if (!this.#worker) return Promise.reject(new Stopped());
    const id = ++this.#count;
    this.#worker.postMessage({ id, question: JSON.stringify(question) });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  #receive({ isReady, failure, id, answer, error, isFatal }) {
    if (isReady) return this.#become("live");
    if (failure) return this.#fail(failure);
    const { resolve, reject } = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (answer) resolve(JSON.parse(answer));
    else reject(new Error(lastLine(error)));
    if (isFatal) this.restart();
  }

  #fail(cause) {
    this.reason = `Python could not start: ${lastLine(cause).replace(/\.$/, "")}.`;
    this.#end();
    this.#become("failed");
  }

  #end() {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = null;
    for (const { reject } of this.#waiting.values()) reject(new Stopped());
    this.#waiting.clear();
  }

  #become(state) {
    this.state = document.documentElement.dataset.python = state;
    this.dispatchEvent(new Event("change"));
  }
}

const lastLine = (text) => text.trim().split("\n").at(-1);

function newWorker() {
  if (location.protocol === "file:") throw new Error("the book must be opened from a web server");
  if (!window.WebAssembly) throw new Error("WebAssembly is switched off in this browser");
  return new Worker(document.body.dataset.worker, { type: "module" });
}

export const python = new Python();

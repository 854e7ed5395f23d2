// Python, off the page's thread. It answers each message in turn, by in_page/host.py.
import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";

// The page then ends this worker, so what is returned never settles.
function fail(error) {
  postMessage({ failure: String(error.message ?? error) });
  return new Promise(() => {});
}

// Left to itself, Pyodide would wait for ever after some failures, and not name others.
const [download, instantiate] = [fetch, WebAssembly.instantiateStreaming];
WebAssembly.instantiateStreaming = (...given) => instantiate(...given).catch(fail);
self.fetch = async (address, options) => {
  const file = String(address).split("/").at(-1);
  const response = await download(address, options).catch(() => null);
  if (!response) return fail(`the connection failed during the download of ${file}`);
  if (!response.ok) return fail(`the site answers ${response.status} for ${file}`);
  // Some hosts do not know this type, and browsers insist on it.
  const headers = { "Content-Type": "application/wasm" };
  const isMislabelled = response.headers.get("Content-Type") !== headers["Content-Type"];
  return file.endsWith(".wasm") && isMislabelled ? new Response(response.body, { headers }) : response;
};

async function start() {
  const [pyodide, packages] = await Promise.all([
    loadPyodide({ createPyodideModule, indexURL: new URL(".", import.meta.url).href }),
    fetch("packages.zip").then((response) => response.arrayBuffer()),
  ]);
  pyodide.unpackArchive(packages, "zip");
  return pyodide.pyimport("book.in_page.host").answer;
}

const started = start();
started.then(() => postMessage({ isReady: true }), fail);

onmessage = async ({ data: { id, question } }) => {
  const answer = await started;
  try {
    postMessage({ id, answer: answer(question) });
  } catch (error) {
    postMessage({ id, error: error.message, isFatal: Boolean(error.pyodide_fatal_error) });
  }
};

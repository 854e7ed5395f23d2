// Python, off the page's thread. It answers each message in turn, by in_page/host.py.
import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";

const fail = (error) => postMessage({ failure: String(error.message ?? error) });

function whole(response) {
  if (response.ok) return response;
  throw new Error(`the site answers ${response.status} for ${response.url.split("/").at(-1)}`);
}

// Pyodide would wait for ever if this step failed, as it does where a host mislabels the file.
const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = async (pending, imports) => {
  const headers = { "Content-Type": "application/wasm" };
  try {
    const response = whole(await pending);
    const isLabelled = response.headers.get("Content-Type") === headers["Content-Type"];
    return await instantiate(isLabelled ? response : new Response(response.body, { headers }), imports);
  } catch (error) {
    fail(error);
    throw error;
  }
};

async function start() {
  const [pyodide, packages] = await Promise.all([
    loadPyodide({ createPyodideModule, indexURL: new URL(".", import.meta.url).href }),
    fetch("packages.zip").then((response) => whole(response).arrayBuffer()),
  ]);
  pyodide.setStdin({ stdin: () => null });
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

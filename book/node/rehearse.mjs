// Runs in_page/rehearsal.py under Pyodide, as a browser would, and saves the archives it compiles.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";

process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

const { loadPyodide } = createRequire(`${process.cwd()}/`)("pyodide");
const pyodide = await loadPyodide({ stdout: () => {} });
const bytesOf = (path) => new Uint8Array(readFileSync(path));
pyodide.unpackArchive(bytesOf("packages.zip"), "zip");
const { answer } = pyodide.pyimport("book.in_page.host");
const reply = answer(await text(process.stdin));

const { compiled } = pyodide.pyimport("book.in_page.rehearsal");
for (const path of ["packages.zip", "node_modules/pyodide/python_stdlib.zip"]) {
  writeFileSync(path, compiled(pyodide.toPy(bytesOf(path))).toJs());
}
console.log(reply);

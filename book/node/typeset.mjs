// Typesets the formulas of a list of pages, so that a reader's browser has none to work out.
import { createRequire } from "node:module";
import { json } from "node:stream/consumers";

const MathJax = await createRequire(`${process.cwd()}/`)("mathjax").init({
  loader: { load: ["input/tex", "output/svg", "a11y/assistive-mml"] },
  tex: {
    packages: { "[-]": ["noundefined"] },
    formatError(jax, error) {
      console.error(`${error.message}, in the formula ${jax.latex}`);
      process.exit(1);
    },
  },
  svg: { fontCache: "global", linebreaks: { inline: false } },
});
const { adaptor, output } = MathJax.startup;
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };
const UNUSED = / (data-latex(-item)?|data-mjx-texclass|xmlns(:xlink)?|focusable)="[^"]*"/g;

async function formula(escaped, display) {
  const tex = escaped.replace(/&\w+;/g, (entity) => ENTITIES[entity]);
  return adaptor.outerHTML(await MathJax.tex2svgPromise(tex, { display })).replace(UNUSED, "");
}

async function typeset(page) {
  output.fontCache.clearCache();
  const [first, ...rest] = page.split(/<tex-(inline|display)>(.*?)<\/tex-\1>/s);
  let html = first;
  while (rest.length) {
    const [kind, tex, after] = rest.splice(0, 3);
    html += (await formula(tex, kind === "display")) + after;
  }
  const glyphs = `<svg style="display:none">${adaptor.outerHTML(output.fontCache.getCache())}</svg>`;
  return html.replace("<!-- glyphs -->", () => glyphs);
}

const pages = [];
for (const page of await json(process.stdin)) pages.push(await typeset(page));
console.log(JSON.stringify({ pages, styles: adaptor.textContent(MathJax.svgStylesheet()) }));

// The search page, on the entries that search.py writes.

const MOST_RESULTS = 40;
const AROUND = 70; // letters shown before the first match

// As one would type it, letter for letter, so that places in it are places in the original.
const typed = (text) =>
  text.replace(/[^\0-\x7f]/g, (sign) => ({ "′": "'", "’": "'", "−": "-" })[sign] ?? plain(sign));
const plain = (sign) => sign.normalize("NFKD")[0];
const folded = (text) => typed(text).toLowerCase();

// What a reader may type, and what the chapters have for it.
const OTHER_WORDS = [
  [/\br ?[-^]? ?(2|squared?)\b/g, "r2"],
  [/\bheteros[ck]edastic\w*/g, "white's"],
  [/\bhomos[ck]edastic\w*/g, "homoskedastic"],
  [/\b(multi-?)?collinear\w*/g, "collinear"],
  [/\bdumm(y|ies)( variables?)?/g, "dumm"],
];

function wordsOf(query) {
  const ours = OTHER_WORDS.reduce((text, [theirs, word]) => text.replace(theirs, word), folded(query));
  return ours.split(/\s+/).filter(Boolean);
}

// Zero unless every word occurs. A title counts most, and then the words together.
function score(entry, words) {
  const [title, text] = [folded(entry.title), folded(entry.text)];
  const chapter = folded(entry.chapter);
  if (!words.every((word) => [title, text, chapter].some((part) => part.includes(word)))) return 0;
  const inTitle = words.filter((word) => title.includes(word)).length;
  const together = text.split(words.join(" ")).length - 1;
  return 1 + 5 * inTitle + Math.min(together, 8);
}

function excerpt({ text }, words) {
  const searched = folded(text);
  const phrase = [words.join(" "), ...words].find((word) => searched.includes(word)) ?? "";
  const at = searched.indexOf(phrase);
  const start = at > AROUND ? text.indexOf(" ", at - AROUND) : 0;
  const end = at + phrase.length;
  const after = text.slice(end).match(/^.{0,130}\S*/)[0];
  const mark = Object.assign(document.createElement("mark"), { textContent: text.slice(at, end) });
  const more = end + after.length < text.length ? " …" : "";
  return [start ? "…" : "", text.slice(start, at), mark, after, more];
}

function resultNode(entry, words) {
  const item = document.getElementById("result").content.cloneNode(true);
  Object.assign(item.querySelector("a"), { href: entry.address, textContent: entry.title });
  item.querySelector("small").textContent = entry.chapter;
  item.querySelector("p").append(...excerpt(entry, words));
  return item;
}

function showResults(query) {
  const words = wordsOf(query);
  const scored = words.length ? bookIndex.map((entry) => [score(entry, words), entry]) : [];
  const found = scored.filter(([points]) => points).sort((a, b) => b[0] - a[0]);
  const nodes = found.slice(0, MOST_RESULTS).map(([, entry]) => resultNode(entry, words));
  const count = found.length ? `${found.length} found.` : "Nothing has all of these words.";
  document.getElementById("results").replaceChildren(...nodes);
  document.getElementById("count").textContent = words.length ? count : "";
}

export function showSearch() {
  if (!window.bookIndex) return;
  const field = document.querySelector("[name=q]");
  // The words stay in the fragment, which a browser does not send to the host.
  field.value = new URLSearchParams(location.hash.slice(1)).get("q") ?? "";
  field.oninput = () => {
    history.replaceState(null, "", `#${new URLSearchParams({ q: field.value })}`);
    showResults(field.value);
  };
  field.focus();
  showResults(field.value);
}

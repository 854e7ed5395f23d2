// Small helpers for elements and numbers.

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
  }
  return node;
}

export function svgNode(name, attributes = {}) {
  return setAttributes(document.createElementNS("http://www.w3.org/2000/svg", name), attributes);
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

const written = new WeakMap();

// Change an element's inside to this HTML, keeping its elements and so the focus and the scroll.
// Elements for which `isHeld` is true are left as they are.
export function setHtml(node, html, isHeld) {
  if (written.get(node) === html && !isHeld) return;
  written.set(node, html);
  const model = document.createElement("template");
  model.innerHTML = html;
  morphChildren(node, model.content, isHeld);
}

function morphChildren(node, model, isHeld) {
  const wanted = [...model.childNodes];
  while (node.childNodes.length > wanted.length) node.lastChild.remove();
  wanted.forEach((child, i) => {
    const old = node.childNodes[i];
    if (!old) node.append(child);
    else if (old.nodeName !== child.nodeName) old.replaceWith(child);
    else if (!old.isEqualNode(child)) morph(old, child, isHeld);
  });
}

function morph(node, model, isHeld) {
  if (node.nodeType === Node.TEXT_NODE) {
    node.data = model.data;
  } else if (!isHeld?.(node)) {
    for (const name of node.getAttributeNames()) {
      if (!model.hasAttribute(name)) node.removeAttribute(name);
    }
    setAttributes(node, Object.fromEntries([...model.attributes].map((a) => [a.name, a.value])));
    morphChildren(node, model, isHeld);
  }
}

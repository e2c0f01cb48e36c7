// Builds elements. Strings become text nodes, so nobody's text is ever read as markup.

const SVG = new Set(["svg", "g", "path", "line", "circle", "text"]);

/** h("button.primary", {onclick}, "Go"). Names that start with -- are style properties. */
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Replaces the children. The focus passes to the new element that has the old one's name. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.name;
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child || child === 0) fragment.append(child);
  element.replaceChildren(fragment);
  if (focused) element.querySelector(`[name="${CSS.escape(focused)}"]`)?.focus();
  return element;
}

/** A text, with each of some spans in order wrapped by `mark`. */
export function marked(text, spans, mark) {
  let done = 0;
  const pieces = spans.flatMap((span) => {
    if (span.start < done) return [];
    const before = text.slice(done, span.start);
    done = span.end;
    return [before, mark(span, text.slice(span.start, span.end))];
  });
  return [...pieces, text.slice(done)];
}

/** A text area over a copy of its text, in which spans can be marked. */
export function markable(properties) {
  const input = h("textarea", { spellcheck: "false", rows: 1, dir: "auto", ...properties });
  const copy = h(".copy", { "aria-hidden": "true", dir: "auto" });
  const show = (spans, mark) => fill(copy, marked(input.value, spans, mark), "\u200b");
  return { element: h(".markable", null, copy, input), input, show };
}

export function slider(label, properties, format) {
  const input = h("input", { type: "range", ...properties });
  const output = h("span.value");
  const show = () => {
    output.textContent = format(+input.value);
    input.setAttribute("aria-valuetext", output.textContent);
  };
  input.addEventListener("input", show);
  show();
  return { element: h("label.slider", null, h("span", null, label), input, output), input };
}

export const bar = (share, kind = "") => h(`span.bar.${kind}`, { "--share": share });
export const key = (name) => h("kbd", { "aria-hidden": "true" }, name);
export const note = (title, ...text) => h(".note", null, h("h2", null, title), h("p", null, text));

export function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return share < 1 && share > 0.9995 ? ">99.9%" : `${+(100 * share).toFixed(1)}%`;
}

/** Two significant digits, with a power of ten if the number is far from 1. */
export function figure(value) {
  if (!value || (value >= 0.001 && value < 1e4)) return (+value.toPrecision(2)).toLocaleString("en");
  const [digits, power] = value.toExponential(0).split("e");
  return [`${digits}×10`, h("sup", null, String(+power).replace("-", "−"))];
}

let fading;
export function toast(message) {
  const element = fill(document.getElementById("toast"), message);
  clearTimeout(fading);
  fading = setTimeout(() => fill(element), 6000);
}

// The Classify view: a row's probabilities, with its words and cells shaded by their evidence.

import { bar, fill, h, markable, note, percent } from "./dom.js";
import { call, latest } from "./server.js";
import { t } from "./strings.js";

const [CLASSES, WEIGHTS, TELLING_CLASSES] = [8, 8, 60]; // that are shown

export function classify(about) {
  if (!about.classify) {
    return h(".card", null, note(t.noModel, t.startWith, h("code", null, "likelier serve --classifier MODEL")));
  }
  const view = h("section.classify");
  call("classifier").then((model) => build(view, model));
  return view;
}

function build(view, { columns, telling }) {
  const fields = columns.map(field);
  const panel = h("aside.card.panel", { "aria-label": t.why });
  const legend = h(".toolbar.below");
  const row = () => Object.fromEntries(fields.map(({ name, input }) => [name, input.value || null]));

  const update = latest(
    async () => {
      const sent = row();
      const why = await call("classify", { row: sent });
      const cellWeight = (name) =>
        why.evidence.filter((item) => item.column.split(" | ")[0] === name).reduce((sum, item) => sum + item.weight, 0);
      for (const { name, input, show } of fields) {
        if ((input.value || null) !== sent[name]) continue; // a newer answer is on its way
        show(why.spans.filter((span) => span.column === name), cellWeight(name));
      }
      fill(panel, result(why, columns));
      fill(legend, h("span.legend", null, h("mark", shade(2), t.speaksFor(why.prediction)), h("mark", shade(-2), t.speaksFor(why.rival))));
    },
    (error) => fill(panel, note(t.failed, error.message)),
  );

  const [texts, cells] = [true, false].map((is) => fields.filter((f) => f.isText === is).map((f) => f.element));
  fill(
    view,
    h(".card.sheet", { oninput: update }, h(".form", null, texts, cells.length > 0 && h(".cells", null, cells)), legend),
    panel,
    telling.length > 0 && h(".card.telling", null, h("h2", null, t.telling), h(".classes", null, telling.slice(0, TELLING_CLASSES).map(tellingWords))),
  );
  fields.find((f) => f.isText)?.input.focus();
  update();
}

/** Weights are in nats. A shade is half as deep as it gets at 1. */
function shade(weight) {
  const depth = Math.abs(weight) / (Math.abs(weight) + 1);
  return { "--tint": `var(--${weight < 0 ? "against" : "for"})`, "--depth": `${Math.round(55 * depth)}%` };
}

const signed = (weight) => (weight < 0 ? "−" : "+") + Math.abs(weight).toFixed(2);

function field({ name, kind, values }, number) {
  if (kind === "text") {
    const { element, input, show } = markable({ placeholder: t.typeHere });
    input.oninput = () => show([]);
    const shaded = (spans) => show(spans, (span, word) => h("mark", shade(span.weight), word));
    return { name, input, isText: true, show: shaded, element: h("label", null, h("span", null, name), element) };
  }
  const list = `values-${number}`;
  const input = h("input", { list, placeholder: t.missing, autocomplete: "off", type: kind === "numeric" && "number", step: "any" });
  const options = h("datalist", { id: list }, values.map((value) => h("option", { value })));
  const amount = h("small");
  const show = (_, weight) => {
    for (const entry of Object.entries(shade(weight))) input.style.setProperty(...entry);
    fill(amount, Math.abs(weight) >= 0.005 && signed(weight));
  };
  return { name, input, isText: false, show, element: h("label", null, h("span", null, name, amount), input, options) };
}

function result(why, columns) {
  const isText = (name) => columns.some((column) => column.name === name && column.kind === "text");
  const items = why.evidence.filter((item) => Math.abs(item.weight) >= 0.005);
  const rest = items.slice(WEIGHTS).reduce((sum, item) => sum + item.weight, 0);
  const weights = [
    [t.prior, why.prior],
    ...items.slice(0, WEIGHTS).map((item) => [isText(item.column) ? item.value : `${item.column} = ${item.value}`, item.weight]),
    ...(items.length > WEIGHTS ? [[t.theRest, rest]] : []),
  ];
  const largest = Math.max(1, ...weights.map(([, weight]) => Math.abs(weight)));
  const kind = (label) => (label === why.prediction ? "for" : label === why.rival ? "against" : "");
  return [
    h(".verdict", { role: "status" }, h("h2", null, String(why.prediction)), h("p", null, t.likeliest(percent(why.probabilities[0].probability)))),
    h("table.rows", null, why.probabilities.slice(0, CLASSES).map((item) =>
      line(String(item.class), bar(item.probability, kind(item.class)), percent(item.probability)),
    )),
    h("h3", null, t.weights),
    h("p.hint", null, t.weightsText(why.prediction, why.rival)),
    h("table.rows", null, weights.map(([name, weight]) =>
      line(name, bar(Math.abs(weight) / largest, weight < 0 ? "signed.against" : "signed.for"), signed(weight)),
    )),
    why.warnings.map((text) => h("p.decision.left", null, text)),
  ];
}

const line = (name, ...cells) => h("tr", null, h("th", { scope: "row", title: name }, name), cells.map((cell) => h("td", null, cell)));

function tellingWords({ class: label, words }) {
  const rows = words.map(({ value, weight }) => line(value, bar(weight / words[0].weight), signed(weight)));
  return h("div", null, h("h3", null, String(label)), h("table.rows", null, rows));
}

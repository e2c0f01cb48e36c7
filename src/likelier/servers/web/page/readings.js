// A finding's readings, as bars of prior × likelihood × context, and what decided.

import { bar, figure, h, percent } from "./dom.js";
import { t } from "./strings.js";

const DECADES = 8; // that a factor's bar spans
const OFFERED = 4;

/** The words that may replace a finding, in the order of their number keys. */
export function offers(finding) {
  const likely = finding.suggestions.filter((offer, i) => i < 2 || offer.probability >= 0.005);
  return likely.slice(0, OFFERED).map((offer) => offer.word);
}

export const shown = (word) => (word === "" ? t.nothing : word);

export function heading(finding) {
  const [meant] = offers(finding);
  return h(
    ".verdict",
    null,
    h("h2", null, h("del", null, finding.word), meant != null && [" → ", h("ins", null, shown(meant))]),
    h("p", null, t.wrong(percent(finding.probability))),
  );
}

export function readings(finding, choose) {
  const words = offers(finding);
  const rows = finding.explanation?.readings.filter(
    (row) => row.word === finding.word || words.includes(row.word),
  ) ?? finding.suggestions.slice(0, words.length).map((s) => ({ ...s, posterior: s.probability }));
  const factors = ["prior", "likelihood", "context", "document"].filter((name) =>
    rows.some((row) => name in row && (name !== "document" || Math.abs(row[name] - 1) > 0.005)),
  );
  const cell = (row, name) => {
    const behind = Math.log10(Math.max(...rows.map((other) => other[name])) / row[name]);
    return h("td", null, bar(Math.max(1 - behind / DECADES, 0), name), figure(row[name]));
  };
  const label = (row) =>
    row.word === finding.word
      ? h("span.typed", null, row.word, h("small", null, t.asTyped))
      : h("button.offer", { name: `offer ${words.indexOf(row.word)}`, onclick: () => choose(row.word) }, shown(row.word));
  const sign = (i) => (i === 0 ? "" : i < factors.length ? "×" : "=");
  return [
    rows.length > 0 && h(
      "table.readings",
      null,
      h("thead", null, h("tr", null, [...factors, "posterior"].map((name, i) =>
        h(`th.${name}`, { scope: "col", title: t.meanings[name], "data-sign": sign(i) }, t[name]),
      ))),
      rows.map((row) => h(
        "tbody",
        null,
        h("tr", null, h("th", { scope: "rowgroup", colspan: factors.length + 1 }, label(row))),
        h(
          "tr",
          null,
          factors.map((name) => cell(row, name)),
          h("td.share", null, bar(row.posterior, "posterior"), percent(row.posterior)),
        ),
      )),
    ),
    factors.length > 0 && h("p.hint", null, t.scales),
    h(`p.decision.${finding.correction == null ? "left" : "sure"}`, null, decision(finding)),
  ];
}

function decision({ explanation, correction, obstacle, rule }) {
  const verdict = h("strong", null, obstacle ? t.unsafe : correction == null ? t.unsure : t.sure);
  if (obstacle) return [verdict, " ", t.because(obstacle)];
  if (!explanation) return [verdict, " ", rule === "misspelling" ? t.bySettings : t.byRule(rule)];
  if (explanation.cost === null) return [verdict];
  const { cost, gain, loss } = explanation;
  if (correction == null && gain > loss) return [verdict, " ", t.otherWord];
  const rounded = (value) => (value < 0.001 ? "<0.001" : +value.toPrecision(3));
  return [verdict, " ", t.costs(...[cost, gain, loss].map(rounded))];
}

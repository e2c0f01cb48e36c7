// The Calculators view: Bayes' rule as areas, and the birthday curve beside its simulation.

import { fill, h, percent, slider } from "./dom.js";
import { call, latest } from "./server.js";
import { t } from "./strings.js";

const PEOPLE = 10_000;
const TRIALS = 500;
const DAYS = [12, 52, 100, 365, 1000, 10_000];

export function calculators() {
  return h("section.calculators", null, bayes(), birthday());
}

const headline = (value, text) => h(".verdict", { role: "status" }, h("h2", null, value), h("p", null, text));

function bayes() {
  const rate = (name, value, step) =>
    slider(t[name], { min: step, max: 1 - step, step, value, oninput: () => update() }, percent);
  const rates = {
    prevalence: rate("prevalence", 0.1, 0.001),
    sensitivity: rate("sensitivity", 0.9, 0.001),
    specificity: rate("specificity", 0.85, 0.001),
  };
  const result = h(
    "select",
    { "aria-label": t.result, onchange: () => update() },
    ["positive", "negative"].map((value) => h("option", { value }, t[value])),
  );
  const square = h(".square", { role: "img", "aria-label": t.squareText }, h(".ill", null, h("span")), h(".well", null, h("span")));
  const [answer, key] = [h("div"), h("ul.areas")];

  const update = latest(async () => {
    const sent = Object.fromEntries(Object.entries(rates).map(([name, { input }]) => [name, +input.value]));
    const { condition: ill, "no condition": well } = await call("bayes", { ...sent, result: result.value });
    const sizes = { prior: ill.prior, ill: ill.likelihood, healthy: well.likelihood };
    for (const [name, size] of Object.entries(sizes)) square.style.setProperty(`--${name}`, size);
    const [a, b] = [ill, well].map(({ joint }) => (+(joint * PEOPLE).toFixed(1)).toLocaleString("en"));
    fill(answer, headline(percent(ill.posterior), t.posteriorText(a, b)));
    const product = (row) => h("small", null, `${percent(row.prior)} × ${percent(row.likelihood)}`);
    fill(key, h("li.ill", null, t.withIt(a), product(ill)), h("li.well", null, t.withoutIt(b), product(well)));
  });
  update();
  return h(
    ".card",
    null,
    h(".toolbar", null, h("h1", null, t.bayes), result),
    h(".figure", null, answer, square, key),
    h(".controls", null, Object.values(rates).map(({ element }) => element)),
  );
}

function birthday() {
  let [seed, last] = [0, null];
  const group = slider(t.group, { min: 2, max: 200, value: 23, oninput: () => update() }, String);
  const days = slider(t.days, { max: DAYS.length - 1, value: DAYS.indexOf(365), oninput: () => update() }, (i) => DAYS[i].toLocaleString("en"));
  const [answer, chart] = [h("div"), h(".chart")];
  const draw = () => last && chart.clientWidth && fill(chart, plot(last, chart.clientWidth, chart.clientHeight));

  const update = latest(async () => {
    last = await call("birthday", { n: +group.input.value, days: DAYS[days.input.value], trials: TRIALS, seed });
    const { n, exact, matches, trials } = last.group;
    fill(answer, headline(percent(exact), t.birthdayText(n, matches, trials)));
    draw();
  });
  function again() {
    seed += 10_000;
    update();
  }
  new ResizeObserver(draw).observe(chart);
  update();
  return h(
    ".card",
    null,
    h(".toolbar", null, h("h1", null, t.birthday), h("button", { onclick: again }, t.simulate)),
    h(".figure", null, answer, chart, h("ul.areas", null, h("li.ill", null, t.exact), h("li.well", null, t.simulated(TRIALS)))),
    h(".controls", null, group.element, days.element),
  );
}

function plot({ curve, points, group }, width, height) {
  const most = curve.at(-1)[0];
  const x = (n) => 40 + ((width - 52) * n) / most;
  const y = (p) => height - 24 - (height - 32) * p;
  const rule = (kind, x1, y1, x2, y2) => h(`line.${kind}`, { x1, y1, x2, y2 });
  const step = [1, 2, 5, 10, 20, 50, 100, 200].find((size) => most / size <= 8);
  const ticks = Array.from({ length: Math.floor(most / step) + 1 }, (_, i) => i * step);
  const path = `M${curve.map(([n, p]) => `${x(n)},${y(p)}`).join("L")}`;
  return h(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": t.birthday },
    [0, 0.25, 0.5, 0.75, 1].map((p) => [
      rule("grid", x(0), y(p), x(most), y(p)),
      h("text", { x: 34, y: y(p) + 4, "text-anchor": "end" }, percent(p)),
    ]),
    ticks.map((n) => h("text", { x: x(n), y: height - 4, "text-anchor": "middle" }, n)),
    h("path.under", { d: `${path}V${y(0)}H${x(0)}Z` }),
    h("path.curve", { d: path }),
    rule("drop", x(group.n), y(0), x(group.n), y(group.exact)),
    points.map(({ n, estimate, low, high }) => [
      rule("interval", x(n), y(low), x(n), y(high)),
      h("circle.point", { cx: x(n), cy: y(estimate), r: 3.5 }),
    ]),
    h("circle.answer", { cx: x(group.n), cy: y(group.exact), r: 6 }),
  );
}

// The Review view: a project's findings by word. Nothing is written until the user says so.

import { fill, h, key, note, toast } from "./dom.js";
import { heading, offers, readings, shown } from "./readings.js";
import { call } from "./server.js";
import { t } from "./strings.js";

const [REFUSED, ADDED] = [Symbol("refused"), Symbol("added")];
const AROUND = 60; // rows on each side of the chosen one; the rest appear as it moves

export function review(about) {
  if (!about.review) {
    return h(".card", null, note(t.noPath, t.startWith, h("code", null, "likelier serve PATH")));
  }
  let survey;
  let groups = [];
  let order = []; // the findings, group after group
  let chosen;
  let busy = false;
  const answers = new Map(); // by finding: a word, REFUSED or ADDED
  const steps = []; // for undo: each one's findings, with their earlier answers

  const view = h("section.review");
  const [words, places, panel] = [h("ul.card.words"), h(".card.places"), h("aside.card.panel", { "aria-label": t.why })];
  const [toolbar, problems] = [h(".toolbar"), h(".problems", { role: "alert" })];

  const identity = (f) => JSON.stringify([f.file, f.line, f.field, f.start, f.word]);
  const accepted = () => [...answers].filter(([, answer]) => typeof answer === "string");
  const added = () => order.filter((finding) => answers.get(finding) === ADDED);
  const isUnsaved = () => accepted().length + added().length > 0;

  async function load(errors = []) {
    busy = true;
    fill(view, h(".card.wide", null, note(t.checking)));
    try {
      survey = await call("review");
    } catch (error) {
      const again = h("button", { onclick: () => load() }, t.checkAgain);
      return fill(view, h(".card.wide", null, note(t.failed, error.message), h("p.centred", null, again)));
    }
    const refused = new Set(order.filter((f) => answers.get(f) === REFUSED).map(identity));
    answers.clear();
    steps.length = 0;
    const byWord = new Map();
    survey.findings.forEach((finding, number) => {
      if (!byWord.has(finding.word)) byWord.set(finding.word, []);
      Object.assign(finding, { number, group: byWord.get(finding.word) }).group.push(finding);
      if (refused.has(identity(finding))) answers.set(finding, REFUSED);
    });
    groups = [...byWord.values()].sort((a, b) => b.length - a.length);
    order = groups.flat();
    const unshown = survey.total > order.length ? [t.onlyFirst(order.length, survey.total)] : [];
    fill(problems, [...errors, ...survey.errors, ...unshown].map((text) => h("p", null, text)));
    const done = h(".card.wide", null, note(t.clean, t.filesRead(survey.read)));
    fill(view, toolbar, problems, order.length ? [words, places, panel] : done);
    busy = false;
    choose(order.find((finding) => !answers.has(finding)) ?? order[0]);
  }

  function choose(finding) {
    chosen = finding ?? (order.length ? chosen : null);
    const progress = t.progress(answers.size, order.length, survey.read);
    fill(
      toolbar,
      h("h1", null, survey.path),
      h("span.count", { role: "status" }, progress),
      h("button.quiet", { name: "undo", onclick: undo, disabled: !steps.length }, t.undo),
      h("button.quiet.again", { name: "load", onclick: () => load(), disabled: isUnsaved() }, t.checkAgain),
      h("button.primary", { name: "save", onclick: save, disabled: !isUnsaved() }, t.save(accepted().length), key("W")),
    );
    if (!chosen) return;
    fill(words, near(groups, chosen.group).map(wordRow));
    const rows = h("ul", null, near(chosen.group, chosen).map(placeRow));
    fill(places, rows, h("p.keys", null, Object.entries(t.reviewKeys).map(([name, does]) => h("span", null, key(name), does))));
    fill(panel, heading(chosen), actions(), readings(chosen, (word) => answer([chosen], word)));
    for (const list of [words, rows]) {
      const { offsetTop, offsetLeft, offsetHeight } = list.querySelector("[aria-current]");
      const below = offsetTop + offsetHeight * 1.5 - list.clientHeight;
      list.scrollTo(offsetLeft - 24, Math.min(Math.max(list.scrollTop, below), offsetTop - 8));
    }
  }

  function near(items, item) {
    const start = Math.max(Math.floor(items.indexOf(item) / AROUND) - 1, 0) * AROUND;
    return items.slice(start, start + 3 * AROUND);
  }

  function wordRow(group) {
    const [first] = group;
    const left = group.filter((finding) => !answers.has(finding)).length;
    const meant = offers(first)[0];
    return h("li", null, h(
      `button.${left ? "" : "done"}`,
      { tabindex: -1, "aria-current": group === chosen.group && "true", onclick: () => choose(first) },
      h("span", null, first.word, meant != null && h("small", null, ` → ${shown(meant)}`)),
      h("span.badge", null, left || "✓"),
    ));
  }

  function placeRow(finding) {
    const given = answers.get(finding);
    const isAccepted = typeof given === "string";
    const status = isAccepted ? t.accepted : { [REFUSED]: t.refused, [ADDED]: t.toAdd }[given];
    const where = [`${finding.file}:${finding.line}`, finding.field].filter(Boolean).join(" · ");
    const word = isAccepted
      ? [h("del", null, finding.word), h("ins", null, given)]
      : h(`mark.${given ? "" : finding.correction == null ? "left" : "sure"}`, null, finding.word);
    return h("li", null, h(
      "button",
      { tabindex: -1, "aria-current": finding === chosen && "true", onclick: () => choose(finding) },
      h("span.where", null, h("span", null, where), status && h(`span.status.${isAccepted ? "yes" : ""}`, null, status)),
      h("span.excerpt", { dir: "auto" }, finding.before, word, finding.after),
    ));
  }

  function actions() {
    const button = (letter, label, kind = "") =>
      h(`button.${kind}`, { name: letter, "aria-keyshortcuts": letter, onclick: commands[letter] }, label, key(letter.toUpperCase()));
    const hasOffer = offers(chosen).length > 0;
    return h(
      ".actions",
      null,
      hasOffer && button("y", t.accept, "primary"),
      button("n", t.refuse),
      hasOffer && chosen.group.length > 1 && button("a", t.acceptAll),
      h("span.minor", null, button("e", t.edit, "quiet"), chosen.can_add && button("v", t.addWord, "quiet")),
    );
  }

  function answer(findings, given) {
    if (given == null) return;
    steps.push([chosen, findings.map((finding) => [finding, answers.get(finding)])]);
    for (const finding of findings) answers.set(finding, given);
    const at = order.indexOf(chosen);
    choose([...order.slice(at), ...order.slice(0, at)].find((finding) => !answers.has(finding)));
  }

  function undo() {
    const [finding, earlier = []] = steps.pop() ?? [];
    for (const [each, given] of earlier) given === undefined ? answers.delete(each) : answers.set(each, given);
    choose(finding);
  }

  function edit() {
    const input = h("input", { "aria-label": t.edit, value: offers(chosen)[0] ?? chosen.word, required: true, spellcheck: "false" });
    const onsubmit = (event) => {
      event.preventDefault();
      answer([chosen], input.value);
    };
    const onkeydown = (event) => event.key === "Escape" && choose(chosen);
    panel.querySelector(".actions").replaceWith(h("form.actions", { onsubmit, onkeydown }, input, h("button.primary", null, t.accept)));
    input.select();
  }

  async function save() {
    if (busy || !isUnsaved()) return;
    busy = true;
    try {
      const changes = Object.fromEntries(accepted().map(([finding, word]) => [finding.number, word]));
      const words = added().map((finding) => finding.number);
      const { written, errors } = await call("review/write", { survey: survey.survey, changes, words });
      toast(t.written(written));
      await load(errors);
    } catch (error) {
      fill(problems, h("p", null, error.message));
      busy = false;
    }
  }

  /** As in `fix -i`, a place that may be unsafe is asked about by itself. */
  function acceptAll() {
    const [word] = offers(chosen);
    const fits = (f) => !answers.has(f) && !f.obstacle && offers(f)[0] === word;
    answer(chosen.group.filter((finding) => finding === chosen || fits(finding)), word);
  }

  const move = (by) => () => choose(order[order.indexOf(chosen) + by]);
  const jump = (by) => () => choose(groups[groups.indexOf(chosen.group) + by]?.[0]);
  const pick = (number) => () => answer([chosen], offers(chosen)[number]);
  const commands = {
    ...{ arrowdown: move(1), j: move(1), arrowup: move(-1), k: move(-1), arrowright: jump(1), arrowleft: jump(-1) },
    ...{ y: pick(0), 1: pick(0), 2: pick(1), 3: pick(2), 4: pick(3), a: acceptAll, e: edit, u: undo, w: save },
    n: () => answer([chosen], REFUSED),
    v: () => chosen.can_add && answer(chosen.group, ADDED),
  };

  addEventListener("keydown", (event) => {
    if (!view.isConnected || busy || !chosen || event.target.matches("input") || event.altKey) return;
    const name = event.key.toLowerCase();
    const command = event.ctrlKey || event.metaKey ? name === "z" && undo : commands[name];
    if (!command) return;
    event.preventDefault();
    command();
  });
  addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
  load();
  return view;
}

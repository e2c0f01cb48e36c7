// The Write view: typos are underlined as one types.

import { fill, h, key, markable, note, percent, slider, toast } from "./dom.js";
import { heading, offers, readings } from "./readings.js";
import { call, latest } from "./server.js";
import { t } from "./strings.js";

const BETWEEN_WORDS = 120; // milliseconds before a check
const IN_WORD = 700; // longer, since the word is probably not finished
const UNDO_PAUSE = 800; // typing with shorter pauses is undone in one step
const UNDO_STEPS = 200;
const EXAMPLES = {
  en: "Dear Ms Okafor,\n\nThank you for your leter. The new shelves are taller then we expected, " +
    "but they fit beside the window, and the resturant next door has offered to lend us a " +
    "ladder.\n\nWe should recieve the last boxes from Manchestr on Friday. Plese let me know " +
    "wether that suits you.",
  zh: "今天天气很好，我们去公圆散步。这个问题己经解决了。",
};

export function write(about) {
  // What undo restores. A history of its own also covers accepting and ignoring.
  let state = { text: sessionStorage.text ?? "", caret: 0, ignored: [] };
  const history = { past: [], future: [], typedAt: 0 };
  let findings = [];
  let checked = ""; // the text that they were found in
  let failure = null;
  let timer;

  const editor = markable({ "aria-label": t.yourText, placeholder: t.typeHere });
  const { input } = editor;
  const confidence = slider(
    t.confidence,
    { min: 0.5, max: 1, step: 0.01, value: about.confidence, oninput: () => check() },
    percent,
  );
  const language = h(
    "select",
    { "aria-label": t.textLanguage, onchange: () => check() },
    about.languages.map((code, i) => h("option", { value: i ? code : "auto" }, t.language(code))),
  );
  const count = h("span.count", { role: "status" });
  const undo = h("button.quiet", { onclick: () => travel(history.past, history.future) }, t.undo);
  const fixAll = h("button", { onclick: () => replace(sure().map((f) => [f, f.correction])) });
  const panel = h("aside.card.panel", { "aria-label": t.why });

  const open = () => findings.filter((finding) => !state.ignored.includes(finding.word));
  const sure = () => open().filter((finding) => finding.correction != null);
  const current = () => open().find((f) => f.end >= state.caret) ?? open().at(-1);

  const check = latest(
    async () => {
      const { text } = state;
      const sent = { text, language: language.value, confidence: +confidence.input.value };
      const answer = await call("check", sent);
      [findings, checked, failure] = [shifted(answer.findings, text, state.text), text, null];
      render();
    },
    (error) => {
      [findings, failure] = [[], error.message];
      render();
    },
  );

  function render() {
    const [chosen, all] = [current(), open()];
    editor.show(all, (finding, word) =>
      h(`mark.${finding.correction == null ? "left" : "sure"}.${finding === chosen ? "chosen" : ""}`, null, word),
    );
    fill(count, all.length > 0 && t.found(all.length));
    fill(fixAll, t.fixSure(sure().length)).disabled = !sure().length;
    undo.disabled = !history.past.length;
    fill(panel, chosen ? details(chosen, all) : idle());
  }

  function idle() {
    if (failure) return note(t.failed, failure);
    if (state.text.trim()) return checked === state.text ? note(t.clean, t.cleanText) : note(t.checking);
    const example = EXAMPLES[(language.selectedIndex ? language.value : about.languages[0]).slice(0, 2)];
    const onclick = () => change({ text: example, caret: 0 });
    return [note(t.welcome, t.welcomeText), example && h("p.centred", null, h("button", { onclick }, t.example))];
  }

  function details(finding, all) {
    const arrow = (by, label, sign) =>
      h("button.quiet", { name: label, "aria-label": label, title: label, onclick: () => step(by) }, sign);
    const place = `${all.indexOf(finding) + 1} / ${all.length}`;
    return [
      h(".top", null, heading(finding), h("span.stepper", null, arrow(-1, t.previous, "‹"), place, arrow(1, t.next, "›"))),
      h(
        ".actions",
        null,
        offers(finding).length > 0 && h("button.primary", { name: "accept", onclick: accept }, t.accept),
        h("button", { name: "ignore", onclick: ignore }, t.ignore),
        finding.can_add && h("button", { name: "add", onclick: () => add(finding) }, t.addWord),
      ),
      readings(finding, (word) => replace([[finding, word]])),
      h("p.keys", null, h("span", null, key("Alt ↓"), t.next), h("span", null, key("Alt ↵"), t.accept)),
    ];
  }

  function show(next, delay = 0) {
    findings = shifted(findings, state.text, next.text);
    state = next;
    if (input.value !== state.text) {
      input.value = state.text;
      input.setSelectionRange(state.caret, state.caret);
    }
    render();
    clearTimeout(timer);
    timer = setTimeout(check, delay);
    sessionStorage.text = state.text;
  }

  function change(changes, typed = false) {
    if (!typed || Date.now() - history.typedAt > UNDO_PAUSE) history.past.push(state);
    if (history.past.length > UNDO_STEPS) history.past.shift();
    [history.future, history.typedAt] = [[], typed ? Date.now() : 0];
    const next = { ...state, ...changes };
    show(next, !typed ? 0 : /\p{L}/u.test(next.text[next.caret - 1] ?? "") ? IN_WORD : BETWEEN_WORDS);
  }

  function travel(from, to) {
    if (!from.length) return;
    to.push(state);
    history.typedAt = 0;
    show(from.pop());
  }

  function replace(edits) {
    let [text, done] = ["", 0];
    for (const [finding, word] of edits) {
      text += state.text.slice(done, finding.start) + word;
      done = finding.end;
    }
    change({ text: text + state.text.slice(done), caret: text.length });
  }

  function accept() {
    const finding = current();
    if (finding && offers(finding).length) replace([[finding, offers(finding)[0]]]);
  }

  function ignore() {
    change({ ignored: [...state.ignored, current().word] });
  }

  async function add({ word }) {
    toast(t.added(word, (await call("words", { word })).file));
    check();
  }

  function step(by) {
    const all = open();
    const finding = all.at((all.indexOf(current()) + by) % all.length);
    if (!finding) return;
    state.caret = finding.end;
    input.setSelectionRange(finding.end, finding.end);
    render();
    editor.element.querySelector(".chosen").scrollIntoView({ block: "nearest" });
  }

  function followCaret() {
    const before = current();
    state.caret = input.selectionStart;
    if (current() !== before) render();
  }

  function onkeydown(event) {
    const name = event.key.toLowerCase();
    if (event.isComposing) return;
    if (event.altKey) {
      const act = { arrowdown: () => step(1), arrowup: () => step(-1), enter: accept }[name];
      if (!act) return;
      act();
    } else if ((event.ctrlKey || event.metaKey) && (name === "z" || name === "y")) {
      if (name === "y" || event.shiftKey) travel(history.future, history.past);
      else travel(history.past, history.future);
    } else return;
    event.preventDefault();
  }

  input.value = state.text;
  input.oninput = () => change({ text: input.value, caret: input.selectionEnd }, true);
  input.onclick = input.onkeyup = followCaret;
  const view = h(
    "section.write",
    { onshown: () => input.focus() },
    h(
      ".card.sheet",
      null,
      h(".toolbar", null, language, count, undo, fixAll),
      h(".page", null, editor.element),
      h(".toolbar.below", null, confidence.element, h("span.legend", null, h("mark.sure", null, t.sureMark), h("mark.left", null, t.leftMark))),
    ),
    panel,
  );
  addEventListener("keydown", (event) => view.isConnected && onkeydown(event));
  show(state);
  return view;
}

/** Until the next check, the findings that an edit did not touch move with their words. */
function shifted(findings, old, text) {
  if (old === text) return findings;
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === text[head]) head++;
  while (tail < shorter - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const by = text.length - old.length;
  return findings.flatMap((f) => {
    if (f.end < head) return f;
    return f.start > old.length - tail ? { ...f, start: f.start + by, end: f.end + by } : [];
  });
}

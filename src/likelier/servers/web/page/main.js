// The frame: tabs, the language and the theme.

import { calculators } from "./calculators.js";
import { classify } from "./classify.js";
import { fill, h, note, toast } from "./dom.js";
import { review } from "./review.js";
import { call, takeKey } from "./server.js";
import { locale, t } from "./strings.js";
import { write } from "./write.js";

const VIEWS = { write, review, classify, calculators };
const root = document.documentElement;
const main = document.querySelector("main");
const built = {};

function route(about) {
  takeKey();
  const asked = location.hash.slice(1);
  const first = about.review ? "review" : about.classify ? "classify" : "write";
  const shown = Object.hasOwn(VIEWS, asked) ? asked : first;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${shown}` ? "page" : null;
  }
  fill(main, (built[shown] ??= VIEWS[shown](about)));
  built[shown].dispatchEvent(new Event("shown"));
  document.title = `${t[shown]} · Likelier`;
}

function showTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = localStorage.theme ?? (dark ? "dark" : "light");
  fill(document.getElementById("theme"), root.dataset.theme === "dark" ? t.light : t.dark);
}

document.getElementById("theme").onclick = () => {
  localStorage.theme = root.dataset.theme === "dark" ? "light" : "dark";
  showTheme();
};
fill(document.getElementById("locale"), locale === "zh" ? "English" : "中文").onclick = () => {
  localStorage.locale = locale === "zh" ? "en" : "zh";
  location.reload();
};
matchMedia("(prefers-color-scheme: dark)").onchange = showTheme;
addEventListener("unhandledrejection", (event) => toast(event.reason.message));
root.lang = locale === "zh" ? "zh-Hans" : "en";
showTheme();
fill(
  document.querySelector("nav"),
  Object.keys(VIEWS).map((name) => h("a", { href: `#${name}` }, t[name])),
);
call("about").then(
  (about) => {
    addEventListener("hashchange", () => route(about));
    route(about);
  },
  (error) => fill(main, h(".card", null, note(t.failed, error.message))),
);

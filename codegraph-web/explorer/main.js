// The shell: the header, the keys, and drawing the view that the address names.

/** @import { Ask, Branches, Place, Scene } from "./types.js" */
import { keepToken, send, signIn, Unauthorized, Unmatched } from "./api.js";
import { diffView } from "./diff.js";
import { all, byId, fill, h } from "./dom.js";
import { impactView } from "./impact.js";
import { mapView } from "./map.js";
import { badge, MARKS, message, unmatched, withCode } from "./parts.js";
import { pathsView } from "./paths.js";
import { go, here, linkTo, note } from "./place.js";
import { searchBox } from "./search.js";
import { symbolView } from "./symbol.js";

/** @type {Map<string, { title: string, draw: (scene: Scene) => Promise<HTMLElement> }>} */
const VIEWS = new Map([
  ["map", { title: "Map", draw: mapView }],
  ["symbol", { title: "Symbol", draw: symbolView }],
  ["impact", { title: "Impact", draw: impactView }],
  ["paths", { title: "Paths", draw: pathsView }],
  ["diff", { title: "Diff", draw: diffView }],
]);
const THEME = "cgraph-theme";

const main = byId("view");
const guide = /** @type {HTMLDialogElement} */ (byId("guide"));
let showing = new AbortController();
/** @type {Branches | undefined} */
let known;
/** The symbol that the tabs carry from view to view. */
let lastSymbol = "";
let fading = 0;

/** @type {Ask} */
const ask = (route, fields, signal = showing.signal) => {
  const { repo, branch } = here();
  return send(route, { repo, branch, ...fields }, signal);
};

/**
 * @param {string} text
 * @param {number} [milliseconds] How long it stays.
 */
function say(text, milliseconds) {
  clearTimeout(fading);
  byId("status").textContent = text;
  if (milliseconds) fading = window.setTimeout(() => say(""), milliseconds);
}

/**
 * Fills the two pickers for the project in the address, or for the server's own.
 * @param {AbortSignal} signal
 */
async function loadProject(signal) {
  const { repo, branch } = here();
  if (!known || known.project !== repo) {
    const { repositories } = await send("list_repos", {}, signal);
    const projects = [...new Set(repositories.map((graph) => graph.project))];
    known = await send("list_branches", { repo }, signal).catch((error) => {
      if (repo || !projects.length) throw error;
      return send("list_branches", { repo: projects[0] }, signal);
    });
    note({ repo: repo || known.project, branch: branch || (known.branch === known.current ? "" : known.branch) });
    const names = [...new Set([known.project, ...projects])];
    fill(
      byId("project"),
      names.map((name) => h("option", { value: name }, name)),
    );
  }
  const { current, branches, tags, labels } = known;
  const chosen = here().branch === current ? "" : here().branch;
  const listed = [...branches, ...tags, ...labels];
  /** @type {(label: string, names: string[]) => HTMLElement | false} */
  const group = (label, names) =>
    names.length > 0 &&
    h(
      "optgroup",
      { label },
      names.map((value) => h("option", { value, selected: value === chosen }, value)),
    );
  const working = h("option", {}, current === "_default" ? "working tree" : `${current} (working tree)`);
  working.value = "";
  fill(
    byId("branch"),
    working,
    group(
      "Branches",
      branches.filter((name) => name !== current),
    ),
    group("Tags", tags),
    group("Labels", labels),
    group("Other", chosen && !listed.includes(chosen) ? [chosen] : []),
  );
  return known;
}

/** @param {Place} place */
function drawTabs(place) {
  lastSymbol = place.s ?? lastSymbol;
  const tabs = Array.from(VIEWS, ([view, { title }], index) => {
    const href = linkTo({ view, s: view === "map" || view === "diff" ? "" : lastSymbol });
    const isCurrent = view === (place.view ?? "map");
    return h(
      "a",
      { id: `tab-${view}`, href, title: `${title} (${index + 1})`, "aria-current": isCurrent && "page" },
      title,
    );
  });
  fill(byId("views"), tabs);
}

function tokenForm() {
  const input = h("input", {
    id: "token",
    type: "password",
    autocomplete: "off",
    "aria-label": "Token",
    placeholder: "Token",
    required: true,
  });
  const form = h("form", "controls", input, h("button", {}, "Sign in"));
  form.onsubmit = (event) => {
    event.preventDefault();
    keepToken(input.value.trim());
    show().then(() => document.getElementById("token") && say("That is not this server's token", 3000));
  };
  const advice = "Open the link that `cgraph` printed when it started, or give the value of `SECRET_TOKEN`.";
  return message("This server needs its token", h("p", {}, withCode(advice)), form);
}

/** @param {unknown} error */
function failure(error) {
  if (error instanceof Unauthorized) return tokenForm();
  if (error instanceof Unmatched) return unmatched(error.answer, here());
  return message(
    "No answer",
    h("p", { role: "alert" }, withCode(error instanceof Error ? error.message : String(error))),
  );
}

async function show() {
  showing.abort();
  showing = new AbortController();
  const { signal } = showing;
  const focused = document.activeElement?.id;
  const slow = setTimeout(
    () => signal.aborted || say("Working… A first look at a project or branch indexes it."),
    1500,
  );
  main.ariaBusy = "true";
  let content;
  try {
    await signIn();
    const branches = await loadProject(signal);
    const place = here();
    drawTabs(place);
    const view = VIEWS.get(place.view ?? "map");
    if (!view) throw new Error(`There is no view named \`${place.view}\``);
    content = await view.draw({ place, branches, ask, signal });
  } catch (error) {
    content = failure(error);
  }
  clearTimeout(slow);
  if (signal.aborted) return;
  say("");
  fill(main, content).ariaBusy = "false";
  if (!focused || focused === "view" || focused.startsWith("tab-")) [main, window].forEach((it) => it.scrollTo(0, 0));
  byId("top").classList.toggle("idle", !known);
  document.title = [main.querySelector("h1")?.textContent, known?.project, "cgraph"].filter(Boolean).join(" · ");
  if (document.activeElement === document.body) {
    const again = focused && document.getElementById(focused);
    (again && again.role !== "combobox" ? again : main).focus({ preventScroll: true });
  }
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem(THEME, (root.dataset.theme = isDark ? "light" : "dark"));
}

async function share() {
  try {
    await navigator.clipboard.writeText(location.href);
    say("Link copied. It does not hold the token.", 2500);
  } catch {
    say("Copy the address from the browser's bar. It does not hold the token.", 4000);
  }
}

/** @type {Record<string, (() => unknown) | undefined>} */
const KEYS = {
  "/": () => byId("search").focus(),
  "?": () => guide.showModal(),
  t: switchTheme,
  y: share,
  r: () => {
    known = undefined;
    return show();
  },
  ...Object.fromEntries([0, 1, 2, 3, 4].map((index) => [index + 1, () => all("#views a")[index]?.click()])),
};

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLElement && event.target.matches("input, select");
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || isTyping || guide.open);
  const action = (event.ctrlKey || event.metaKey) && event.key === "k" ? KEYS["/"] : isPlain && KEYS[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});
addEventListener("hashchange", show);

/** @param {Event} event */
const valueOf = (event) => /** @type {HTMLSelectElement} */ (event.target).value;
byId("branch").onchange = (event) => go({ branch: valueOf(event) });
byId("project").onchange = (event) => {
  lastSymbol = "";
  location.hash = linkTo({ repo: valueOf(event), branch: "" });
};
byId("theme").onclick = switchTheme;
byId("share").onclick = share;
byId("help").onclick = () => guide.showModal();
byId("close-guide").onclick = () => guide.close();
fill(
  byId("marks"),
  Object.entries(MARKS).flatMap(([kind, meaning]) => [h("dt", {}, badge(kind)), h("dd", {}, meaning)]),
);
fill(
  byId("finder"),
  searchBox({
    id: "search",
    label: "Search symbols and files",
    ask,
    pick: ({ id }) => (location.hash = linkTo({ view: here().view === "impact" ? "impact" : "symbol", s: String(id) })),
  }),
);
document.documentElement.dataset.theme = localStorage.getItem(THEME) ?? "";
show();

// The pieces that several views show.

/** @import { Child } from "./dom.js" */
/** @import { NoMatch, Place, Sym } from "./types.js" */
import { counted, h } from "./dom.js";
import { linkTo, linkWith } from "./place.js";

/** @type {Record<string, string>} */
export const MARKS = {
  exact: "Scopes, imports and types lead to the target.",
  dispatch: "The call names a method that this one overrides, so it may run this one.",
  inferred: "The receiver's type is not known, and this is the one likely target.",
  lsp: "A language server named the target.",
  unresolved: "The target could not be told, so the graph has no edge.",
};

/** @type {Record<string, string | undefined>} A type goes by its label's capital. */
const LETTERS = {
  File: "≡",
  Module: "n",
  Function: "f",
  Method: "m",
  Constructor: "c",
  Macro: "#",
  Field: "•",
  Variable: "v",
};

/** @param {string} path */
export const baseName = (path) => path.replace(/\/$/, "").split("/").at(-1) ?? "";

/** @param {Sym} symbol */
export const isCallable = (symbol) => ["Function", "Method", "Constructor", "Macro"].includes(symbol.label);

/** @param {Sym} symbol */
function owner({ label, qualified_name, name }) {
  if (!["Method", "Constructor", "Field"].includes(label)) return "";
  return /[^.:/]+(\.|::)$/.exec(qualified_name.slice(0, -name.length))?.[0] ?? "";
}

/** @param {Sym} symbol */
export const shortName = (symbol) => owner(symbol) + symbol.name;

/**
 * Its kind and name. When room is short, the owner gives way before the name does.
 * @param {Sym} symbol
 */
export function named(symbol) {
  const letter = LETTERS[symbol.label];
  const family = isCallable(symbol) ? "callable" : letter ? "" : "type";
  return h(
    "span",
    { class: "named", title: `${symbol.qualified_name}${symbol.parameters ? `(${symbol.parameters})` : ""}` },
    h("span", {
      class: `kind ${family}`,
      role: "img",
      "aria-label": symbol.label,
      "data-letter": letter ?? symbol.label[0],
    }),
    owner(symbol) && h("span", "owner", owner(symbol)),
    h("span", "name", symbol.name),
  );
}

/**
 * Its parameters, if one of `others` is an overload that only they tell apart.
 * @param {Sym} symbol
 * @param {Sym[]} others
 */
export const overload = (symbol, others) =>
  others.some((other) => other.qualified_name === symbol.qualified_name && other.parameters !== symbol.parameters) &&
  h("span", "parameters", `(${symbol.parameters ?? ""})`);

/**
 * @param {Sym} symbol
 * @param {Place} more
 */
export const symbolLink = (symbol, more = {}) =>
  h("a", { class: "symbol", href: linkTo({ view: "symbol", s: String(symbol.id), ...more }) }, named(symbol));

/**
 * A link to a line, shown in the symbol around it.
 * @param {{ file: string, line: number }} site
 * @param {Child[]} content
 * @param {Place} more
 */
export const lineLink = ({ file, line }, content, more = {}) =>
  h(
    "a",
    { class: "site", href: linkTo({ view: "symbol", s: `${file}:${line}`, line: String(line), ...more }) },
    content,
  );

/**
 * A path that loses its start when room is short.
 * @param {string} path
 */
export const pathText = (path) => h("span", { class: "path", title: path }, h("bdi", { dir: "ltr" }, path));

/**
 * @param {string} kind
 * @param {string} text
 */
export const badge = (kind, text = kind) => h("span", { class: `badge ${kind}`, title: MARKS[kind] }, text);

/**
 * The kinds of a step that is not exact.
 * @param {{ via?: string, inferred?: boolean, lsp?: boolean }} step
 */
export const doubts = ({ via, inferred, lsp }) =>
  [via && "dispatch", inferred && "inferred", lsp && "lsp"].filter((kind) => typeof kind === "string");

/** @param {{ via?: string, inferred?: boolean, lsp?: boolean }} step */
export const doubtBadges = (step) =>
  doubts(step).map((kind) => badge(kind, kind === "dispatch" ? `via ${step.via}` : kind));

/** @param {(string | undefined)[]} texts */
export function notices(texts = []) {
  const items = [...new Set(texts)].flatMap((text) => (text ? [h("li", {}, withCode(text))] : []));
  return items.length > 0 && h("ul", { class: "notices", "aria-label": "Notices" }, items);
}

/** @param {string} text The server quotes names in backticks. */
export const withCode = (text) => text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));

/**
 * @param {string} title
 * @param {(Child | Child[])[]} content
 */
export const message = (title, ...content) => h("section", "message", h("h1", {}, title), ...content);

/**
 * A choice among the values of one key of the place.
 * @param {string} title
 * @param {string} key
 * @param {string} chosen
 * @param {string[][]} options Values with their texts.
 * @param {Place} [more] What else a choice changes.
 */
export function choice(title, key, chosen, options, more = {}) {
  const links = options.map(([value, text]) => {
    const href = linkWith({ [key]: value, ...more });
    return h("a", { id: `${key}-${value}`, href, "aria-current": value === chosen && "true" }, text);
  });
  return h("div", { class: "choice", role: "group", "aria-label": title }, links);
}

/**
 * The same, behind its title.
 * @type {typeof choice}
 */
export const titledChoice = (title, ...rest) => h("div", "controls", title, choice(title, ...rest));

/**
 * A button that runs `load`, and shows why if that fails.
 * @param {string} text
 * @param {() => Promise<unknown>} load
 */
export function moreButton(text, load) {
  const button = h("button", "more", text);
  button.onclick = async () => {
    button.disabled = true;
    await load().catch((error) => (button.textContent = error.message));
    button.disabled = false;
  };
  return button;
}

/**
 * Runs of rows that share a file, each under its path.
 * @template {{ file: string }} Row
 * @param {Row[]} rows
 * @param {(row: Row) => HTMLElement} item
 */
export function byFile(rows, item) {
  return Array.from(
    Map.groupBy(rows, (row) => row.file),
    ([file, own]) => h("section", "file", h("h3", {}, pathText(file)), h("ul", {}, own.map(item))),
  );
}

/**
 * What stands in place of an answer when a name matches no symbol, or several.
 * @param {NoMatch} answer
 * @param {Place} place
 */
export function unmatched({ selector, candidates, candidates_total, suggestions, notices: texts }, place) {
  const key = place.to === selector ? "to" : "s";
  /** @type {(name: string, ...content: Child[]) => HTMLElement} */
  const option = (name, ...content) => h("li", {}, h("a", { href: linkWith({ [key]: name }) }, content));
  const options = [
    ...candidates.map((it) =>
      option(String(it.id), named(it), overload(it, candidates), pathText(`${it.file}:${it.line}`)),
    ),
    ...suggestions.map((name) => option(name, h("code", {}, name))),
  ];
  const advice = /^\d+$/.test(selector) ? "It may have been renamed or removed, or be on another branch." : "";
  return message(
    candidates.length
      ? `${counted(candidates_total, "symbol")} match “${selector}”`
      : `No symbol matches “${selector}”`,
    h("p", {}, candidates.length ? "Choose one." : suggestions.length ? "These have near names." : advice),
    options.length > 0 && h("ul", "options", options),
    notices(texts),
  );
}

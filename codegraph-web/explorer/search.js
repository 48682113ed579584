// A box that finds symbols as the user types.

/** @import { Ask, Sym } from "./types.js" */
import { Unmatched } from "./api.js";
import { fill, h } from "./dom.js";
import { badge, named, overload, pathText } from "./parts.js";

const SHOWN = 20;
const PAUSE_MS = 60;

/**
 * A text such as `Store.save` or `app.py:80` is first taken as the name of a symbol.
 * @param {Ask} ask
 * @param {string} query
 * @param {AbortSignal} signal
 * @returns {Promise<(Sym & { doc?: string })[]>}
 */
async function find(ask, query, signal) {
  const exact = /^\S*[.:/]\w\S*$/.test(query) && !query.includes("..");
  const [byName, byWords] = await Promise.all([
    exact &&
      ask("tools/find_symbol", { name: query, limit: SHOWN }, signal).catch((error) => {
        if (!(error instanceof Unmatched)) throw error;
      }),
    ask("tools/search_code", { query, limit: SHOWN }, signal),
  ]);
  const hits = [...(byName ? byName.result : []), ...byWords.result];
  return [...new Map(hits.map((hit) => [hit.id, hit])).values()].slice(0, SHOWN);
}

/**
 * @param {{ id: string, label: string, value?: string, ask: Ask, pick: (symbol: Sym) => void }} options
 */
export function searchBox({ id, label, value = "", ask, pick }) {
  const list = h("ul", {
    id: `${id}-hits`,
    class: "hits",
    role: "listbox",
    "aria-label": label,
    tabindex: "-1",
    hidden: true,
  });
  const input = h("input", {
    id,
    value,
    role: "combobox",
    placeholder: label,
    "aria-label": label,
    "aria-controls": list.id,
    "aria-expanded": "false",
    "aria-autocomplete": "list",
    autocomplete: "off",
    spellcheck: "false",
  });
  /** @type {Sym[]} */
  let hits = [];
  let active = 0;
  let asking = new AbortController();
  let answered = Promise.resolve();

  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    list.hidden = !isOpen;
    input.ariaExpanded = String(isOpen);
    if (!isOpen) input.removeAttribute("aria-activedescendant");
  }

  /** @param {number} index */
  function activate(index) {
    if (!hits.length) return;
    list.children[active].ariaSelected = "false";
    active = (index + hits.length) % hits.length;
    list.children[active].ariaSelected = "true";
    list.children[active].scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", list.children[active].id);
  }

  /** @param {Sym} symbol */
  function choose(symbol) {
    input.blur();
    pick(symbol);
  }

  /** @type {(hit: Sym & { doc?: string }, index: number) => HTMLElement} */
  const option = (hit, index) => {
    const title = h(
      "div",
      {},
      named(hit),
      overload(hit, hits),
      hit.is_test && badge("test"),
      pathText(`${hit.file}:${hit.line}`),
    );
    const item = h("li", { id: `${id}-${index}`, role: "option" }, title, hit.doc && h("p", {}, hit.doc));
    item.onclick = () => choose(hit);
    return item;
  };

  /** @param {AbortSignal} signal */
  async function search(signal) {
    await new Promise((done) => setTimeout(done, PAUSE_MS));
    const query = input.value.trim();
    const found = query ? await find(ask, query, signal).catch((/** @type {Error} */ error) => error) : [];
    if (signal.aborted) return;
    [hits, active] = [found instanceof Error ? [] : found, 0];
    const nothing = h(
      "li",
      { role: "option", "aria-disabled": "true" },
      found instanceof Error ? found.message : "Nothing matches",
    );
    fill(list, hits.length ? hits.map(option) : nothing);
    setOpen(query !== "");
    activate(0);
  }

  input.oninput = () => {
    asking.abort();
    asking = new AbortController();
    answered = search(asking.signal);
  };
  input.onfocus = () => input.select();
  input.onblur = () => {
    asking.abort();
    [hits, input.value] = [[], value];
    setOpen(false);
  };
  input.onkeydown = (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") activate(active + (event.key === "ArrowDown" ? 1 : -1));
    // A quick typist must get the first hit of the whole text, and not of its start.
    else if (event.key === "Enter") answered.then(() => hits[active] && choose(hits[active]));
    else if (event.key === "Escape") input.blur();
    else return;
    event.preventDefault();
  };
  // The box would lose focus, and close, before the click arrives.
  list.onmousedown = (event) => event.preventDefault();
  return h("div", "search", input, list);
}

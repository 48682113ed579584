// One side of a symbol: its callers or callees, then theirs, a column for each step.

/** @import { Link, Links, Scene, Sym } from "./types.js" */
import { all, counted, fill, h } from "./dom.js";
import {
  badge,
  baseName,
  byFile,
  doubtBadges,
  doubts,
  lineLink,
  moreButton,
  notices,
  pathText,
  shortName,
  symbolLink,
} from "./parts.js";
import { note } from "./place.js";

const OTHER_USES = "IMPORTS,EXTENDS,IMPLEMENTS,OVERRIDES,REFERENCES,PARAMETERS,RETURNS";
const TITLES = { in: ["Callers", "Used by"], out: ["Callees", "Uses"] };
/** A longer list gets a filter. */
const FEW = 12;
/** How many more rows are loaded at a time. */
const BATCH = 5000;
const MAX_STEPS = 10;

export class Wing {
  /** @type {HTMLElement[]} Nearest first. */
  columns = [];
  /** @type {HTMLElement[]} The expanded row of each column but the last. */
  #open = [];
  /** @type {WeakMap<Element, () => Promise<void>>} */
  #expanders = new WeakMap();
  /** Counts the expansions, so that a late answer cannot undo a newer one. */
  #turn = 0;

  /**
   * @param {Scene} scene
   * @param {"in" | "out"} side
   * @param {string} edges
   * @param {string[]} said Notices that the view already shows.
   */
  constructor(scene, side, edges, said = []) {
    this.scene = scene;
    this.side = side;
    this.isCalls = edges === "calls";
    this.title = TITLES[side][this.isCalls ? 0 : 1];
    this.said = said;
    this.element = h("div", `wing ${side}`);
  }

  /**
   * Draws the first column, and those that the link had expanded.
   * @param {Sym} symbol
   */
  async start(symbol) {
    this.#add(await this.#column(symbol, 0));
    for (const id of (this.scene.place[this.side] ?? "").split(",").slice(0, MAX_STEPS)) {
      const row = all(".row", this.columns.at(-1)).find((row) => row.dataset.id === id);
      if (row) await this.#expanders.get(row)?.();
    }
  }

  /** @param {HTMLElement} column */
  #add(column) {
    this.columns.push(column);
    this.element.append(column);
  }

  /**
   * @param {Sym} symbol
   * @param {number} offset
   * @returns {Promise<Links>}
   */
  #ask(symbol, offset) {
    const fields = { symbol_id: symbol.id, limit: 500, offset };
    if (this.isCalls) return this.scene.ask(this.side === "in" ? "tools/get_callers" : "tools/get_callees", fields);
    return this.scene.ask("tools/get_neighbors", { ...fields, relation: OTHER_USES, direction: this.side });
  }

  /**
   * The calls on this side whose targets a language server named, each as `id:line`. Rows do not tell them apart.
   * @param {Sym} symbol
   */
  async #namedByServer(symbol) {
    const edge = this.side === "in" ? "<-[c:CALLS]-" : "-[c:CALLS]->";
    const cypher = `MATCH (a)${edge}(b) WHERE id(a) = $id AND c.resolution = 'lsp' RETURN id(b), c.pos`;
    const { result } = await this.scene.ask("tools/query", { cypher, params: { id: symbol.id }, limit: 500 });
    return new Set(result.map((row) => row.join(":")));
  }

  /**
   * @param {Sym} symbol
   * @param {number} depth
   */
  async #column(symbol, depth) {
    const [first, served] = await Promise.all([this.#ask(symbol, 0), this.#namedByServer(symbol)]);
    /** @param {Link} link */
    const entry = (link) => ({ link, file: link.file, item: this.#row(link, symbol, depth, served) });
    let page = first;
    const { unresolved = [], unresolved_total = 0 } = page;
    const rows = page.result.map(entry);
    const { title } = this;
    const [list, count] = [h("div", { class: "rows", tabindex: "-1" }), h("span", "count")];
    const filter = h("input", { type: "search", placeholder: "Filter", "aria-label": `Filter: ${title}` });
    const tests = h("input", { type: "checkbox", checked: true });
    const more = moreButton("Show more", async () => {
      const goal = rows.length + BATCH;
      while (page.next_offset !== undefined && rows.length < goal) {
        page = await this.#ask(symbol, page.next_offset);
        rows.push(...page.result.map(entry));
      }
      draw();
    });

    const draw = () => {
      const words = filter.value.toLowerCase().split(" ");
      const shown = rows.filter(({ link, item }) => {
        const text = `${item.textContent} ${link.file}`.toLowerCase();
        return (tests.checked || !link.is_test) && words.every((word) => text.includes(word));
      });
      // Callees stand in the order of their calls, so that no two wires cross.
      if (this.side === "out") shown.sort((a, b) => a.link.sites[0].line - b.link.sites[0].line);
      const items =
        this.side === "in"
          ? byFile(shown, (row) => row.item)
          : h(
              "ul",
              {},
              shown.map((row) => row.item),
            );
      const empty = !shown.length && h("p", "empty", rows.length ? "Nothing matches" : "None in the graph");
      fill(list, items, empty, page.next_offset !== undefined && more);
      count.textContent = (shown.length < page.total ? `${shown.length} of ` : "") + page.total.toLocaleString("en");
      shown.forEach(({ item }, index) => (all("a", item)[0].tabIndex = index ? -1 : 0));
      changed(list);
    };
    filter.oninput = tests.onchange = () => {
      // A filter of the first page alone would seem to be one of all.
      if (page === first && page.truncated) more.click();
      draw();
    };
    draw();

    const summary = `${counted(unresolved_total, "unresolved call")}${this.side === "in" ? " of this name" : ""}`;
    const sites = unresolved.map((call) => {
      const where = this.side === "in" ? `${baseName(call.file)}:${call.line}` : String(call.line);
      return h("li", { title: call.file }, lineLink(call, [h("span", {}, where), h("code", {}, call.text)]));
    });
    const rest = unresolved_total > sites.length && h("li", "empty", `and ${unresolved_total - sites.length} more`);
    const hasTests = rows.some((row) => row.link.is_test) || page.truncated;
    return h(
      "section",
      { class: "column", "aria-label": `${title}: ${shortName(symbol)}` },
      h(
        "header",
        {},
        h("h2", {}, title, count, depth > 0 && h("span", "of", shortName(symbol))),
        page.total > FEW && h("div", "filters", filter, hasTests && h("label", {}, tests, "Tests")),
      ),
      list,
      sites.length > 0 && h("details", "unknown", h("summary", {}, summary), h("ul", {}, sites, rest)),
      notices(page.notices?.filter((text) => !this.said.includes(text))),
    );
  }

  /**
   * @param {Link} link
   * @param {Sym} subject What the column is about.
   * @param {number} depth
   * @param {Set<string>} served
   */
  #row(link, subject, depth, served) {
    const [site] = link.sites;
    // One certain call makes the tie certain.
    const inferred = link.sites.every((it) => it.inferred);
    const lsp = !inferred && link.sites.every((it) => it.inferred || served.has(`${link.id}:${it.line}`));
    const step = { via: link.via, inferred, lsp };
    const sites = link.sites_total ?? link.sites.length;
    const anchor = symbolLink(
      link,
      this.side === "in"
        ? {
            line: link.sites
              .map((it) => it.line)
              .slice(0, 20)
              .join(),
          }
        : {},
    );
    anchor.append(
      h(
        "span",
        "detail",
        !this.isCalls && badge("relation", link.relation.toLowerCase()),
        doubtBadges(step),
        sites > 1 && h("span", { class: "times", title: counted(sites, "line") }, `${sites}×`),
        this.side === "in"
          ? h("code", { title: site.text }, fromName(site.text, subject.name))
          : pathText(`${link.file}:${link.line}`),
      ),
    );
    const label = `${this.title}: ${shortName(link)}`;
    const button = h("button", {
      class: "expand",
      tabindex: "-1",
      title: label,
      "aria-label": label,
      "aria-expanded": "false",
    });
    const data = { "data-id": String(link.id), "data-line": String(site.line), "data-kind": doubts(step).join(" ") };
    const row = h("li", { class: "row", ...data }, anchor, button);
    const expand = () => this.#expand(row, link, depth);
    this.#expanders.set(row, expand);
    button.onclick = () => (row.matches(".open") ? this.#collapse(depth) : expand());
    return row;
  }

  /**
   * @param {HTMLElement} row
   * @param {Sym} symbol
   * @param {number} depth
   */
  async #expand(row, symbol, depth) {
    const turn = ++this.#turn;
    const column = await this.#column(symbol, depth + 1).catch((error) =>
      h("section", "column", notices([error.message])),
    );
    if (turn !== this.#turn || this.scene.signal.aborted) return;
    this.#collapse(depth);
    this.#open[depth] = row;
    row.classList.add("open");
    all(".expand", row)[0].ariaExpanded = "true";
    this.#add(column);
    this.#noteOpen();
    column.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {number} depth The column that is to be the last. */
  #collapse(depth) {
    this.#turn++;
    for (const row of this.#open.splice(depth)) {
      row.classList.remove("open");
      all(".expand", row)[0].ariaExpanded = "false";
    }
    for (const column of this.columns.splice(depth + 1)) column.remove();
    this.#noteOpen();
  }

  #noteOpen() {
    note({ [this.side]: this.#open.map((row) => row.dataset.id).join() });
    changed(this.element);
  }

  /** @param {number} depth The row that the column at this depth belongs to; none for the first. */
  parentOf(depth) {
    return this.#open[depth - 1];
  }

  /** Puts the focus on the first column. */
  enter() {
    focusRow(all(".row:has(a[tabindex='0'])", this.columns[0])[0]);
  }

  /**
   * @param {HTMLElement} target
   * @param {number} by
   */
  step(target, by) {
    const rows = all(".row", this.columns[this.#depthOf(target)]);
    focusRow(rows[rows.findIndex((row) => row.contains(target)) + by]);
  }

  /** @param {HTMLElement} target */
  async outwards(target) {
    const [row, depth] = [target.closest(".row"), this.#depthOf(target)];
    if (row && !row.matches(".open")) await this.#expanders.get(row)?.();
    if (row?.matches(".open")) focusRow(all(".row", this.columns[depth + 1])[0]);
  }

  /**
   * Goes back one column, and says whether there was one.
   * @param {HTMLElement} target
   */
  inwards(target) {
    const depth = this.#depthOf(target);
    if (depth < 1) return false;
    focusRow(this.parentOf(depth));
    this.#collapse(depth - 1);
    return true;
  }

  /** @param {HTMLElement} target */
  #depthOf(target) {
    return this.columns.findIndex((column) => column.contains(target));
  }
}

/**
 * A column is narrow, so a line that is slow to come to `name` starts there.
 * @param {string} text
 * @param {string} name
 */
const fromName = (text, name) =>
  text.length > 30 && text.indexOf(name) > 12 ? `…${text.slice(text.indexOf(name))}` : text;

/**
 * Only one row of a column is a stop of the Tab key, or 500 callers would be a trap.
 * @param {HTMLElement | undefined} row
 */
function focusRow(row) {
  if (!row) return;
  for (const link of all(".row a[tabindex='0']", row.closest(".rows") ?? row)) link.tabIndex = -1;
  const [link] = all("a", row);
  link.tabIndex = 0;
  link.focus();
}

/** @param {Element} element Its rows have moved, so the wires must follow. */
const changed = (element) => element.dispatchEvent(new Event("rearrange"));

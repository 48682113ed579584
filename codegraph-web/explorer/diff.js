// The symbols and edges that differ between two branches.

/** @import { Changed, EdgeChange, Scene } from "./types.js" */
import { counted, fill, h } from "./dom.js";
import { lineChanges } from "./lines.js";
import { badge, byFile, lineLink, moreButton, named, notices, shortName } from "./parts.js";
import { go, linkTo } from "./place.js";
import { dedented } from "./source.js";

/** @typedef {{ before: string, after: string }} Sides The branches from which each side's text is read. */

/** @param {Scene} scene */
export async function diffView(scene) {
  const { place, ask, branches } = scene;
  const { current, tags, labels } = branches;
  const names = [...branches.branches, ...tags, ...labels];
  const { base = ["main", "master", current].find((name) => names.includes(name)) ?? labels[0], branch: head } = place;

  /** @type {(id: string, label: string, value: string | undefined, placeholder: string) => HTMLElement} */
  const picker = (id, label, value, placeholder) => {
    const input = h("input", {
      id: `diff-${id}`,
      list: "refs",
      value,
      placeholder,
      spellcheck: "false",
      autocomplete: "off",
    });
    input.onchange = () => go({ [id]: input.value.trim() });
    // A list of suggestions shows only what fits the text, so the text steps aside.
    input.onpointerdown = () => Object.assign(input, { placeholder: value ?? placeholder, value: "" });
    input.onblur = () => Object.assign(input, { placeholder, value: input.value || (value ?? "") });
    return h("label", {}, label, input);
  };
  const list = h(
    "datalist",
    { id: "refs" },
    names.map((value) => h("option", { value })),
  );
  const controls = h(
    "div",
    "controls",
    picker("base", "From", base, "A ref or label"),
    picker("branch", "To", head, "Working tree"),
    list,
  );
  const title = h("h1", {}, base ? `${base} → ${head ?? "working tree"}` : "Diff");
  if (!base)
    return h("div", "page", title, h("p", "lead", "There is no branch, tag or label to compare with."), controls);

  // Elsewhere the name of the checked-out branch means the working tree, and in a diff it means its commit.
  const sides = { before: base === current ? "HEAD" : base, after: head === current ? "HEAD" : (head ?? "") };
  /** @param {number} offset */
  const page = (offset) => ask("tools/diff_branches", { base, head, branch: undefined, limit: 500, offset });
  const answer = await page(0).catch((/** @type {Error} */ error) => error);
  if (answer instanceof Error) return h("div", "page", title, controls, notices([answer.message]));

  const { total, edges_total, counts, result, edges } = answer;
  const [symbols, ties, hidden] = [h("div", "changes"), h("div", "changes"), new Set()];
  let loaded = 500;
  const more = moreButton("Show more", async () => {
    const next = await page(loaded);
    loaded += 500;
    result.push(...next.result);
    edges.push(...next.edges);
    draw();
  });
  function draw() {
    fill(
      symbols,
      byFile(
        result.filter((row) => !hidden.has(row.change)),
        (row) => changeRow(scene, sides, row),
      ),
    );
    fill(
      ties,
      byFile(edges, (edge) => edgeRow(sides, edge)),
    );
    more.hidden = loaded >= Math.max(total, edges_total);
  }
  draw();
  const filters = Object.entries(counts).map(([change, count]) => {
    const box = h("input", { type: "checkbox", checked: true });
    box.onchange = () => {
      hidden[box.checked ? "delete" : "add"](change);
      draw();
    };
    return h("label", {}, box, badge(change, `${count.toLocaleString("en")} ${change}`));
  });
  return h(
    "div",
    "page",
    title,
    h(
      "p",
      "lead",
      total + edges_total
        ? `${counted(total, "symbol")} and ${counted(edges_total, "edge")} differ`
        : "Nothing differs.",
    ),
    controls,
    notices(answer.notices),
    total > 0 && h("div", "controls kinds", filters),
    total + edges_total > 0 &&
      h(
        "div",
        "halves",
        h("section", {}, h("h2", {}, "Symbols"), symbols),
        h("section", {}, h("h2", {}, "Edges"), ties),
      ),
    more,
  );
}

/**
 * @param {Scene} scene
 * @param {Sides} sides
 * @param {Changed} symbol
 */
function changeRow({ ask }, { before, after }, symbol) {
  const { change, was = "", file, id } = symbol;
  /** @type {Record<string, string | undefined>} An id comes from the path, name and parameters, so these change it. */
  const earlier = {
    renamed: `${file}::${was}`,
    moved: was.split("  ").at(-1),
    signature: `${file}::${shortName(symbol)}`,
  };
  /** @type {(branch: string, name: string | number) => ReturnType<typeof ask<"source">>} */
  const source = (branch, name) => ask("source", { branch, symbol_id: name });

  async function compare() {
    const [old, now] = await Promise.all([
      change === "added" ? undefined : source(before, id).catch(() => source(before, earlier[change] ?? id)),
      change === "removed" ? undefined : source(after, id),
    ]);
    const lines = lineChanges(dedented(old?.result ?? []), dedented(now?.result ?? []));
    const cut = old?.truncated || now?.truncated ? "Not compared: the lines after the first 500" : undefined;
    const gone = [old, now].flatMap((side) => side?.notices?.filter((text) => text.startsWith("Not shown")) ?? []);
    return [
      h(
        "pre",
        "patch",
        lines.map(({ tag, text }) => h(tag, {}, text)),
      ),
      notices([cut, ...gone]),
    ];
  }

  const body = h("div");
  const href = linkTo({ view: "symbol", s: String(id), branch: change === "removed" ? before : after });
  const summary = h(
    "summary",
    {},
    badge(change),
    named(symbol),
    was && h("span", { class: "was", title: was }, `was ${was}`),
  );
  const details = h("details", {}, summary, body);
  details.addEventListener(
    "toggle",
    async () =>
      fill(
        body,
        await compare().catch((error) => notices([error.message])),
        h("a", { class: "more", href }, "Open the symbol"),
      ),
    { once: true },
  );
  return h("li", {}, details);
}

/**
 * @param {Sides} sides
 * @param {EdgeChange} edge
 */
function edgeRow({ before, after }, edge) {
  const { change, source, relation, target } = edge;
  const content = [
    badge(change, change === "added" ? "+" : "−"),
    h("b", {}, source),
    h("i", {}, relation.toLowerCase()),
    h("b", {}, target),
  ];
  return h(
    "li",
    { title: `${change}: ${source} ${relation} ${target}` },
    lineLink(edge, content, { branch: change === "added" ? after : before }),
  );
}

// What a change to a symbol can reach, a column for each depth.

/** @import { Impacted, Scene } from "./types.js" */
import { counted, fill, h } from "./dom.js";
import {
  badge,
  byFile,
  choice,
  doubtBadges,
  moreButton,
  notices,
  shortName,
  symbolLink,
  titledChoice,
} from "./parts.js";
import { noSymbol } from "./symbol.js";

const PAGE = 200;

/** @param {Scene} scene */
export async function impactView({ place, ask }) {
  if (!place.s) return noSymbol();
  const { direction = "in", depth = "3" } = place;
  /** @type {(offset: number, limit: number) => ReturnType<typeof ask<"tools/impact_analysis">>} */
  const page = (offset, limit) =>
    ask("tools/impact_analysis", { symbol_id: place.s, direction, depth: Number(depth), offset, limit });
  const { symbol, total, files, tests, by_depth, notices: texts } = await page(0, 1);

  // Rows come nearest first, so each depth is a range of offsets.
  const columns = by_depth.map(async (count, index) => {
    const first = by_depth.slice(0, index).reduce((sum, earlier) => sum + earlier, 0);
    /** @type {Impacted[]} */
    const rows = [];
    const list = h("div", { class: "rows", tabindex: "0", role: "group", "aria-label": `Depth ${index + 1}` });
    const more = moreButton("Show more", load);
    async function load() {
      rows.push(...(await page(first + rows.length, Math.min(PAGE, count - rows.length))).result);
      fill(list, byFile(rows, row), rows.length < count && more);
    }
    if (count) await load();
    const title = index ? `${index + 1} steps away` : "Directly";
    return h(
      "section",
      "column",
      h("header", {}, h("h2", {}, title, h("span", "count", count.toLocaleString("en")))),
      list,
    );
  });

  const directions = [
    ["in", "What depends on it"],
    ["out", "What it depends on"],
  ];
  const depths = ["1", "2", "3", "5", "10"].map((steps) => [steps, steps]);
  const found = `${counted(total, "symbol")} in ${counted(files, "file")}, ${tests.toLocaleString("en")} of them in tests`;
  return h(
    "div",
    "page tall",
    h("h1", {}, `Impact of ${shortName(symbol)}`),
    h("p", "lead", total ? found : "The graph has nothing in this direction."),
    h(
      "div",
      "controls",
      choice("Direction", "direction", direction, directions),
      titledChoice("Depth", "depth", depth, depths),
    ),
    notices(texts),
    h("div", "depths", await Promise.all(columns)),
  );
}

/** @param {Impacted} symbol */
function row(symbol) {
  const link = symbolLink(symbol);
  const tie = h("span", {}, symbol.relation.toLowerCase(), " · ", symbol.from);
  link.append(h("span", "detail", symbol.is_test && badge("test"), doubtBadges(symbol), tie));
  return h("li", "row", link);
}

// The chains of calls between two symbols.

/** @import { Hop, Scene } from "./types.js" */
import { counted, h } from "./dom.js";
import { badge, choice, doubtBadges, doubts, lineLink, notices, pathText, shortName, symbolLink } from "./parts.js";
import { go, linkWith } from "./place.js";
import { searchBox } from "./search.js";

const PAGE = 12;

/** @param {Scene} scene */
export async function pathsView({ place, ask }) {
  const { s, to } = place;
  const most = Number(place.most) || PAGE;
  const fields = {
    source_id: s,
    dest_id: to,
    max_paths: most,
    include_tests: place.tests ? place.tests === "1" : undefined,
  };
  const answer = s && to ? await ask("tools/find_path", fields) : undefined;
  /** @param {string | undefined} name */
  const only = async (name) => (name ? (await ask("tools/find_symbol", { name })).result[0] : undefined);
  const [source, dest] = answer ? [answer.source, answer.dest] : [await only(s), await only(to)];

  const ends = [
    searchBox({
      id: "from",
      label: "From",
      value: source && shortName(source),
      ask,
      pick: ({ id }) => go({ s: String(id) }),
    }),
    h(
      "a",
      { id: "swap", class: "icon", href: linkWith({ s: to, to: s }), title: "Swap", "aria-label": "Swap the ends" },
      "⇄",
    ),
    searchBox({ id: "to", label: "To", value: dest && shortName(dest), ask, pick: ({ id }) => go({ to: String(id) }) }),
  ];
  if (!answer) {
    const lead = h("p", "lead", "Choose two symbols to see the shortest chains of calls from one to the other.");
    return h("div", "page", h("h1", {}, "Paths"), lead, h("div", "controls ends", ends));
  }
  const tests = choice("Test code", "tests", answer.include_tests ? "1" : "0", [
    ["0", "Without tests"],
    ["1", "With tests"],
  ]);
  const found = `${answer.truncated ? "The shortest " : ""}${counted(answer.result.length, "path")}`;
  return h(
    "div",
    "page",
    h("h1", {}, `${shortName(answer.source)} → ${shortName(answer.dest)}`),
    h("p", "lead", answer.result.length ? found : "No path was found in this direction."),
    h("div", "controls ends", ends, tests),
    notices(answer.notices),
    h(
      "div",
      "cards",
      answer.result.map(({ path }) => card(path)),
    ),
    answer.truncated &&
      most < 500 &&
      h("a", { id: "more", class: "more", href: linkWith({ most: String(most + PAGE) }) }, "Show more"),
  );
}

/** @param {Hop[]} path */
function card(path) {
  const hops = path.map((hop, index) => {
    const step = { inferred: hop.inferred, via: path[index + 1]?.via };
    const { file, call_line: line, call_text } = hop;
    return h(
      "li",
      { "data-kind": doubts(step).join(" ") },
      h("div", "hop", symbolLink(hop), hop.is_test && badge("test"), pathText(file)),
      line !== undefined &&
        h(
          "div",
          "step",
          lineLink({ file, line }, [h("span", {}, String(line)), h("code", {}, call_text)]),
          doubtBadges(step),
        ),
    );
  });
  return h("section", "card", h("h2", {}, counted(path.length - 1, "step")), h("ol", "chain", hops));
}

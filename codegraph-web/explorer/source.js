// A symbol's heading and source, with its calls marked and linked.

/** @import { Called, Scene, Source, SourceLine } from "./types.js" */
import { tokensByLine } from "./colours.js";
import { all, counted, fill, h, onResize } from "./dom.js";
import { badge, MARKS, moreButton, named, pathText, shortName, symbolLink } from "./parts.js";
import { linkTo } from "./place.js";

/** @param {Scene} scene */
const wantedLines = ({ place }) => (place.line ?? "").split(",").map(Number);

/**
 * The source from its start to the line that the link names.
 * @param {Scene} scene
 */
export async function loadSource(scene) {
  const source = await scene.ask("source", { symbol_id: scene.place.s });
  while (source.next_offset && (source.result.at(-1)?.line ?? 0) < wantedLines(scene)[0]) await extend(scene, source);
  return source;
}

/**
 * @param {Scene} scene
 * @param {Source} source
 */
async function extend({ ask }, source) {
  const { result, next_offset } = await ask("source", { symbol_id: source.symbol.id, offset: source.next_offset });
  Object.assign(source, { result: [...source.result, ...result], next_offset });
}

/**
 * @param {Scene} scene
 * @param {Source} source
 */
export function sourcePanel(scene, source) {
  const { symbol, parent, members, members_total, language, doc } = source;
  const code = h("div", { class: "code", tabindex: "0", role: "group", "aria-label": "Source" });
  const more = moreButton("Show more lines", () => extend(scene, source).then(draw));
  function draw() {
    const tokens = tokensByLine(dedented(source.result), language);
    const lines = source.result.map((line, index) =>
      codeLine(line, tokens[index], wantedLines(scene).includes(line.line)),
    );
    fill(code, lines, source.next_offset !== undefined && more).dispatchEvent(new Event("rearrange"));
  }
  draw();
  // It can be scrolled only once it is on the page, which is when it first has a size.
  const placed = new AbortController();
  onResize(code, placed.signal, () => {
    all(".wanted", code)[0]?.scrollIntoView({ block: "center", inline: "nearest" });
    placed.abort();
  });

  const file = linkTo({ view: "symbol", s: symbol.file, line: String(symbol.line) });
  const folder = symbol.file.slice(0, symbol.file.lastIndexOf("/") + 1);
  const listed = members.length < members_total ? `, the first ${members.length}` : "";
  return h(
    "article",
    "panel",
    h(
      "header",
      {},
      h("div", "title", h("h1", {}, named(symbol)), symbol.is_test && badge("test")),
      h(
        "p",
        "where",
        h("span", {}, symbol.label),
        parent && parent.label !== "File" && h("a", { href: symbolLink(parent).hash }, `in ${shortName(parent)}`),
        h("a", { href: file }, pathText(`${symbol.file}:${symbol.line}`)),
        h("a", { href: linkTo({ view: "map", folder, file: symbol.file }) }, "Owners"),
      ),
      // Python's doc is part of its source.
      language !== "python" && doc && h("p", { class: "doc", tabindex: "0" }, doc),
      members.length > 0 &&
        h(
          "details",
          "members",
          h("summary", {}, counted(members_total, "member"), listed),
          h(
            "ul",
            {},
            members.map((member) => h("li", {}, symbolLink(member))),
          ),
        ),
    ),
    code,
  );
}

/** @param {SourceLine[]} lines */
export function dedented(lines) {
  const indents = lines.map(({ text }) => text.search(/\S/)).filter((indent) => indent >= 0);
  const shared = indents.reduce((least, indent) => Math.min(least, indent), indents[0] ?? 0);
  return lines.map(({ text }) => text.slice(shared));
}

/**
 * @param {SourceLine} line
 * @param {{ kind: string, text: string }[]} tokens
 * @param {boolean} isWanted
 */
function codeLine({ line, calls = [] }, tokens, isWanted) {
  /** @type {Map<number, Called>} */
  const marks = new Map();
  // An edge has a line and no column, so a name that is spelled twice is linked only if that leaves no doubt.
  const unplaced = calls.filter((call) => {
    const spelled = tokens.flatMap(({ kind, text }, index) =>
      text === call.name && !["string", "comment"].includes(kind) ? [index] : [],
    );
    const called =
      spelled.length > 1 ? spelled.filter((index) => /^\s*[(<!]/.test(tokens[index + 1]?.text ?? "")) : spelled;
    if (called.length !== 1 || calls.some((other) => other !== call && other.name === call.name)) return true;
    marks.set(called[0], call);
    return false;
  });
  const content = tokens.map(({ kind, text }, index) => {
    const call = marks.get(index);
    return call ? callMark(call) : kind ? h("span", kind, text) : text;
  });
  const text = h("code", {}, content, unplaced.length > 0 && h("span", "also", unplaced.map(callMark)));
  text.style.setProperty(
    "--indent",
    `${(/^\s*/.exec(tokens[0]?.text ?? "")?.[0] ?? "").replaceAll("\t", "    ").length + 4}ch`,
  );
  const classes = ["line", calls.length > 0 && "calls", isWanted && "wanted"].filter(Boolean).join(" ");
  return h("div", { class: classes, "data-line": String(line) }, text);
}

/** @param {Called} call */
function callMark({ name, resolution, id }) {
  const href = id !== undefined && linkTo({ view: "symbol", s: String(id) });
  return h(
    "a",
    { class: `call ${resolution}`, href, tabindex: "-1", title: `${resolution}: ${MARKS[resolution]}` },
    name,
  );
}

// A map of a folder by size, connections and churn, beside its owners and what changes with it.

/** @import { Box } from "./treemap.js" */
/** @import { Region, Scene } from "./types.js" */
import { counted, fill, h, onResize } from "./dom.js";
import { baseName, notices, pathText, titledChoice } from "./parts.js";
import { linkTo, linkWith } from "./place.js";
import { divide } from "./treemap.js";

/** @typedef {"lines" | "connections" | "commits"} Measure */
/** @type {[Measure, string][]} */
const MEASURES = [
  ["lines", "Size"],
  ["connections", "Connections"],
  ["commits", "Churn"],
];
/** The height of a folder's name, in pixels. */
const HEADING = 24;

/** @param {{ entity: string }} region The root has no path. */
const isFolder = ({ entity }) => entity === "" || entity.endsWith("/");

/** @param {Region} region */
const figures = ({ entity, files, lines, connections, commits }) => [
  ...(isFolder({ entity }) ? [counted(files, "file")] : []),
  counted(lines, "line"),
  counted(connections, "connection"),
  ...(commits ? [counted(commits, "change")] : []),
];

/**
 * @param {string} entity
 * @param {Region[]} regions
 * @returns {Region}
 */
function summed(entity, regions) {
  /** @param {"files" | Measure} key */
  const sum = (key) => regions.reduce((total, region) => total + region[key], 0);
  return { entity, files: sum("files"), lines: sum("lines"), connections: sum("connections"), commits: sum("commits") };
}

/**
 * What a folder has beside the parts that are listed.
 * @param {Region} folder
 * @param {Region[]} parts
 */
function remainder(folder, parts) {
  const rest = summed(folder.entity, parts);
  for (const key of /** @type {const} */ (["files", "lines", "connections", "commits"]))
    rest[key] = folder[key] - rest[key];
  return rest;
}

/** @param {Scene} scene */
export async function mapView(scene) {
  const { place, ask, branches, signal } = scene;
  const { folder = "" } = place;
  const answer = await ask("folders", { folder });
  const regions = answer.result;
  const whole = summed(folder, regions);
  const measures = MEASURES.filter(([measure]) => whole[measure] > 0);
  /** @type {(name: string | undefined, otherwise: Measure) => Measure} */
  const measure = (name, otherwise) => measures.find(([own]) => own === name)?.[0] ?? otherwise;
  const [area, colour] = [
    measure(place.area, "lines"),
    measure(place.colour, whole.commits ? "commits" : "connections"),
  ];

  const leaves = regions.flatMap((region) => region.parts ?? [region]);
  /** @param {Region} region A folder is as hot as its average file. */
  const heat = (region) => region[colour] / region.files;
  const hottest = Math.max(1, ...leaves.map(heat));
  const map = h("div", { class: "treemap", role: "group", "aria-label": "Folders and files" });

  /** @type {(region: Region, box: Box, parent: string, className: string) => HTMLElement} */
  function tile(region, { x, y, width, height }, parent, className) {
    const { entity } = region;
    const name = entity.slice(parent.length) || "the smaller ones";
    const about = `${name}\n${figures(region).join(", ")}`;
    const href = linkWith(isFolder(region) ? { folder: entity, file: "" } : { file: entity });
    const link = h(
      "a",
      {
        id: entity !== parent && `at-${entity}`,
        class: className,
        href,
        title: about,
        "aria-current": entity === place.file && "true",
      },
      width > 44 && height > 22 && h("span", {}, name),
      width > 70 && height > 46 && className === "tile" && h("small", {}, region[area].toLocaleString("en")),
    );
    Object.assign(link.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    link.style.setProperty("--heat", String(Math.min(1, Math.sqrt(heat(region) / hottest))));
    return link;
  }

  onResize(map, signal, () => {
    /** @param {Region} region */
    const weight = (region) => region[area];
    const boxes = divide(regions, weight, { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight });
    const tiles = boxes.flatMap(([region, box]) => {
      if (!region.parts || box.width < 90 || box.height < 3 * HEADING) return tile(region, box, folder, "tile");
      const inner = { x: box.x + 4, y: box.y + HEADING + 2, width: box.width - 8, height: box.height - HEADING - 6 };
      const parts = divide([...region.parts, remainder(region, region.parts)], weight, inner);
      return [
        tile(region, box, folder, "frame"),
        ...parts.map(([part, own]) => tile(part, own, region.entity, "tile")),
      ];
    });
    fill(map, tiles.length ? tiles : h("p", "empty", "There are no source files here."));
  });

  const steps = folder.split("/").filter(Boolean);
  const crumbs = [branches.project, ...steps].map((name, depth) => {
    const path = steps.slice(0, depth).map((step) => `${step}/`);
    return h("a", { href: linkWith({ folder: path.join(""), file: "" }) }, depth ? `/${name}` : name);
  });
  const cut = answer.truncated
    ? `Not shown: all but the ${regions.length} longest of ${answer.total} entries`
    : undefined;
  const chosen = place.file ? [...regions, ...leaves].find((region) => region.entity === place.file) : whole;
  return h(
    "div",
    "page tall",
    h("h1", "crumbs", crumbs),
    h(
      "div",
      "controls",
      titledChoice("Area", "area", area, measures),
      titledChoice("Colour", "colour", colour, measures),
      h("span", "scale", "0", h("i"), `${Math.round(hottest).toLocaleString("en")} a file`),
    ),
    notices([...(answer.notices ?? []), cut]),
    h("div", "atlas", map, details(scene, place.file ?? folder, chosen, answer.notices)),
  );
}

/**
 * Blame can take a while, so the lists fill in after the map is shown.
 * @param {Scene} scene
 * @param {string} entity
 * @param {Region | undefined} region
 * @param {string[]} said Notices that the view already shows.
 */
function details({ ask, place, branches }, entity, region, said = []) {
  const fields = { entity: entity || "./", limit: 8 };
  const owners = ask("tools/who_owns", fields).then(({ result, codeowners, notices }) => ({
    rows: result.map(({ owner, name, lines }) => ({ label: h("span", { title: owner }, name), count: lines })),
    notices: [codeowners.length ? `CODEOWNERS: ${codeowners.join(", ")}` : "", ...(notices ?? [])],
  }));
  const partners = () =>
    ask("tools/co_changes", fields).then(({ result, notices = [] }) => ({
      rows: result.map(({ entity: file, count }) => ({
        label: h("a", { href: linkWith({ file }) }, pathText(file)),
        count,
      })),
      notices,
    }));

  /** @type {(title: string, unit: string, loading: typeof owners | ReturnType<typeof partners>) => HTMLElement} */
  function ranking(title, unit, loading) {
    const body = h("div", {}, h("p", "empty", "Reading history…"));
    loading.then(
      ({ rows, notices: texts }) => {
        const bars = rows.map(({ label, count }) => {
          const bar = h("li", {}, label, h("span", "count", count.toLocaleString("en")));
          bar.style.setProperty("--share", `${(100 * count) / rows[0].count}%`);
          return bar;
        });
        fill(
          body,
          bars.length ? h("ol", "bars", bars) : h("p", "empty", "None known"),
          notices(texts.filter((text) => !said.includes(text))),
        );
      },
      (error) => fill(body, notices([error.message])),
    );
    return h("section", {}, h("h3", {}, title, h("span", {}, unit)), body);
  }

  const open = linkTo({ view: "symbol", s: entity });
  return h(
    "aside",
    "card",
    h("h2", { title: entity }, baseName(entity) || branches.project),
    region &&
      h(
        "ul",
        "figures",
        figures(region).map((text) => h("li", {}, text)),
      ),
    place.file && region && h("a", { class: "more", href: open }, "Open the file"),
    ranking("Owners", "lines", owners),
    entity && ranking("Changes with", "commits", partners()),
  );
}

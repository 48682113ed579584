// One symbol: its source, with its callers to the left and its callees to the right.

/** @import { Scene } from "./types.js" */
import { h } from "./dom.js";
import { Wing } from "./wing.js";
import { badge, choice, isCallable, MARKS, message, notices } from "./parts.js";
import { loadSource, sourcePanel } from "./source.js";
import { wire } from "./wires.js";

export const noSymbol = () =>
  message("Find a symbol", h("p", {}, "Press ", h("kbd", {}, "/"), " and type a name, a path or a few words."));

/** @param {Scene} scene */
export async function symbolView(scene) {
  const { place, signal } = scene;
  if (!place.s) return noSymbol();
  const source = await loadSource(scene);
  const edges = place.edges ?? (isCallable(source.symbol) ? "calls" : "other");
  const panel = sourcePanel(scene, source);
  const wings = [new Wing(scene, "in", edges, source.notices), new Wing(scene, "out", edges, source.notices)];
  await Promise.all(wings.map((wing) => wing.start(source.symbol)));
  const graph = h("div", "graph", wings[0].element, panel, wings[1].element);
  wire(graph, panel, wings, signal);

  /** @param {KeyboardEvent} event */
  function steer(event) {
    const { key, target } = event;
    if (!(target instanceof HTMLElement) || event.altKey || event.metaKey || target.closest("header")) return;
    const [from, to] = [wings.find((wing) => wing.element.contains(target)), key === "ArrowLeft" ? wings[0] : wings[1]];
    if (key === "ArrowUp" || key === "ArrowDown") {
      if (!from) return;
      from.step(target, key === "ArrowDown" ? 1 : -1);
    } else if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    else if (from === to) to.outwards(target);
    else if (!from?.inwards(target)) to.enter();
    event.preventDefault();
  }
  addEventListener("keydown", steer, { signal });

  const kinds = [
    ["calls", "Calls"],
    ["other", "Other uses"],
  ];
  const legend = h(
    "div",
    "legend",
    Object.keys(MARKS).map((kind) => badge(kind)),
  );
  const footer = h(
    "footer",
    {},
    choice("Edges", "edges", edges, kinds, { in: "", out: "" }),
    notices(source.notices),
    legend,
  );
  return h("div", "symbol-view", h("div", "stage", graph), footer);
}

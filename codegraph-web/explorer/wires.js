// The curves between a symbol and its rows. Only rows in view get one, so hundreds of callers stay readable.

/** @import { Wing } from "./wing.js" */
import { all, fill, onResize, svg } from "./dom.js";

/**
 * Keeps wires drawn over `graph`.
 * @param {HTMLElement} graph
 * @param {HTMLElement} panel The symbol in the middle.
 * @param {Wing[]} wings
 * @param {AbortSignal} signal
 */
export function wire(graph, panel, wings, signal) {
  const canvas = svg("svg", { class: "wires", "aria-hidden": "true" });
  const [code] = all(".code", panel);
  graph.append(canvas);

  /**
   * A wire starts at the row that was expanded, or at the line of its call, or else at the side of the symbol.
   * @type {(wing: Wing, depth: number, row: HTMLElement) => { y: number, isHidden: boolean }}
   */
  function startOf(wing, depth, row) {
    const parent = wing.parentOf(depth);
    if (parent) return heightIn(parent, all(".rows", wing.columns[depth - 1])[0]);
    const line = wing.side === "out" && code.querySelector(`[data-line="${row.dataset.line}"]`);
    if (wing.side === "out" && !line && code.querySelector(".more"))
      return { y: code.getBoundingClientRect().bottom - 8, isHidden: true };
    return line ? heightIn(line, code) : { y: Math.min(middleOf(panel), middleOf(wing.columns[0])), isHidden: false };
  }

  function draw() {
    const { left, top } = graph.getBoundingClientRect();
    const paths = wings.flatMap((wing) =>
      wing.columns.flatMap((column, depth) => {
        const [inner, outer] = [wing.columns[depth - 1] ?? panel, column].map((it) => it.getBoundingClientRect());
        const [from, to] = (wing.side === "in" ? [inner.left, outer.right] : [inner.right, outer.left]).map(
          (x) => x - left,
        );
        return rowsInView(column).map((row) => {
          const { y, isHidden } = startOf(wing, depth, row);
          const [start, end, middle] = [y - top, middleOf(row) - top, (from + to) / 2];
          const lit = row.matches(":hover, :focus-within, .open") ? "lit" : "";
          const d = `M${from} ${start}C${middle} ${start} ${middle} ${end} ${to} ${end}`;
          return svg("path", { d, class: `${row.dataset.kind ?? ""} ${lit} ${isHidden ? "hidden" : ""}` });
        });
      }),
    );
    fill(canvas, paths);
    const pointed = graph.querySelector(".out > :first-child .row:is(:hover, :focus-within)");
    code.querySelector(".pointed")?.classList.remove("pointed");
    code.querySelector(`[data-line="${pointed?.getAttribute("data-line")}"]`)?.classList.add("pointed");
  }

  let frame = 0;
  function redraw() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  }
  for (const type of ["scroll", "rearrange", "toggle", "pointerover", "pointerleave", "focusin", "focusout"]) {
    graph.addEventListener(type, redraw, { capture: true, passive: true });
  }
  onResize(graph, signal, redraw);
}

/** @param {HTMLElement} column */
function rowsInView(column) {
  const box = column.querySelector(".rows")?.getBoundingClientRect();
  return all(".row", column).filter((row) => box && middleOf(row) > box.top && middleOf(row) < box.bottom);
}

/** @param {Element} element */
function middleOf(element) {
  const { top, height } = element.getBoundingClientRect();
  return top + height / 2;
}

/**
 * The middle of `element`, or the edge of the `scroller` that hides it.
 * @param {Element} element
 * @param {Element} scroller
 */
function heightIn(element, scroller) {
  const { top, bottom } = scroller.getBoundingClientRect();
  const y = Math.min(Math.max(middleOf(element), top), bottom - 8);
  return { y, isHidden: y !== middleOf(element) };
}

// The lines that differ between two short texts.

const CONTEXT = 3;

/** @typedef {{ tag: "span" | "del" | "ins" | "i", text: string }} Line */

/**
 * What is removed and added, with a few unchanged lines around it.
 * @param {string[]} before
 * @param {string[]} after
 * @returns {Line[]}
 */
export function lineChanges(before, after) {
  // How many lines the two have in common from each pair of positions on.
  const shared = Array.from({ length: before.length + 1 }, () => new Uint16Array(after.length + 1));
  for (let old = before.length - 1; old >= 0; old--) {
    for (let now = after.length - 1; now >= 0; now--) {
      shared[old][now] =
        before[old] === after[now]
          ? shared[old + 1][now + 1] + 1
          : Math.max(shared[old + 1][now], shared[old][now + 1]);
    }
  }
  /** @type {Line[]} */
  const lines = [];
  for (let [old, now] = [0, 0]; old < before.length || now < after.length;) {
    if (before[old] === after[now]) {
      lines.push({ tag: "span", text: after[now++] });
      old++;
    } else if (old < before.length && (now === after.length || shared[old + 1][now] >= shared[old][now + 1])) {
      lines.push({ tag: "del", text: before[old++] });
    } else {
      lines.push({ tag: "ins", text: after[now++] });
    }
  }
  /** @param {number} index */
  const isShown = (index) =>
    index === 0 || lines.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).some(({ tag }) => tag !== "span");
  return lines.flatMap((line, index) => (isShown(index) ? line : isShown(index - 1) ? { tag: "i", text: "⋯" } : []));
}

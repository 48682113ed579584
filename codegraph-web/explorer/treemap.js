// Divides a rectangle by weights, keeping each piece as near to a square as its neighbours allow.

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} weight
 * @param {Box} box
 * @returns {[Item, Box][]}
 */
export function divide(items, weight, box) {
  const rest = items.filter((item) => weight(item) > 0).sort((a, b) => weight(b) - weight(a));
  /** @param {Item[]} some */
  const sum = (some) => some.reduce((total, item) => total + weight(item), 0);
  const scale = (box.width * box.height) / sum(rest);
  /** @type {[Item, Box][]} */
  const placed = [];
  let { x, y, width, height } = box;
  while (rest.length && width > 0 && height > 0) {
    const side = Math.min(width, height);
    /** @param {number} count The most stretched piece of a strip of the first so many. */
    const stretch = (count) => {
      const squared = ((sum(rest.slice(0, count)) * scale) / side) ** 2;
      return Math.max((weight(rest[0]) * scale) / squared, squared / (weight(rest[count - 1]) * scale));
    };
    let count = 1;
    while (count < rest.length && stretch(count + 1) <= stretch(count)) count++;
    const strip = rest.splice(0, count);
    const [thickness, isUpright] = [(sum(strip) * scale) / side, width >= height];
    let along = 0;
    for (const item of strip) {
      const length = (weight(item) * scale) / thickness;
      placed.push([
        item,
        isUpright
          ? { x, y: y + along, width: thickness, height: length }
          : { x: x + along, y, width: length, height: thickness },
      ]);
      along += length;
    }
    if (isUpright) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return placed;
}

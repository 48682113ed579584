// Making elements. Every string becomes a text node or an attribute's value, never markup.

/** @typedef {Node | string | false | null | undefined} Child */

// These would make code read differently from how it runs.
const REORDERING = /[\u202a-\u202e\u2066-\u2069]/g;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string | boolean | undefined>} attributes A string is the class.
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (value) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/**
 * Replaces what is in `element`.
 * @template {Element} E
 * @param {E} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) {
    if (child) element.append(typeof child === "string" ? child.replace(REORDERING, spelled) : child);
  }
  return element;
}

/** @param {string} character */
const spelled = (character) => `\\u{${character.charCodeAt(0).toString(16)}}`;

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
export function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement[]}
 */
export const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));

/** @param {string} id An element of the page itself. */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Calls `draw` whenever `element` changes size, until `signal` is aborted.
 * @param {Element} element
 * @param {AbortSignal} signal
 * @param {() => void} draw
 */
export function onResize(element, signal, draw) {
  const observer = new ResizeObserver(draw);
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}

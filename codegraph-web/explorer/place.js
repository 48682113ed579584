// Where the user is. It lives in the address's fragment, so every view has a link.

/** @import { Place } from "./types.js" */

/** @returns {Place} */
export const here = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Place} place */
function address(place) {
  const pairs = Object.entries(place).flatMap(([key, value]) => (value ? [[key, value]] : []));
  return `#${new URLSearchParams(pairs).toString().replaceAll("%2F", "/").replaceAll("%2C", ",")}`;
}

/**
 * The link to another view of this project and branch.
 * @param {Place} place
 */
export function linkTo(place) {
  const { repo, branch } = here();
  return address({ repo, branch, ...place });
}

/**
 * The link to this view with some changes.
 * @param {Place} changes
 */
export const linkWith = (changes) => address({ ...here(), ...changes });

/** @param {Place} changes */
export function go(changes) {
  location.hash = linkWith(changes);
}

/**
 * Notes changes that are already on the screen, with no new entry in the history.
 * @param {Place} changes
 */
export const note = (changes) => history.replaceState(null, "", linkWith(changes));

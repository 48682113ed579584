// Talking to the server, and keeping its token.

/** @import { Answers, NoMatch } from "./types.js" */
import { here, note } from "./place.js";

const TOKEN = "cgraph-token";

export class Unauthorized extends Error {}

export class Unmatched extends Error {
  /** @param {NoMatch} answer */
  constructor(answer) {
    super(`No single symbol matches ${answer.selector}`);
    this.answer = answer;
  }
}

/** @param {string} token */
export const keepToken = (token) => localStorage.setItem(TOKEN, token);

/** Takes a token or ticket out of the address, where it could be shared by mistake. */
export async function signIn() {
  const { token, ticket } = here();
  if (!token && !ticket) return;
  note({ token: "", ticket: "" });
  // A stale link must not sign out someone who has a good token.
  try {
    if (token) await send("list_repos", {}, undefined, token).then(() => keepToken(token));
    else keepToken((await send("sign_in", {}, undefined, ticket)).token);
  } catch (error) {
    if (!(error instanceof Unauthorized)) throw error;
  }
}

/**
 * @template {keyof Answers} Route
 * @param {Route} route
 * @param {object} fields
 * @param {AbortSignal} [signal]
 * @param {string | null} [token]
 * @returns {Promise<Answers[Route]>}
 */
export async function send(route, fields, signal, token = localStorage.getItem(TOKEN)) {
  const headers = new Headers(token ? { authorization: `Bearer ${printable(token)}` } : {});
  const request = route === "list_repos" ? {} : { method: "POST", body: JSON.stringify(fields) };
  const response = await fetch(`api/${route}`, { ...request, headers, signal }).catch((cause) => {
    throw new Error("The server does not answer. Is cgraph still running?", { cause });
  });
  const answer = await response.json();
  if (!response.ok) throw new (response.status === 401 ? Unauthorized : Error)(answer.status);
  if ("candidates" in answer) throw new Unmatched(answer);
  return answer;
}

/** @param {string} text What a header cannot hold is in no token either. */
const printable = (text) => text.replace(/[^!-~]/g, "?");

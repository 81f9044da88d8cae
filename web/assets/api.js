import { language } from "./language.js";
import { problems } from "./vocabulary.js";

/** A refusal, in the reader's language. Its status is 0 if the server was not reached. */
export class Problem extends Error {
  /**
   * @param {number} status
   * @param {{code?: string, detail?: string, errors?: {field: string, message: string}[]}} body
   */
  constructor(status, body) {
    const code = body.code ?? "unavailable";
    const detail = body.errors?.[0].message ?? body.detail ?? "";
    const known = /** @type {Record<string, string | undefined>} */ (problems)[code];
    const sentence = `${detail.charAt(0).toUpperCase()}${detail.slice(1)}.`;
    // The server's own words are English, and for bad input they say more than the code does.
    super(!known ? sentence : code !== "invalid" ? known : language === "en" ? sentence : `${known} (${detail})`);
    this.status = status;
    this.code = code;
    this.field = body.errors?.[0].field;
  }
}

/** Browsers keep crypto.randomUUID from a page served over plain HTTP. */
export function randomKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Fires `signedout` when the server no longer knows the caller. */
export const session = new EventTarget();

/**
 * @typedef {object} Options
 * @property {AbortSignal} [signal]
 * @property {string} [token] A key, in place of the session's cookie.
 * @property {string} [once] The idempotency key, for a request that may be sent again.
 */

/**
 * Calls the API. A Blob is sent as it is, and any other body as JSON.
 * @param {string} method
 * @param {string} path From after /v1.
 * @param {unknown} [body]
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export async function call(method, path, body, { signal, token, once } = {}) {
  const headers = new Headers();
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (once) headers.set("Idempotency-Key", once);
  let response, answer;
  try {
    response = await fetch(`/v1${path}`, { method, headers, signal, body: body instanceof Blob ? body : JSON.stringify(body) });
    answer = response.headers.get("Content-Type")?.includes("json") ? await response.json() : {};
  } catch (error) {
    throw signal?.aborted && signal.reason.name === "AbortError" ? error : new Problem(0, { code: "offline" });
  }
  if (response.status === 401) session.dispatchEvent(new Event("signedout"));
  if (!response.ok) throw new Problem(response.status, answer);
  return answer;
}

/**
 * Reads every page of a list.
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<any[]>}
 */
export async function all(path, options) {
  const items = [];
  let cursor = "";
  do {
    const page = await call("GET", `${path}${path.includes("?") ? "&" : "?"}limit=1000&cursor=${cursor}`, undefined, options);
    items.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
}

/**
 * Whether a queue of reports may stop sending one. A revoked key is no verdict on the item, and nor is a proxy's refusal, which has the code `unavailable`.
 * @param {Problem} problem
 */
export const isFinal = ({ status, code }) => status >= 400 && status < 500 && status !== 429 && !["in_progress", "unavailable", "unauthenticated"].includes(code);

/**
 * Returns what sends one form's request under an idempotency key, so that a lost answer cannot make it count twice.
 * A key keeps its refusal, so the mended request gets a new one.
 * @returns {(send: (once: string) => Promise<any>) => Promise<any>}
 */
export function onlyOnce() {
  let key = randomKey();
  return (send) =>
    send(key).catch((error) => {
      if (error instanceof Problem && isFinal(error) && error.code !== "idempotency_key_reused") key = randomKey();
      throw error;
    });
}

// Whose phone this is, the little that it remembers, and how it calls the server.
import { call, Problem } from "../assets/api.js";

/** @typedef {{id: string, name: string, token?: string, code?: string}} Owner No token means that it was revoked. The code is the spent one. */

const OWNER = "driver.owner";

/** @returns {Owner | null} */
const readOwner = () => JSON.parse(localStorage.getItem(OWNER) ?? "null");

/** Fixed for the life of the page, which reloads when it changes. So nothing of one driver's is ever sent as another's. */
export const owner = readOwner();

export const isApple = /iPhone|iPad/.test(navigator.userAgent) || (navigator.userAgent.includes("Macintosh") && navigator.maxTouchPoints > 1);
export const isInstalled = matchMedia("(display-mode: standalone)").matches;

const prefix = `driver.${owner?.id}.`;
let leaving = false;

/**
 * @param {string} name
 * @returns {any}
 */
export const recall = (name) => JSON.parse(localStorage.getItem(prefix + name) ?? "null");

/**
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value) {
  try {
    if (!leaving) localStorage.setItem(prefix + name, JSON.stringify(value));
  } catch {
    // A full phone still works while it is online.
  }
}

/**
 * Forgets the agenda, which holds customers' details. The outbox stays, for when its driver comes back.
 * @param {Owner | null} next
 */
export function changeOwner(next) {
  leaving = true;
  for (const key of Object.keys(localStorage)) if (key.startsWith(prefix)) localStorage.removeItem(key);
  localStorage.setItem(OWNER, JSON.stringify(next));
  location.reload();
}

addEventListener("storage", ({ key }) => key === OWNER && location.reload());

export function revoked() {
  if (owner && readOwner()?.token === owner.token && !leaving) changeOwner({ id: owner.id, name: owner.name });
}

/**
 * Calls the API as the driver, and gives up in time, since a dead signal often just hangs.
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 * @param {{once?: string, seconds?: number}} [options]
 */
export async function request(method, path, body, { once, seconds = 15 } = {}) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(new DOMException("no answer", "TimeoutError")), seconds * 1000);
  try {
    return await call(method, path, body, { token: owner?.token, once, signal: timeout.signal });
  } catch (error) {
    if (error instanceof Problem && error.code === "unauthenticated") revoked();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * For work in the background, which is simply tried again later. A fault of the page's is thrown on.
 * @param {unknown} error
 */
export function tolerate(error) {
  if (!(error instanceof Problem)) throw error;
}

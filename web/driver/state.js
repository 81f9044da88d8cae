// What the screens draw from. Whoever changes it calls `update`.
import { bootData } from "../assets/dom.js";
import { setClock, useCompany } from "../assets/format.js";
import { recall, remember } from "./phone.js";

/** @import { Agenda, Company } from "../assets/types.js" */
/** @import { Item } from "./outbox.js" */

/** @typedef {{id: string, kind: "gone" | "taken" | "edited" | "assigned" | "recalled" | "corrected" | "reordered" | "shiftEnded" | "refused" | "photoRefused" | "wrongPIN", name?: string, details?: string[], version?: number}} News */
/** @typedef {{id: string, name: string, at: number, cash: number, photo: boolean, refused?: boolean}} Delivered */

/** The part that survives a reload, and that tabs share. */
const kept = () => ({
  /** @type {Agenda | null} As the server last sent it. */
  agenda: recall("agenda"),
  /** @type {Company} */
  company: recall("company") ?? bootData(),
  /** @type {News[]} */
  news: recall("news") ?? [],
  /** @type {Delivered[]} */
  delivered: recall("delivered") ?? [],
  /** @type {{amount: number, at: number, counted: string[]} | null} What the office says is held, and the keys of the items in the outbox which that includes. */
  cash: recall("cash"),
  /** @type {number} How far the server's clock is ahead of the phone's, in milliseconds. */
  skew: recall("skew") ?? 0,
});

export const state = {
  ...kept(),
  /** @type {Item[]} */
  outbox: [],
  /** @type {"connecting" | "online" | "offline"} */
  line: "connecting",
  /** @type {"off" | "searching" | "on" | "vague" | "lost" | "denied" | "insecure"} */
  location: "off",
  /** @type {"unsupported" | "off" | "on" | "denied"} */
  push: "unsupported",
  /** Whether the browser has let the page make sounds. */
  sound: false,
};

/** @type {Set<() => void>} */
const watchers = new Set();

/**
 * @param {() => void} watcher Called now, and after every change.
 * @param {AbortSignal} [until]
 */
export function watch(watcher, until) {
  watchers.add(watcher);
  until?.addEventListener("abort", () => watchers.delete(watcher));
  watcher();
}

/** @param {Partial<typeof state>} [changes] */
export function update(changes = {}) {
  Object.assign(state, changes);
  if (changes.company) useCompany(state.company);
  if (changes.skew !== undefined) setClock(new Date(Date.now() + state.skew).toISOString());
  for (const watcher of watchers) watcher();
}

/** @param {Partial<ReturnType<typeof kept>>} changes */
export function keep(changes) {
  for (const [name, value] of Object.entries(changes)) remember(name, value);
  update(changes);
}

update(kept());
addEventListener("storage", () => update(kept()));

// Works out what the office has changed, so that nothing leaves or alters on the screen without a word.
import { orderName } from "../assets/format.js";
import { plan } from "./plan.js";
import { keep, state } from "./state.js";

/** @import { Agenda, Order, Place } from "../assets/types.js" */
/** @import { News } from "./state.js" */

const MOST_KEPT = 500; // a whole round may come or go at once

/** Orders of the offer that the driver has just tried to accept. Their arrival is no news. */
export const expected = new Set();

/** @param {News[]} news Each replaces any older one with its id. */
export function tell(news) {
  if (news.length) keep({ news: [...news, ...state.news.filter((old) => !news.some(({ id }) => id === old.id))].slice(0, MOST_KEPT) });
}

/** @param {string[]} ids */
export const dismiss = (ids) => keep({ news: state.news.filter(({ id }) => !ids.includes(id)) });

/** @param {Order} order */
function contents(order) {
  const { pickup, dropoff, cash_due: cash, parcels, proof } = order;
  const next = order.state === "failed" ? order.returning || order.next_attempt_on : undefined;
  const both = (/** @type {(keyof Place)[]} */ ...fields) => JSON.stringify(fields.map((field) => [pickup[field], dropoff[field]]));
  return { address: both("address", "lat", "lon"), contact: both("name", "phone"), notes: both("notes"), window: both("after", "before"), cash, parcels, proof: proof.join(), next };
}

/**
 * The order of those stops that are also among the others.
 * @param {import("./plan.js").Task[]} tasks
 * @param {import("./plan.js").Task[]} others
 */
function sequence(tasks, others) {
  const shared = new Set(others.map(({ id }) => id));
  return tasks.flatMap(({ id, kind }) => (kind === "dropoff" && shared.has(id) ? id : [])).join();
}

/**
 * @param {Agenda} before
 * @param {Agenda} agenda
 */
export function newsBetween(before, agenda) {
  const [was, is] = [plan(before), plan(agenda)];
  /** @type {News[]} */
  const news = [];
  /** @type {(order: Order, kind: News["kind"], details?: string[]) => void} */
  const add = (order, kind, details) => void news.push({ id: order.id, kind, name: orderName(order), details, version: order.version });

  for (const old of was.orders.values()) {
    const order = is.orders.get(old.id);
    if (!order) {
      add(old, old.custody === "driver" ? "taken" : "gone");
      continue;
    }
    const earlier = Object.values(contents(old));
    const edited = Object.entries(contents(order)).flatMap(([name, value], i) => (value === earlier[i] ? [] : name));
    const unread = state.news.find(({ id, kind }) => id === order.id && kind === "edited")?.details ?? [];
    const retried = state.outbox.some(({ action, target }) => action === "retry" && target === order.id); // which moves the window to the chosen day
    const loadedByDepot = old.state === "accepted" && order.state === "picked_up" && order.labels.some(({ scan }) => scan === "load"); // as the driver watched
    if (order.state !== old.state && !loadedByDepot) add(order, order.state === "failed" ? "recalled" : "corrected");
    else if (edited.length && !(retried && edited.join() === "window")) add(order, "edited", [...new Set([...unread, ...edited])]);
  }
  const accepting = expected.size > 0;
  for (const order of is.orders.values()) {
    const offered = expected.delete(order.id) || (document.hidden && was.offer?.order_ids.includes(order.id)); // or accepted in another tab
    if (!was.orders.has(order.id) && !offered) add(order, "assigned");
  }
  if (!accepting && sequence(was.tasks, is.tasks) !== sequence(is.tasks, was.tasks)) news.push({ id: "sequence", kind: "reordered", details: [agenda.server_time] });
  if (was.onShift && !is.onShift) news.push({ id: "shift", kind: "shiftEnded" });
  return news;
}

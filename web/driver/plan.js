// The agenda as it will be once the outbox has been sent.
import { unscanned } from "../assets/scan-labels.js";
import { state } from "./state.js";

/** @import { Agenda, Order } from "../assets/types.js" */
/** @import { Item } from "./outbox.js" */

/** @typedef {{id: string, kind: "pickup" | "dropoff" | "failed", order: Order}} Task A stop, or a failed order that is still the driver's. */

/**
 * A change of state forgets the scans that it makes untrue.
 * @param {Order} order
 * @param {"picked_up" | "failed"} to
 * @returns {Order}
 */
function moved(order, to) {
  const labels = order.labels.map(({ barcode, scan }) => ({ barcode, scan: scan === "deliver" ? "load" : scan === "in" && to === "picked_up" ? undefined : scan }));
  return { ...order, state: to, labels, custody: to === "picked_up" ? "driver" : order.custody, next_attempt_on: undefined, returning: undefined };
}

/**
 * Mirrors the server's transitions. An action that does not apply changes nothing, as the agenda may already show it.
 * @param {Order} order
 * @param {Item} item
 * @returns {Order | undefined} Nothing once the order is no longer the driver's.
 */
function after(order, { action, body }) {
  const failed = order.state === "failed";
  const onBoard = order.custody === "driver";
  switch (action) {
    case "pickup":
      return order.state === "accepted" ? moved(order, "picked_up") : order;
    case "scan": {
      const scanned = { ...order, labels: order.labels.map((label) => (label.barcode === body.barcode ? { ...label, scan: body.step } : label)) };
      return order.state === "accepted" && !unscanned(scanned, "load").length ? moved(scanned, "picked_up") : scanned;
    }
    case "follow-up":
      return failed ? { ...order, next_attempt_on: body.date, returning: body.return } : order;
    case "fail":
      return failed ? order : moved(order, "failed");
    case "retry":
      return !failed ? order : onBoard && !body.handed_in ? moved(order, "picked_up") : undefined;
    case "deliver":
      return onBoard ? undefined : order;
    case "return":
      return failed ? undefined : order;
    case "unassign":
      return order.state === "accepted" ? undefined : order;
    default:
      return order;
  }
}

/** @param {Agenda | null} [agenda] */
export function plan(agenda = state.agenda) {
  let { on_shift: onShift = false, offers = [], stops = [] } = agenda ?? {};
  // An agenda that an older version of the page kept has neither list.
  const orders = new Map(agenda?.orders.map((order) => [order.id, { ...order, labels: order.labels ?? [], proof: order.proof ?? [] }]));
  for (const item of state.outbox) {
    if (item.action === "shift") onShift = item.body.on;
    if (item.action === "decline") offers = offers.filter(({ id }) => id !== item.target);
    const order = orders.get(item.target);
    if (!order) continue;
    const next = after(order, item);
    if (next) orders.set(order.id, next);
    else orders.delete(order.id);
    if (order.state === "failed" && next?.state === "picked_up") stops = [...stops.filter((stop) => stop.order_id !== order.id), { order_id: order.id, kind: "dropoff" }];
  }

  /** @type {Task[]} */
  const tasks = stops.flatMap(({ order_id: id, kind }) => {
    const order = orders.get(id);
    return order && (order.state === "accepted" || (order.state === "picked_up" && kind === "dropoff")) ? { id: `${kind} ${id}`, kind, order } : [];
  });
  for (const order of orders.values()) if (order.state === "failed") tasks.push({ id: `failed ${order.id}`, kind: "failed", order });
  return { onShift, offer: onShift ? offers.at(0) : undefined, orders, tasks };
}

/** @param {Order} order */
export const collectedFrom = (order) => order.handed_in_at ?? order.pickup;

/** @param {Task} task */
export function placeOf({ kind, order }) {
  return kind === "dropoff" || order.custody === "driver" ? order.dropoff : collectedFrom(order);
}

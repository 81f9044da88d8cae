// The orders beside the map. Each is in exactly one list.
import { h } from "../../assets/dom.js";
import { ago, now, orderName, placeLine, time, when } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { badge, stateBadge } from "../../assets/ui.js";
import { states } from "../../assets/vocabulary.js";
import { concernBadge } from "../orders/concerns.js";
import { followUpBadge } from "../orders/summary.js";
import { waitLabel } from "../orders/waiting.js";
import { fold, matcher } from "../search.js";
import { group, redraw } from "./group.js";

/** @import { Driver, Order, Place } from "../../assets/types.js" */
/** @import { Store } from "./store.js" */
/** @import { Focus } from "./board.js" */

const t = words({
  attention: ["Needs a person", "Requiere atención", "Cần xử lý"],
  failed: ["Failed, next step decided", "Fallidos, ya decididos", "Giao không thành, đã có hướng xử lý"],
  finished: ["Finished", "Terminados", "Đã xong"],
  select: ["Select {name}", "Seleccionar {name}", "Chọn {name}"],
  selectAll: ["Select all: {name}", "Seleccionar todos: {name}", "Chọn tất cả: {name}"],
  ready: ["Ready {time}", "Listo {time}", "Sẵn sàng {time}"],
  eta: ["ETA {time}", "Llega {time}", "Đến {time}"],
  left: ["{n} s", "{n} s", "{n} giây"],
  bundle: ["{n} together", "{n} juntos", "Gộp {n} đơn"],
  manual: ["Manual", "Manual", "Thủ công"],
});

const GROUPS = { attention: t.attention, offered: states.offered, pending: states.pending, accepted: states.accepted, picked_up: states.picked_up, failed: t.failed, finished: t.finished };

/** @param {Place} place */
const short = (place) => place.name || placeLine(place);

/** @type {WeakMap<Order | Driver, string>} A search is repeated each second, over thousands of orders. */
const folded = new WeakMap();

/** @param {Order | Driver | undefined} record */
function searchText(record) {
  if (!record) return "";
  if (!folded.has(record)) {
    const parts = "name" in record ? [record.name] : [orderName(record), ...[record.dropoff, record.pickup].flatMap((place) => [place.name, place.address, place.phone?.replace(/\D/g, "")])];
    folded.set(record, fold(parts.join(" ")));
  }
  return folded.get(record);
}

/**
 * @param {Store} store
 * @param {Order} order
 */
function timeOf(store, order) {
  const [lease, eta] = [store.leases.get(order.id), store.outlooks.get(order.id)?.eta];
  if (lease) return fill(t.left, { n: Math.max(0, Math.ceil((Date.parse(lease.expires_at) - now()) / 1000)) });
  if (order.ended_at) return when(order.ended_at);
  if (eta?.dropoff) return fill(t.eta, { time: time(eta.dropoff.expected) });
  return Date.parse(order.pickup.after ?? "") > now() ? fill(t.ready, { time: when(order.pickup.after ?? "") }) : ago(order.created_at);
}

/**
 * @param {Store} store
 * @param {Focus} focus
 */
export function orderLists(store, focus) {
  const tick = (/** @type {string[]} */ ids, /** @type {boolean} */ on) => {
    for (const id of ids) focus.ticked[on ? "add" : "delete"](id);
    focus.changed();
  };

  const row = (/** @type {string} */ id) => {
    const box = h("input", { type: "checkbox", onchange: () => tick([id], box.checked) });
    const [text, clock, bar] = [h("span", { class: "lines" }), h("span", { class: "clock" }), h("progress", { "aria-hidden": true })];
    const opener = h("button", { type: "button", class: "opener", "data-id": id, onclick: () => focus.show(id) }, text, clock, bar);
    const refresh = (/** @type {Order} */ order) => {
      const [concerns, driver, lease] = [store.concernsOf(order), store.driverOf(order), store.leases.get(id)];
      const [{ wait, planned }, bundled] = [store.waitOf(order), lease?.order_ids.length ?? 0];
      redraw(text, [order.version, concerns, driver?.name, driver?.vehicle, wait, planned, bundled], () => {
        box.ariaLabel = fill(t.select, { name: orderName(order) });
        const tags = [
          ...concerns.map(concernBadge),
          order.ended_at && stateBadge(order.state),
          followUpBadge(order),
          order.state === "pending" && order.dispatch === "manual" && badge(t.manual),
          driver && h("span", { class: "holder clip" }, icon(driver.vehicle), " ", driver.name),
          bundled > 1 && badge(fill(t.bundle, { n: bundled }), "offered"),
          waitLabel(wait, planned),
        ].filter(Boolean);
        return [
          h("span", { class: "name clip" }, h("strong", null, orderName(order)), " ", order.dropoff.name),
          h("span", { class: "muted clip" }, short(order.pickup), " → ", placeLine(order.dropoff)),
          tags.length > 0 && h("span", { class: "tags" }, tags),
        ];
      });
      redraw(clock, [timeOf(store, order)], () => timeOf(store, order));
      box.checked = focus.ticked.has(id);
      box.disabled = Boolean(order.ended_at);
      opener.ariaCurrent = focus.id === id ? "true" : null;
      bar.hidden = !lease;
      if (lease) bar.value = Math.max(0, (Date.parse(lease.expires_at) - now()) / (Date.parse(lease.expires_at) - Date.parse(lease.created_at)));
    };
    return { element: h("li", null, h("label", { class: "tick" }, box), opener), update: refresh };
  };

  const groups = Object.entries(GROUPS).map(([name, title]) => {
    const open = () => list.items().filter((order) => !order.ended_at).map((order) => order.id);
    const box = h("input", { type: "checkbox", "aria-label": fill(t.selectAll, { name: title }), disabled: name === "finished", onchange: () => tick(open(), box.checked) });
    /** @type {ReturnType<typeof group<Order>>} */
    const list = group({ name, title, row, control: h("label", { class: "tick" }, box) });
    return { name, list, box, open };
  });

  /** @param {string} search */
  function update(search) {
    // A phone number is typed with spaces.
    const matches = matcher(/^[\d\s+]+$/.test(search) ? search.replace(/\D/g, "") : search, (text) => text);
    const found = [...store.orders.values()].filter((order) => !search || matches(`${searchText(order)} ${searchText(store.driverOf(order))}`));
    const lists = Object.groupBy(found, (order) => (store.concernsOf(order).length ? "attention" : order.ended_at ? "finished" : order.state));
    for (const { name, list, box, open } of groups) {
      const orders = lists[/** @type {keyof typeof lists} */ (name)] ?? [];
      // What can still be saved comes before what is over.
      const key = (/** @type {Order} */ order) => (order.ended_at ? 4e12 - Date.parse(order.ended_at) : 0);
      list.update(orders.sort((a, b) => key(a) - key(b) || (a.id < b.id ? -1 : 1)));
      const ticked = open().filter((id) => focus.ticked.has(id)).length;
      box.checked = ticked > 0 && ticked === open().length;
      box.indeterminate = ticked > 0 && !box.checked;
    }
    return found.length;
  }
  return { element: h("div", null, groups.map(({ list }) => list.element)), update };
}

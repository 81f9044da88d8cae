// The card over the map, for the order or the driver in focus.
import { call, Problem } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { ago, money, now, orderName, placeLine } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { pointOf } from "../../assets/map.js";
import { badge, button, complain, stateBadge, toast } from "../../assets/ui.js";
import { common, vehicles } from "../../assets/vocabulary.js";
import { actionsFor, roundActions } from "../orders/actions.js";
import { chooseDriver, loadText } from "../orders/assign.js";
import { sizes, t as goods, vehiclesText } from "../orders/goods.js";
import { whyButton } from "../orders/reasons.js";
import { followUpBadge, notices, stops } from "../orders/summary.js";
import { waitNotice } from "../orders/waiting.js";
import { statuses } from "./driver-lists.js";
import { redraw } from "./group.js";

/** @import { Driver, Order } from "../../assets/types.js" */

const t = words({
  details: ["Details", "Detalles", "Chi tiết"],
  handOver: ["Hand over all orders", "Traspasar todos los pedidos", "Bàn giao mọi đơn"],
  handedOver: ["{name}'s orders have been handed over", "Los pedidos de {name} se han traspasado", "Đã bàn giao các đơn của {name}"],
  together: ["Offered together with", "Ofrecido junto con", "Được mời cùng với"],
  seen: ["Seen {ago}", "Última señal: {ago}", "Tín hiệu cuối: {ago}"],
});

/** @param {Order} order */
function goodsTags({ parcels, size, vehicles: allowed = [], cash_due: cash }) {
  return [
    h("span", null, icon("box"), " ", fill(common.parcels, { n: parcels }), size && size !== "small" && ` · ${sizes[size]}`),
    allowed.length > 0 && h("span", null, vehiclesText(allowed)),
    cash > 0 && h("span", null, icon("cash"), " ", money(cash)),
  ];
}

/**
 * @param {import("./store.js").Store} store
 * @param {import("./board.js").Focus} focus
 */
export function detailCard(store, focus) {
  const [title, body, actions] = [h("h2", { class: "row grow" }), h("div", { class: "stack" }), h("div", { class: "row wrap" })];
  const close = button("", () => focus.show(""), { icon: "close", title: common.close, kind: "quiet small" });
  const element = h("aside", { class: "detail", "aria-label": t.details, tabindex: -1, hidden: true }, h("header", { class: "row" }, title, close), body, actions);
  const link = (/** @type {string} */ id, /** @type {import("../../assets/dom.js").Child} */ text) => h("button", { type: "button", class: "link clip", onclick: () => focus.show(id) }, text);

  /** @type {{id?: string, version?: number, amount?: number}} */
  let price = {};
  /** The board's stream has no prices, so the card reads its order's. */
  const priceOf = (/** @type {Order} */ { id, version }) => {
    if (price.id !== id || price.version !== version) {
      const asked = (price = { id, version, amount: price.id === id ? price.amount : undefined });
      call("GET", `/orders/${id}`).then((order) => ((asked.amount = order.price), update()), (error) => error instanceof Problem || complain(error));
    }
    return price.amount;
  };

  const showOrder = (/** @type {Order} */ order) => {
    const [concerns, driver, eta] = [store.concernsOf(order), store.driverOf(order), store.outlooks.get(order.id)?.eta];
    redraw(title, [order.id, order.version], () => [h("a", { class: "clip", href: `/console/orders/${order.id}` }, orderName(order)), stateBadge(order.state)]);
    const [{ wait, planned }, lease, amount] = [store.waitOf(order), store.leases.get(order.id), priceOf(order)];
    const bundled = (lease?.order_ids ?? []).flatMap((id) => (id !== order.id && store.orders.get(id)) || []);
    redraw(body, [order.id, order.version, concerns, eta, driver?.name, wait, planned, lease?.id, amount], () => [
      notices(concerns),
      waitNotice(wait, planned),
      stops(order, eta),
      h("p", { class: "row wrap tags" }, driver && link(driver.id, [icon(driver.vehicle), " ", driver.name]), goodsTags(order), followUpBadge(order), amount !== undefined && h("span", null, `${goods.price} ${money(amount)}`)),
      bundled.length > 0 && h("p", { class: "tags bundled" }, t.together, bundled.map((other) => link(other.id, orderName(other)))),
      lease && h("p", null, whyButton(lease.id, (id) => store.drivers.get(id)?.name)),
    ]);
    redraw(actions, [order.id, order.version, concerns], () => actionsFor(order, concerns, () => {}));
  };

  const showDriver = (/** @type {Driver} */ driver) => {
    const [status, seen] = [store.statusOf(driver), store.lastSeen(driver)];
    const held = [...store.orders.values()].filter((order) => order.driver_id === driver.id && !order.ended_at);
    const tone = { silent: "bad", free: "good", busy: "accepted", off: "" }[status];
    redraw(title, [driver.id, driver.name, status], () => [h("a", { class: "clip", href: `/console/drivers/${driver.id}` }, driver.name), badge(statuses[status], tone)]);
    redraw(body, [driver.id, loadText(driver), status === "silent" && Math.floor(now() / 60_000), held.map((order) => [order.id, order.version])], () => [
      h("p", { class: "muted" }, [vehicles[driver.vehicle], loadText(driver), status === "silent" && seen && fill(t.seen, { ago: ago(seen) })].filter(Boolean).join(" · ")),
      held.length > 0 && h("ul", { class: "stack tight" }, held.map((order) => h("li", { class: "row" }, link(order.id, `${orderName(order)} · ${placeLine(order.dropoff)}`), h("span", { class: "grow" }), stateBadge(order.state)))),
    ]);
    const assign = (/** @type {object} */ assignment) => call("POST", `/drivers/${driver.id}/handover`, assignment).then(() => toast(fill(t.handedOver, { name: driver.name })));
    const handOver = () => chooseDriver({ title: t.handOver, orders: driver.held, near: pointOf(store.markers.get(driver.id)), except: driver.id, assign });
    redraw(actions, [driver.id, driver.held], () => driver.held > 0 && [button(t.handOver, handOver, { icon: "people" }), ...roundActions(driver.id)]);
  };

  function update() {
    const [order, driver] = [store.orders.get(focus.id), store.drivers.get(focus.id)];
    element.hidden = !order && !driver;
    if (order) showOrder(order);
    else if (driver) showDriver(driver);
  }
  return { element, update };
}

// One driver: how they stand now, their phone, their days on the map, and their shifts.
import { call, Problem } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { ago, orderName, placeLine } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { badge, button, confirmed, empty, stateBadge } from "../../assets/ui.js";
import { common, vehicles } from "../../assets/vocabulary.js";
import { roundActions } from "../orders/actions.js";
import { page } from "../router.js";
import { driverDialog, driverWords, heldText } from "./driver-form.js";
import { phoneSection } from "./enrol.js";
import { english, notice, poll, redraw, section, twoLines } from "./parts.js";
import { replaySection } from "./replay.js";
import { shiftsSection } from "./shifts.js";

/** @import { Driver, Order } from "../../assets/types.js" */

const t = words({
  back: ["All drivers", "Todos los repartidores", "Tất cả tài xế"],
  missing: ["There is no such driver", "Este repartidor no existe", "Không có tài xế này"],
  start: ["Start the shift", "Iniciar el turno", "Bắt đầu ca"],
  end: ["End the shift", "Terminar el turno", "Kết thúc ca"],
  endTitle: ["End the shift?", "¿Terminar el turno?", "Kết thúc ca?"],
  stillHolds: [
    "This driver still holds {n} order, which stays theirs until you reassign it.|This driver still holds {n} orders, which stay theirs until you reassign them.",
    "Aún lleva {n} pedido, que seguirá siendo suyo hasta que lo reasignes.|Aún lleva {n} pedidos, que seguirán siendo suyos hasta que los reasignes.",
    "Tài xế này còn giữ {n} đơn, và vẫn giữ cho đến khi bạn giao cho người khác.",
  ],
  held: ["Orders held", "Pedidos que lleva", "Đơn đang giữ"],
  noOrders: ["No orders right now", "Ahora no lleva pedidos", "Hiện không giữ đơn nào"],
  dropping: ["{n} position from this phone was not used|The last {n} positions from this phone were not used", "No se ha usado {n} posición de este móvil|No se han usado las últimas {n} posiciones de este móvil", "{n} vị trí gần nhất từ điện thoại này không được dùng"],
});

/** @param {Order} order */
const orderRow = (order) => h("li", null, twoLines(h("a", { class: "office-name", href: `/console/orders/${order.id}` }, orderName(order)), placeLine(order.dropoff)), stateBadge(order.state));

/** @param {Driver & {dropping?: {count: number, message: string}}} driver */
function standing({ on_shift: onShift, vehicle, last_seen: seen, dropping }) {
  return [
    h(
      "p",
      { class: "row wrap muted office-legend" },
      onShift ? badge(common.onShift, "good") : badge(common.offShift),
      h("span", null, icon(vehicle), vehicles[vehicle]),
      h("span", null, icon("locate"), seen ? `${driverWords.lastSeen}: ${ago(seen)}` : driverWords.never),
    ),
    dropping && notice("warn", "alert", h("strong", null, fill(t.dropping, { n: dropping.count })), english(dropping.message)),
  ];
}

/** @param {import("../router.js").Visit} visit */
export default async function driverPage({ id, signal }) {
  const path = `/drivers/${id}`;
  const back = h("a", { class: "button quiet small office-back", href: "/console/drivers" }, icon("back"), t.back);
  const [status, held] = [h("div", { class: "stack" }), h("div", { class: "office-held" })];
  const shiftButton = button(t.start, switchShift);
  const edit = button(common.edit, () => driverDialog(driver, refresh), { icon: "edit" });
  const element = page("", h("div", { class: "row wrap" }, edit, shiftButton), status);
  /** @type {Driver} */
  let driver;

  async function refresh() {
    driver = await call("GET", path, undefined, { signal });
    const { orders } = await call("GET", `${path}/agenda`, undefined, { signal });
    show(/** @type {Element} */ (element.querySelector("h1")), driver.name);
    show(shiftButton, icon("clock"), driver.on_shift ? t.end : t.start);
    show(status, standing(driver));
    const work = orders.length ? [h("div", { class: "row wrap" }, roundActions(id)), h("ul", { class: "office-rows" }, orders.map(orderRow))] : empty("box", t.noOrders);
    redraw(held, section({ title: t.held, actions: badge(heldText(driver)) }, work));
  }

  async function switchShift() {
    const on = !driver.on_shift;
    if (!on && driver.held > 0 && !(await confirmed(t.endTitle, fill(t.stillHolds, { n: driver.held }), t.end))) return;
    await call("PUT", `${path}/shift`, { on });
    await Promise.all([refresh(), shifts.refresh()]);
  }

  try {
    await refresh();
  } catch (error) {
    if (error instanceof Problem && error.status === 404) return page(common.driver, null, empty("people", t.missing, null, h("a", { href: "/console/drivers" }, t.back)));
    throw error;
  }
  const replay = replaySection(path, signal);
  const shifts = await shiftsSection(path, signal, { replay: replay.open, corrected: () => Promise.all([refresh(), replay.refresh()]) });
  element.prepend(back);
  element.append(h("div", { class: "office-split" }, held, phoneSection(() => driver)), replay.element, shifts.element);
  poll(10_000, signal, async () => {
    const before = driver.on_shift;
    await refresh();
    if (driver.on_shift !== before) await shifts.refresh();
  });
  return element;
}

// The day's changes. Each makes a plan and opens its draft, so nothing reaches a driver unseen.
import { all, call, Problem } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { form, Mistake } from "../../assets/form.js";
import { ago, orderName } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { dialog, empty } from "../../assets/ui.js";
import { placePicker, readPin } from "../place-picker.js";
import { crewField } from "./crew.js";
import { planForm } from "./form.js";
import { startPlan } from "./plans.js";

/** @import { Driver, Order } from "../../assets/types.js" */

const t = words({
  plan: ["Plan {n} order|Plan {n} orders", "Planificar {n} pedido|Planificar {n} pedidos", "Lập tuyến cho {n} đơn"],
  insert: ["Add {name} to a round", "Añadir {name} a una ruta", "Thêm {name} vào tuyến"],
  insertText: ["It goes where it adds least, and no other stop moves.", "Irá donde menos alargue la ruta, sin mover ninguna otra parada.", "Đơn được chèn vào chỗ ít tốn thêm nhất, các điểm dừng khác giữ nguyên."],
  whose: ["Rounds to consider", "Rutas posibles", "Các tuyến được xét"],
  find: ["Find the best place", "Buscar el mejor hueco", "Tìm chỗ tốt nhất"],
  broken: ["{name} has broken down", "{name} ha tenido una avería", "Xe của {name} bị hỏng"],
  brokenText: [
    "Their stops go to the others, who collect what is on board from the vehicle. You see a draft first.",
    "Sus paradas pasan a los demás, que recogen del vehículo lo que lleva. Antes verás un borrador.",
    "Các điểm dừng được chuyển cho người khác, và họ đến xe lấy hàng. Bạn sẽ xem bản nháp trước.",
  ],
  helpers: ["Who can help", "Quién puede ayudar", "Ai có thể giúp"],
  where: ["Where the vehicle is", "Dónde está el vehículo", "Vị trí của xe"],
  lastFix: ["The vehicle is taken to be at its last position ({ago}). Change", "Se toma la última posición del vehículo ({ago}). Cambiar", "Xe được coi là ở vị trí cuối cùng ({ago}). Thay đổi"],
  nowhere: ["Place the pin where the vehicle is.", "Ubica el vehículo en el mapa.", "Hãy đặt ghim tại vị trí của xe."],
  share: ["Share out the stops", "Repartir las paradas", "Chia lại các điểm dừng"],
  nobody: ["There is no driver who could take it", "No hay ningún repartidor que pueda llevarlo", "Không có tài xế nào có thể nhận"],
});

/** @param {string[]} ids */
export async function planOrders(ids) {
  const drivers = await all("/drivers");
  dialog(fill(t.plan, { n: ids.length }), (close) => planForm(drivers, ids, close), "wide");
}

/** @param {Order} order */
export async function insertOrder(order) {
  /** @type {Driver[]} */
  const drivers = (await all("/drivers")).filter((driver) => driver.on_shift || driver.held > 0);
  const running = drivers.some((driver) => driver.held > 0);
  const crew = crewField({ title: t.whose, drivers, ticked: (driver) => driver.held > 0 || !running });
  const submit = (/** @type {Record<string, string>} */ values) => startPlan({ order_ids: [order.id], drivers: crew.read(values), keep_sequence: true });
  dialog(fill(t.insert, { name: orderName(order) }), (close) => (drivers.length ? form({ verb: t.find, submit, cancel: close }, h("p", { class: "muted" }, t.insertText), crew.element) : empty("people", t.nobody)));
}

/** @param {string} id Of the driver. */
export const reorder = (id) => startPlan({ order_ids: [], drivers: [{ driver_id: id }] });

/** @param {string} id Of the driver who cannot go on. */
export async function rescue(id) {
  /** @type {[Driver, Driver[]]} */
  const [{ name, position }, everyone] = await Promise.all([call("GET", `/drivers/${id}`), all("/drivers")]);
  const drivers = everyone.filter((driver) => driver.id !== id);
  const title = fill(t.broken, { name });
  if (drivers.length === 0) return void dialog(title, () => empty("people", t.nobody));

  const closing = new AbortController();
  const crew = crewField({ title: t.helpers, drivers, ticked: (driver) => driver.on_shift });
  const picker = placePicker({ name: "rescue_at", label: t.where, kind: "pickup", place: position ?? {}, signal: closing.signal });
  const submit = (/** @type {Record<string, string>} */ values) =>
    startPlan({ rescue_driver_id: id, drivers: crew.read(values), rescue_at: readPin(values, "rescue_at") }).catch((error) => {
      throw error instanceof Problem && error.field === "rescue_at" ? new Mistake("rescue_at.lat", t.nowhere) : error;
    });
  const where = position ? h("details", { class: "rescue-at" }, h("summary", null, fill(t.lastFix, { ago: ago(position.recorded_at) })), picker) : picker;
  dialog(title, (close) => form({ verb: t.share, submit, cancel: close }, h("p", { class: "muted" }, t.brokenText), crew.element, where), "roomy").addEventListener("close", () => closing.abort());
}

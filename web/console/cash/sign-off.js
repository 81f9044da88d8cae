// Closing a day, and the record of that.
import { call, onlyOnce } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { field, form } from "../../assets/form.js";
import { dateTime, day as dayText, money } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { dialog } from "../../assets/ui.js";
import { notice } from "../office/parts.js";
import { cashWords, parcelsIn } from "./parts.js";

/** @import { Day, DriverDay, Work } from "./parts.js" */

export const t = words({
  close: ["Close the day", "Cerrar el día", "Chốt ngày"],
  again: ["Close again", "Volver a cerrar", "Chốt lại"],
  title: ["Close {day}", "Cerrar el {day}", "Chốt {day}"],
  carried: ["Carried over", "Queda pendiente", "Chuyển sang ngày sau"],
  owes: ["owes {amount}", "debe {amount}", "còn nợ {amount}"],
  ahead: ["has handed in {amount} too much", "ha ingresado {amount} de más", "đã nộp thừa {amount}"],
  holds: ["holds {n} parcel|holds {n} parcels", "lleva {n} bulto|lleva {n} bultos", "còn giữ {n} kiện"],
  clear: ["Nothing is carried over: no driver owes cash or holds a parcel.", "No queda nada pendiente: ningún repartidor debe dinero ni lleva bultos.", "Không còn gì tồn: không tài xế nào nợ tiền hay giữ kiện."],
  working: ["Still on shift: {names}.", "Aún en turno: {names}.", "Còn trong ca: {names}."],
  note: ["Note (optional)", "Nota (opcional)", "Ghi chú (không bắt buộc)"],
  unlocked: ["Closing locks nothing. A late report still counts, and the day can be closed again.", "Cerrar no bloquea nada. Un aviso tardío sigue contando y el día se puede volver a cerrar.", "Chốt ngày không khóa gì cả. Báo cáo muộn vẫn được tính và có thể chốt lại."],
  closed: ["Closed by {name}, {time}", "Cerrado por {name}, {time}", "{name} đã chốt lúc {time}"],
  stale: ["The totals have changed since the close. Check them, and close again.", "Los totales han cambiado desde el cierre. Revísalos y vuelve a cerrar.", "Số liệu đã thay đổi sau khi chốt. Hãy kiểm tra rồi chốt lại."],
  change: ["{what}: was {was}, now {is}", "{what}: antes {was}, ahora {is}", "{what}: trước là {was}, nay là {is}"],
  parcels: ["Parcels", "Bultos", "Số kiện"],
  returned: ["Returned", "Devueltos", "Đã hoàn trả"],
  due: ["Cash due", "Efectivo a cobrar", "Tiền cần thu"],
});

/** @param {DriverDay[]} drivers */
function carried(drivers) {
  const line = (/** @type {DriverDay} */ { name, owes, holds }) =>
    h("li", null, `${name}: `, [owes && fill(owes > 0 ? t.owes : t.ahead, { amount: money(Math.abs(owes)) }), holds.length && fill(t.holds, { n: parcelsIn(holds) })].filter(Boolean).join(", "));
  return drivers.length ? [h("strong", null, t.carried), h("ul", null, drivers.map(line))] : h("p", null, t.clear);
}

/**
 * Reads the day afresh, so that what is signed is what is recorded.
 * @param {string} date
 * @param {() => Promise<void>} refresh
 */
export async function closeDay(date, refresh) {
  /** @type {Day} */
  const { drivers, closed } = await call("GET", `/days/${date}`);
  const [left, working, send] = [drivers.filter(({ owes, holds }) => owes || holds.length), drivers.filter((driver) => driver.on_shift), onlyOnce()];
  dialog(fill(t.title, { day: dayText(date) }), (close) =>
    form(
      { verb: t.close, cancel: close, submit: (values) => send((once) => call("POST", `/days/${date}/close`, values, { once })).then(close).then(refresh) },
      left.length ? notice("warn", "alert", carried(left)) : notice("good", "check", carried(left)),
      working.length > 0 && h("p", { class: "muted" }, fill(t.working, { names: working.map(({ name }) => name).join(", ") })),
      field(t.note, h("textarea", { name: "note", rows: 2, maxlength: 1000, value: closed?.note ?? "" }), t.unlocked),
    ));
}

/** @type {[keyof Work, string, (value: number) => string][]} */
const TOTALS = [
  ["delivered", cashWords.delivered, String],
  ["parcels", t.parcels, String],
  ["returned", t.returned, String],
  ["cash_due", t.due, money],
  ["collected", cashWords.collected, money],
  ["handed_in", cashWords.handed_in, money],
];

/** @param {Day} day */
export function closedNotice({ closed, ...day }) {
  if (!closed) return null;
  const changes = TOTALS.filter(([name]) => closed.work[name] !== day[name]).map(([name, what, text]) => h("li", null, fill(t.change, { what, was: text(closed.work[name]), is: text(day[name]) })));
  const signed = fill(t.closed, { name: closed.by, time: dateTime(closed.at) });
  return h(
    "div",
    { class: "stack" },
    closed.stale && notice("warn", "alert", h("strong", null, t.stale), h("ul", null, changes)),
    notice("good", "check", h("strong", null, signed), closed.note && h("p", { class: "cash-note" }, closed.note), carried(closed.carried)),
  );
}

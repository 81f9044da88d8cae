// What is to happen to an order that could not be delivered.
import { h } from "../../assets/dom.js";
import { field, input } from "../../assets/form.js";
import { now, toWallClock } from "../../assets/format.js";
import { words } from "../../assets/language.js";
import { destiny } from "../../assets/scan-labels.js";

/** @import { Order } from "../../assets/types.js" */

const t = words({
  next: ["What next?", "¿Y ahora?", "Tiếp theo làm gì?"],
  office: ["Leave it to the office", "Que decida la oficina", "Để văn phòng quyết định"],
  again: ["Try another day", "Intentarlo otro día", "Giao vào ngày khác"],
  back: ["Return to sender", "Devolver al remitente", "Trả lại người gửi"],
  day: ["Day of the next attempt", "Día del próximo intento", "Ngày giao lại"],
  undecided: ["The office decides what happens next", "La oficina decidirá qué hacer", "Văn phòng sẽ quyết định bước tiếp theo"],
});

/** The API takes up to a year. */
const MOST_DAYS_AHEAD = 360;

/** @param {number} days */
const dayIn = (days) => new Date(Date.parse(toWallClock(now()).slice(0, 10)) + days * 86_400_000).toISOString().slice(0, 10);

/** @param {Order} order */
export const followUpOf = (order) => destiny(order) || t.undecided;

/** @param {Order} order */
export function followUpFields(order) {
  const decided = order.state === "failed" && (order.returning ? "back" : order.next_attempt_on && "again");
  const day = input("date", { type: "date", required: true, min: dayIn(0), max: dayIn(MOST_DAYS_AHEAD), value: (decided && order.next_attempt_on) || dayIn(1) });
  const dayField = field(t.day, day);
  const choose = (/** @type {string} */ value) => (day.disabled = dayField.hidden = value !== "again");
  /** @type {("office" | "again" | "back")[]} A decision can be changed, but not unmade. */
  const ways = decided ? ["again", "back"] : ["office", "again", "back"];
  const chosen = decided || "office";
  choose(chosen);
  const onchange = (/** @type {string} */ value) => (choose(value), dayField.scrollIntoView({ block: "nearest" }));
  const options = ways.map((value) => h("label", null, h("input", { type: "radio", name: "next", value, checked: value === chosen, onchange: () => onchange(value) }), t[value]));
  return [h("fieldset", null, h("legend", null, t.next), h("div", { class: "reasons ways" }, options)), dayField];
}

/**
 * It goes apart from the failure, which a day that is refused must not take with it.
 * @param {Order} order
 * @param {Record<string, string>} values Of a form with the fields above.
 * @returns {import("../outbox.js").Report[]}
 */
export function followUpReports(order, { next, date }) {
  return next === "again" || next === "back" ? [{ order, action: "follow-up", body: next === "back" ? { return: true } : { date } }] : [];
}

// What the close and the cash page share.
import { addStyles, h } from "../../assets/dom.js";
import { duration, money, now, orderName, when } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { table } from "../../assets/ui.js";
import { stacking, twoLines } from "../office/parts.js";

/** @import { Child } from "../../assets/dom.js" */

/** @typedef {{driver_id?: string, merchant_id?: string, name: string, amount: number, since?: string}} Debt */
/** @typedef {{drivers: Debt[], office: number, written_off: number, merchants: Debt[]}} Balances */
/** @typedef {{delivered: number, parcels: number, returned: number, cash_due: number, collected: number, handed_in: number}} Work */
/** @typedef {{order_id: string, reference: string, recipient: string, state: import("../../assets/types.js").State, parcels: number, next_attempt_on?: string, returning?: boolean}} Goods */
/** @typedef {Work & {driver_id: string, name: string, on_shift: boolean, worked_s: number, owes: number, owes_since?: string, holds: Goods[]}} DriverDay */
/** @typedef {{order_id: string, reference: string, driver_id: string, cash_due: number, cash_collected: number, short: number}} Shortfall */
/** @typedef {{at: string, by: string, note?: string, work: Work, carried: DriverDay[], stale: boolean}} Closed */
/** @typedef {Work & {date: string, drivers: DriverDay[], shortfalls: Shortfall[], at_base: Goods[], in_doubt: Goods[], balances: Balances, closed?: Closed}} Day */

export const cashWords = words({
  collected: ["Collected", "Cobrado", "Đã thu"],
  handed_in: ["Handed in", "Ingresado en caja", "Đã nộp"],
  written_off: ["Written off", "Dado por perdido", "Đã xóa nợ"],
  paid_out: ["Paid out", "Liquidado", "Đã thanh toán"],
  delivered: ["Delivered", "Entregados", "Đã giao"],
  owes: ["Owes", "Debe", "Còn nợ"],
  withDrivers: ["With drivers", "Con los repartidores", "Tài xế đang giữ"],
  amount: ["Amount", "Importe", "Số tiền"],
  own: ["The company's own orders", "Pedidos propios de la empresa", "Đơn của chính công ty"],
  since: ["since {time}", "desde {time}", "từ {time}"],
  ahead: ["more than was collected", "más de lo cobrado", "nhiều hơn số đã thu"],
});

export const styled = addStyles(new URL("cash.css", import.meta.url));

/** @param {Debt[]} debts */
export const total = (debts) => debts.reduce((sum, { amount }) => sum + amount, 0);

/** @param {Goods[]} goods */
export const parcelsIn = (goods) => goods.reduce((sum, { parcels }) => sum + parcels, 0);

/**
 * When a debt began, with its age once that is more than a day.
 * @param {string | undefined} since
 */
export function age(since) {
  if (!since) return "";
  const hours = Math.floor((now() - Date.parse(since)) / 3600_000);
  return fill(cashWords.since, { time: when(since) }) + (hours >= 24 ? ` · ${duration(hours * 3600)}` : "");
}

/** @type {(amount: number, since?: string) => Child} */
export const debtCell = (amount, since) => (amount ? twoLines(h("strong", null, money(amount)), amount > 0 ? age(since) : cashWords.ahead) : h("span", { class: "muted" }, money(0)));

/** @param {{order_id: string, reference: string}} order */
export const orderLink = ({ order_id: id, reference }) => h("a", { class: "office-name", href: `/console/orders/${id}` }, orderName({ id, reference }));

/** @param {{driver_id?: string, name: string}} driver */
export const driverLink = ({ driver_id: id, name }) => h("a", { class: "office-name", href: `/console/drivers/${id}` }, name);

/**
 * A table in which some columns are figures, set to the right.
 * @param {string} label
 * @param {string[]} headings
 * @param {Child[][]} rows
 * @param {number[]} numeric Their places, from 0.
 */
export function accounts(label, headings, rows, numeric) {
  const element = stacking(table(label, headings, rows));
  for (const row of element.querySelectorAll("tr")) for (const i of numeric) row.cells[i]?.classList.add("cash-figure");
  return element;
}

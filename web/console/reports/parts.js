// What the reports' tabs share.
import { call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { icon } from "../../assets/icons.js";
import { fill, language, locale, words } from "../../assets/language.js";
import { table } from "../../assets/ui.js";

/** @import { Child } from "../../assets/dom.js" */
/** @typedef {{month: string, merchant: string, signal: AbortSignal}} Asked With no merchant, it is all that the reader may see. */
/** @typedef {{merchant_id?: string, name: string}} Sender */

export const shared = words({
  merchant: ["Merchant", "Comercio", "Cửa hàng"],
  own: ["Own orders", "Pedidos propios", "Đơn của công ty"],
  delivered: ["Delivered", "Entregados", "Đã giao"],
  returned: ["Returned", "Devueltos", "Đã hoàn"],
  parcels: ["Parcels", "Bultos", "Số kiện"],
  day: ["Day", "Día", "Ngày"],
  nothing: ["Nothing in this month", "No hay nada en este mes", "Tháng này chưa có dữ liệu"],
  counted: ["An order counts once it is delivered or returned.", "Un pedido cuenta cuando se entrega o se devuelve.", "Đơn được tính khi đã giao hoặc đã hoàn."],
  download: ["{what}: download as {format}", "{what}: descargar en {format}", "{what}: tải về dạng {format}"],
});

const months = new Intl.DateTimeFormat(locale, { month: "long", year: "numeric", timeZone: "UTC" });

/** @param {string} month As YYYY-MM. */
export const monthName = (month) => months.format(new Date(month)).replace(/^./, (first) => first.toUpperCase());

/** @param {Sender} sender */
export const senderName = (sender) => (sender.merchant_id ? sender.name : shared.own);

/** @type {(report: string, asked: Asked, more?: Record<string, string>) => string} */
const pathOf = (report, { month, merchant }, more) => `/reports/${report}?${new URLSearchParams({ month, ...(merchant && { merchant_id: merchant }), ...more })}`;

/** @type {(report: string, asked: Asked, more?: Record<string, string>) => Promise<any>} */
export const read = (report, asked, more) => call("GET", pathOf(report, asked, more), undefined, { signal: asked.signal });

/** @type {(what: string, report: string, asked: Asked, more?: Record<string, string>) => HTMLElement[]} */
export const downloads = (what, report, asked, more) =>
  Object.entries({ xlsx: "Excel", csv: "CSV" }).map(([format, name]) => {
    const href = `/v1${pathOf(report, asked, { ...more, format, lang: language })}`;
    return h("a", { class: "button small no-print", href, download: "", "aria-label": fill(shared.download, { what, format: name }) }, icon("download"), name);
  });

/**
 * A table whose columns are figures, but for the first few.
 * @param {string} label
 * @param {Child[]} headings
 * @param {Child[][]} rows
 * @param {number} [texts] How many those are.
 */
export function figureTable(label, headings, rows, texts = 1) {
  const element = table(label, headings, rows);
  for (const row of element.querySelectorAll("tr")) for (const cell of [...row.cells].slice(texts)) cell.className = "reports-figure";
  return element;
}

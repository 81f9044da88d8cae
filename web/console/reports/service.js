// On-time and first-attempt rates.
import { h } from "../../assets/dom.js";
import { day, number } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { empty } from "../../assets/ui.js";
import { isStaff } from "../context.js";
import { figures, section, twoLines } from "../office/parts.js";
import { percent, rateChart } from "./charts.js";
import { downloads, figureTable, read, senderName, shared } from "./parts.js";

/** @typedef {{delivered: number, returned: number, on_time: number, late: number, on_time_rate?: number, attempted: number, first_attempt: number, first_attempt_rate?: number}} Rates */

const t = words({
  days: ["Day by day", "Día a día", "Theo ngày"],
  text: [
    "On time means delivered by the deadline; an order without one is neither on time nor late. First attempt means delivered with no failed attempt before.",
    "A tiempo es entregado antes de la hora límite; un pedido sin ella no cuenta ni a favor ni en contra. Al primer intento es sin ningún intento fallido previo.",
    "Đúng giờ là giao trước hạn; đơn không có hạn thì không tính đúng giờ hay trễ. Giao lần đầu là không có lần giao thất bại trước đó.",
  ],
  merchants: ["By merchant", "Por comercio", "Theo cửa hàng"],
  onTime: ["On time", "A tiempo", "Đúng giờ"],
  first: ["First attempt", "Al primer intento", "Giao lần đầu"],
  of: ["{part} of {whole}", "{part} de {whole}", "{part} trên {whole}"],
  noDeadlines: ["No deadlines", "Sin horas límite", "Không có hạn giao"],
  chart: ["Chart of both rates by day. The table below has the figures.", "Gráfico de ambas tasas por día. Las cifras están en la tabla siguiente.", "Biểu đồ hai tỷ lệ theo ngày. Số liệu có trong bảng bên dưới."],
  figures: ["Each day's figures", "Cifras de cada día", "Số liệu từng ngày"],
});

/** @type {(part: number, whole: number, otherwise?: string) => [string, string?]} */
const share = (part, whole, otherwise) => (whole ? [percent(part / whole), fill(t.of, { part: number(part), whole: number(whole) })] : ["–", otherwise]);

/** @type {(rates: Rates) => [string, string, string?][]} */
const measures = (rates) => [
  [t.onTime, ...share(rates.on_time, rates.on_time + rates.late, t.noDeadlines)],
  [t.first, ...share(rates.first_attempt, rates.attempted)],
  [shared.delivered, number(rates.delivered)],
  [shared.returned, number(rates.returned)],
];

/** @type {(label: string, heading: string, rows: [string, Rates][]) => HTMLElement} */
const rateTable = (label, heading, rows) =>
  figureTable(label, [heading, t.onTime, t.first, shared.delivered, shared.returned], rows.map(([name, rates]) => [name, ...measures(rates).map(([, value, note]) => twoLines(value, note))]));

/** @param {import("./parts.js").Asked} asked */
export async function serviceTab(asked) {
  /** @type {{total: Rates, days: (Rates & {day: string})[], merchants: (Rates & import("./parts.js").Sender)[]}} */
  const { total, days, merchants } = await read("service", asked);
  if (merchants.length === 0) return empty("clock", shared.nothing, shared.counted);
  const series = [{ name: t.onTime, rates: days.map((one) => one.on_time_rate) }, { name: t.first, rates: days.map((one) => one.first_attempt_rate) }];
  const worked = days.filter((one) => one.delivered + one.returned > 0);
  return [
    section(
      { title: t.days, text: t.text, actions: downloads(t.days, "service", asked) },
      figures(measures(total)),
      rateChart(t.chart, days.map((one) => one.day), series),
      h("details", { class: "office-more" }, h("summary", null, t.figures), rateTable(t.figures, shared.day, worked.map((one) => [day(one.day), one]))),
    ),
    isStaff && section({ title: t.merchants, actions: downloads(t.merchants, "service", asked, { by: "merchant" }) }, rateTable(t.merchants, shared.merchant, merchants.map((one) => [senderName(one), one]))),
  ];
}

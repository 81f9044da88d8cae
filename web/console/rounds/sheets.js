// Run sheets, one driver to a page: those of a plan, or with ?of=driver what one driver has left.
import { call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { date, dateTime, money, now, placeLine, time } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { button, empty, table } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { company } from "../context.js";
import { windowText } from "../orders/summary.js";
import { page } from "../router.js";
import { breakBefore, callsOf, loadingText, nameIn, roundWords } from "./plans.js";

/** @import { Agenda, Break, Driver } from "../../assets/types.js" */
/** @import { Call, Detail, Plan, PlannedStop } from "./plans.js" */
/** @typedef {{name: string, stops: PlannedStop[], details: Record<string, Detail>, starts_at: string, break?: Break, draft?: boolean}} Sheet */

const t = words({
  print: ["Print", "Imprimir", "In"],
  back: ["Back", "Volver", "Quay lại"],
  time: ["Time", "Hora", "Giờ"],
  where: ["Recipient and address", "Destinatario y dirección", "Người nhận và địa chỉ"],
  parcels: ["Parcels", "Bultos", "Kiện"],
  cash: ["Cash", "Efectivo", "Tiền thu"],
  signature: ["Signature", "Firma", "Chữ ký"],
  collect: ["{amount} to collect", "{amount} a cobrar", "cần thu {amount}"],
  draft: ["Draft, not published", "Borrador sin publicar", "Bản nháp, chưa công bố"],
  printed: ["Printed {time}", "Impreso el {time}", "In lúc {time}"],
  none: ["There are no stops to print", "No hay paradas que imprimir", "Không có điểm dừng nào để in"],
});

/**
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<Sheet[]>}
 */
async function ofPlan(id, signal) {
  /** @type {Plan} */
  const { rounds, details, changed, state } = await call("GET", `/plans/${id}`, undefined, { signal });
  const leftOut = new Set(changed.filter((change) => change.left_out).map((change) => change.order_id));
  return rounds.map((round) => ({ ...round, details, stops: round.stops.filter((stop) => !leftOut.has(stop.order_id)), draft: state !== "published" }));
}

/** @type {typeof ofPlan} */
async function ofDriver(id, signal) {
  /** @type {[Driver, Agenda]} */
  const [{ name }, agenda] = await Promise.all([call("GET", `/drivers/${id}`, undefined, { signal }), call("GET", `/drivers/${id}/agenda`, undefined, { signal })]);
  const details = Object.fromEntries(agenda.orders.map((order) => [order.id, { ...order, pickup: order.handed_in_at ?? order.pickup }]));
  return [{ name, details, starts_at: agenda.server_time, break: agenda.break, stops: agenda.stops.map(({ order_id, kind }) => ({ order_id, kind, at: details[order_id].eta?.[kind]?.expected })) }];
}

/** @param {Sheet} sheet */
function runSheet(sheet) {
  const { name, stops, details, break: pause, draft } = sheet;
  /** @type {(some: PlannedStop[], what: "parcels" | "cash_due") => number} */
  const sum = (some, what) => some.reduce((total, stop) => total + (details[stop.order_id][what] ?? 0), 0);
  const row = (/** @type {Call} */ halt) => {
    const { kind, place, stops: [{ order_id: id, at }] } = halt;
    const [single, cash] = [halt.stops.length === 1, kind === "dropoff" && details[id].cash_due];
    return [
      halt.number || "",
      [h("strong", null, at && time(at)), single && h("p", null, windowText(place))],
      [
        h("p", null, h("strong", null, kind === "pickup" ? loadingText(halt, details) : place.name), place.phone && h("span", { class: "office-whole" }, ` ${place.phone}`)),
        h("p", null, placeLine(place)),
        single && place.notes && h("p", null, h("em", null, place.notes)),
      ],
      single && nameIn(details, id),
      sum(halt.stops, "parcels"),
      cash ? h("strong", null, money(cash)) : "",
      "",
    ];
  };
  const calls = callsOf(stops, details);
  const [rows, before] = [calls.map(row), breakBefore(calls, sheet)];
  if (pause && before >= 0) rows.splice(before, 0, ["", `${time(pause.starts_at)}–${time(pause.ends_at)}`, common.break, "", "", "", ""]);

  const dropoffs = stops.filter(({ kind }) => kind === "dropoff");
  const cash = sum(dropoffs, "cash_due");
  const figures = [date(sheet.starts_at), fill(roundWords.orders, { n: dropoffs.length }), fill(common.parcels, { n: sum(dropoffs, "parcels") }), cash > 0 && fill(t.collect, { amount: money(cash) })];
  const list = table(name, ["#", t.time, t.where, common.order, t.parcels, t.cash, t.signature], rows);
  list.querySelector("table")?.tHead?.prepend(h("tr", { class: "sheet-name" }, h("td", { colspan: 7 }, name))); // the head is repeated on every page of paper
  return h(
    "section",
    { class: "run-sheet card stack" },
    h(
      "header",
      { class: "row wrap" },
      h("div", { class: "grow" }, h("h2", null, name), h("p", null, figures.filter(Boolean).join(" · "))),
      h("div", { class: "hint" }, h("p", null, h("strong", null, draft ? t.draft : company.name)), h("p", null, fill(t.printed, { time: dateTime(now()) }))),
    ),
    list,
  );
}

/** @param {import("../router.js").Visit} visit */
export default async function sheetsPage({ id, query, signal }) {
  const driver = query.get("of") === "driver";
  const sheets = (await (driver ? ofDriver : ofPlan)(id, signal)).filter(({ stops }) => stops.length);
  const actions = [h("a", { class: "button", href: `/console/${driver ? "drivers" : "rounds"}/${id}` }, icon("back"), t.back), sheets.length > 0 && button(t.print, () => print(), { icon: "print", kind: "primary" })];
  const element = page(roundWords.sheets, actions, sheets.length ? sheets.map(runSheet) : empty("route", t.none));
  element.classList.add("run-sheets");
  return element;
}

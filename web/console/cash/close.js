// The close of a working day: who did what, who has the cash, and where each parcel is.
import { call } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { input } from "../../assets/form.js";
import { day as dayText, duration, money, now, number, toWallClock } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { badge, button, empty, load } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { company } from "../context.js";
import { figures, redraw, section, twoLines } from "../office/parts.js";
import { page } from "../router.js";
import { baseGoods, doubtfulGoods, heldGoods, unfoldAll } from "./goods.js";
import { driverMoves } from "./moves.js";
import { accounts, cashWords, debtCell, driverLink, orderLink, parcelsIn, styled, total } from "./parts.js";
import { closeDay, closedNotice, t as signOff } from "./sign-off.js";

/** @import { Day, DriverDay, Shortfall } from "./parts.js" */

const t = words({
  title: ["The close", "Cierre del día", "Chốt ngày"],
  day: ["Day", "Día", "Ngày"],
  print: ["Print", "Imprimir", "In"],
  ofDue: ["of {amount} due", "de {amount} a cobrar", "trên {amount} cần thu"],
  inVehicles: ["Parcels in vehicles", "Bultos en vehículos", "Kiện còn trên xe"],
  now: ["now", "ahora", "hiện tại"],
  drivers: ["Drivers", "Repartidores", "Tài xế"],
  present: ["What a driver owes, and where each parcel is, are as of now, whatever the day.", "Lo que debe cada repartidor y dónde está cada bulto son datos de ahora, sea cual sea el día.", "Số tài xế còn nợ và vị trí từng kiện là số liệu hiện tại, dù xem ngày nào."],
  hours: ["Hours", "Horas", "Giờ làm"],
  nobody: ["Nobody worked on this day", "Nadie trabajó este día", "Không ai làm việc ngày này"],
  doors: ["Doors where the cash differed", "Cobros que no cuadran", "Các điểm giao bị lệch tiền"],
  doorsText: ["The merchant is owed what was collected. A mistyped amount is corrected on its order.", "Al comercio se le debe lo cobrado. Un importe mal escrito se corrige en su pedido.", "Cửa hàng được trả đúng số đã thu. Số tiền nhập sai được sửa trên trang đơn hàng."],
  difference: ["Difference", "Diferencia", "Chênh lệch"],
  short: ["{amount} short", "Faltan {amount}", "Thiếu {amount}"],
  over: ["{amount} too much", "Sobran {amount}", "Thừa {amount}"],
});

/** @param {Day} day */
function totals(day) {
  return h("section", { class: "card" }, figures([
    [cashWords.delivered, number(day.delivered), fill(common.parcels, { n: day.parcels })],
    [signOff.returned, number(day.returned)],
    [cashWords.collected, money(day.collected), fill(t.ofDue, { amount: money(day.cash_due) })],
    [cashWords.handed_in, money(day.handed_in)],
    [cashWords.withDrivers, money(total(day.balances.drivers)), t.now],
    [t.inVehicles, number(parcelsIn(day.drivers.flatMap(({ holds }) => holds))), t.now],
  ]));
}

/** @type {(day: Day, refresh: () => Promise<void>) => HTMLElement} */
function drivers(day, refresh) {
  const row = (/** @type {DriverDay} */ d) => [
    twoLines([driverLink(d), d.on_shift && badge(common.onShift, "good")], d.holds.length > 0 && fill(signOff.holds, { n: parcelsIn(d.holds) })),
    d.worked_s ? duration(d.worked_s, { days: false }) : "–",
    number(d.delivered),
    money(d.collected),
    money(d.handed_in),
    debtCell(d.owes, d.owes_since),
    driverMoves({ driver_id: d.driver_id, name: d.name, amount: d.owes, since: d.owes_since }, refresh),
  ];
  const headings = [common.driver, t.hours, cashWords.delivered, cashWords.collected, cashWords.handed_in, cashWords.owes, ""];
  const content = day.drivers.length ? accounts(t.drivers, headings, day.drivers.map(row), [1, 2, 3, 4, 5]) : h("div", { class: "card" }, empty("people", t.nobody));
  return section({ title: t.drivers, text: t.present, card: false }, content);
}

/** @param {Day} day */
function doors(day) {
  const names = new Map(day.drivers.map(({ driver_id: id, name }) => [id, name]));
  const row = (/** @type {Shortfall} */ s) => [orderLink(s), names.get(s.driver_id), money(s.cash_due), money(s.cash_collected), badge(fill(s.short > 0 ? t.short : t.over, { amount: money(Math.abs(s.short)) }), "warn")];
  const headings = [common.order, common.driver, signOff.due, cashWords.collected, t.difference];
  return day.shortfalls.length > 0 && section({ title: t.doors, text: t.doorsText, card: false }, accounts(t.doors, headings, day.shortfalls.map(row), [2, 3, 4]));
}

/** @param {import("../router.js").Visit} visit */
export default async function closePage({ query, signal }) {
  let chosen = query.get("date") ?? "today";
  const picker = input("date", { type: "date", class: "cash-day", "aria-label": t.day, min: "2000-01-01", max: toWallClock(now()).slice(0, 10) });
  const [heading, signing, content] = [h("p", { class: "print-only" }), h("span"), h("div", { class: "stack office-pages" })];

  /** @returns {Promise<import("../../assets/dom.js").Child>} */
  const build = async () => {
    const asked = chosen;
    /** @type {Day} */
    const day = await call("GET", `/days/${encodeURIComponent(asked)}`, undefined, { signal });
    if (asked !== chosen) return build();
    chosen = day.date; // so that midnight does not turn the page
    picker.value ||= day.date;
    show(heading, [company.name, `${dayText(day.date)} ${day.date.slice(0, 4)}`].filter(Boolean).join(" · "));
    redraw(signing, button(day.closed ? signOff.again : signOff.close, () => closeDay(day.date, refresh), { kind: day.closed?.stale === false ? "" : "primary", icon: "check" }));
    const goods = [...day.drivers.filter(({ holds }) => holds.length).map((driver) => heldGoods(driver, refresh)), doubtfulGoods(day.in_doubt), baseGoods(day.at_base)];
    return [closedNotice(day), totals(day), drivers(day, refresh), doors(day), h("div", { class: "office-split office-top" }, goods)];
  };
  const refresh = async () => redraw(content, await build());
  picker.onchange = () => {
    if (!picker.value || !picker.validity.valid) return;
    history.replaceState(null, "", `?date=${(chosen = picker.value)}`);
    show(signing);
    load(content, build);
  };
  addEventListener("beforeprint", () => unfoldAll(content), { signal });
  await Promise.all([load(content, build), styled]);
  const element = page(t.title, h("div", { class: "row wrap no-print" }, picker, button("", () => print(), { icon: "print", title: t.print }), signing), heading, content);
  element.classList.add("cash-close");
  return element;
}

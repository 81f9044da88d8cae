// One merchant's statement, for the screen and for paper.
import { call } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { day, money, number, orderName } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { badge, button, empty } from "../../assets/ui.js";
import { states } from "../../assets/vocabulary.js";
import { company, isStaff } from "../context.js";
import { rateFigures } from "../merchants/rates.js";
import { section } from "../office/parts.js";
import { downloads, figureTable, monthName, read, senderName, shared } from "./parts.js";
import { cashSection, charges, sums } from "./totals.js";

/** @import { Asked } from "./parts.js" */
/** @typedef {{order_id: string, reference: string, day: string, state: "delivered" | "returned", parcels: number, price?: number, cash_due: number, cash_collected: number}} Line */

const t = words({
  back: ["All merchants", "Todos los comercios", "Tất cả cửa hàng"],
  about: ["Statement from {company} · {month}. It is not a tax invoice.", "Liquidación de {company} · {month}. No es una factura.", "Bảng kê của {company} · {month}. Đây không phải hóa đơn thuế."],
  totals: ["Totals", "Totales", "Tổng cộng"],
  print: ["Print", "Imprimir", "In"],
  orders: ["Orders", "Pedidos", "Đơn hàng"],
  order: ["Order", "Pedido", "Đơn"],
  state: ["State", "Estado", "Trạng thái"],
  price: ["Price", "Precio", "Giá"],
  due: ["Cash due", "Reembolso", "Tiền thu hộ"],
  some: ["The first {shown} of {all}. The downloads have them all.", "Los primeros {shown} de {all}. Las descargas los incluyen todos.", "{shown} đơn đầu trong {all} đơn. Tệp tải về có đầy đủ."],
  more: ["Show more", "Ver más", "Xem thêm"],
  card: ["Your rate card", "Tu tarifa", "Bảng giá của bạn"],
  cardText: ["As it is today. An order keeps the price that it was given.", "La de hoy. Cada pedido conserva el precio que se le dio.", "Áp dụng hiện nay. Mỗi đơn giữ nguyên mức giá đã tính."],
});

const [AT_FIRST, AT_ONCE, MOST_PRINTED] = [100, 1000, 3000];

/** @param {Line} line */
const cells = (line) => [
  day(line.day),
  h("a", { class: "office-name", href: `/console/orders/${line.order_id}` }, orderName({ id: line.order_id, reference: line.reference })),
  states[line.state],
  number(line.parcels),
  line.price === undefined ? badge(sums.unpriced, "warn") : money(line.price),
  money(line.cash_due),
  line.cash_collected === line.cash_due ? money(line.cash_collected) : badge(money(line.cash_collected), "warn"),
];

/**
 * @param {Asked} asked
 * @param {number} count How many lines there are in all.
 */
function lineList(asked, count) {
  /** @type {Line[]} */
  const lines = [];
  let cursor = "";
  let reading = Promise.resolve();
  const [list, note] = [h("div"), h("p", { class: "muted grow" })];
  const foot = h("div", { class: "row wrap" }, note, h("span", { class: "no-print" }, button(t.more, () => reach(lines.length + AT_ONCE), { kind: "small" })));

  /** @param {number} wanted */
  async function extend(wanted) {
    while (lines.length < wanted && !foot.hidden) {
      const found = await read("statements/lines", asked, { cursor, limit: String(Math.min(AT_ONCE, wanted - lines.length)) });
      lines.push(...found.items);
      [cursor, foot.hidden] = [found.next_cursor, !found.next_cursor];
    }
    show(list, lines.length ? figureTable(t.orders, [shared.day, t.order, t.state, shared.parcels, t.price, t.due, sums.collected], lines.map(cells), 3) : empty("box", shared.nothing, shared.counted));
    show(note, fill(t.some, { shown: number(lines.length), all: number(count) }));
  }

  /** Reads one after another, so that two clicks fetch no page twice. */
  const reach = (/** @type {number} */ wanted) => (reading = reading.catch(() => {}).then(() => extend(wanted)));
  return { content: [list, foot], reach };
}

/** @param {Asked} asked */
export async function statement(asked) {
  /** @type {[import("./totals.js").Statements, false | import("../merchants/rates.js").Rates]} */
  const [{ total, merchants }, rates] = await Promise.all([read("statements", asked), !isStaff && call("GET", "/merchants/me/rates", undefined, { signal: asked.signal })]);
  const lines = lineList(asked, total.delivered + total.returned);
  await lines.reach(AT_FIRST);
  const printing = button(t.print, () => lines.reach(MOST_PRINTED).then(() => print()), { icon: "print", kind: "small no-print" });
  const about = fill(t.about, { company: company.name || "Reparto", month: monthName(asked.month) });
  const card = rates && rateFigures(rates.card);
  return [
    isStaff && h("a", { class: "button quiet small office-back no-print", href: `/console/reports/statements?month=${asked.month}` }, icon("back"), t.back),
    section({ title: senderName(merchants[0]), text: about, actions: [printing, downloads(t.totals, "statements", asked)] }, charges(total, asked)),
    cashSection(total, asked),
    section({ title: t.orders, actions: downloads(t.orders, "statements/lines", asked) }, lines.content),
    card && h("div", { class: "no-print" }, section({ title: t.card, text: t.cardText }, card)),
  ];
}

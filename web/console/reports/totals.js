// What a statement comes to, for one merchant or for all, and the orders on it that have no price.
import { call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { money, number } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { button, confirmed, toast } from "../../assets/ui.js";
import { isStaff } from "../context.js";
import { figures, notice, pause, section } from "../office/parts.js";
import { downloads, read, shared } from "./parts.js";

/** @import { Asked } from "./parts.js" */
/** @typedef {{owed_at_start: number, collected: number, paid_out: number, owed_at_end: number}} Account */
/** @typedef {{delivered: number, returned: number, parcels: number, charged: number, unpriced: number, cash_due: number, cash_collected: number, cash: Account}} Totals */
/** @typedef {{from: string, to: string, total: Totals, merchants: (Totals & import("./parts.js").Sender)[]}} Statements */

export const sums = words({
  charged: ["Charged", "Portes", "Tiền cước"],
  unpriced: ["No price", "Sin precio", "Chưa có giá"],
  owed_at_start: ["Owed at the start", "Saldo inicial", "Nợ đầu kỳ"],
  collected: ["Collected", "Cobrado", "Đã thu"],
  paid_out: ["Paid out", "Pagado", "Đã trả"],
  owed_at_end: ["Owed at the end", "Saldo final", "Nợ cuối kỳ"],
});

const t = words({
  cash: ["Cash on delivery", "Reembolsos", "Tiền thu hộ"],
  cashText: ["Collected for the merchant. Charges are not taken out of it.", "Cobrado por cuenta del comercio. Los portes no se descuentan.", "Thu hộ cho cửa hàng. Tiền cước không bị trừ vào khoản này."],
  unpriced: [
    "{n} order has no price, and is not in the amount charged.|{n} orders have no price, and are not in the amount charged.",
    "{n} pedido no tiene precio y no se incluye en los portes.|{n} pedidos no tienen precio y no se incluyen en los portes.",
    "{n} đơn chưa có giá nên chưa được tính vào tiền cước.",
  ],
  price: ["Price from the rate card", "Aplicar la tarifa", "Tính giá theo bảng giá"],
  sure: ["Each gets the price of its merchant's present card. That cannot be changed afterwards.", "Cada uno recibe el precio de la tarifa actual de su comercio. Después no se puede cambiar.", "Mỗi đơn sẽ được tính theo bảng giá hiện tại của cửa hàng. Sau đó không thể thay đổi."],
  noCard: ["Some have no rate card. An admin can set one in Settings, or on the merchant's page.", "Algunos no tienen tarifa. Un administrador puede ponerla en Ajustes o en la ficha del comercio.", "Một số đơn chưa có bảng giá. Quản trị viên có thể đặt trong Cài đặt hoặc trang cửa hàng."],
  left: [
    "Some are not priced yet. One with no pin stays so if its card charges by distance.",
    "Algunos siguen sin precio. Un pedido sin ubicación se queda así si su tarifa cobra por distancia.",
    "Một số đơn vẫn chưa có giá. Đơn chưa ghim vị trí sẽ không có giá nếu bảng giá tính theo quãng đường.",
  ],
});

/** How many seconds without progress mean that the rest will get no price. */
const PATIENCE = 5;

/** @param {Asked} asked */
async function price(asked) {
  if (!(await confirmed(t.price, t.sure, t.price))) return;
  const { queued, no_card } = await call("POST", "/reports/statements/price", { month: asked.month, merchant_id: asked.merchant });
  let left = queued + no_card;
  for (let idle = 0; left > no_card && idle < PATIENCE && (await pause(1000, asked.signal)); ) {
    const { unpriced } = (await read("statements", asked)).total;
    [idle, left] = [unpriced < left ? 0 : idle + 1, unpriced];
  }
  if (left > 0) toast(no_card ? t.noCard : t.left, "bad");
  if (queued && !asked.signal.aborted) dispatchEvent(new Event("pagechange"));
}

/** @type {(total: Totals, asked: Asked) => import("../../assets/dom.js").Child} */
export const charges = (total, asked) => [
  figures([[sums.charged, money(total.charged)], [shared.delivered, number(total.delivered)], [shared.returned, number(total.returned)], [shared.parcels, number(total.parcels)]]),
  total.unpriced > 0 && notice("warn", "alert", h("p", null, fill(t.unpriced, { n: total.unpriced })), isStaff && h("div", { class: "no-print" }, button(t.price, () => price(asked), { kind: "small" }))),
];

export const CASH = /** @type {const} */ (["owed_at_start", "collected", "paid_out", "owed_at_end"]);

/** @type {(total: Totals, asked: Asked) => HTMLElement} */
export const cashSection = ({ cash }, asked) => section({ title: t.cash, text: t.cashText, actions: downloads(t.cash, "cash", asked) }, figures(CASH.map((name) => [sums[name], money(cash[name])])));

// Who holds cash and who is owed it. A merchant sees its own part.
import { call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { money } from "../../assets/format.js";
import { words } from "../../assets/language.js";
import { empty } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { isStaff } from "../context.js";
import { figures, refreshable, section } from "../office/parts.js";
import { page } from "../router.js";
import { ledger } from "./ledger.js";
import { driverMoves, merchantMoves } from "./moves.js";
import { accounts, age, cashWords, debtCell, driverLink, styled, total } from "./parts.js";

/** @import { Balances, Debt } from "./parts.js" */

const t = words({
  title: ["Cash", "Caja", "Tiền thu hộ"],
  office: ["In the office", "En la oficina", "Tại văn phòng"],
  advanced: ["more was paid out than came in", "se ha liquidado más de lo ingresado", "đã chi nhiều hơn số thu về"],
  toMerchants: ["Owed to merchants", "Por liquidar a comercios", "Cần trả cửa hàng"],
  owed: ["Owed", "Por liquidar", "Cần trả"],
  yours: ["You are owed", "Se te debe", "Bạn sẽ được trả"],
  about: ["Cash that drivers have collected on your orders, less what has been paid to you.", "El efectivo cobrado en tus pedidos, menos lo que ya se te ha liquidado.", "Tiền tài xế đã thu từ đơn của bạn, trừ đi số đã thanh toán cho bạn."],
  noDrivers: ["No driver holds cash", "Ningún repartidor lleva efectivo", "Không tài xế nào giữ tiền"],
  noMerchants: ["No merchant is owed anything", "No se debe nada a ningún comercio", "Không nợ cửa hàng nào"],
});

const oldestFirst = (/** @type {Debt[]} */ debts) => debts.toSorted((a, b) => Date.parse(a.since ?? "9999") - Date.parse(b.since ?? "9999"));

/** @type {(balances: Balances, refresh: () => unknown) => HTMLElement} */
function officeView({ drivers, office, written_off: lost, merchants }, refresh) {
  /** @type {(title: string, headings: string[], rows: import("../../assets/dom.js").Child[][], none: string) => HTMLElement} */
  const debts = (title, headings, rows, none) => section({ title, card: false }, rows.length ? accounts(title, [...headings, ""], rows, [1]) : h("div", { class: "card" }, empty("check", none)));
  const merchantRow = (/** @type {Debt} */ debt) => [
    debt.merchant_id ? h("a", { class: "office-name", href: `/console/merchants/${debt.merchant_id}` }, debt.name) : cashWords.own,
    debtCell(debt.amount, debt.since),
    merchantMoves({ ...debt, name: debt.name || cashWords.own }, refresh),
  ];
  return h(
    "div",
    { class: "stack office-pages" },
    h("section", { class: "card" }, figures([[cashWords.withDrivers, money(total(drivers))], [t.office, money(office), office < 0 && t.advanced], [cashWords.written_off, money(lost)], [t.toMerchants, money(total(merchants))]])),
    debts(cashWords.withDrivers, [common.driver, cashWords.owes], oldestFirst(drivers).map((debt) => [driverLink(debt), debtCell(debt.amount, debt.since), driverMoves(debt, refresh)]), t.noDrivers),
    debts(t.toMerchants, [common.merchant, t.owed], oldestFirst(merchants).map(merchantRow), t.noMerchants),
  );
}

/** @param {Balances} balances */
const merchantView = ({ merchants }) => h("section", { class: "card stack" }, figures([[t.yours, money(total(merchants)), age(merchants[0]?.since)]]), h("p", { class: "muted" }, t.about));

/** @param {import("../router.js").Visit} visit */
export default async function cashPage({ query, signal }) {
  /** @returns {Promise<unknown>} */
  const refresh = () => Promise.all([balances.refresh(), entries.refresh()]);
  const [balances, entries] = await Promise.all([
    refreshable(async () => (isStaff ? officeView : merchantView)(await call("GET", "/cash", undefined, { signal }), refresh)),
    ledger(query, signal, refresh),
    styled,
  ]);
  return page(t.title, null, h("div", { class: "stack office-pages" }, balances.element, entries.element));
}

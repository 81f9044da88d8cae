// Every merchant's statement, a row each.
import { h } from "../../assets/dom.js";
import { money, number } from "../../assets/format.js";
import { words } from "../../assets/language.js";
import { badge, empty } from "../../assets/ui.js";
import { section } from "../office/parts.js";
import { barChart } from "./charts.js";
import { downloads, figureTable, monthName, read, senderName, shared } from "./parts.js";
import { CASH, cashSection, charges, sums } from "./totals.js";

const t = words({
  all: ["All orders", "Todos los pedidos", "Tất cả đơn"],
  merchants: ["By merchant", "Por comercio", "Theo cửa hàng"],
  open: ["Choose one to read or print its statement.", "Elige uno para ver o imprimir su liquidación.", "Chọn một cửa hàng để xem hoặc in bảng kê."],
  most: ["Charged the most", "Con más portes", "Tiền cước cao nhất"],
});

/** @param {import("./parts.js").Asked} asked */
export async function summary(asked) {
  /** @type {import("./totals.js").Statements} */
  const { total, merchants } = await read("statements", asked);
  if (merchants.length === 0) return empty("shop", shared.nothing, shared.counted);
  const rows = merchants.map((one) => [
    h("a", { href: `/console/reports/statements?month=${asked.month}&merchant_id=${one.merchant_id ?? "company"}` }, senderName(one)),
    number(one.delivered),
    number(one.returned),
    [one.unpriced > 0 && badge(`${sums.unpriced}: ${number(one.unpriced)}`, "warn"), " ", h("strong", null, money(one.charged))],
    ...CASH.map((name) => money(one.cash[name])),
  ]);
  return [
    section(
      { title: t.all, text: monthName(asked.month), actions: downloads(t.all, "statements/lines", asked) },
      charges(total, asked),
      barChart(t.most, merchants.map((one) => [senderName(one), one.charged]), money),
    ),
    section(
      { title: t.merchants, text: t.open, actions: downloads(t.merchants, "statements", asked) },
      figureTable(t.merchants, [shared.merchant, shared.delivered, shared.returned, sums.charged, ...CASH.map((name) => sums[name])], rows),
    ),
    cashSection(total, asked),
  ];
}

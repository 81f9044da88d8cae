// The rate card that a merchant pays by: its own, or else the company's.
import { call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { field, form, input, Mistake } from "../../assets/form.js";
import { amountText, distance, money, parseAmount } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { button, confirmed, load, toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { company } from "../context.js";
import { figures, redraw, section } from "../office/parts.js";

/** @typedef {Record<keyof typeof labels, number>} Card */
/** @typedef {{own: boolean, card: Card}} Rates */

const labels = words({
  base: ["Base price", "Precio base", "Giá mở cửa"],
  included_m: ["Distance included", "Distancia incluida", "Quãng đường đã bao gồm"],
  per_km: ["Each further km", "Cada km adicional", "Mỗi km tiếp theo"],
  per_parcel: ["Each extra parcel", "Cada bulto adicional", "Mỗi kiện thêm"],
  small: ["Small order", "Pedido pequeño", "Đơn cỡ nhỏ"],
  medium: ["Medium order", "Pedido mediano", "Đơn cỡ vừa"],
  large: ["Large order", "Pedido grande", "Đơn cỡ lớn"],
  minimum: ["Minimum price", "Precio mínimo", "Giá tối thiểu"],
});

const t = words({
  title: ["Rate card", "Tarifa", "Bảng giá"],
  own: ["This merchant has a card of its own. A change leaves earlier orders as they are.", "Este comercio tiene tarifa propia. Los cambios no afectan a pedidos anteriores.", "Cửa hàng này có bảng giá riêng. Thay đổi không ảnh hưởng đến đơn đã có."],
  shared: ["This merchant pays by the company's card.", "Este comercio paga la tarifa de la empresa.", "Cửa hàng này dùng bảng giá chung của công ty."],
  blank: ["That is not set yet, so its orders get no price.", "Aún no está definida, así que sus pedidos no llevan precio.", "Bảng giá đó chưa được đặt nên đơn chưa có giá."],
  give: ["Give it its own card", "Darle tarifa propia", "Đặt bảng giá riêng"],
  save: ["Save the card", "Guardar la tarifa", "Lưu bảng giá"],
  drop: ["Use the company's card", "Usar la tarifa de la empresa", "Dùng bảng giá chung"],
  dropText: ["Its own card is deleted. Earlier orders keep their prices.", "Se borra su tarifa propia. Los pedidos anteriores conservan su precio.", "Bảng giá riêng sẽ bị xóa. Đơn đã có giữ nguyên giá."],
  amount: ["Write an amount such as {example}.", "Escribe un importe como {example}.", "Hãy nhập số tiền, ví dụ {example}."],
});

const NAMES = /** @type {(keyof Card)[]} */ (Object.keys(labels));

/** @param {Card} card @returns {HTMLElement | null} What it charges for, if anything. */
export function rateFigures(card) {
  const set = NAMES.filter((name) => card[name] > 0);
  return set.some((name) => name !== "included_m") ? figures(set.map((name) => [labels[name], name === "included_m" ? distance(card[name]) : money(card[name])])) : null;
}

/** @type {(name: keyof Card, value: number) => HTMLElement} */
const rateField = (name, value) =>
  name === "included_m"
    ? field(`${labels[name]} (km)`, input(name, { type: "number", min: 0, max: 1000, step: "any", value: value / 1000 }))
    : field(`${labels[name]} (${company.currency})`, input(name, { inputmode: "decimal", value: amountText(value) }));

/** @type {(name: keyof Card, text: string) => number} */
function typed(name, text) {
  const value = name === "included_m" ? Math.round(Number(text) * 1000) : parseAmount(text.trim() || "0");
  if (Number.isNaN(value)) throw new Mistake(name, fill(t.amount, { example: amountText(1250) }));
  return value;
}

/** @type {(merchant: import("../../assets/types.js").Merchant, signal: AbortSignal) => HTMLElement} */
export default function merchantRates(merchant, signal) {
  const [path, content] = [`/merchants/${merchant.id}/rates`, h("div", { class: "stack" })];

  /** @type {(method: string, card?: object) => Promise<void>} */
  async function change(method, card) {
    redraw(content, view(await call(method, path, card)));
    toast(common.saved);
  }

  /** @type {(card: Card, cancel?: () => void) => HTMLElement} */
  const editor = (card, cancel) =>
    form(
      { verb: t.save, cancel, submit: (values) => change("PUT", Object.fromEntries(NAMES.map((name) => [name, typed(name, values[name])]))) },
      h("div", { class: "office-mapping" }, NAMES.map((name) => rateField(name, card[name]))),
    );

  /** @type {(rates: Rates) => import("../../assets/dom.js").Child} */
  function view(rates) {
    const drop = async () => (await confirmed(t.drop, t.dropText, t.drop)) && change("DELETE");
    const give = () => redraw(content, editor(rates.card, () => redraw(content, view(rates))));
    const shown = rateFigures(rates.card);
    return rates.own
      ? [h("p", { class: "muted" }, t.own), editor(rates.card), h("div", null, button(t.drop, drop, { kind: "small" }))]
      : [h("p", { class: "muted" }, t.shared, !shown && ` ${t.blank}`), shown, h("div", null, button(t.give, give))];
  }

  load(content, async () => view(await call("GET", path, undefined, { signal })));
  return section({ title: t.title }, content);
}

// The list of merchants.
import { all, call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { form } from "../../assets/form.js";
import { placeLine } from "../../assets/format.js";
import { fill, locale, words } from "../../assets/language.js";
import { badge, button, dialog, empty, table } from "../../assets/ui.js";
import { common, proofs } from "../../assets/vocabulary.js";
import { redraw, searchBox, stacking } from "../office/parts.js";
import { t as goods } from "../orders/goods.js";
import { go, page } from "../router.js";
import { merchantFields, readMerchant } from "./form.js";

/** @import { Merchant } from "../../assets/types.js" */

const t = words({
  title: ["Merchants", "Comercios", "Cửa hàng"],
  add: ["Add a merchant", "Añadir comercio", "Thêm cửa hàng"],
  submit: ["Add", "Añadir", "Thêm"],
  search: ["Search by name or address", "Buscar por nombre o dirección", "Tìm theo tên hoặc địa chỉ"],
  depot: ["The depot", "El almacén", "Kho"],
  orders: ["Orders", "Pedidos", "Đơn hàng"],
  none: ["No merchants yet", "Aún no hay comercios", "Chưa có cửa hàng nào"],
  first: ["A merchant is a shop that sends you orders. Each can sign in, and sees only its own.", "Un comercio es una tienda que te envía pedidos. Cada uno puede entrar y solo ve los suyos.", "Cửa hàng là nơi gửi đơn cho bạn. Mỗi cửa hàng có thể đăng nhập và chỉ thấy đơn của mình."],
  noMatch: ["No merchant matches", "Ningún comercio coincide", "Không có cửa hàng nào khớp"],
  more: ["{n} more. Search to narrow the list.", "Hay {n} más. Busca para acotar la lista.", "Còn {n} cửa hàng nữa. Hãy tìm để thu hẹp danh sách."],
});

const ROWS = 100;

function add() {
  const closing = new AbortController();
  const submit = async (/** @type {Record<string, string>} */ values) => go(`/console/merchants/${(await call("POST", "/merchants", readMerchant(values))).id}`);
  dialog(t.add, (close) => form({ verb: t.submit, submit, cancel: close }, merchantFields(undefined, closing.signal)), "roomy").addEventListener("close", () => closing.abort());
}

/** @param {Merchant} merchant */
const row = ({ id, name, pickup, proof }) => [
  h("a", { class: "office-name", href: `/console/merchants/${id}` }, name),
  pickup ? placeLine(pickup) : h("span", { class: "muted" }, t.depot),
  proof.length > 0 && h("div", { class: "row wrap" }, proof.map((kind) => badge(proofs[kind]))),
  h("div", { class: "actions" }, h("a", { class: "button small", href: `/console/orders?merchant_id=${id}` }, t.orders)),
];

/** @param {import("../router.js").Visit} visit */
export default async function merchantsPage({ signal }) {
  /** @type {Merchant[]} */
  const merchants = (await all("/merchants", { signal })).sort((a, b) => a.name.localeCompare(b.name, locale));
  const [list, search] = [h("div", { class: "stack" }), searchBox(t.search, draw)];

  function draw() {
    const found = merchants.filter(({ name, pickup }) => search.matches(`${name} ${pickup?.address ?? ""}`));
    if (found.length === 0) return redraw(list, h("div", { class: "card" }, merchants.length ? empty("search", t.noMatch) : empty("shop", t.none, t.first)));
    redraw(list, stacking(table(t.title, [common.name, common.pickup, goods.proof, ""], found.slice(0, ROWS).map(row))), found.length > ROWS && h("p", { class: "hint" }, fill(t.more, { n: found.length - ROWS })));
  }

  draw();
  return page(t.title, button(t.add, add, { kind: "primary", icon: "plus" }), merchants.length > 0 && h("div", { class: "row" }, search.element), list);
}

// Every order there has been, newest first, with a search.
import { all, call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { select } from "../../assets/form.js";
import { orderName, placeLine, when } from "../../assets/format.js";
import { words } from "../../assets/language.js";
import { button, empty, load, stateBadge, table } from "../../assets/ui.js";
import { common, states } from "../../assets/vocabulary.js";
import { go, page } from "../router.js";
import { searchBox } from "../search.js";
import { concernBadge } from "./concerns.js";
import { orderDialog, t as formWords } from "./form.js";

/** @import { Order, Place } from "../../assets/types.js" */

const t = words({
  title: ["Orders", "Pedidos", "Đơn hàng"],
  search: ["Reference, name, phone or address", "Referencia, nombre, teléfono o dirección", "Mã đơn, tên, điện thoại hoặc địa chỉ"],
  state: ["State", "Estado", "Trạng thái"],
  any: ["Any state", "Cualquier estado", "Mọi trạng thái"],
  created: ["Created", "Creado", "Tạo lúc"],
  older: ["Show older orders", "Ver pedidos anteriores", "Xem đơn cũ hơn"],
  none: ["No orders yet", "Aún no hay pedidos", "Chưa có đơn nào"],
  first: ["Create one here, or send them to the API.", "Crea uno aquí o envíalos por la API.", "Hãy tạo đơn tại đây hoặc gửi qua API."],
  unmatched: ["No order matches", "Ningún pedido coincide", "Không có đơn nào khớp"],
  fewer: ["Try fewer words, or another state.", "Prueba con menos palabras u otro estado.", "Hãy thử ít từ hơn hoặc trạng thái khác."],
});

/** @param {Place} place */
const placeCell = (place) => h("div", { class: "place-cell" }, h("p", { class: "clip" }, place.name), h("p", { class: `clip ${place.name ? "hint" : ""}` }, placeLine(place)));

/** @param {import("../router.js").Visit} visit */
export default async function ordersPage({ query, signal }) {
  const drivers = all("/drivers", { signal }).then((found) => new Map(found.map((driver) => [driver.id, driver.name])), () => new Map());
  const results = h("div", { class: "stack results" });
  let asking = new AbortController();

  /**
   * @param {Order[]} earlier
   * @param {string} [cursor]
   * @returns {Promise<void>}
   */
  const list = (earlier, cursor = "") => {
    asking.abort();
    const either = AbortSignal.any([signal, (asking = new AbortController()).signal]);
    return load(results, async () => {
      const { items, next_cursor: next } = await call("GET", `/orders?newest=true&limit=50&cursor=${cursor}&${query}`, undefined, { signal: either });
      const [orders, names] = [[...earlier, ...items], await drivers];
      if (orders.length === 0) return query.size ? empty("search", t.unmatched, t.fewer) : empty("box", t.none, t.first);
      const rows = orders.map((/** @type {Order} */ order) => [
        h("a", { href: `/console/orders/${order.id}`, class: "place-cell clip" }, orderName(order)),
        h("div", { class: "row wrap" }, stateBadge(order.state), order.attention.map(concernBadge)),
        placeCell(order.pickup),
        placeCell(order.dropoff),
        h("p", { class: "place-cell clip" }, names.get(order.driver_id)),
        h("p", { class: "clip" }, when(order.created_at)),
      ]);
      return [table(t.title, [common.order, t.state, common.pickup, common.dropoff, common.driver, t.created], rows), next && button(t.older, () => list(orders, next))];
    });
  };

  let timer = 0;
  const narrow = (/** @type {string} */ name, /** @type {string} */ value, /** @type {number} */ wait) => {
    if (value) query.set(name, value);
    else query.delete(name);
    history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
    clearTimeout(timer);
    timer = window.setTimeout(() => list([]), wait);
  };
  const state = select("state", { "": t.any, ...states }, query.get("state") ?? "");
  state.ariaLabel = t.state;
  state.onchange = () => narrow("state", state.value, 0);
  list([]);
  const create = button(formWords.create, () => orderDialog(undefined, (order) => go(`/console/orders/${order.id}`)), { kind: "primary", icon: "plus" });
  return page(t.title, create, h("div", { class: "filters" }, searchBox(t.search, (text) => narrow("q", text, 250), query.get("q") ?? ""), state), results);
}

// Every order there has been, newest first, with a search.
import { all, call } from "../../../assets/api.js";
import { h, show } from "../../../assets/dom.js";
import { select } from "../../../assets/form.js";
import { orderName, placeLine, when } from "../../../assets/format.js";
import { fill, words } from "../../../assets/language.js";
import { button, empty, load, stateBadge, table } from "../../../assets/ui.js";
import { common, states } from "../../../assets/vocabulary.js";
import { isStaff } from "../../context.js";
import { go, page } from "../../router.js";
import { searchBox } from "../../search.js";
import { concernBadge, flagsOf } from "../concerns.js";
import { orderDialog, t as formWords } from "../form.js";
import { printLabels, t as labelWords } from "../labels.js";
import { followUpBadge } from "../summary.js";

/** @import { Order, Place } from "../../../assets/types.js" */

const t = words({
  title: ["Orders", "Pedidos", "Đơn hàng"],
  search: ["Reference, name, phone or address", "Referencia, nombre, teléfono o dirección", "Mã đơn, tên, điện thoại hoặc địa chỉ"],
  state: ["State", "Estado", "Trạng thái"],
  any: ["Any state", "Cualquier estado", "Mọi trạng thái"],
  created: ["Created", "Creado", "Tạo lúc"],
  older: ["Show older orders", "Ver pedidos anteriores", "Xem đơn cũ hơn"],
  none: ["No orders yet", "Aún no hay pedidos", "Chưa có đơn nào"],
  first: ["Create one here, import a spreadsheet, or send them to the API.", "Crea uno aquí, importa una hoja de cálculo o envíalos por la API.", "Hãy tạo đơn tại đây, nhập từ bảng tính hoặc gửi qua API."],
  anyMerchant: ["Any merchant", "Cualquier comercio", "Mọi cửa hàng"],
  import_id: ["From one import", "De una importación", "Từ một lần nhập"],
  attention: ["Needs a person", "Requiere atención", "Cần xử lý"],
  remove: ["Remove this filter", "Quitar este filtro", "Bỏ bộ lọc này"],
  select: ["Select {name}", "Seleccionar {name}", "Chọn {name}"],
  selectAll: ["Select all that are shown", "Seleccionar todos los que se ven", "Chọn tất cả đơn đang hiện"],
  selected: ["{n} selected", "{n} seleccionado|{n} seleccionados", "Đã chọn {n}"],
  unselect: ["Clear the selection", "Quitar la selección", "Bỏ chọn"],
  unmatched: ["No order matches", "Ningún pedido coincide", "Không có đơn nào khớp"],
  fewer: ["Try fewer words, or another state.", "Prueba con menos palabras u otro estado.", "Hãy thử ít từ hơn hoặc trạng thái khác."],
});

/** @param {Place} place */
const placeCell = (place) => h("div", { class: "place-cell" }, h("p", { class: "clip" }, place.name), h("p", { class: `clip ${place.name ? "hint" : ""}` }, placeLine(place)));

/**
 * The orders that are ticked, which stay so from one search to the next, and the bar that prints their labels.
 * @param {HTMLElement} results Where their boxes are.
 */
function selection(results) {
  /** @type {Set<string>} */
  const ticked = new Set();
  const count = h("strong", { class: "grow", role: "status" });
  const clear = button("", () => tick([...ticked], false), { icon: "close", title: t.unselect, kind: "quiet small" });
  const bar = h("div", { class: "row ticked", hidden: true }, clear, count, button(labelWords.print, () => printLabels([...ticked]), { icon: "print", kind: "primary small" }));
  /** @type {WeakMap<Element, string[]>} */
  const ordersOf = new WeakMap();
  const allTicked = (/** @type {string[]} */ ids) => ids.every((id) => ticked.has(id));

  /** @type {(ids: string[], on: boolean) => void} */
  const tick = (ids, on) => {
    for (const id of ids) ticked[on ? "add" : "delete"](id);
    for (const each of results.querySelectorAll("input")) each.checked = allTicked(ordersOf.get(each) ?? []);
    bar.hidden = ticked.size === 0;
    show(count, fill(t.selected, { n: ticked.size }));
  };
  const box = (/** @type {string} */ label, /** @type {Order[]} */ orders) => {
    const ids = orders.map(({ id }) => id);
    const element = h("input", { type: "checkbox", "aria-label": label, checked: allTicked(ids), onchange: () => tick(ids, element.checked) });
    ordersOf.set(element, ids);
    return h("label", { class: "check" }, element);
  };
  return { bar, box };
}

/** @param {import("../../router.js").Visit} visit */
export default async function ordersPage({ query, signal }) {
  /** @type {(path: string) => Promise<Map<string | undefined, string>>} */
  const namesAt = async (path) => new Map((isStaff ? await all(path, { signal }).catch(() => []) : []).map(({ id, name }) => [id, name]));
  const [drivers, merchants] = [namesAt("/drivers"), namesAt("/merchants")];
  const results = h("div", { class: "stack results" });
  const { bar, box } = selection(results);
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
        box(fill(t.select, { name: orderName(order) }), [order]),
        h("a", { href: `/console/orders/${order.id}`, class: "place-cell clip" }, orderName(order)),
        h("div", { class: "row wrap" }, stateBadge(order.state), followUpBadge(order), flagsOf(order).map(concernBadge)),
        placeCell(order.pickup),
        placeCell(order.dropoff),
        ...(isStaff ? [h("p", { class: "place-cell clip" }, names.get(order.driver_id))] : []),
        h("p", { class: "clip" }, when(order.created_at)),
      ]);
      const headings = [box(t.selectAll, orders), common.order, t.state, common.pickup, common.dropoff, ...(isStaff ? [common.driver] : []), t.created];
      return [table(t.title, headings, rows), next && button(t.older, () => list(orders, next))];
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
  /** @type {(name: string, label: string, choices: Record<string, string>) => HTMLElement} */
  const filter = (name, label, choices) => {
    const control = select(name, choices, query.get(name) ?? "");
    control.ariaLabel = label;
    control.onchange = () => narrow(name, control.value, 0);
    return control;
  };
  /** A filter that a link has brought. */
  const chip = (/** @type {"import_id" | "attention"} */ name) => {
    const element = button(t[name], () => (element.remove(), narrow(name, "", 0)), { icon: "close", title: t.remove });
    return query.has(name) && element;
  };
  list([]);
  const shops = [...(await merchants)].sort((a, b) => a[1].localeCompare(b[1]));
  const filters = h(
    "div",
    { class: "filters" },
    searchBox(t.search, (text) => narrow("q", text, 250), query.get("q") ?? ""),
    filter("state", t.state, { "": t.any, ...states }),
    shops.length > 0 && filter("merchant_id", common.merchant, { "": t.anyMerchant, ...Object.fromEntries(shops) }),
    chip("import_id"),
    chip("attention"),
  );
  const create = button(formWords.create, () => orderDialog(undefined, (order) => go(`/console/orders/${order.id}`)), { kind: "primary", icon: "plus" });
  return page(t.title, create, filters, results, bar);
}

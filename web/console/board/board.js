// The live board: lists of orders and drivers, beside the map.
import { h, show } from "../../assets/dom.js";
import { number } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { badge, button, empty } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { company } from "../context.js";
import { assign, cancel, t as verbs } from "../orders/actions.js";
import { orderDialog, t as formWords } from "../orders/form.js";
import { printLabels, t as labelWords } from "../orders/labels.js";
import { go } from "../router.js";
import { searchBox } from "../search.js";
import { detailCard } from "./detail.js";
import { driverLists, statuses } from "./driver-lists.js";
import { redraw } from "./group.js";
import { liveMap } from "./live-map.js";
import { orderLists } from "./order-lists.js";
import { Store } from "./store.js";

/**
 * What the dispatcher is looking at.
 * @typedef {object} Focus
 * @property {string} id Of an order or a driver.
 * @property {Set<string>} ticked Orders.
 * @property {(id: string) => void} show
 * @property {() => void} changed
 */

const t = words({
  title: ["Board", "Tablero", "Điều phối"],
  orders: ["Orders", "Pedidos", "Đơn hàng"],
  drivers: ["Drivers", "Repartidores", "Tài xế"],
  search: ["Search the board", "Buscar en el tablero", "Tìm trên bảng"],
  everywhere: ["Search older orders too", "Buscar también en pedidos anteriores", "Tìm cả đơn cũ"],
  unmatched: ["Nothing on the board matches", "Nada coincide en el tablero", "Không có gì khớp trên bảng"],
  live: ["Live", "En directo", "Trực tiếp"],
  lost: ["Reconnecting…", "Reconectando…", "Đang kết nối lại…"],
  noOrders: ["No open orders", "No hay pedidos abiertos", "Không có đơn nào đang mở"],
  noOrdersMore: ["New ones show here as they come in.", "Los nuevos aparecerán aquí al llegar.", "Đơn mới sẽ hiện ở đây ngay khi đến."],
  noDrivers: ["No drivers yet", "Aún no hay repartidores", "Chưa có tài xế"],
  addDriver: ["Add a driver", "Añadir repartidor", "Thêm tài xế"],
  selected: ["{n} selected", "{n} seleccionado|{n} seleccionados", "Đã chọn {n}"],
  unselect: ["Clear the selection", "Quitar la selección", "Bỏ chọn"],
  truncated: ["There is more than the board can show.", "Hay más de lo que cabe en el tablero.", "Có nhiều mục hơn mức bảng có thể hiển thị."],
  allOrders: ["See all the orders", "Ver todos los pedidos", "Xem tất cả đơn"],
  showAll: ["Show everything on the map", "Ver todo en el mapa", "Hiện tất cả trên bản đồ"],
  waiting: ["Waiting", "En espera", "Đang chờ"],
  held: ["Assigned", "Asignado", "Đã có tài xế"],
  attention: ["Needs a person", "Requiere atención", "Cần xử lý"],
  noMap: ["Add a map of your city", "Añade un mapa de tu ciudad", "Thêm bản đồ thành phố của bạn"],
  keys: ["N new order · / search · ↑↓ move · X select", "N nuevo pedido · / buscar · ↑↓ moverse · X seleccionar", "N đơn mới · / tìm · ↑↓ di chuyển · X chọn"],
});

/** @param {HTMLElement} heat Its entry. */
function legend(heat) {
  const entry = (/** @type {string} */ name, /** @type {string} */ text) => h("li", { "data-mark": name }, text);
  return h("ul", { class: "legend" }, /** @type {const} */ (["free", "busy", "silent"]).map((name) => entry(name, statuses[name])), /** @type {const} */ (["waiting", "held", "attention"]).map((name) => entry(name, t[name])), heat);
}

/**
 * @param {HTMLElement} panel
 * @param {{create: () => void, escape: () => void}} actions
 * @param {AbortSignal} signal
 */
function listenToKeys(panel, { create, escape }, signal) {
  const press = (/** @type {KeyboardEvent} */ event) => {
    const active = /** @type {HTMLElement} */ (document.activeElement);
    const typing = active.matches("input:not([type=checkbox]), select, textarea");
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog, .menu:popover-open")) return;
    const step = (/** @type {number} */ by) => {
      const rows = [.../** @type {NodeListOf<HTMLElement>} */ (panel.querySelectorAll(".opener"))].filter((row) => row.checkVisibility());
      rows[rows.findIndex((row) => row.parentElement?.contains(active)) + by]?.focus();
    };
    /** @type {Record<string, false | (() => void) | undefined>} */
    const keys = {
      n: !typing && create,
      "/": !typing && (() => /** @type {HTMLElement} */ (panel.querySelector("[type=search]")).focus()),
      x: !typing && (() => active.closest("li")?.querySelector("input")?.click()),
      escape: !typing && escape,
      arrowdown: !active.closest(".map-side") && (() => step(1)),
      arrowup: !active.closest(".map-side") && (() => step(-1)),
    };
    const action = keys[event.key.toLowerCase()];
    if (action) (event.preventDefault(), action());
  };
  addEventListener("keydown", press, { signal });
}

/** @param {import("../router.js").Visit} visit */
export default async function board({ signal }) {
  const store = new Store(signal);
  /** @type {"orders" | "drivers"} */
  let tab = "orders";
  let search = "";
  /** @type {Awaited<ReturnType<typeof liveMap>>} */
  let map = null;

  /** @type {Focus} */
  const focus = {
    id: "",
    ticked: new Set(),
    changed: () => draw(),
    show(id) {
      const before = focus.id;
      focus.id = id;
      draw();
      if (id) detail.element.focus({ preventScroll: true });
      else rowOf(before)?.focus();
    },
  };
  const lists = { orders: orderLists(store, focus), drivers: driverLists(store, focus) };
  const detail = detailCard(store, focus);
  const rowOf = (/** @type {string | undefined} */ id) => /** @type {HTMLElement | null} */ (panel.querySelector(`.opener[data-id="${id}"]`));
  const create = () => orderDialog(undefined);
  const untick = () => (focus.ticked.clear(), draw());
  const ticked = () => [...focus.ticked].flatMap((id) => store.orders.get(id) ?? []);

  const [line, note, chosen] = [h("span", { role: "status" }), h("div", null, h("p", { class: "loading" }, common.loading)), h("strong", { class: "grow" })];
  const tabs = /** @type {const} */ (["orders", "drivers"]).map((name) => ({ name, element: h("button", { type: "button", onclick: () => ((tab = name), draw()) }) }));
  const bulk = h(
    "footer",
    { class: "bulk row wrap", hidden: true },
    button("", untick, { icon: "close", title: t.unselect, kind: "quiet small" }),
    chosen,
    button("", () => printLabels([...focus.ticked]), { icon: "print", title: labelWords.print, kind: "small" }),
    h(
      "div",
      { class: "row" },
      button(verbs.cancelAll, () => cancel(ticked(), untick), { kind: "small" }),
      button(verbs.plan, async () => (await import("../rounds/day.js")).planOrders([...focus.ticked]), { kind: "small" }),
      button(verbs.assign, () => assign(ticked(), untick), { kind: "primary small" }),
    ),
  );
  const panel = h(
    "div",
    { class: "panel" },
    h("header", { class: "row" }, h("h1", null, t.title), line, h("span", { class: "grow" }), button(formWords.create, create, { kind: "primary", icon: "plus" })),
    searchBox(t.search, (text) => ((search = text), draw())),
    h("div", { class: "tabs" }, tabs.map(({ element }) => element)),
    h("div", { class: "lists" }, lists.orders.element, lists.drivers.element, note),
    bulk,
    h("p", { class: "keys hint" }, t.keys),
  );

  /** @param {number} found */
  function noteOn(found) {
    if (search) return [!found && empty("search", t.unmatched), tab === "orders" && h("a", { class: "everywhere", href: `/console/orders?${new URLSearchParams({ q: search })}` }, t.everywhere)];
    if (found) return store.truncated && h("p", { class: "notice warn" }, icon("alert"), h("span", null, t.truncated, " ", tab === "orders" && h("a", { href: "/console/orders" }, t.allOrders)));
    return tab === "orders" ? empty("box", t.noOrders, t.noOrdersMore) : empty("people", t.noDrivers, null, button(t.addDriver, () => go("/console/drivers")));
  }

  function draw() {
    const focused = /** @type {HTMLElement | null} */ (document.activeElement)?.dataset.id;
    for (const id of focus.ticked) if (store.orders.get(id)?.ended_at || !store.orders.has(id)) focus.ticked.delete(id);
    const counts = { orders: [...store.orders.values()].filter((order) => !order.ended_at).length, drivers: [...store.drivers.values()].filter((driver) => driver.on_shift).length };
    for (const { name, element } of tabs) {
      lists[name].element.hidden = name !== tab;
      element.ariaPressed = String(name === tab);
      redraw(element, [counts[name]], () => [t[name], h("span", { class: "count" }, number(counts[name]))]);
    }
    const found = lists[tab].update(search);
    if (store.loaded) redraw(note, [tab, search, found > 0, store.truncated], () => noteOn(found));
    bulk.hidden = focus.ticked.size === 0;
    redraw(chosen, [focus.ticked.size], () => fill(t.selected, { n: focus.ticked.size }));
    detail.update();
    map?.showFocus();
    // A row that has gone to another list takes the focus along.
    if (focused && document.activeElement === document.body) rowOf(focused)?.focus({ preventScroll: true });
  }

  const view = h("div");
  const side = h("div", { class: "map-side" }, view, detail.element);
  const element = h("div", { class: "board" }, panel, side);
  store.addEventListener("work", draw);
  store.addEventListener("line", () => (show(line, badge(store.live ? t.live : t.lost, store.live ? "good" : "bad")), element.classList.toggle("stale", !store.live)));
  const clock = setInterval(() => document.hidden || draw(), 1000);
  signal.addEventListener("abort", () => clearInterval(clock));
  listenToKeys(panel, { create, escape: () => (focus.id ? focus.show("") : untick()) }, signal);

  // The lists come first: starting the map takes longer than all the rest.
  const startMap = async () => {
    if (!(map = await liveMap(view, store, focus, signal))) return;
    side.append(legend(map.heat.entry), button("", map.showAll, { icon: "locate", title: t.showAll, kind: "show-all" }), map.heat.control);
  };
  store.addEventListener("line", () => requestAnimationFrame(() => setTimeout(startMap)), { once: true });
  if (!company.map?.imported && !company.tile_url) {
    const { mapImport } = await import("../office/map-import.js");
    const card = h("div", { class: "card stack get-map" });
    const close = button("", () => card.remove(), { icon: "close", title: common.close, kind: "quiet small" });
    show(card, h("header", { class: "row" }, h("h2", { class: "grow" }, t.noMap), close), mapImport(signal, () => go("/console/")));
    side.append(card);
  }
  draw();
  return element;
}

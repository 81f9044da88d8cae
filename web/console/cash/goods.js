// The parcels that the company still has: in a vehicle, or at base.
import { call, Problem } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { form } from "../../assets/form.js";
import { day, orderName } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { badge, button, dialog, stateBadge, toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { section, twoLines } from "../office/parts.js";
import { orderLink, parcelsIn } from "./parts.js";

/** @import { Child } from "../../assets/dom.js" */
/** @import { DriverDay, Goods } from "./parts.js" */

const t = words({
  held: ["Still with {name}", "Aún con {name}", "{name} còn giữ"],
  base: ["At base", "En el almacén", "Tại kho"],
  nothing: ["No parcel is at the depot.", "No hay bultos en el almacén.", "Không có kiện nào tại kho."],
  doubt: ["Check where these are", "Comprueba dónde están", "Cần kiểm tra vị trí"],
  doubtful: ["Partly loaded, or flagged for a late report or a missing parcel.", "Cargados a medias, o con un aviso tardío o un bulto que falta.", "Xếp xe chưa đủ, có báo cáo muộn hoặc thiếu kiện."],
  handIn: ["Hand in", "Dejar en almacén", "Nộp kho"],
  handInAll: ["Hand in all", "Dejar todo en almacén", "Nộp kho tất cả"],
  title: ["Hand in at the depot", "Dejar en el almacén", "Nộp lại kho"],
  counts: [
    "{n} parcel will count as scanned in at the depot. Check that it is there.|{n} parcels will count as scanned in at the depot. Check that they are all there.",
    "{n} bulto constará como escaneado en el almacén. Comprueba que está.|{n} bultos constarán como escaneados en el almacén. Comprueba que están todos.",
    "{n} kiện sẽ được tính là đã quét nhập kho. Hãy kiểm tra cho đủ.",
  ],
  moved: ["{name} has changed meanwhile, and was left as it is.", "{name} ha cambiado mientras tanto y se ha dejado como está.", "{name} vừa thay đổi nên được giữ nguyên."],
  scan: ["Scan them in", "Escanearlos", "Quét nhập kho"],
  returning: ["To be returned", "Para devolver", "Chờ hoàn trả"],
  next: ["Next attempt {day}", "Próximo intento: {day}", "Giao lại {day}"],
  all: ["Show all {n} orders", "Ver los {n} pedidos", "Xem cả {n} đơn"],
});

const AT_FIRST = 12;

const nameOf = (/** @type {Goods} */ { order_id: id, reference }) => orderName({ id, reference });

/**
 * @param {Goods[]} goods
 * @param {string} driver
 * @param {() => Promise<void>} refresh
 */
function handIn(goods, driver, refresh) {
  dialog(t.title, (close) => {
    const submit = async () => {
      for (const one of goods) {
        try {
          /** @type {import("../../assets/types.js").Order} */
          const order = await call("GET", `/orders/${one.order_id}`);
          // The page may be old, and a parcel that has gone to another driver must not be taken from them.
          const holder = order.custody === "other_driver" ? order.left_with : order.custody === "driver" && order.driver_id;
          if (holder === driver) for (const { barcode } of order.labels) await call("POST", "/scans", { barcode, step: "in" });
          else if (order.custody !== "depot") toast(fill(t.moved, { name: nameOf(one) }), "bad");
        } catch (error) {
          if (!(error instanceof Problem) || error.status === 0 || error.code === "no_depot") throw error;
          toast(`${nameOf(one)}: ${error.message}`, "bad");
        }
      }
      close();
      await refresh();
    };
    return form({ verb: t.handIn, submit, cancel: close }, h("p", { class: "muted clip" }, goods.slice(0, 20).map(nameOf).join(", ")), h("p", null, fill(t.counts, { n: parcelsIn(goods) })));
  });
}

/**
 * A long list is cut short on the screen, and printed whole.
 * @param {Goods[]} goods
 * @param {(one: Goods) => Child} [action]
 */
function goodsList(goods, action) {
  const row = (/** @type {Goods} */ one) => {
    const next = one.returning ? badge(t.returning, "warn") : one.next_attempt_on ? badge(fill(t.next, { day: day(one.next_attempt_on) })) : stateBadge(one.state);
    return h("li", null, twoLines(orderLink(one), [one.recipient, fill(common.parcels, { n: one.parcels })].filter(Boolean).join(" · ")), next, action?.(one));
  };
  const list = h("ul", { class: "office-rows cash-goods" }, goods.slice(0, AT_FIRST).map(row));
  if (goods.length <= AT_FIRST) return list;
  const unfold = () => (show(list, goods.map(row)), list.children[AT_FIRST].querySelector("a")?.focus(), more.remove());
  const more = button(fill(t.all, { n: goods.length }), unfold, { kind: "quiet cash-unfold" });
  return [list, more];
}

/** @param {Element} page */
export function unfoldAll(page) {
  for (const more of page.querySelectorAll("button.cash-unfold")) /** @type {HTMLElement} */ (more).click();
}

/**
 * @param {DriverDay} driver
 * @param {() => Promise<void>} refresh
 */
export function heldGoods({ driver_id: id, name, holds }, refresh) {
  const actions = [h("a", { class: "button small", href: "/console/scan" }, icon("scan"), t.scan), holds.length > 1 && button(t.handInAll, () => handIn(holds, id, refresh), { kind: "small" })];
  const list = goodsList(holds, (one) => button(t.handIn, () => handIn([one], id, refresh), { kind: "small" }));
  return section({ title: fill(t.held, { name }), text: fill(common.parcels, { n: parcelsIn(holds) }), actions }, list);
}

/** @param {Goods[]} goods */
export const baseGoods = (goods) => section({ title: t.base, text: goods.length ? fill(common.parcels, { n: parcelsIn(goods) }) : t.nothing }, goods.length > 0 && goodsList(goods));

/** @param {Goods[]} goods */
export const doubtfulGoods = (goods) => goods.length > 0 && section({ title: t.doubt, text: t.doubtful }, goodsList(goods));

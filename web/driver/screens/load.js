// Loading by scan: every order that waits at one door, in whatever order the parcels come to hand.
import { h } from "../../assets/dom.js";
import { orderName } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { lacking, recipientOf, unscanned } from "../../assets/scan-labels.js";
import { button, confirmed } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { report, reportAll } from "../outbox.js";
import { collectedFrom, plan } from "../plan.js";
import { watch } from "../state.js";
import { parcelScanner } from "./parcels.js";
import { choice, liveSheet, notice, region, settle, sheet } from "./parts.js";

/** @import { Order } from "../../assets/types.js" */
/** @import { Report } from "../outbox.js" */

const t = words({
  title: ["Load parcels", "Cargar bultos", "Xếp hàng lên xe"],
  progress: ["{done} of {n} parcel loaded|{done} of {n} parcels loaded", "{done} de {n} bulto cargado|{done} de {n} bultos cargados", "Đã xếp {done}/{n} kiện"],
  left: ["{n} parcel is still to load|{n} parcels are still to load", "Queda {n} bulto por cargar|Quedan {n} bultos por cargar", "Còn {n} kiện chưa xếp lên xe"],
  resume: ["Scan", "Escanear", "Quét"],
  toScan: ["Still to scan", "Por escanear", "Còn phải quét"],
  complete: ["Nothing is missing.", "No falta nada.", "Không thiếu kiện nào."],
  done: ["Done", "Listo", "Xong"],
  finish: ["Finish with {n} missing", "Terminar sin {n} bulto|Terminar sin {n} bultos", "Kết thúc khi thiếu {n} kiện"],
  short: ["{n} parcel is missing|{n} parcels are missing", "Falta {n} bulto|Faltan {n} bultos", "Còn thiếu {n} kiện"],
  keepOn: ["Keep looking", "Seguir buscando", "Tìm tiếp"],
  without: ["Leave without it|Leave without them", "Salir sin él|Salir sin ellos", "Đi mà không có các kiện đó"],
  partly: ["{n} order goes incomplete.|{n} orders go incomplete.", "{n} pedido sale incompleto.|{n} pedidos salen incompletos.", "{n} đơn đi mà thiếu kiện."],
  absent: ["{n} order is reported as not collected.|{n} orders are reported as not collected.", "{n} pedido queda como no recogido.|{n} pedidos quedan como no recogidos.", "{n} đơn được báo là chưa lấy được."],
  told: ["The office is told.", "Se avisa a la oficina.", "Văn phòng sẽ được báo."],
  unreadable: ["I have it, but cannot scan it|I have them, but cannot scan them", "Lo tengo, pero no puedo escanearlo|Los tengo, pero no puedo escanearlos", "Tôi có hàng nhưng không quét được"],
  taken: ["{n} order is picked up as it is.|{n} orders are picked up as they are.", "{n} pedido se recoge tal como está.|{n} pedidos se recogen tal como están.", "{n} đơn được ghi là đã lấy."],
  confirm: ["Confirm", "Confirmar", "Xác nhận"],
});

/** More orders than this at one door are no bundle of meals. */
export const MOST_BY_HAND = 4;

/** @param {Order} order */
const begun = (order) => order.labels.some(({ scan }) => scan === "load");

/** @param {Order[]} orders */
const countMissing = (orders) => orders.reduce((sum, order) => sum + unscanned(order, "load").length, 0);

/** @type {(a: Order, b: Order) => boolean} */
export const sameDoor = (a, b) => /** @type {const} */ (["lat", "lon", "address"]).every((part) => collectedFrom(a)[part] === collectedFrom(b)[part]);

/**
 * The load that an order is part of: the orders from its door, and any other that is half scanned.
 * @param {Order} first
 */
function loadWith(first) {
  const orders = [...plan().orders.values()];
  const waiting = orders.filter((order) => order.state === "accepted" && (sameDoor(first, order) || begun(order)));
  return { waiting: waiting.sort((a, b) => +begun(b) - +begun(a)), aboard: orders.filter((order) => order.state === "picked_up" && sameDoor(first, order) && begun(order)) };
}

/**
 * Whether scanning is the usual way to pick an order up.
 * @param {Order} order
 */
export function loadsByScan(order) {
  const { waiting, aboard } = loadWith(order);
  const labelled = order.import_id || order.proof.includes("scan") || order.labels.some(({ scan }) => scan);
  return order.labels.length > 0 && Boolean(labelled || aboard.length || waiting.length > MOST_BY_HAND);
}

/**
 * Keeps a load that was left unfinished in sight, while the next stop is already a drop-off.
 * @param {import("../plan.js").Task} task
 */
export function loadReminder(task) {
  if (task.kind === "pickup") return null;
  const orders = [...plan().orders.values()];
  const scanned = orders.filter((order) => order.state !== "failed" && begun(order));
  const first = orders.find((order) => order.state === "accepted" && scanned.some((other) => sameDoor(order, other)));
  return first && notice("warn", "box", h("strong", null, fill(t.left, { n: countMissing(loadWith(first).waiting) })), button(t.resume, () => openLoading(first), { kind: "small", icon: "scan" }));
}

/** @type {(order: Order) => Report} */
const takeAsItIs = (order) => ({ order, action: "pickup", body: { partial: begun(order) || undefined } });

/**
 * Picks an order up by a tap, which is questioned only if some of its parcels have been scanned.
 * @param {string} id
 */
export async function pickUp(id) {
  const order = plan().orders.get(id);
  if (!order) return;
  if (!begun(order)) return report(order, "pickup");
  const missing = unscanned(order, "load");
  if (await confirmed(fill(t.short, { n: missing.length }), `${lacking(order, missing)}. ${t.told}`, fill(t.without, { n: missing.length }))) await reportAll([takeAsItIs(order)]);
}

/** @param {Order} order */
function row(order) {
  const details = [order.dropoff.name && orderName(order), begun(order) ? lacking(order, unscanned(order, "load")) : fill(common.parcels, { n: order.parcels })];
  return h("li", { class: `row ${begun(order) ? "warn" : ""}` },
    icon(begun(order) ? "alert" : "box"),
    h("span", { class: "grow" }, h("strong", { class: "clip" }, recipientOf(order)), h("span", { class: "hint" }, details.filter(Boolean).join(" · "))));
}

/**
 * @param {Order} first
 * @param {() => void} finished
 */
function openShortfall(first, finished) {
  const { waiting } = loadWith(first);
  const [n, partly] = [countMissing(waiting), waiting.filter(begun).length];
  const consequences = [partly && fill(t.partly, { n: partly }), waiting.length > partly && fill(t.absent, { n: waiting.length - partly }), t.told].filter(Boolean).join(" ");
  settle(sheet(fill(t.short, { n }), (close) => {
    /** @type {(name: "signOut" | "box", label: string, text: string, reportOf: (order: Order) => Report) => HTMLElement} */
    const way = (name, label, text, reportOf) =>
      choice(name, label, text, async () => {
        if (!(await confirmed(label, text, t.confirm))) return;
        // Meanwhile a parcel may have been scanned, or the office may have added an order.
        await reportAll(loadWith(first).waiting.filter(({ id }) => waiting.some((asked) => asked.id === id)).map(reportOf));
        close();
        finished();
      });
    return [
      h("div", { class: "choices" },
        way("signOut", fill(t.without, { n }), consequences, (order) => (begun(order) ? takeAsItIs(order) : { order, action: "fail", body: { reason: "nothing_to_collect" } })),
        way("box", fill(t.unreadable, { n }), fill(t.taken, { n: waiting.length }), takeAsItIs)),
      h("div", { class: "actions" }, button(t.keepOn, close, { kind: "primary" })),
    ];
  }));
}

/** @param {Order} first */
export function openLoading(first) {
  liveSheet(t.title, (close, closed) => {
    const [list, actions] = [h("div", { class: "stack to-scan" }), h("div", { class: "actions" })];
    const [drawList, drawActions] = [list, actions].map(region);
    watch(() => {
      const { waiting, aboard } = loadWith(first);
      const lacks = [...waiting, ...aboard.filter((order) => countMissing([order]))];
      const n = [...waiting, ...aboard].reduce((sum, { labels }) => sum + labels.length, 0);
      const done = n - countMissing(lacks);
      drawList([
        h("label", { class: "progress" }, fill(t.progress, { done, n }), h("progress", { max: n || 1, value: done })),
        lacks.length ? h("ol", { class: "rows", "aria-label": t.toScan, tabindex: 0 }, lacks.map(row)) : notice("good", "check", t.complete),
      ]);
      drawActions(waiting.length ? button(fill(t.finish, { n: countMissing(waiting) }), () => openShortfall(first, close), { kind: "main" }) : button(t.done, close, { kind: "primary" }));
    }, closed);
    return [parcelScanner(closed).element, list, actions];
  }).classList.add("loading-sheet");
}

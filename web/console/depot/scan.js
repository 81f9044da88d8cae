// The depot's desk: parcels are scanned in, or into a driver's van.
import { all } from "../../assets/api.js";
import { addStyles, h, show } from "../../assets/dom.js";
import { checkbox, field, select } from "../../assets/form.js";
import { orderName } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { scanner, VERDICT_ICONS } from "../../assets/scan.js";
import { lacking, recipientOf, unscanned } from "../../assets/scan-labels.js";
import { badge, button, confirmed } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { company } from "../context.js";
import { page } from "../router.js";
import { changes, enqueue, recheck, sitting, startAgain, tickOff } from "./sitting.js";

/** @import { Child } from "../../assets/dom.js" */
/** @import { Driver } from "../../assets/types.js" */
/** @import { Entry } from "./sitting.js" */

const t = words({
  title: ["Scan parcels", "Escanear bultos", "Quét kiện hàng"],
  in: ["Scan in", "Dar entrada", "Nhập kho"],
  load: ["Load a van", "Cargar un vehículo", "Xếp lên xe"],
  inText: ["For parcels that arrive from a sender, or come back with a driver.", "Para los bultos que llegan de un remitente o vuelven con un repartidor.", "Dành cho kiện từ người gửi đến, hoặc do tài xế mang về."],
  noDepot: ["The company has no depot yet. An admin sets one in the settings.", "La empresa aún no tiene almacén. Un administrador lo indica en los ajustes.", "Công ty chưa có kho. Quản trị viên đặt kho trong phần cài đặt."],
  choose: ["Choose a driver", "Elige un repartidor", "Hãy chọn tài xế"],
  rescan: ["Then scan the parcel again.", "Después vuelve a escanear el bulto.", "Sau đó quét lại kiện này."],
  loadText: ["An order that is waiting is given to this driver.", "Un pedido en espera se asigna a este repartidor.", "Đơn đang chờ sẽ được giao cho tài xế này."],
  force: ["Go past their capacity, on the record", "Superar su capacidad, y que quede registrado", "Cho vượt sức chứa, có ghi lại"],
  anyway: ["Load anyway", "Cargar igualmente", "Vẫn xếp lên"],
  sending: ["Sending {n}…", "Enviando {n}…", "Đang gửi {n} lượt quét…"],
  stalled: [
    "No connection. {n} scan is kept, and not yet checked.|No connection. {n} scans are kept, and not yet checked.",
    "Sin conexión. Hay {n} lectura guardada, aún sin comprobar.|Sin conexión. Hay {n} lecturas guardadas, aún sin comprobar.",
    "Mất kết nối. {n} lượt quét đã được lưu, chưa kiểm tra.",
  ],
  aside: ["Put aside", "Para apartar", "Để riêng"],
  done: ["Done with {name}", "Hecho: {name}", "Đã xong {name}"],
  incomplete: ["Still lacking a parcel", "Con bultos pendientes", "Còn thiếu kiện"],
  complete: ["No order that you have scanned lacks a parcel.", "A ningún pedido escaneado le faltan bultos.", "Không đơn nào đã quét bị thiếu kiện."],
  recheck: ["Check again", "Volver a comprobar", "Kiểm tra lại"],
  recent: ["Latest scans", "Últimas lecturas", "Các lượt quét gần đây"],
  counted: ["{n} parcel scanned|{n} parcels scanned", "{n} bulto escaneado|{n} bultos escaneados", "Đã quét {n} kiện"],
  none: ["Nothing has been scanned yet.", "Aún no se ha escaneado nada.", "Chưa quét kiện nào."],
  clear: ["Clear the lists", "Vaciar las listas", "Xóa các danh sách"],
  clearText: ["Some parcels are still missing or put aside. The scans themselves stay recorded.", "Aún hay bultos pendientes o apartados. Las lecturas siguen registradas.", "Vẫn còn kiện bị thiếu hoặc để riêng. Các lượt quét vẫn được lưu."],
});

// Only this page of the console needs these styles.
const styled = Promise.all(["../../assets/scan.css", "depot.css"].map((path) => addStyles(new URL(path, import.meta.url))));

/** @type {(id: string | undefined, text: string) => Child} */
const orderLink = (id, text) => (id ? h("a", { href: `/console/orders/${id}` }, text) : text);

/** @type {(entry: Entry, action?: Child) => HTMLElement} */
function entryRow({ verdict: { kind, title, count, lines = [] }, orderID }, action) {
  const text = h("div", { class: "grow" }, h("strong", null, orderLink(orderID, title)), lines.slice(0, kind === "right" || kind === "repeat" ? 1 : 2).map((line) => h("p", { class: "hint" }, line)));
  return h("li", { class: `row ${kind}` }, icon(VERDICT_ICONS[kind]), text, count && badge(count), action);
}

/** @type {(title: string, beside: Child, rows: HTMLElement[], otherwise?: string) => HTMLElement} */
const list = (title, beside, rows, otherwise) =>
  h("section", { class: "card stack depot-list", "aria-label": title }, h("header", { class: "row wrap" }, h("h2", { class: "grow" }, title), beside), rows.length ? h("ul", null, rows) : h("p", { class: "muted" }, otherwise));

function lists() {
  const aside = sitting.aside.map((entry) =>
    entryRow(entry, [
      entry.code === "over_capacity" && button(t.anyway, () => (tickOff(entry), enqueue({ ...entry.request, force: true })), { kind: "small" }),
      button("", () => tickOff(entry), { icon: "check", title: fill(t.done, { name: entry.request.barcode }), kind: "small" }),
    ]));
  const incomplete = Object.values(sitting.incomplete).reverse().map(({ order, step }) =>
    h("li", { class: "row repeat" }, icon("box"),
      h("div", { class: "grow" }, h("strong", null, orderLink(order.id, recipientOf(order))), h("p", { class: "hint" }, [order.dropoff.name && orderName(order), lacking(order, unscanned(order, step))].filter(Boolean).join(" · "))),
      badge(step === "in" ? t.in : t.load)));
  return [
    aside.length > 0 && list(t.aside, badge(aside.length, "bad"), aside),
    list(t.incomplete, incomplete.length > 0 && [badge(incomplete.length, "warn"), button(t.recheck, recheck, { kind: "small quiet" })], incomplete, t.complete),
    list(t.recent, h("span", { class: "muted" }, fill(t.counted, { n: sitting.counted })), sitting.recent.map((entry) => entryRow(entry)), t.none),
  ];
}

async function clearLists() {
  if (!(sitting.aside.length + Object.keys(sitting.incomplete).length) || (await confirmed(t.clear, t.clearText, t.clear))) startAgain();
}

/** @param {import("../router.js").Visit} visit */
export default async function scanPage({ query, signal }) {
  /** @type {Driver[]} */
  const drivers = (await all("/drivers", { signal })).sort((a, b) => +b.on_shift - +a.on_shift || a.name.localeCompare(b.name));
  await styled;
  const names = Object.fromEntries(drivers.map(({ id, name, on_shift: on }) => [id, on ? name : `${name} · ${common.offShift}`]));
  const [driver, force] = [select("driver_id", { "": t.choose, ...names }, query.get("driver") ?? ""), checkbox("force", t.force, false)];
  const forced = /** @type {HTMLInputElement} */ (force.control);
  /** @type {"in" | "load"} */
  let step = query.get("step") === "load" ? "load" : "in";

  const tabs = /** @type {const} */ (["in", "load"]).map((value) => h("button", { type: "button", value, onclick: () => ((step = value), arrange()) }, icon(value === "in" ? "download" : "van"), t[value]));
  const forIn = company.depot ? h("p", { class: "muted" }, t.inText) : h("p", { class: "notice warn" }, icon("alert"), t.noDepot);
  const forLoad = h("div", { class: "stack tight" }, field(common.driver, driver, t.loadText), force);
  function arrange() {
    for (const tab of tabs) tab.ariaPressed = String(tab.value === step);
    [forIn.hidden, forLoad.hidden, forced.checked] = [step !== "in", step !== "load", false];
    if (!signal.aborted) history.replaceState(null, "", step === "in" ? location.pathname : `?${new URLSearchParams({ step, driver: driver.value })}`);
  }
  driver.onchange = arrange;
  arrange();

  const reader = scanner((barcode) => {
    if (step === "in") enqueue({ barcode, step });
    else if (driver.value) enqueue({ barcode, step, driver_id: driver.value, force: forced.checked });
    else reader.tell({ kind: "wrong", title: t.choose, lines: [t.rescan] });
  }, signal);

  const [line, side] = [h("div", { role: "status", class: "depot-line" }), h("div", { class: "stack" })];
  const draw = (/** @type {Event | undefined} */ event) => {
    const n = sitting.queue.length;
    if (event instanceof CustomEvent && event.detail) reader.tell(event.detail);
    show(line, n > 0 && (sitting.stalled ? h("p", { class: "notice warn" }, icon("offline"), fill(t.stalled, { n })) : n > 1 && h("p", { class: "muted" }, fill(t.sending, { n }))));
    show(side, lists());
  };
  changes.addEventListener("change", draw, { signal });
  draw(undefined);
  const desk = h("section", { class: "card stack depot-desk" }, h("div", { class: "tabs" }, tabs), forIn, forLoad, reader.element, line);
  return page(t.title, button(t.clear, clearLists), h("div", { class: "depot" }, desk, side));
}

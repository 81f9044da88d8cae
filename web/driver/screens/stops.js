// The stops in driving order. One is open, and the buttons at the bottom act on that one.
import { h } from "../../assets/dom.js";
import { money, now, orderName, placeLine, range, time } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { badge, button } from "../../assets/ui.js";
import { common, proofs } from "../../assets/vocabulary.js";
import { placeOf } from "../plan.js";
import { state, update } from "../state.js";
import { openDelivery } from "./deliver.js";
import { openAfterFailure, openProblem } from "./fail.js";
import { followUpOf } from "./follow-up.js";
import { loadsByScan, MOST_BY_HAND, openLoading, pickUp, sameDoor } from "./load.js";
import { navigationLink } from "./navigate.js";
import { fact, notice, windowOf } from "./parts.js";

/** @import { Task } from "../plan.js" */

const t = words({
  stops: ["{n} stop|{n} stops", "{n} parada|{n} paradas", "{n} điểm dừng"],
  unfinished: ["Failed, and still yours", "Fallidos que aún son tuyos", "Chưa thành, vẫn là đơn của bạn"],
  notDelivered: ["Not delivered", "No entregado", "Chưa giao được"],
  notCollected: ["Not collected", "No recogido", "Chưa lấy được"],
  arrive: ["Arriving {time}", "Llegada: {time}", "Dự kiến đến {time}"],
  late: ["Late", "Con retraso", "Trễ"],
  collect: ["Collect {amount}", "Cobrar {amount}", "Thu {amount}"],
  for: ["For {name}", "Para {name}", "Giao cho {name}"],
  needs: ["Needs: {what}", "Requiere: {what}", "Cần: {what}"],
  noPin: ["No pin on the map. Go by the address.", "Sin punto en el mapa. Guíate por la dirección.", "Chưa có ghim trên bản đồ. Hãy đi theo địa chỉ."],
  stranded: ["These parcels are in a colleague's vehicle. Collect them from there.", "Estos bultos están en el vehículo de un compañero. Recógelos allí.", "Các kiện này đang ở trên xe của đồng nghiệp. Hãy đến đó lấy."],
  load: ["{n} order to collect here|{n} orders to collect here", "{n} pedido que recoger aquí|{n} pedidos que recoger aquí", "{n} đơn cần lấy ở đây"],
  loadMore: ["{n} more order to collect here|{n} more orders to collect here", "{n} pedido más que recoger aquí|{n} pedidos más que recoger aquí", "Thêm {n} đơn cần lấy ở đây"],
  navigate: ["Navigate", "Navegar", "Chỉ đường"],
  call: ["Call", "Llamar", "Gọi"],
  pickUp: ["Picked up", "Recogido", "Đã lấy hàng"],
  scan: ["Scan parcels", "Escanear bultos", "Quét kiện hàng"],
  unscanned: ["Pick up without scanning", "Recoger sin escanear", "Lấy hàng không cần quét"],
  deliver: ["Deliver", "Entregar", "Giao hàng"],
  problem: ["Problem", "Incidencia", "Sự cố"],
  first: ["Go to its pickup first", "Ir antes a su recogida", "Đến điểm lấy hàng trước"],
  afterAll: ["Deliver after all", "Entregar ahora", "Vẫn giao được"],
  options: ["Options", "Opciones", "Tùy chọn"],
});

const ETA_GOOD_FOR_MS = 120_000;

/** The task that the driver has opened out of turn. */
let chosen = "";

/** The pickups of long loads that the driver has asked to see one by one. */
const unfolded = new Set();

/** @param {Task[]} tasks */
export function currentTask(tasks) {
  const task = tasks.find(({ id }) => id === chosen);
  if (!task) chosen = "";
  return task ?? tasks.at(0);
}

/** @param {string} id */
function choose(id) {
  chosen = id;
  update();
  /** @type {HTMLElement | null} */ (document.querySelector(".current h3"))?.focus({ preventScroll: true });
}

/**
 * An ETA is shown only while it can be believed: it is recent, and no stop has been done since.
 * @param {Task} task
 */
function arrivalOf({ kind, order }) {
  const fresh = now() - Date.parse(state.agenda?.server_time ?? "") < ETA_GOOD_FOR_MS && state.outbox.every(({ action }) => action === "photo");
  return fresh && kind !== "failed" ? order.eta?.[kind] : undefined;
}

/** @param {Task} task */
function caption(task) {
  const { kind, order } = task;
  const { before } = placeOf(task);
  const late = kind !== "failed" && before && Date.parse(before) < Math.max(now(), Date.parse(arrivalOf(task)?.expected ?? "") || 0);
  const label = kind !== "failed" ? common[kind] : order.custody === "driver" ? t.notDelivered : t.notCollected;
  return h("span", { class: "caption" }, h("span", { class: "kind" }, label), h("span", { class: "clip" }, orderName(order)), late && badge(t.late, "bad"));
}

/** @param {Task} task */
const isStranded = ({ kind, order }) => kind !== "dropoff" && order.custody === "other_driver";

/**
 * A colleague's vehicle has no address, so it goes by their name.
 * @param {Task} task
 * @returns {[title: string, who?: string]}
 */
function headings(task) {
  const place = placeOf(task);
  return isStranded(task) && place.name ? [fill(common.vehicleOf, { name: place.name }), place.address] : [placeLine(place), place.name];
}

/** @type {(task: Task, i: number) => HTMLElement} */
const step = ({ kind }, i) => h("span", { class: "step" }, kind === "failed" ? icon("alert") : i + 1);

/** @type {(task: Task, i: number) => HTMLElement} */
function opened(task, i) {
  const { order, kind } = task;
  const [place, arrival] = [placeOf(task), arrivalOf(task)];
  const atDoor = place === order.dropoff;
  const [title, who] = headings(task);
  return h("li", { class: `stop current card ${kind}` },
    h("div", { class: "row" }, step(task, i), caption(task)),
    h("div", null, h("h3", { tabindex: -1 }, title), who && h("p", { class: "who" }, who)),
    isStranded(task) && notice("", "van", t.stranded),
    place.notes && h("p", { class: "notes" }, place.notes),
    h("ul", { class: "facts" },
      kind === "failed" && atDoor && fact(order.returning ? "back" : "clock", followUpOf(order), "next"),
      atDoor && order.cash_due > 0 && fact("cash", fill(t.collect, { amount: money(order.cash_due) }), "cash"),
      windowOf(place) && fact("clock", windowOf(place)),
      arrival && fact("navigate", fill(t.arrive, { time: range(arrival) })),
      fact("box", [fill(common.parcels, { n: order.parcels }), !atDoor && order.dropoff.name && ` · ${fill(t.for, { name: order.dropoff.name })}`]),
      atDoor && order.proof.length > 0 && fact("signature", fill(t.needs, { what: order.proof.map((proof) => proofs[proof]).join(" · ") })),
      place.lat === undefined && fact("pin", t.noPin)),
    h("div", { class: "links" },
      h("a", { class: "button", href: navigationLink(place), target: "_blank", rel: "noreferrer" }, icon("navigate"), t.navigate),
      place.phone && h("a", { class: "button", href: `tel:${place.phone.replace(/[^\d+]/g, "")}` }, icon("phone"), t.call)),
    kind === "pickup" && order.labels.length > 0 && (loadsByScan(order) ? button(t.unscanned, () => pickUp(order.id), { kind: "quiet" }) : button(t.scan, () => openLoading(order), { kind: "quiet", icon: "scan" })));
}

/** @type {(task: Task, i: number) => HTMLElement} */
function folded(task, i) {
  const { order, kind } = task;
  const [place, arrival] = [placeOf(task), arrivalOf(task)];
  const [title, who] = headings(task);
  const details = kind === "failed" && order.custody === "driver" ? followUpOf(order) : [windowOf(place) || (arrival && range(arrival)), kind === "dropoff" && order.cash_due > 0 && money(order.cash_due), who].filter(Boolean).join(" · ");
  const text = h("span", { class: "grow" }, caption(task), h("strong", { class: "clip" }, title), details && h("span", { class: "hint clip" }, details));
  return h("li", { class: `stop ${kind}` }, h("button", { type: "button", class: "card row", onclick: () => choose(task.id) }, step(task, i), text, icon("down")));
}

/**
 * Each stop by itself, but a long run of pickups at one door as one.
 * @param {Task[]} tasks
 */
function halts(tasks) {
  /** @type {Task[][]} */
  const runs = [];
  for (const task of tasks) {
    const run = runs.at(-1);
    if (run?.[0].kind === "pickup" && task.kind === "pickup" && sameDoor(run[0].order, task.order)) run.push(task);
    else runs.push([task]);
  }
  return runs.flatMap((run) => (run.length > MOST_BY_HAND && !unfolded.has(run[0].id) ? [run] : run.map((task) => [task])));
}

/** @type {(run: Task[], i: number, current: Task) => HTMLElement[]} */
function load(run, i, current) {
  const open = run.includes(current);
  const unfold = () => (run.forEach(({ id }) => unfolded.add(id)), update());
  const text = h("span", { class: "grow" }, h("strong", { class: "clip" }, fill(open ? t.loadMore : t.load, { n: run.length - +open })), !open && h("span", { class: "hint clip" }, headings(run[0])[0]));
  const rest = h("li", { class: "stop pickup" }, h("button", { type: "button", class: "card row", onclick: unfold }, open ? h("span", { class: "step" }, icon("box")) : step(run[0], i), text, icon("down")));
  return open ? [opened(current, i), rest] : [rest];
}

/** The planned break, until it is over. */
export function breakNotice() {
  const pause = state.agenda?.break;
  return pause && Date.parse(pause.ends_at) > now() && h("p", { class: "row planned-break" }, icon("pause"), `${common.break}: ${time(pause.starts_at)} – ${time(pause.ends_at)}`);
}

/**
 * @param {Task[]} tasks
 * @param {Task} current
 */
export function taskList(tasks, current) {
  /** @type {(run: Task[], i: number) => HTMLElement | HTMLElement[]} */
  const rows = (run, i) => (run.length > 1 ? load(run, i, current) : (run[0] === current ? opened : folded)(run[0], i));
  /** @type {(title: string, some: Task[][]) => HTMLElement | false} */
  const section = (title, some) => some.length > 0 && h("section", { class: "stops" }, h("h2", null, title), h("ol", null, some.map(rows)));
  const [stops, failed] = [false, true].map((wanted) => halts(tasks.filter(({ kind }) => (kind === "failed") === wanted)));
  return [section(fill(t.stops, { n: stops.length }), stops), section(t.unfinished, failed)];
}

/**
 * @param {Task} task
 * @param {Task[]} tasks
 */
export function taskActions({ kind, order }, tasks) {
  const onBoard = order.custody === "driver";
  const main = { kind: "primary main" };
  if (kind === "failed") {
    const options = button(t.options, () => openAfterFailure(order), onBoard ? {} : main);
    return [options, onBoard && button(t.afterAll, () => openDelivery(order), main)];
  }
  const pickup = tasks.find((task) => task.order === order && task.kind === "pickup");
  if (kind === "dropoff" && pickup) return button(t.first, () => choose(pickup.id), { kind: "main" });
  const problem = button(t.problem, () => openProblem(order));
  if (!pickup) return [problem, button(t.deliver, () => openDelivery(order), { ...main, icon: "check" })];
  return [problem, loadsByScan(order) ? button(t.scan, () => openLoading(order), { ...main, icon: "scan" }) : button(t.pickUp, () => pickUp(order.id), { ...main, icon: "box" })];
}

// What the pages about rounds share: a plan's shape, its words, and how its stops are read.
import { call } from "../../assets/api.js";
import { addStyles } from "../../assets/dom.js";
import { distance, duration, number, orderName, weight } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { badge } from "../../assets/ui.js";
import { go } from "../router.js";

/** @import { Break, Place, Point, Time, Vehicle } from "../../assets/types.js" */

/** @typedef {{order_id: string, kind: "pickup" | "dropoff", at?: Time, late_s?: number}} PlannedStop */
/** @typedef {{reference: string, pickup?: Place, dropoff: Place, parcels: number, cash_due?: number, held_by?: string, pinned_to?: string, left_with?: string}} Detail */
/** @typedef {{order_id: string, reference: string, left_out: boolean}} Change */

/**
 * @typedef {object} Round
 * @property {string} driver_id
 * @property {string} name
 * @property {Vehicle} vehicle
 * @property {Point} start
 * @property {Point} [end]
 * @property {Time} starts_at
 * @property {Time} finishes_at
 * @property {Break} [break]
 * @property {PlannedStop[]} stops
 * @property {number} duration_s
 * @property {number} distance_m
 * @property {number} parcels
 * @property {number} max_parcels
 * @property {number} weight_g
 * @property {number} max_weight_g
 * @property {boolean} overtime
 * @property {boolean} overloaded
 */

/**
 * @typedef {object} Plan
 * @property {string} id
 * @property {number} version
 * @property {"planning" | "draft" | "published" | "cancelled" | "failed"} state
 * @property {number} [progress]
 * @property {string} [cause]
 * @property {Time} created_at
 * @property {number} orders
 * @property {number} drivers
 * @property {Round[]} rounds
 * @property {{order_id: string, reason: string}[]} unplanned
 * @property {Record<string, Detail>} details
 * @property {Change[]} changed
 */

/**
 * One halt at a door: a drop-off, or a run of pickups.
 * @typedef {object} Call
 * @property {"pickup" | "dropoff"} kind
 * @property {PlannedStop[]} stops
 * @property {number} index Of its first stop in the round.
 * @property {number} number Drop-offs count from 1, and a pickup has 0.
 * @property {Place} place
 */

export const roundWords = words({
  rounds: ["Rounds", "Rutas", "Tuyến"],
  orders: ["{n} order|{n} orders", "{n} pedido|{n} pedidos", "{n} đơn"],
  drivers: ["{n} driver|{n} drivers", "{n} repartidor|{n} repartidores", "{n} tài xế"],
  load: ["Load {n} order|Load {n} orders", "Cargar {n} pedido|Cargar {n} pedidos", "Xếp {n} đơn lên xe"],
  rescue: ["Collect {n} order from {name}'s vehicle|Collect {n} orders from {name}'s vehicle", "Recoger {n} pedido del vehículo de {name}|Recoger {n} pedidos del vehículo de {name}", "Lấy {n} đơn từ xe của {name}"],
  unplanned: ["Unplanned", "Sin ruta", "Chưa xếp tuyến"],
  late: ["{n} late", "{n} con retraso", "{n} điểm trễ"],
  overtime: ["Overtime", "Fuera de horario", "Quá giờ"],
  overloaded: ["Overloaded", "Sobrecarga", "Quá tải"],
  sheets: ["Run sheets", "Hojas de ruta", "Phiếu lộ trình"],
  parcels: ["{load} of {most} parcels", "{load} de {most} bultos", "{load}/{most} kiện"],
  weight: ["{load} of {most}", "{load} de {most}", "{load}/{most}"],
});
const t = roundWords;

const planStates = words({
  planning: ["Planning", "Planificando", "Đang lập"],
  draft: ["Draft", "Borrador", "Bản nháp"],
  published: ["Published", "Publicado", "Đã công bố"],
  cancelled: ["Discarded", "Descartado", "Đã bỏ"],
  failed: ["Failed", "Fallido", "Thất bại"],
});

await addStyles(new URL("rounds.css", import.meta.url));

/** @param {Plan} plan */
export const planBadge = ({ state }) => badge(planStates[state], { planning: "offered", draft: "accepted", published: "good", cancelled: "", failed: "bad" }[state]);

/** @param {Plan} plan */
export const planSize = (plan) => `${fill(t.orders, { n: plan.orders })} · ${fill(t.drivers, { n: plan.drivers })}`;

/**
 * Makes a plan, and opens it.
 * @param {object} request
 */
export async function startPlan(request) {
  go(`/console/rounds/${(await call("POST", "/plans", request)).id}`);
}

/**
 * Hues a golden angle apart, so that any number of rounds differ, and neighbours most.
 * @param {number} i
 */
export const colourOf = (i) => `hsl(${Math.round(215 + i * 137.5) % 360}, 72%, ${[46, 38, 54][Math.floor(i / 8) % 3]}%)`;

/** @type {(details: Record<string, Detail>, id: string) => string} */
export const nameIn = (details, id) => orderName({ id, reference: details[id]?.reference ?? "" });

/**
 * @param {PlannedStop[]} stops
 * @param {Record<string, Detail>} details
 */
export function callsOf(stops, details) {
  /** @type {Call[]} */
  const calls = [];
  let dropoffs = 0;
  for (const [index, stop] of stops.entries()) {
    const [{ kind }, last] = [stop, calls.at(-1)];
    const place = details[stop.order_id][kind] ?? {};
    if (kind === "pickup" && last?.kind === "pickup" && last.place.lat === place.lat && last.place.lon === place.lon) last.stops.push(stop);
    else calls.push({ kind, stops: [stop], index, place, number: kind === "dropoff" ? ++dropoffs : 0 });
  }
  return calls;
}

/**
 * @param {Call} pickup
 * @param {Record<string, Detail>} details
 */
export const loadingText = ({ stops, place: { name = "" } }, details) => fill(details[stops[0].order_id].left_with ? t.rescue : t.load, { n: stops.length, name });

/**
 * Which call the break comes before, or -1 if it lies outside the round.
 * @param {Call[]} calls
 * @param {{break?: Break, starts_at: Time}} round
 */
export function breakBefore(calls, { break: pause, starts_at: start }) {
  if (!pause || Date.parse(pause.ends_at) <= Date.parse(start)) return -1;
  return calls.findIndex(({ stops: [{ at }] }) => at && Date.parse(at) >= Date.parse(pause.starts_at));
}

/** @param {Round[]} rounds */
export function totals(rounds) {
  const sum = (/** @type {(round: Round) => number} */ of) => rounds.reduce((total, round) => total + (round.stops.length && of(round)), 0);
  const orders = sum(({ stops }) => stops.filter(({ kind }) => kind === "dropoff").length);
  return [fill(t.orders, { n: orders }), duration(sum((round) => round.duration_s), { days: false }), distance(sum((round) => round.distance_m))].join(" · ");
}

/** @param {Round} round */
export const loadOf = (round) => [fill(t.parcels, { load: round.parcels, most: round.max_parcels }), round.weight_g > 0 && fill(t.weight, { load: number(round.weight_g / 1000), most: weight(round.max_weight_g) })].filter(Boolean).join(" · ");

/** @param {Round} round */
export function troubles(round) {
  const late = round.stops.filter((stop) => stop.late_s).length;
  return [late > 0 && badge(fill(t.late, { n: late }), "bad"), round.overtime && badge(t.overtime, "warn"), round.overloaded && badge(t.overloaded, "bad")].filter((one) => one !== false);
}

// An offer rings and counts down on the server's clock. Accepting is the one action that cannot wait in the outbox.
import { Problem } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { distance, now, placeLine } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { button, toast } from "../../assets/ui.js";
import { common, problems } from "../../assets/vocabulary.js";
import { ring } from "../chime.js";
import { refresh } from "../line.js";
import { expected } from "../news.js";
import { decline } from "../outbox.js";
import { request, tolerate } from "../phone.js";
import { state, update } from "../state.js";
import { here } from "../tracking.js";
import { fact, notice, settle, sheet, windowOf } from "./parts.js";

/** @import { Offer, Place, Stop } from "../../assets/types.js" */

const t = words({
  title: ["New offer", "Nueva oferta", "Lời mời mới"],
  round: ["A round for you", "Una ruta para ti", "Một tuyến cho bạn"],
  dropoffs: ["{n} drop-off|{n} drop-offs", "{n} entrega|{n} entregas", "{n} điểm giao"],
  pickups: ["{n} more pickup on the way|{n} more pickups on the way", "{n} recogida más por el camino|{n} recogidas más por el camino", "Thêm {n} điểm lấy hàng trên đường"],
  timed: ["{n} with a time to keep", "{n} con horario", "{n} điểm có hẹn giờ"],
  first: ["First: {place}", "Primera: {place}", "Đầu tiên: {place}"],
  last: ["Last: {place}", "Última: {place}", "Cuối cùng: {place}"],
  length: ["At least {distance} from the first stop to the last", "Al menos {distance} de la primera parada a la última", "Ít nhất {distance} từ điểm đầu đến điểm cuối"],
  orders: ["{n} order|{n} orders", "{n} pedido|{n} pedidos", "{n} đơn"],
  left: ["Time left", "Tiempo restante", "Thời gian còn lại"],
  away: ["{distance} from you", "a {distance} de ti", "cách bạn {distance}"],
  further: ["{distance} further", "{distance} más", "thêm {distance}"],
  more: ["and {n} more stop|and {n} more stops", "y {n} parada más|y {n} paradas más", "và {n} điểm dừng nữa"],
  accept: ["Accept", "Aceptar", "Nhận đơn"],
  decline: ["Decline", "Rechazar", "Từ chối"],
  offline: ["Accepting needs a connection. Try again when the signal is back.", "Para aceptar hace falta conexión. Inténtalo cuando vuelva la señal.", "Cần có kết nối để nhận đơn. Hãy thử lại khi có mạng."],
  open: ["An offer is waiting for your answer.", "Hay una oferta esperando tu respuesta.", "Có lời mời đang chờ bạn trả lời."],
  see: ["See it", "Verla", "Xem"],
});

const STOPS_SHOWN = 6;
const SAME_DOOR_M = 35;
const RING_EVERY_MS = 4000;
const RING_FOR_MS = 60_000;

/** @type {{offer: Offer, sheet?: HTMLDialogElement, answered?: boolean} | undefined} */
let current;

const msLeft = (/** @type {Offer} */ offer) => Date.parse(offer.expires_at) - now();

/**
 * As the crow flies, in metres.
 * @param {Place | undefined} from
 * @param {Place} to
 */
function metresBetween({ lat: lat1 = NaN, lon: lon1 = NaN } = {}, { lat = NaN, lon = NaN }) {
  return Math.hypot(lat - lat1, (lon - lon1) * Math.cos((lat * Math.PI) / 180)) * 111_195;
}

/**
 * The pickups of a bundle are one call at one door, which starts when the last order is ready.
 * @param {Offer} offer A round loads several senders' orders at the depot.
 */
function calls({ stops, round }) {
  /** @type {(Stop & {orders: number})[]} */
  const merged = [];
  for (const stop of stops) {
    const last = merged.at(-1);
    if (last?.kind === "pickup" && stop.kind === "pickup" && (round || last.name === stop.name) && metresBetween(last, stop) < SAME_DOOR_M) {
      const times = (/** @type {"after" | "before"} */ end) => [last[end], stop[end]].filter(Boolean).sort();
      Object.assign(last, { orders: last.orders + 1, after: times("after").at(-1), before: times("before")[0] });
    } else merged.push({ ...stop, orders: 1 });
  }
  return merged;
}

/** @param {ReturnType<typeof calls>} stops */
function route(stops) {
  const rows = stops.slice(0, STOPS_SHOWN).map((stop, i) => {
    const metres = metresBetween(i ? stops[i - 1] : here, stop);
    const caption = [common[stop.kind], stop.orders > 1 && fill(t.orders, { n: stop.orders }), metres >= 10 && fill(i ? t.further : t.away, { distance: distance(metres) }), windowOf(stop)].filter(Boolean).join(" · ");
    const text = h("div", { class: "grow" }, h("p", { class: "hint" }, caption), h("strong", null, placeLine(stop)), stop.name && h("p", null, stop.name));
    return h("li", { class: stop.kind }, h("span", { class: "step" }, icon(stop.kind === "pickup" ? "shop" : "home")), text);
  });
  return [h("ol", { class: "route" }, rows), stops.length > STOPS_SHOWN && h("p", { class: "muted" }, fill(t.more, { n: stops.length - STOPS_SHOWN }))];
}

/**
 * A round is too long to read stop by stop: it shows where it begins, and sums up the rest.
 * @param {ReturnType<typeof calls>} stops
 */
function roundSummary(stops) {
  const dropoffs = stops.filter(({ kind }) => kind === "dropoff");
  const [timed, pickups] = [dropoffs.filter(windowOf).length, stops.length - dropoffs.length - 1];
  const metres = stops.reduce((sum, stop, i) => sum + (i && metresBetween(stops[i - 1], stop)), 0);
  return [
    ...route(stops.slice(0, 1)),
    h("ul", { class: "facts" },
      fact("home", h("strong", null, [fill(t.dropoffs, { n: dropoffs.length }), timed && fill(t.timed, { n: timed })].filter(Boolean).join(" · "))),
      pickups > 0 && fact("shop", fill(t.pickups, { n: pickups })),
      fact("pin", fill(t.first, { place: placeLine(dropoffs[0]) })),
      fact("check", fill(t.last, { place: placeLine(dropoffs[dropoffs.length - 1]) })),
      metres > 0 && fact("route", fill(t.length, { distance: distance(metres) }))),
  ];
}

/** @param {NonNullable<typeof current>} shown */
function open(shown) {
  const { offer } = shown;
  const lease = Date.parse(offer.expires_at) - Date.parse(offer.created_at);
  const [clock, gauge] = [h("strong", { role: "timer", "aria-label": t.left }), h("progress", { max: lease, "aria-hidden": true })];
  const warning = h("div", { role: "alert" });
  let [unreached, nextRing] = [false, 0];
  const opened = performance.now();

  const tick = () => {
    const seconds = Math.max(0, Math.ceil(msLeft(offer) / 1000));
    clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    gauge.value = msLeft(offer);
    element.classList.toggle("urgent", seconds <= 10);
    const offline = unreached || state.line === "offline";
    if (offline !== warning.hasChildNodes()) show(warning, offline && notice("warn", "offline", t.offline));
    const age = performance.now() - opened;
    if (age >= nextRing && age < RING_FOR_MS && !shown.answered) {
      nextRing = age + RING_EVERY_MS;
      ring();
    }
    if (!seconds) update();
  };
  const accept = async () => {
    [shown.answered, unreached] = [true, false];
    for (const id of offer.order_ids) expected.add(id);
    try {
      await request("POST", `/offers/${offer.id}/accept`, { version: offer.version }, { seconds: 8 }); // safe to repeat
    } catch (error) {
      unreached = error instanceof Problem && error.status === 0;
      if (unreached) return void (shown.answered = false);
      refresh().catch(tolerate);
      throw error;
    }
    await refresh().catch(tolerate);
    element.close();
  };
  const refuse = () => ((shown.answered = true), decline(offer.id));

  const stops = calls(offer);
  const element = sheet(offer.round ? t.round : t.title, () => [
    h("div", { class: "countdown" }, clock, h("span", { class: "muted" }, fill(t.orders, { n: offer.order_ids.length })), gauge),
    offer.round && stops.length > STOPS_SHOWN ? roundSummary(stops) : route(stops),
    h("div", { class: "actions" }, warning, button(t.decline, refuse), button(t.accept, accept, { kind: "primary" })),
  ]);
  const ticker = setInterval(tick, 200);
  element.addEventListener("close", () => {
    clearInterval(ticker);
    shown.sheet = undefined;
    update();
  });
  shown.sheet = element;
  settle(element);
  tick();
}

/**
 * Keeps the sheet in step with the agenda.
 * @param {Offer | undefined} offer
 */
export function followOffer(offer) {
  const live = offer && msLeft(offer) > 0 ? offer : undefined;
  if (live?.id === current?.offer.id) return;
  const ended = current;
  current = live && { offer: live };
  ended?.sheet?.close();
  const won = state.agenda?.orders.some(({ id }) => ended?.offer.order_ids.includes(id));
  if (ended && !ended.answered && !won && !document.hidden) toast(msLeft(ended.offer) < 1000 ? problems.offer_expired : problems.offer_withdrawn, "bad");
  if (current) open(current);
}

/** For an offer that the driver has put aside. */
export function offerReminder() {
  return current && !current.sheet && !current.answered && notice("", "bell", t.open, button(t.see, () => current && (open(current), update()), { kind: "primary small" }));
}

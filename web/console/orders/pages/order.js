// An order's page, which prints as proof of delivery.
import { all, call, Problem } from "../../../assets/api.js";
import { h, show } from "../../../assets/dom.js";
import { distance, exactTime, money, now, orderName, weight } from "../../../assets/format.js";
import { icon } from "../../../assets/icons.js";
import { fill, LANGUAGES, wordFor, words } from "../../../assets/language.js";
import { addMarker, drawLines, drawMap, frame, pointOf } from "../../../assets/map.js";
import { button, complain, copyable, stateBadge } from "../../../assets/ui.js";
import { common } from "../../../assets/vocabulary.js";
import { company, isStaff } from "../../context.js";
import { page } from "../../router.js";
import { actionsFor } from "../actions.js";
import { flagsOf } from "../concerns.js";
import { sizes, t as goods, vehiclesText } from "../goods.js";
import { printLabels, t as labelWords } from "../labels.js";
import { followUpBadge, notices, stops } from "../summary.js";
import { waitNotice } from "../waiting.js";
import orderMessages from "./messages.js";
import { parcelList, proofList } from "./parcels.js";
import { timeline } from "./timeline.js";

/** @import { Order, OrderEvent, Photo } from "../../../assets/types.js" */

const t = words({
  proof: ["Proof of delivery", "Comprobante de entrega", "Chứng từ giao hàng"],
  record: ["Record of the order", "Registro del pedido", "Hồ sơ đơn hàng"],
  printed: ["Printed {time} ({zone})", "Impreso el {time} ({zone})", "In lúc {time} ({zone})"],
  print: ["Print", "Imprimir", "In"],
  timeline: ["Timeline", "Historial", "Lịch sử"],
  evidence: ["Proof", "Pruebas", "Bằng chứng"],
  photo: ["Photo received {time}", "Foto recibida el {time}", "Ảnh nhận lúc {time}"],
  noPhotos: ["No photo has come.", "No ha llegado ninguna foto.", "Chưa có ảnh nào."],
  pending: ["Being processed…", "Procesando…", "Đang xử lý…"],
  failed: ["Could not be processed", "No se ha podido procesar", "Không xử lý được"],
  expired: ["Deleted after its retention", "Borrada tras el plazo de conservación", "Đã xóa khi hết hạn lưu"],
  delivered: ["Delivered", "Entregado", "Đã giao lúc"],
  parcels: ["Parcels", "Bultos", "Kiện hàng"],
  due: ["Cash due", "Efectivo a cobrar", "Tiền cần thu"],
  collected: ["Cash collected", "Efectivo cobrado", "Tiền đã thu"],
  email: ["Recipient's email", "Correo del destinatario", "Email người nhận"],
  language: ["Recipient's language", "Idioma del destinatario", "Ngôn ngữ người nhận"],
  correctCash: ["Correct the cash", "Corregir el cobro", "Sửa tiền đã thu"],
  driven: ["Driven", "Recorrido", "Quãng đường"],
  link: ["Recipient's link", "Enlace del destinatario", "Liên kết cho người nhận"],
});

/** @param {Photo} photo */
function picture(photo) {
  const url = `/v1/photos/${photo.id}/image`;
  const caption = fill(t.photo, { time: exactTime(photo.received_at) });
  const image = photo.state === "ready" ? h("a", { href: url, target: "_blank" }, h("img", { src: url, alt: caption })) : h("p", { class: "unready" }, t[photo.state]);
  return h("figure", null, image, h("figcaption", { class: "hint" }, exactTime(photo.received_at), h("code", { class: "print-only" }, `SHA-256 ${photo.sha256}`)));
}

/**
 * @param {Order} order
 * @param {(id: string) => string} nameOf Of a driver or a merchant, if the reader may know it.
 * @param {number} metres
 */
function facts(order, nameOf, metres) {
  const link = (/** @type {string} */ kind, id = "") => nameOf(id) && h("a", { href: `/console/${kind}/${id}` }, nameOf(id));
  /** @type {[string, import("../../../assets/dom.js").Leaf][]} */
  const rows = [
    [common.merchant, link("merchants", order.merchant_id)],
    [common.driver, link("drivers", order.driver_id)],
    [t.delivered, order.state === "delivered" && order.ended_at && exactTime(order.ended_at)],
    [t.email, order.dropoff.email],
    [t.language, order.dropoff.language && wordFor(LANGUAGES, order.dropoff.language)],
    [t.parcels, order.parcels],
    [goods.weight, order.weight_g && weight(order.weight_g)],
    [goods.size, order.size && sizes[order.size]],
    [goods.vehicles, order.vehicles?.length && vehiclesText(order.vehicles)],
    [goods.price, order.price !== undefined && money(order.price)],
    [t.due, order.cash_due > 0 && money(order.cash_due)],
    [t.collected, Boolean(order.cash_due || order.cash_collected) && order.cash_collected !== undefined && money(order.cash_collected)],
    [t.driven, metres > 0 && distance(metres)],
  ];
  return h("dl", { class: "facts" }, rows.filter(([, value]) => value).map(([name, value]) => [h("dt", null, name), h("dd", null, value)]));
}

/**
 * The button for staff, once someone has delivered the order or reported its cash.
 * @param {Order} order
 * @param {OrderEvent[]} events
 * @param {(id: string) => string} nameOf
 * @param {() => unknown} done
 */
function cashCorrection(order, events, nameOf, done) {
  const reporters = events.filter(({ type, data }) => type === "order.reported_late" && data?.cash_collected !== undefined).map((event) => event.driver_id);
  const drivers = Object.fromEntries([order.state === "delivered" && order.driver_id, ...reporters].flatMap((id) => (id ? [[id, nameOf(id)]] : [])));
  const correct = async () => (await import("../../cash/moves.js")).correctCash(order, drivers, done);
  return isStaff && Object.keys(drivers).length > 0 && h("div", { class: "actions no-print" }, button(t.correctCash, correct, { kind: "small", icon: "cash" }));
}

/**
 * Returns what puts an order and the way driven on a map.
 * @param {HTMLElement} container
 * @param {AbortSignal} signal
 */
function routeMap(container, signal) {
  const drawing = drawMap(container, company, signal);
  /** @type {import("maplibre-gl").Marker[]} */
  let markers = [];
  let framed = "";
  return async (/** @type {Order} */ order, /** @type {number[][][]} */ lines) => {
    const drawn = await drawing;
    if (!drawn || signal.aborted) return;
    const ends = /** @type {const} */ (["pickup", "dropoff"]).flatMap((kind) => [pointOf(order[kind])].flatMap((at) => (at ? { kind, at } : [])));
    drawLines(drawn, "driven", lines);
    if (framed === (framed = JSON.stringify([ends, order.state]))) return;
    for (const marker of markers) marker.remove();
    markers = ends.map(({ kind, at }) => addMarker(drawn, at, kind, common[kind], icon(kind === "pickup" ? "shop" : "home")));
    frame(drawn, [...ends.map(({ at }) => at), ...lines.flat().map(([lon, lat]) => ({ lat, lon }))]);
  };
}

/** @param {import("../../router.js").Visit} visit */
export default async function orderPage({ id, signal }) {
  const parts = { heading: h("div", { class: "print-only" }), actions: h("div", { class: "row wrap no-print" }), notices: h("div", { class: "stack" }), facts: h("div", { class: "stack" }), link: h("div"), parcels: h("div"), proof: h("div"), photos: h("div", { class: "photos" }), events: h("div"), messages: h("div", { class: "order-messages no-print" }) };
  const [state, view] = [h("span"), h("div", { class: "route-map no-print" })];
  const element = page(
    "",
    parts.actions,
    parts.notices,
    h(
      "div",
      { class: "order" },
      h(
        "div",
        { class: "stack" },
        h("section", { class: "card" }, parts.facts),
        h("section", { class: "card stack" }, h("h2", null, t.evidence), parts.proof, parts.photos),
        h("section", { class: "card stack" }, h("header", { class: "row" }, h("h2", { class: "grow" }, t.parcels), button(labelWords.print, () => printLabels([id]), { kind: "small no-print", icon: "print" })), parts.parcels),
        h("section", { class: "card stack no-print" }, h("h2", null, t.link), parts.link),
        parts.messages,
      ),
      h("div", { class: "stack" }, view, h("section", { class: "card stack" }, h("h2", null, t.timeline), parts.events)),
    ),
  );
  element.prepend(parts.heading);
  const title = /** @type {HTMLElement} */ (element.querySelector("h1"));
  title.classList.add("order-title");

  /** @type {Map<string, string>} */
  const names = new Map();
  const nameOf = (/** @type {string} */ who) => names.get(who) ?? "";
  /** @type {(kind: string, ids: (string | undefined)[]) => Promise<unknown>} */
  const learn = (kind, ids) => Promise.all([...new Set(ids)].map(async (who) => !who || names.has(who) || names.set(who, (await call("GET", `/${kind}/${who}`, undefined, { signal })).name)));
  const history = timeline(nameOf);
  parts.events.append(history.element);
  /** @type {Map<Element, string>} */
  const shown = new Map();
  /** Redraws a part only when what it shows has changed, which leaves the focus and an open menu alone. */
  const draw = (/** @type {Element} */ part, /** @type {unknown} */ from, /** @type {() => import("../../../assets/dom.js").Child} */ build) => {
    if (shown.get(part) !== JSON.stringify(from)) show(part, build());
    shown.set(part, JSON.stringify(from));
  };
  /** @type {ReturnType<typeof routeMap> | undefined} */
  let showRoute;
  let told = 0;

  const refresh = async () => {
    const path = `/orders/${encodeURIComponent(id)}`;
    /** @type {[Order, OrderEvent[], any]} */
    const [order, events, route] = await Promise.all([
      call("GET", path, undefined, { signal }),
      all(`${path}/events`, { signal }),
      // A route too long to give must not hide the order.
      isStaff ? call("GET", `${path}/route?format=geojson&tolerance_m=3`, undefined, { signal }).catch(() => null) : null,
    ]);
    if (isStaff) await Promise.all([learn("drivers", [...events, order.waiting].map((part) => part?.driver_id)), learn("merchants", [order.merchant_id])]);
    /** @type {{geometry: {coordinates: number[][][]} | null, properties: {distance_m: number}}[]} */
    const legs = route?.features ?? [];
    const metres = legs.reduce((sum, leg) => sum + leg.properties.distance_m, 0);
    const minute = Math.floor(now() / 60_000);

    show(state, stateBadge(order.state), " ", followUpBadge(order));
    show(title, orderName(order), " ", state);
    draw(parts.heading, [order.state, minute], () => [h("h2", null, [company.name, order.state === "delivered" ? t.proof : t.record].filter(Boolean).join(" · ")), h("p", { class: "hint" }, `${order.id} · `, fill(t.printed, { time: exactTime(now()), zone: company.timezone }))]);
    draw(parts.actions, [order.version, order.attention], () => [actionsFor(order, order.attention, refresh), button(t.print, () => print(), { icon: "print" })]);
    draw(parts.notices, [order.attention, order.waiting], () => [notices(flagsOf(order)), waitNotice(order.waiting, nameOf(order.waiting?.driver_id ?? ""))]);
    draw(parts.facts, [order.version, events.length, minute, Boolean(order.eta), Math.round(metres / 100)], () => [stops(order, order.eta), facts(order, nameOf, metres), cashCorrection(order, events, nameOf, refresh)]);
    draw(parts.link, order.tracking_url, () => copyable(t.link, order.tracking_url ?? ""));
    draw(parts.parcels, order.labels, () => parcelList(order));
    draw(parts.proof, [order.version, events.length, order.photos.length], () => proofList(order, events));
    draw(parts.photos, order.photos, () => (order.photos.length ? order.photos.map(picture) : h("p", { class: "muted" }, t.noPhotos)));
    history.extend(events);
    // Messages follow events, and must not hold up or hide the order.
    if (told !== (told = events.length)) orderMessages(order, signal).then((messages) => told === events.length && show(parts.messages, messages), complain);
    (showRoute ??= routeMap(view, signal))(order, legs.flatMap((leg) => leg.geometry?.coordinates ?? []));
  };
  await refresh();
  const timer = setInterval(() => document.hidden || refresh().catch((error) => error instanceof Problem || complain(error)), 4000);
  signal.addEventListener("abort", () => clearInterval(timer));
  if (signal.aborted) clearInterval(timer);
  return element;
}

import { h } from "../../../assets/dom.js";
import { day, exactTime, money, placeLine, weight, when } from "../../../assets/format.js";
import { fill, words, wordFor } from "../../../assets/language.js";
import { common, failures, proofs, scanSteps, states, vehicles } from "../../../assets/vocabulary.js";
import { isStaff } from "../../context.js";
import { concernNames } from "../concerns.js";
import { sizes } from "../goods.js";
import { whyDisclosure } from "../reasons.js";

/** @import { OrderEvent } from "../../../assets/types.js" */

const happened = words({
  "order.created": ["Created", "Creado", "Đã tạo"],
  "order.edited": ["Edited", "Editado", "Đã sửa"],
  "order.located": ["Address found", "Dirección encontrada", "Đã tìm thấy địa chỉ"],
  "order.offered": ["Offered to {driver}", "Ofrecido a {driver}", "Đã mời {driver}"],
  "offer.expired": ["{driver} did not answer", "{driver} no respondió", "{driver} không trả lời"],
  "offer.declined": ["{driver} declined", "{driver} lo rechazó", "{driver} đã từ chối"],
  "offer.withdrawn": ["Offer to {driver} withdrawn", "Oferta a {driver} retirada", "Đã rút lời mời {driver}"],
  "order.accepted": ["{driver} accepted", "{driver} lo aceptó", "{driver} đã nhận"],
  "order.assigned": ["Assigned to {driver}", "Asignado a {driver}", "Đã phân công cho {driver}"],
  "order.unassigned": ["No longer with {driver}", "Ya no lo lleva {driver}", "{driver} không còn giữ đơn"],
  "order.handed_over": ["Handed over to {driver}", "Traspasado a {driver}", "Đã bàn giao cho {driver}"],
  "order.stranded": ["Left in {driver}'s vehicle, to be collected", "Queda en el vehículo de {driver}, pendiente de recoger", "Còn trên xe của {driver}, chờ người đến lấy"],
  "order.cancelled": ["Cancelled", "Anulado", "Đã hủy"],
  "order.picked_up": ["Collected by {driver}", "Recogido por {driver}", "{driver} đã lấy hàng"],
  "order.delivered": ["Delivered by {driver}", "Entregado por {driver}", "{driver} đã giao"],
  "order.failed": ["Attempt failed", "Intento fallido", "Giao không thành"],
  "order.retried": ["Another attempt", "Otro intento", "Giao lại"],
  "order.returned": ["Returned to the sender", "Devuelto al remitente", "Đã hoàn trả người gửi"],
  "order.corrected": ["Corrected", "Corregido", "Đã chỉnh lại"],
  "order.flagged": ["Flagged", "Señalado", "Đã gắn cờ"],
  "order.acknowledged": ["Dealt with", "Resuelto", "Đã xử lý"],
  "order.reported_late": ["Reported too late:", "Comunicado demasiado tarde:", "Báo cáo quá muộn:"],
  "order.handed_in": ["Handed in at the depot", "Dejado en el almacén", "Đã nộp lại kho"],
  "order.followed_up": ["Next step decided", "Siguiente paso decidido", "Đã chọn bước tiếp theo"],
  "cash.corrected": ["Cash taken by {driver} corrected to {amount}", "Cobro de {driver} corregido a {amount}", "Tiền {driver} thu được sửa thành {amount}"],
  "parcel.scanned": ["Parcel scanned", "Bulto escaneado", "Đã quét kiện"],
  "pin.refused": ["Wrong PIN entered", "PIN incorrecto", "Nhập sai mã PIN"],
  "photo.received": ["Photo received", "Foto recibida", "Đã nhận ảnh"],
});

const t = words({
  by: ["by {name}", "por {name}", "bởi {name}"],
  from: ["from {name}", "antes con {name}", "từ {name}"],
  synced: ["reached the server {time}", "llegó al servidor: {time}", "máy chủ nhận lúc {time}"],
  forced: ["past their capacity", "por encima de su capacidad", "vượt sức chứa"],
  round: ["as part of a round", "como parte de una ruta", "theo tuyến"],
  repriced: ["price changed", "precio modificado", "đã đổi giá"],
  someone: ["a driver", "un repartidor", "một tài xế"],
  parcel: ["parcel {n}", "bulto {n}", "kiện {n}"],
  nextAttempt: ["another attempt on {day}", "otro intento el {day}", "giao lại vào {day}"],
  sendBack: ["return to sender", "devolver al remitente", "hoàn trả người gửi"],
  tries: ["{n} try left|{n} tries left", "queda {n} intento|quedan {n} intentos", "còn {n} lần thử"],
  signed: ["signed", "firmado", "đã ký"],
  pinRight: ["correct PIN", "PIN correcto", "mã PIN đúng"],
  pinWrong: ["wrong PIN", "PIN incorrecto", "mã PIN sai"],
  noProof: ["missing: {proof}", "falta: {proof}", "thiếu: {proof}"],
  noParcels: ["parcel {list} not scanned|parcels {list} not scanned", "bulto {list} sin escanear|bultos {list} sin escanear", "chưa quét kiện {list}"],
  was: ["was {values}", "antes: {values}", "trước đó: {values}"],
});

const proofText = (/** @type {string[]} */ kinds) => kinds.map((kind) => wordFor(proofs, kind)).join(", ");

/**
 * What a field held before an edit.
 * @param {[string, any]} field
 */
function former([name, value]) {
  if (name === "cash_due") return money(value);
  if (name === "weight_g") return value && weight(value);
  if (name === "proof") return proofText(value ?? []);
  if (name === "size") return wordFor(sizes, value ?? "");
  if (name === "vehicles") return (value ?? []).map((/** @type {string} */ vehicle) => wordFor(vehicles, vehicle));
  return value && typeof value === "object" ? [value.name, placeLine(value), value.phone, value.email] : value;
}

/**
 * @param {OrderEvent} event
 * @param {(id: string) => string} nameOf
 */
function details({ type, data = {}, ...event }, nameOf) {
  const old = type === "order.edited" ? Object.entries(data.was ?? {}).map(former) : [];
  return [
    data.flag && wordFor(concernNames, data.flag),
    type === "order.corrected" && wordFor(states, data.state),
    data.reason && wordFor(failures, data.reason),
    data.note,
    data.parcel && fill(t.parcel, { n: data.parcel }),
    data.step && wordFor(scanSteps, data.step),
    data.date && fill(t.nextAttempt, { day: day(data.date) }),
    data.return && t.sendBack,
    data.tries_left !== undefined && fill(t.tries, { n: data.tries_left }),
    data.receiver_name,
    data.signature && t.signed,
    data.pin_ok !== undefined && (data.pin_ok ? t.pinRight : t.pinWrong),
    data.missing_proof?.length && fill(t.noProof, { proof: proofText(data.missing_proof) }),
    data.missing_parcels?.length && fill(t.noParcels, { n: data.missing_parcels.length, list: data.missing_parcels.join(", ") }),
    type !== "cash.corrected" && data.cash_collected > 0 && money(data.cash_collected),
    isStaff && data.from_driver_id && fill(t.from, { name: nameOf(data.from_driver_id) }),
    data.plan_id && t.round,
    data.repriced && t.repriced,
    data.forced && t.forced,
    data.pickup_match && `${common.pickup}: ${data.pickup_match}`,
    data.dropoff_match && `${common.dropoff}: ${data.dropoff_match}`,
    old.flat().some(Boolean) && fill(t.was, { values: old.flat().filter(Boolean).join(", ") }),
    event.actor_name && fill(t.by, { name: event.actor_name }),
    Date.parse(event.at) - Date.parse(event.occurred_at) > 60_000 && fill(t.synced, { time: when(event.at) }),
  ].filter(Boolean);
}

/**
 * Returns the list, and what adds the events that it lacks. Entries are never redrawn, so an open "Why?" stays open.
 * @param {(id: string) => string} nameOf Of a driver.
 */
export function timeline(nameOf) {
  const entry = (/** @type {OrderEvent} */ event) => {
    const name = event.driver_id && nameOf(event.driver_id);
    const what = [event.type, event.data?.event].filter(Boolean).map((type) => fill(wordFor(happened, type), { driver: name || t.someone, amount: money(event.data?.cash_collected ?? 0) })).join(" ");
    return h(
      "li",
      { "data-type": event.type },
      h("div", { class: "grow" }, h("p", null, name ? what : what[0].toUpperCase() + what.slice(1)), h("p", { class: "hint" }, details(event, nameOf).join(" · "))),
      h("time", { class: "muted no-print", datetime: event.occurred_at, title: exactTime(event.occurred_at) }, when(event.occurred_at)),
      h("span", { class: "muted print-only" }, exactTime(event.occurred_at)),
      event.type === "order.offered" && event.offer_id && !event.data?.plan_id && whyDisclosure(event.offer_id, nameOf),
    );
  };
  const element = h("ol", { class: "timeline" });
  // Who was asked, and who said no, is the office's business.
  const told = (/** @type {OrderEvent} */ { type }) => isStaff || !type.includes("offer");
  return { element, extend: (/** @type {OrderEvent[]} */ events) => element.append(...events.filter(told).slice(element.childElementCount).map(entry)) };
}

// An order's parcels with their scans, and the proof that it requires beside what was got.
import { h } from "../../../assets/dom.js";
import { fill, words, wordFor } from "../../../assets/language.js";
import { badge } from "../../../assets/ui.js";
import { proofs, scanSteps } from "../../../assets/vocabulary.js";

/** @import { Child } from "../../../assets/dom.js" */
/** @import { Order, OrderEvent, Proof } from "../../../assets/types.js" */

const t = words({
  parcel: ["{n} of {of}", "{n} de {of}", "{n}/{of}"],
  unscanned: ["Not scanned", "Sin escanear", "Chưa quét"],
  more: ["{n} more", "{n} más", "Còn {n} kiện"],
  required: ["Required", "Se exige", "Bắt buộc"],
  missing: ["Missing", "Falta", "Còn thiếu"],
  received: ["Received", "Recibida", "Đã nhận"],
  scanned: ["All scanned", "Todos escaneados", "Đã quét đủ"],
  right: ["Correct", "Correcto", "Đúng"],
  wrong: ["Did not match", "No coincide", "Không khớp"],
  locked: ["Locked after wrong tries", "Bloqueado por intentos fallidos", "Bị khóa do nhập sai"],
  tries: ["{n} try left|{n} tries left", "queda {n} intento|quedan {n} intentos", "còn {n} lần thử"],
  signature: ["The receiver's signature", "Firma de quien lo recibió", "Chữ ký của người nhận"],
});

const SHOWN = 10;

/** @param {Order} order */
export function parcelList({ labels }) {
  const rows = labels.map(({ barcode, scan }, i) =>
    h("li", null, h("strong", null, fill(t.parcel, { n: i + 1, of: labels.length })), h("code", { class: "grow" }, barcode), scan ? badge(wordFor(scanSteps, scan), scan === "deliver" ? "good" : "accepted") : badge(t.unscanned)),
  );
  const list = (/** @type {HTMLElement[]} */ some) => h("ol", { class: "parcels" }, some);
  return [list(rows.slice(0, SHOWN)), rows.length > SHOWN && h("details", { class: "why" }, h("summary", null, fill(t.more, { n: rows.length - SHOWN })), list(rows.slice(SHOWN)))];
}

/**
 * Nothing, if no proof is required and none but photos has come.
 * @param {Order} order
 * @param {OrderEvent[]} events
 */
export function proofList(order, events) {
  const delivered = order.state === "delivered";
  const pinOK = delivered ? events.findLast(({ type }) => type === "order.delivered")?.data?.pin_ok : undefined;
  const required = (/** @type {Proof} */ kind) => order.proof.includes(kind);
  /** @type {Record<Proof, Child>} */
  const got = {
    photo: required("photo") && order.photos.length > 0 && badge(t.received, "good"),
    signature: order.signed && h("img", { class: "signature", src: `/v1/orders/${order.id}/signature?version=${order.version}`, alt: t.signature }),
    name: order.receiver_name,
    pin: pinOK !== undefined ? badge(pinOK ? t.right : t.wrong, pinOK ? "good" : "bad") : order.pin_tries_left === 0 && badge(t.locked, "bad"),
    scan: required("scan") && order.labels.every(({ scan }) => scan === "deliver") && badge(t.scanned, "good"),
  };
  const lacking = (/** @type {Proof} */ kind) => (delivered ? badge(t.missing, "bad") : [badge(t.required), kind === "pin" && h("span", { class: "hint" }, " ", fill(t.tries, { n: order.pin_tries_left ?? 0 }))]);
  const kinds = /** @type {Proof[]} */ (Object.keys(got)).filter((kind) => got[kind] || required(kind));
  return kinds.length > 0 && h("dl", { class: "facts proof" }, kinds.map((kind) => [h("dt", null, proofs[kind]), h("dd", null, got[kind] || lacking(kind))]));
}

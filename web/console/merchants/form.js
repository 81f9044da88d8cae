// A merchant's name, pickup and required proof, for a new one and for its page.
import { h } from "../../assets/dom.js";
import { field, input, Mistake } from "../../assets/form.js";
import { words } from "../../assets/language.js";
import { common } from "../../assets/vocabulary.js";
import { isStaff } from "../context.js";
import { proofField, readProof } from "../orders/goods.js";
import { placePicker, readPin } from "../place-picker.js";

/** @import { Merchant } from "../../assets/types.js" */

const t = words({
  pickup: ["Pickup address", "Dirección de recogida", "Địa chỉ lấy hàng"],
  notes: ["Notes for the driver", "Notas para el repartidor", "Ghi chú cho tài xế"],
  nowhere: ["A phone or a note needs the pickup address too.", "El teléfono y las notas necesitan también la dirección de recogida.", "Cần có địa chỉ lấy hàng thì mới lưu được điện thoại và ghi chú."],
  proof: ["It holds for new orders. The PIN is on the recipient's link, and nowhere else.", "Vale para los pedidos nuevos. El PIN solo aparece en el enlace del destinatario.", "Áp dụng cho đơn mới. Mã PIN chỉ có trên liên kết của người nhận."],
});

/**
 * @param {Merchant | undefined} merchant
 * @param {AbortSignal} signal
 */
export function merchantFields(merchant, signal) {
  const place = merchant?.pickup ?? {};
  return [
    isStaff && field(common.name, input("name", { required: true, maxlength: 200, value: merchant?.name ?? "" })),
    placePicker({ name: "pickup", label: t.pickup, kind: "pickup", place, signal }),
    h("div", { class: "columns" }, field(common.phone, input("pickup.phone", { type: "tel", maxlength: 40, value: place.phone ?? "" })), field(t.notes, input("pickup.notes", { maxlength: 1000, value: place.notes ?? "" }))),
    h("div", { class: "stack tight" }, proofField(merchant?.proof), h("p", { class: "hint" }, t.proof)),
  ];
}

/**
 * @param {Record<string, string>} values Of a form that holds merchantFields.
 * @param {Merchant} [merchant]
 */
export function readMerchant(values, merchant) {
  const [address, phone, notes] = ["address", "phone", "notes"].map((name) => values[`pickup.${name}`].trim() || undefined);
  const pin = readPin(values, "pickup");
  if (!address && !pin && (phone || notes)) throw new Mistake("pickup.address", t.nowhere);
  const pickup = address || pin ? { name: merchant?.pickup?.name, address, ...pin, phone, notes } : {};
  return { name: values.name?.trim(), pickup, proof: readProof(values) };
}

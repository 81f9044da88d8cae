// Judges scans against the agenda on the phone, so that a wrong parcel is caught with no signal.
import { Problem } from "../../assets/api.js";
import { placeLine } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { scanner } from "../../assets/scan.js";
import { destiny, parcelOf, recipientOf } from "../../assets/scan-labels.js";
import { report } from "../outbox.js";
import { plan } from "../plan.js";

/** @import { Verdict } from "../../assets/scan.js" */
/** @import { Order } from "../../assets/types.js" */

const t = words({
  notYours: ["Not your parcel", "Este bulto no es tuyo", "Không phải kiện của bạn"],
  unlisted: ["{barcode} is not on your list, or is mistyped.", "{barcode} no está en tu lista, o está mal tecleado.", "{barcode} không có trong danh sách của bạn, hoặc bị nhập sai."],
  wrongDoor: ["Wrong parcel", "Bulto equivocado", "Nhầm kiện"],
  belongs: ["It is for {name}", "Es para {name}", "Kiện này của {name}"],
  repeat: ["Already scanned", "Ya escaneado", "Đã quét rồi"],
  failed: ["This order has failed", "Este pedido consta como fallido", "Đơn này đã báo không thành"],
  office: ["Ask the office before you take it.", "Pregunta a la oficina antes de llevártelo.", "Hãy hỏi văn phòng trước khi mang đi."],
  unsaved: ["Not saved", "No se ha guardado", "Chưa lưu được"],
});

/**
 * @param {string} barcode
 * @param {Order} [door] The order being delivered. Without one, the parcel is being loaded.
 * @returns {Promise<Verdict>}
 */
async function judge(barcode, door) {
  const order = [...plan().orders.values()].find(({ labels }) => labels.some((label) => label.barcode === barcode));
  if (!order) return { kind: "wrong", title: t.notYours, lines: [fill(t.unlisted, { barcode })] };
  const [name, address] = [recipientOf(order), placeLine(order.dropoff)];
  if (door && order.id !== door.id) return { kind: "wrong", title: t.wrongDoor, lines: [fill(t.belongs, { name }), address] };
  if (!door && order.state === "failed") return { kind: "aside", title: t.failed, lines: [name, destiny(order) || t.office] };
  const [step, i] = [door ? "deliver" : "load", order.labels.findIndex((label) => label.barcode === barcode)];
  const count = parcelOf(order, i + 1);
  if (order.labels[i].scan === step) return { kind: "repeat", title: t.repeat, count, lines: [name] };
  try {
    await report(order, "scan", { barcode, step, order_id: door?.id });
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { kind: "wrong", title: t.unsaved, lines: [error.message] };
  }
  return { kind: "right", title: name, count, lines: [address] };
}

/**
 * A scanner whose scans go to the outbox one at a time, however fast they come.
 * @param {AbortSignal} signal
 * @param {{door?: Order, eager?: boolean}} [options]
 */
export function parcelScanner(signal, { door, eager } = {}) {
  let queue = Promise.resolve();
  const reader = scanner((barcode) => (queue = queue.then(() => judge(barcode, door)).then(reader.tell).catch(reportError)), signal, eager);
  return { ...reader, saved: () => queue };
}

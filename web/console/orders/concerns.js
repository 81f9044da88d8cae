// Why an order needs a person, in a word and in a sentence.
import { words, wordFor } from "../../assets/language.js";
import { badge } from "../../assets/ui.js";
import { proofFlags } from "../../assets/vocabulary.js";
import { isStaff } from "../context.js";

const names = words({
  no_pin: ["No pin", "Sin ubicar", "Chưa ghim"],
  unaccepted: ["Unaccepted", "Sin aceptar", "Chưa ai nhận"],
  running_late: ["Running late", "Con retraso", "Đang trễ"],
  driver_silent: ["Driver silent", "Repartidor sin señal", "Tài xế mất tín hiệu"],
  driver_off_shift: ["Driver off shift", "Repartidor fuera de turno", "Tài xế ngoài ca"],
  attempt_failed: ["Attempt failed", "Intento fallido", "Giao không thành"],
  late_report: ["Late report", "Aviso tardío", "Báo cáo muộn"],
  cash_mismatch: ["Cash differs", "El cobro no cuadra", "Lệch tiền"],
  no_photo: ["No photo", "Sin foto", "Thiếu ảnh"],
});

export const concernNames = { ...names, ...proofFlags };

/** Those that stay until staff say that they have dealt with them. */
export const ACKNOWLEDGED = ["late_report", "cash_mismatch", "no_photo", ...Object.keys(proofFlags)];

export const concernAdvice = words({
  no_pin: ["The address was not found for sure. Edit the order and place its pin.", "No se ha encontrado la dirección con certeza. Edita el pedido y ubícala.", "Chưa tìm được chính xác địa chỉ. Hãy sửa đơn và đặt ghim."],
  unaccepted: ["No driver has taken it. Assign it, or wait for the next round.", "Nadie lo ha aceptado. Asígnalo o espera a la siguiente ronda.", "Chưa tài xế nào nhận. Hãy phân công hoặc chờ lượt mời tiếp theo."],
  running_late: ["It is expected after the time that it is due.", "Se espera que llegue después de la hora prevista.", "Dự kiến sẽ đến sau giờ hẹn."],
  driver_silent: ["The driver's phone has stopped reporting. Call them.", "El móvil del repartidor ha dejado de informar. Llámale.", "Điện thoại của tài xế đã ngừng gửi vị trí. Hãy gọi cho họ."],
  driver_off_shift: ["Its driver is off shift. Give it to another.", "Su repartidor está fuera de turno. Dáselo a otro.", "Tài xế đang ngoài ca. Hãy giao cho người khác."],
  attempt_failed: ["Have it tried again, or returned.", "Pide otro intento o devuélvelo.", "Hãy cho giao lại hoặc hoàn trả."],
  late_report: ["A former holder reported on it. The timeline has what they said.", "Quien lo llevaba antes ha informado sobre él. Consulta el historial.", "Tài xế trước đó đã báo cáo về đơn này. Xem trong lịch sử."],
  cash_mismatch: ["The cash collected is not what was due.", "El efectivo cobrado no coincide con el importe.", "Số tiền đã thu không khớp với số phải thu."],
  no_photo: ["It was delivered, and no photo has come.", "Se ha entregado y no ha llegado ninguna foto.", "Đã giao nhưng chưa có ảnh."],
  pin_mismatch: ["It was handed over with a PIN that is not the recipient's. Check that they have it.", "Se entregó con un PIN que no es el del destinatario. Comprueba que lo ha recibido.", "Đơn được giao với mã PIN không phải của người nhận. Hãy xác nhận họ đã nhận hàng."],
  pin_locked: ["Five wrong PINs were tried. Only the office can now approve the delivery.", "Se han probado cinco PIN incorrectos. Ahora solo la oficina puede dar por buena la entrega.", "Đã nhập sai mã PIN năm lần. Giờ chỉ văn phòng mới xác nhận được việc giao hàng."],
  proof_missing: ["It was delivered without all the proof that it requires.", "Se entregó sin todas las pruebas que exige.", "Đơn đã giao nhưng thiếu bằng chứng bắt buộc."],
  parcel_missing: ["It went on with a parcel that was not scanned. The timeline says which.", "Siguió adelante con algún bulto sin escanear. El historial dice cuál.", "Đơn vẫn tiếp tục dù có kiện chưa quét. Xem kiện nào trong lịch sử."],
});

/**
 * A merchant is spared those that are about the office's drivers.
 * @param {import("../../assets/types.js").Order} order
 */
export const flagsOf = ({ attention }) => attention.filter((flag) => isStaff || flag === "no_pin" || flag === "cash_mismatch" || flag in proofFlags);

/** @param {string} concern */
export const concernBadge = (concern) => badge(wordFor(concernNames, concern), concern === "no_photo" || concern === "late_report" ? "warn" : "bad");

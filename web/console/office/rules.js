// The settings for dispatch, ETAs and privacy.
import { call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { words } from "../../assets/language.js";
import { etaReport } from "./eta-report.js";
import { section } from "./parts.js";
import { settingsForm } from "./settings-form.js";

/** @import { Setting } from "./settings-form.js" */

const t = words({
  offers: ["Offers and shifts", "Ofertas y turnos", "Lời mời và ca làm"],
  offersText: ["Who is offered an order, and when. A change applies at once.", "A quién se ofrece un pedido y cuándo. Los cambios se aplican al instante.", "Đơn được mời cho ai và khi nào. Thay đổi có hiệu lực ngay."],
  etas: ["Arrival times", "Horas de llegada", "Giờ đến dự kiến"],
  etasText: ["Time on the road is learnt from your drivers' trips. Time at the door is set here.", "El tiempo en ruta se aprende de los viajes de tus repartidores. El tiempo en la puerta se fija aquí.", "Thời gian trên đường được học từ các chuyến đi của tài xế. Thời gian tại điểm dừng được đặt ở đây."],
  retention: ["What is kept", "Qué se guarda", "Dữ liệu được lưu"],
  retentionText: ["Positions are recorded only while a driver is on shift.", "Las posiciones solo se registran mientras el repartidor está en turno.", "Vị trí chỉ được ghi khi tài xế đang trong ca."],
});

const labels = words({
  offer_ttl_s: ["Time to answer an offer", "Tiempo para responder a una oferta", "Thời gian trả lời lời mời"],
  offer_lead_s: ["Offer ahead of time", "Antelación de la oferta", "Mời trước giờ"],
  offer_pause_s: ["Wait before asking again", "Espera antes de volver a ofrecer", "Chờ trước khi mời lại"],
  offer_radius_m: ["Farthest driver", "Distancia máxima", "Khoảng cách tối đa"],
  position_max_age_s: ["Longest silence", "Tiempo máximo sin señal", "Thời gian mất tín hiệu tối đa"],
  shift_max_s: ["Longest shift", "Duración máxima del turno", "Ca dài nhất"],
  pickup_time_s: ["Time at a pickup", "Tiempo en la recogida", "Thời gian lấy hàng"],
  dropoff_time_s: ["Time at a drop-off", "Tiempo en la entrega", "Thời gian giao hàng"],
  late_after_s: ["Running late after", "Se considera con retraso tras", "Tính là trễ sau"],
  position_retention_days: ["Keep positions for", "Guardar las posiciones", "Lưu vị trí trong"],
  photo_retention_days: ["Keep photos for", "Guardar las fotos", "Lưu ảnh trong"],
  tracking_ttl_s: ["The recipient's link lasts", "Duración del enlace del destinatario", "Thời hạn liên kết của người nhận"],
  photo_expected: ["Ask for a photo at the door", "Pedir una foto en la entrega", "Yêu cầu chụp ảnh khi giao"],
});

const hints = words({
  offer_ttl_s: ["After this, the order goes to the next driver.", "Pasado este tiempo, el pedido va al siguiente repartidor.", "Hết thời gian này, đơn chuyển sang tài xế tiếp theo."],
  offer_lead_s: ["How long before its driver has to leave an order is offered.", "Cuánto antes de que el repartidor tenga que salir se le ofrece el pedido.", "Đơn được mời trước lúc tài xế cần xuất phát bao lâu."],
  offer_pause_s: ["For an order that every driver has let pass.", "Para un pedido que nadie ha aceptado.", "Dành cho đơn mà mọi tài xế đều bỏ qua."],
  offer_radius_m: ["A driver farther than this from the pickup is not asked.", "No se pregunta a quien esté más lejos de la recogida.", "Tài xế ở xa điểm lấy hàng hơn mức này sẽ không được mời."],
  position_max_age_s: ["A driver whose phone is silent for longer gets no offers.", "Quien lleve más tiempo sin señal no recibe ofertas.", "Tài xế mất tín hiệu lâu hơn sẽ không nhận được lời mời."],
  shift_max_s: ["A shift left open ends itself after this, and is flagged.", "Un turno que queda abierto se cierra solo y se marca para revisar.", "Ca quên kết thúc sẽ tự đóng sau thời gian này và được đánh dấu."],
  pickup_time_s: ["From arriving to leaving with the parcel.", "Desde que llega hasta que sale con el bulto.", "Từ lúc đến tới lúc rời đi cùng kiện hàng."],
  dropoff_time_s: ["From arriving to setting off again.", "Desde que llega hasta que vuelve a salir.", "Từ lúc đến tới lúc đi tiếp."],
  late_after_s: ["From when an automatic order is ready, if it has no delivery window.", "Desde que un pedido automático está listo, si no tiene franja de entrega.", "Tính từ khi đơn tự động sẵn sàng, nếu đơn không có khung giờ giao."],
  position_retention_days: ["Older ones are deleted, and those days can no longer be replayed.", "Las más antiguas se borran y ya no se puede ver su recorrido.", "Vị trí cũ hơn sẽ bị xóa và không thể xem lại những ngày đó."],
  photo_retention_days: ["0 keeps them for ever. The record that a photo was taken always stays.", "Con 0 se guardan para siempre. Siempre queda constancia de que se hizo la foto.", "Đặt 0 để lưu mãi mãi. Bản ghi về việc đã chụp ảnh luôn được giữ."],
  tracking_ttl_s: ["Counted from when the order ends.", "Se cuenta desde que termina el pedido.", "Tính từ khi đơn kết thúc."],
  photo_expected: ["The board then shows any delivery without one.", "El tablero avisará de las entregas sin foto.", "Bảng điều phối sẽ báo các đơn đã giao mà không có ảnh."],
});

/** @type {(name: keyof typeof labels, unit?: Setting["unit"], range?: Setting["range"], deletes?: boolean) => Setting} */
const setting = (name, unit, range, deletes) => ({ name, label: labels[name], hint: hints[name], unit, range, deletes });

const OFFERS = [
  setting("offer_ttl_s", "seconds", [1, 86400]),
  setting("offer_lead_s", "seconds", [1, 86400]),
  setting("offer_pause_s", "seconds", [1, 86400]),
  setting("offer_radius_m", "km", [0.1, 20100]),
  setting("position_max_age_s", "minutes", [0.1, 1440]),
  setting("shift_max_s", "hours", [0.1, 168]),
];
const ETAS = [setting("pickup_time_s", "minutes", [0, 120]), setting("dropoff_time_s", "minutes", [0, 120]), setting("late_after_s", "minutes", [1, 10080])];
const PRIVACY = [
  setting("position_retention_days", "days", [1, 3650], true),
  setting("photo_retention_days", "days", [0, 36500], true),
  setting("tracking_ttl_s", "hours", [0.1, 8760]),
  setting("photo_expected"),
];

/** @param {AbortSignal} signal */
export async function dispatchTab(signal) {
  const [stored, report] = await Promise.all([call("GET", "/settings", undefined, { signal }), etaReport(signal)]);
  const offers = section({ title: t.offers, text: t.offersText }, settingsForm(OFFERS, stored));
  return h("div", { class: "stack office-narrow" }, offers, section({ title: t.etas, text: t.etasText }, settingsForm(ETAS, stored)), report);
}

/** @param {AbortSignal} signal */
export async function privacyTab(signal) {
  const stored = await call("GET", "/settings", undefined, { signal });
  return h("div", { class: "office-narrow" }, section({ title: t.retention, text: t.retentionText }, settingsForm(PRIVACY, stored)));
}

// Why an order has not been offered, in a few words and in a sentence.
import { h } from "../../assets/dom.js";
import { now, when } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words, wordFor } from "../../assets/language.js";

/** @import { Wait } from "../../assets/types.js" */

const labels = words({
  not_due: ["Not due yet", "Para más tarde", "Chưa đến giờ"],
  too_early: ["Too early to leave", "Aún es pronto para salir", "Chưa cần xuất phát"],
  driver_finishing: ["Driver finishing", "Repartidor terminando", "Tài xế sắp xong"],
  all_taken: ["All drivers taken", "Todos ocupados", "Tài xế đều bận"],
  all_declined: ["All have passed", "Nadie lo ha querido", "Tất cả đã bỏ qua"],
  none_suitable: ["No suitable driver", "Nadie puede llevarlo", "Không ai phù hợp"],
  no_driver: ["No driver in reach", "Nadie cerca", "Không có tài xế ở gần"],
});

const sentences = words({
  manual: ["It is not offered automatically, and waits for staff to assign it.", "No se ofrece automáticamente: espera a que lo asigne la oficina.", "Đơn này không được mời tự động, đang chờ văn phòng phân công."],
  not_due: ["It is due too far ahead to choose a driver yet.", "Aún falta demasiado para elegir repartidor.", "Còn quá sớm để chọn tài xế cho đơn này."],
  too_early: ["{driver} is pencilled in, and need not leave yet.", "Está previsto para {driver}, que aún no tiene que salir.", "Dự kiến dành cho {driver}, hiện chưa cần xuất phát."],
  driver_finishing: ["{driver} is pencilled in, and has other stops to make first.", "Está previsto para {driver}, que antes tiene otras paradas.", "Dự kiến dành cho {driver}, hiện còn điểm dừng khác phải đi trước."],
  all_taken: ["The drivers who could take it are needed for other orders.", "Quienes podrían llevarlo hacen falta para otros pedidos.", "Các tài xế có thể nhận đơn này đang cần cho đơn khác."],
  all_declined: ["Every driver who could take it has declined or not answered.", "Todos los que podrían llevarlo lo han rechazado o no han respondido.", "Mọi tài xế có thể nhận đều đã từ chối hoặc không trả lời."],
  none_suitable: [
    "Each driver in reach has the wrong vehicle, or a shift that ends too soon.",
    "Quienes están cerca no tienen el vehículo adecuado o terminan el turno antes.",
    "Các tài xế ở gần đều không có xe phù hợp hoặc sắp hết ca.",
  ],
  no_driver: [
    "No driver in reach is on shift, with a signal and without an open offer.",
    "No hay nadie cerca que esté en turno, con señal y sin otra oferta abierta.",
    "Không có tài xế nào ở gần đang trong ca, có tín hiệu và chưa có lời mời khác.",
  ],
});

const t = words({
  someone: ["A driver", "un repartidor", "một tài xế"],
  plannedFor: ["Planned for {driver}", "Previsto para {driver}", "Dự kiến: {driver}"],
  after: ["Once {driver} is free", "Cuando termine {driver}", "Chờ {driver} xong việc"],
  offerAt: ["offer at {time}", "oferta: {time}", "mời lúc {time}"],
  willOffer: ["It will be offered at about {time}.", "Se ofrecerá hacia las {time}.", "Sẽ mời vào khoảng {time}."],
});

/** The causes that more drivers, or a person, would have to mend. */
const SHORTAGES = ["all_taken", "all_declined", "none_suitable", "no_driver"];

/** @param {Wait} wait */
const offerTime = ({ offer_at: at }) => at && Date.parse(at) > now() && when(at);

/**
 * Nothing for a manual order or a missing pin, which have badges of their own.
 * @param {Wait | undefined} wait
 * @param {string} [driver] The name of who is pencilled in.
 */
export function waitLabel(wait, driver) {
  if (!wait || wait.cause === "manual" || wait.cause === "no_pin") return null;
  const [what, time] = [driver ? fill(wait.cause === "driver_finishing" ? t.after : t.plannedFor, { driver }) : wordFor(labels, wait.cause), offerTime(wait)];
  return h("span", { class: `wait clip ${SHORTAGES.includes(wait.cause) ? "warn" : ""}` }, icon("clock"), " ", what, time && ` · ${fill(t.offerAt, { time })}`);
}

/**
 * Nothing for a missing pin, which has a notice of its own.
 * @param {Wait | undefined} wait
 * @param {string} [driver]
 */
export function waitNotice(wait, driver) {
  if (!wait || wait.cause === "no_pin") return null;
  const time = offerTime(wait);
  const text = h("span", null, fill(wordFor(sentences, wait.cause), { driver: driver || t.someone }), time && ` ${fill(t.willOffer, { time })}`);
  return h("p", { class: `notice no-print ${SHORTAGES.includes(wait.cause) ? "warn" : ""}` }, icon("clock"), text);
}

import { h } from "../../assets/dom.js";
import { fill, words } from "../../assets/language.js";
import { button, confirmed } from "../../assets/ui.js";
import { dismiss } from "../news.js";
import { switchShift } from "../outbox.js";
import { plan } from "../plan.js";
import { state } from "../state.js";
import { fact } from "./parts.js";

const t = words({
  start: ["Start shift", "Empezar turno", "Bắt đầu ca"],
  end: ["End shift", "Terminar turno", "Kết thúc ca"],
  title: ["Your location on shift", "Tu ubicación durante el turno", "Vị trí của bạn trong ca"],
  when: ["It is recorded only while you are on shift. End the shift, and that stops.", "Solo se registra mientras estás en turno. Al terminarlo, deja de registrarse.", "Chỉ được ghi khi bạn đang trong ca. Kết thúc ca là ngừng ghi."],
  why: ["It is used to offer you nearby orders and to work out arrival times.", "Sirve para ofrecerte pedidos cercanos y calcular las horas de llegada.", "Được dùng để mời bạn nhận đơn ở gần và tính giờ đến."],
  who: [
    "The office sees where you are and where you have been. A recipient sees you only while their door is your next stop.",
    "La oficina ve dónde estás y por dónde has pasado. Un destinatario solo te ve cuando su puerta es tu próxima parada.",
    "Văn phòng thấy vị trí và lộ trình của bạn. Người nhận chỉ thấy bạn khi họ là điểm dừng kế tiếp.",
  ],
  kept: ["It is kept for {n} day, then deleted.|It is kept for {n} days, then deleted.", "Se guarda {n} día y luego se borra.|Se guarda {n} días y luego se borra.", "Được lưu {n} ngày rồi xóa."],
  sure: ["End your shift?", "¿Terminar el turno?", "Kết thúc ca?"],
  holding: [
    "You still hold {n} order. It stays yours, and the office is told.|You still hold {n} orders. They stay yours, and the office is told.",
    "Aún tienes {n} pedido. Seguirá siendo tuyo y se avisará a la oficina.|Aún tienes {n} pedidos. Seguirán siendo tuyos y se avisará a la oficina.",
    "Bạn còn giữ {n} đơn. Các đơn vẫn là của bạn và văn phòng sẽ được báo.",
  ],
});

export function shiftNotice() {
  const facts = [fact("clock", t.when), fact("navigate", t.why), fact("people", t.who), fact("trash", fill(t.kept, { n: state.company.position_retention_days }))];
  return h("section", { class: "card stack privacy" }, h("h2", null, t.title), h("ul", { class: "stack" }, facts));
}

export const startShiftButton = () => button(t.start, () => switchShift(true).then(() => dismiss(["shift"])), { kind: "primary main", icon: "play" });

export async function endShift() {
  const n = plan().orders.size;
  if (!n || (await confirmed(t.sure, fill(t.holding, { n }), t.end))) await switchShift(false);
}

export const endShiftButton = (action = endShift) => button(t.end, action, { kind: "main", icon: "pause" });

// The top of the screen: the shift, the location, and what has yet to reach the office.
import { h } from "../../assets/dom.js";
import { when } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { button, empty } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { waiting } from "../outbox.js";
import { state, watch } from "../state.js";
import { syncNow } from "../sync.js";
import { region, sheet } from "./parts.js";

const t = words({
  sharing: ["sharing location", "ubicación activa", "đang chia sẻ vị trí"],
  searching: ["finding you…", "localizando…", "đang định vị…"],
  unknown: ["no location", "sin ubicación", "không có vị trí"],
  sent: ["Everything sent", "Todo enviado", "Đã gửi hết"],
  connecting: ["Connecting…", "Conectando…", "Đang kết nối…"],
  sending: ["Sending {n}…", "Enviando {n}…", "Đang gửi {n} mục…"],
  offline: ["No signal · nothing to send", "Sin conexión · nada pendiente", "Mất kết nối · không có gì chờ gửi"],
  held: ["No signal · {n} waiting to send", "Sin conexión · {n} por enviar", "Mất kết nối · {n} mục chờ gửi"],
  outbox: ["Outbox", "Bandeja de salida", "Hộp chờ gửi"],
  how: [
    "What you do without a signal is saved on this phone. It is sent with its true time once this page is open and connected.",
    "Lo que hagas sin conexión se guarda en este teléfono. Se envía con su hora real cuando esta página esté abierta y conectada.",
    "Thao tác khi mất kết nối được lưu trên điện thoại, và sẽ gửi kèm đúng thời điểm khi trang này mở và có mạng.",
  ],
  now: ["Send now", "Enviar ahora", "Gửi ngay"],
});

const actions = words({
  pickup: ["Picked up", "Recogido", "Đã lấy hàng"],
  deliver: ["Delivered", "Entregado", "Đã giao"],
  fail: ["Failed attempt", "Intento fallido", "Giao không thành"],
  retry: ["Another attempt", "Nuevo intento", "Giao lại"],
  return: ["Returned", "Devuelto", "Đã hoàn trả"],
  unassign: ["Released", "Liberado", "Đã trả đơn"],
  scan: ["Parcel scanned", "Bulto escaneado", "Đã quét kiện"],
  "follow-up": ["What happens next", "Qué hacer ahora", "Việc cần làm tiếp"],
  photo: ["Photo", "Foto", "Ảnh"],
  shift: ["Shift", "Turno", "Ca làm"],
  decline: ["Offer declined", "Oferta rechazada", "Đã từ chối lời mời"],
});

/** @param {boolean} onShift */
export function shiftLine(onShift) {
  if (!onShift) return [h("span", { class: "dot" }), common.offShift];
  const [tone, text] = state.location === "on" ? ["good", t.sharing] : state.location === "searching" || state.location === "off" ? ["warn", t.searching] : ["bad", t.unknown];
  return [h("span", { class: `dot ${tone}` }), `${common.onShift} · ${text}`];
}

/** @type {((content: import("../../assets/dom.js").Child) => boolean) | undefined} */
let drawList;

function list() {
  if (!waiting().length) return empty("check", t.sent, t.how);
  const rows = waiting().map(({ action, name, body, at }) =>
    h("li", { class: "row" },
      icon(action === "photo" ? "camera" : "upload"),
      h("span", { class: "grow" }, h("strong", null, actions[action]), h("span", { class: "hint clip" }, action !== "shift" ? name : body.on ? common.onShift : common.offShift)),
      h("span", { class: "muted" }, when(at + state.skew))));
  return [h("p", { class: "muted" }, t.how), h("ol", { class: "rows" }, rows), h("div", { class: "actions" }, button(t.now, syncNow, { kind: "primary" }))];
}

watch(() => drawList?.(list()));

function openOutbox() {
  const content = h("div", { class: "stack" });
  (drawList = region(content))(list());
  sheet(t.outbox, () => content).addEventListener("close", () => (drawList = undefined));
}

export function outboxLine() {
  const n = waiting().length;
  const offline = state.line === "offline";
  const text = offline ? (n ? fill(t.held, { n }) : t.offline) : n ? fill(t.sending, { n }) : state.line === "online" ? t.sent : t.connecting;
  const name = offline ? "offline" : text === t.sent ? "check" : "upload";
  return button([h("span", { class: "grow" }, text), icon("next")], openOutbox, { kind: `outbox ${name}`, icon: name });
}

// What an order's recipient was sent.
import { all } from "../../../assets/api.js";
import { h } from "../../../assets/dom.js";
import { when } from "../../../assets/format.js";
import { wordFor, words } from "../../../assets/language.js";
import { badge } from "../../../assets/ui.js";
import { english, pause, redraw, twoLines } from "../../office/parts.js";

/** @typedef {{order_id?: string, channel: string, kind: string, state: keyof typeof TONES, cause?: string, to: string, created_at: string, tried_at?: string}} Message */

const t = words({
  title: ["Messages to the recipient", "Mensajes al destinatario", "Tin nhắn cho người nhận"],
  order: ["See the order", "Ver el pedido", "Xem đơn hàng"],
});

export const kinds = words({
  on_its_way: ["On its way, with the link", "En camino, con el enlace", "Đang giao, kèm liên kết"],
  failed: ["Failed attempt", "Intento fallido", "Giao không thành"],
  new_day: ["New day", "Nueva fecha", "Ngày giao mới"],
  delivered: ["Delivered", "Entregado", "Đã giao"],
  unaccepted: ["Orders that nobody takes", "Pedidos que nadie acepta", "Đơn không ai nhận"],
  photo_backlog: ["Photo backlog", "Cola de fotos", "Hàng đợi ảnh"],
  low_disk: ["Low disk", "Poco espacio en disco", "Ổ đĩa sắp đầy"],
  trial: ["Trial", "Prueba", "Gửi thử"],
});

const states = words({
  pending: ["Waiting", "En espera", "Đang chờ"],
  sent: ["Sent", "Enviado", "Đã gửi"],
  skipped: ["Not needed", "Omitido", "Bỏ qua"],
  failed: ["Failed", "Falló", "Thất bại"],
});

const TONES = { pending: "warn", sent: "good", skipped: "", failed: "bad" };

/** By the server's own words. */
const causes = words({
  "it is no longer true": ["It was no longer true.", "Ya no era cierto.", "Nội dung không còn đúng."],
  "the recipient has already been told": ["The recipient had already been told.", "Ya se había avisado al destinatario.", "Người nhận đã được báo trước đó."],
  "it is too late to be of use": ["It was too late to be of use.", "Ya era demasiado tarde.", "Đã quá muộn để gửi."],
  "the settings or the recipient's details have changed": ["The settings or the recipient's details had changed.", "Habían cambiado los ajustes o los datos del destinatario.", "Cài đặt hoặc thông tin người nhận đã thay đổi."],
  "this is not an email address": ["This is not an email address.", "No es una dirección de correo.", "Đây không phải địa chỉ email."],
  "this is not a phone number": ["This is not a phone number.", "No es un número de teléfono.", "Đây không phải số điện thoại."],
});

/** @param {string} cause */
export const causeText = (cause) => (Object.hasOwn(causes, cause) ? wordFor(causes, cause) : english(cause));

/**
 * @param {Message} message
 * @param {boolean} [linked] Whether to lead to its order.
 */
export function messageRow({ order_id: order, channel, kind, state, cause, to, created_at: created, tried_at: tried }, linked) {
  const facts = [channel === "sms" ? `SMS ${to}` : to, when(tried ?? created)].join(" · ");
  const lines = twoLines(h("strong", null, wordFor(kinds, kind)), [h("div", null, facts, linked && order && [" · ", h("a", { href: `/console/orders/${order}` }, t.order)]), cause && causeText(cause)]);
  return h("div", { class: "row office-top", role: "listitem" }, h("div", { class: "grow" }, lines), badge(states[state], TONES[state]));
}

/**
 * Nothing, if there are none.
 * @param {{id: string}} order
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLElement | undefined>}
 */
export default async function orderMessages({ id }, signal) {
  /** @type {() => Promise<Message[]>} */
  const read = async () => (await all(`/orders/${id}/messages`, { signal })).reverse();
  let messages = await read();
  if (!messages.length) return undefined;
  const rows = () => messages.map((message) => messageRow(message));
  const list = h("div", { class: "stack", role: "list" }, rows());
  // A message goes a moment after its event, and makes no event of its own.
  const follow = async () => {
    while (messages.some(({ state }) => state === "pending") && (await pause(3000, signal)) && list.isConnected) {
      messages = await read().catch(() => messages);
      redraw(list, rows());
    }
  };
  follow();
  return h("section", { class: "card stack" }, h("h2", null, t.title), list);
}

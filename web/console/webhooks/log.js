// What a webhook has been sent, and how it answered.
import { call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { exactTime, orderName, when } from "../../assets/format.js";
import { fill, wordFor, words } from "../../assets/language.js";
import { badge, button, complain, dialog, empty, toast } from "../../assets/ui.js";
import { paged } from "../office/paged.js";
import { choice, pause, twoLines } from "../office/parts.js";

/** @typedef {{event_id: string, type: string, order_id: string, state: "pending" | "delivered" | "failed", attempts: number, outcome?: string, tried_at?: string, due_at: string, created_at: string, body: any}} Delivery */

const t = words({
  title: ["The last 7 days", "Los últimos 7 días", "7 ngày qua"],
  state: ["State", "Estado", "Trạng thái"],
  all: ["All", "Todos", "Tất cả"],
  pending: ["Pending", "Pendiente", "Đang chờ"],
  delivered: ["Taken", "Recibido", "Đã nhận"],
  failed: ["Failed", "Fallido", "Thất bại"],
  none: ["No events", "No hay eventos", "Không có sự kiện nào"],
  attempts: ["{n} attempt|{n} attempts", "{n} intento|{n} intentos", "{n} lần gửi"],
  tried: ["last tried {time}", "último intento: {time}", "lần gửi cuối {time}"],
  due: ["next {time}", "siguiente: {time}", "lần tới {time}"],
  refresh: ["Refresh", "Actualizar", "Làm mới"],
  replay: ["Send again", "Reenviar", "Gửi lại"],
  replayAll: ["Resend all not taken", "Reenviar los no recibidos", "Gửi lại mục chưa nhận"],
  replayed: ["{n} event is being sent again|{n} events are being sent again", "Se reenvía {n} evento|Se reenvían {n} eventos", "Đang gửi lại {n} sự kiện"],
  nothing: ["Every event has been taken", "Se han recibido todos los eventos", "Mọi sự kiện đều đã được nhận"],
});

const outcomes = words({
  timeout: ["No answer in time", "Sin respuesta a tiempo", "Hết thời gian chờ"],
  "no connection": ["No connection", "Sin conexión", "Không kết nối được"],
  "private address": ["Private address", "Dirección privada", "Địa chỉ nội bộ"],
  "bad certificate": ["Bad certificate", "Certificado no válido", "Chứng chỉ không hợp lệ"],
  "bad URL": ["Bad URL", "URL no válida", "URL không hợp lệ"],
});

const outcomeText = (/** @type {string} */ outcome) => (/^\d+$/.test(outcome) ? `HTTP ${outcome}` : wordFor(outcomes, outcome));

/**
 * @param {{id: string, url: string}} hook
 * @param {AbortSignal} signal
 */
export async function openLog({ id, url }, signal) {
  let state = "all";
  /** @type {Set<string>} The events whose bodies are unfolded. */
  const unfolded = new Set();
  /** @param {{event_id?: string}} which */
  const replay = async (which) => {
    const { replayed: n } = await call("POST", `/webhooks/${id}/replay`, which);
    toast(n ? fill(t.replayed, { n }) : t.nothing);
    await list.refresh();
    pause(1500, signal).then(() => (tools.isConnected ? list.refresh() : undefined)).catch(complain); // by when a healthy receiver has answered
  };
  const row = (/** @type {Delivery} */ d) => {
    const brief = [orderName({ id: d.order_id, reference: d.body.data.reference }), when(d.created_at), d.outcome && outcomeText(d.outcome), d.attempts && fill(t.attempts, { n: d.attempts })];
    const times = [d.event_id, d.tried_at && fill(t.tried, { time: exactTime(d.tried_at) }), d.state === "pending" && fill(t.due, { time: exactTime(d.due_at) })];
    return h(
      "details",
      { class: "office-more office-delivery", open: unfolded.has(d.event_id), ontoggle: (/** @type {ToggleEvent} */ { newState }) => unfolded[newState === "open" ? "add" : "delete"](d.event_id) },
      h("summary", null, twoLines([h("code", null, d.type), badge(t[d.state], d.state)], brief.filter(Boolean).join(" · "))),
      h(
        "div",
        { class: "stack" },
        h("pre", { class: "office-code" }, JSON.stringify(d.body, null, 2)),
        h("div", { class: "row" }, h("p", { class: "hint grow" }, times.filter(Boolean).join(" · ")), button(t.replay, () => replay({ event_id: d.event_id }), { kind: "small" })),
      ),
    );
  };
  const list = await paged(() => `/webhooks/${id}/deliveries?${state === "all" ? "" : `state=${state}`}`, signal, (items) => (items.length ? items.map(row) : empty("link", t.none)));
  const states = choice(t.state, { all: t.all, pending: t.pending, failed: t.failed, delivered: t.delivered }, (chosen) => ((state = chosen), list.refresh().catch(complain)));
  const tools = h("div", { class: "row wrap" }, states, h("span", { class: "grow" }), button(t.refresh, list.refresh, { kind: "quiet" }), button(t.replayAll, () => replay({})));
  dialog(t.title, () => [h("code", { class: "muted" }, url), tools, list.element], "wide");
}

// The URLs to which orders' events are posted.
import { all, call, onlyOnce } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { field, form, input, select } from "../../assets/form.js";
import { date } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { badge, button, confirmed, copyable, dialog, empty, table } from "../../assets/ui.js";
import { isAdmin } from "../context.js";
import { notice, poll, refreshable, section, stacking, twoLines } from "../office/parts.js";
import { settingsForm } from "../office/settings-form.js";
import { openLog } from "./log.js";

/** @typedef {{id: string, url: string, merchant_id?: string, created_at: string, pending: number, failed: number}} Webhook */

const t = words({
  title: ["Webhooks", "Webhooks", "Webhook"],
  about: ["Each event of an order is posted to these URLs, signed, and retried for a day.", "Cada evento de un pedido se envía firmado a estas URL y se reintenta durante un día.", "Mỗi sự kiện của đơn được ký rồi gửi đến các URL này, và được thử lại trong một ngày."],
  add: ["Add a webhook", "Añadir un webhook", "Thêm webhook"],
  submit: ["Add", "Añadir", "Thêm"],
  urlHint: ["It gets the events from now on, and must answer with a 2xx within 10 seconds.", "Recibirá los eventos a partir de ahora y debe responder con un 2xx en 10 segundos.", "URL sẽ nhận các sự kiện từ bây giờ và phải trả mã 2xx trong 10 giây."],
  of: ["Events of", "Eventos de", "Sự kiện của"],
  everyone: ["All orders", "Todos los pedidos", "Mọi đơn hàng"],
  made: ["The webhook's secret", "El secreto del webhook", "Khóa bí mật của webhook"],
  secret: ["Secret", "Secreto", "Khóa bí mật"],
  once: ["Copy it now. It will not be shown again.", "Cópialo ahora. No se volverá a mostrar.", "Hãy sao chép ngay. Khóa sẽ không hiện lại nữa."],
  check: ["The receiver checks each request's signature with it, by the Standard Webhooks scheme.", "Con él, el receptor comprueba la firma de cada petición, según el esquema Standard Webhooks.", "Bên nhận dùng khóa này để kiểm tra chữ ký của từng yêu cầu, theo chuẩn Standard Webhooks."],
  done: ["Done", "Hecho", "Xong"],
  none: ["No webhooks yet", "Aún no hay webhooks", "Chưa có webhook nào"],
  state: ["State", "Estado", "Trạng thái"],
  added: ["Added {day}", "Añadido el {day}", "Thêm ngày {day}"],
  pending: ["{n} pending", "{n} pendiente|{n} pendientes", "{n} đang chờ"],
  failed: ["{n} failed", "{n} fallido|{n} fallidos", "{n} thất bại"],
  fine: ["Up to date", "Al día", "Đã gửi hết"],
  log: ["Log", "Registro", "Nhật ký"],
  delete: ["Delete", "Eliminar", "Xóa"],
  deleteTitle: ["Delete this webhook?", "¿Eliminar este webhook?", "Xóa webhook này?"],
  deleteText: ["{url} gets no more events, not even those that are still pending.", "{url} no recibirá más eventos, ni siquiera los pendientes.", "{url} sẽ không nhận thêm sự kiện nào, kể cả các sự kiện đang chờ."],
  network: ["The server's own network", "La red del servidor", "Mạng nội bộ của máy chủ"],
  private: ["Allow private addresses", "Permitir direcciones privadas", "Cho phép địa chỉ nội bộ"],
  privateHint: [
    "Lets a webhook reach this machine and its local network. That holds for merchants' webhooks too, so leave it off unless you trust them all.",
    "Deja que un webhook llegue a esta máquina y a su red local. Vale también para los de los comercios: no lo actives si no confías en todos.",
    "Cho phép webhook gọi đến máy này và mạng nội bộ. Webhook của cửa hàng cũng vậy, nên chỉ bật khi bạn tin tất cả cửa hàng.",
  ],
});

/** @type {(merchants: Record<string, string>, refresh: () => Promise<void>) => void} */
function add(merchants, refresh) {
  const send = onlyOnce();
  dialog(t.add, (close) => {
    const submit = async (/** @type {Record<string, string>} */ { url, merchant_id: merchant }) => {
      const { secret } = await send((once) => call("POST", "/webhooks", { url, merchant_id: merchant || undefined }, { once }));
      close();
      dialog(t.made, (done) => [notice("warn", "key", t.once), copyable(t.secret, secret), h("p", { class: "hint" }, t.check), h("div", { class: "actions" }, button(t.done, done, { kind: "primary" }))]);
      await refresh();
    };
    return form(
      { verb: t.submit, submit, cancel: close },
      field("URL", input("url", { type: "url", required: true, maxlength: 2000, placeholder: "https://" }), t.urlHint),
      isAdmin && field(t.of, select("merchant_id", { "": t.everyone, ...merchants }, "")),
    );
  });
}

/**
 * All of them for an admin, and a merchant's own for its people.
 * @param {AbortSignal} signal
 */
export async function webhookList(signal) {
  /** @type {Record<string, string>} */
  const merchants = Object.fromEntries((isAdmin ? await all("/merchants", { signal }) : []).sort((a, b) => a.name.localeCompare(b.name)).map(({ id, name }) => [id, name]));
  let shown = "";
  const list = await refreshable(async (refresh) => {
    const remove = async (/** @type {Webhook} */ { id, url }) => {
      if (await confirmed(t.deleteTitle, fill(t.deleteText, { url }), t.delete)) await call("DELETE", `/webhooks/${id}`).then(refresh);
    };
    const row = (/** @type {Webhook} */ hook) => [
      twoLines(h("code", null, hook.url), [isAdmin && (merchants[hook.merchant_id ?? ""] ?? hook.merchant_id ?? t.everyone), fill(t.added, { day: date(hook.created_at) })].filter(Boolean).join(" · ")),
      h("div", { class: "row wrap" }, hook.pending > 0 && badge(fill(t.pending, { n: hook.pending }), "warn"), hook.failed > 0 && badge(fill(t.failed, { n: hook.failed }), "bad"), !hook.pending && !hook.failed && badge(t.fine, "good")),
      h("div", { class: "actions" }, button(t.log, () => openLog(hook, signal), { kind: "small" }), button(t.delete, () => remove(hook), { kind: "small quiet" })),
    ];
    /** @type {Webhook[]} */
    const hooks = await all("/webhooks", { signal });
    shown = JSON.stringify(hooks);
    return hooks.length ? stacking(table(t.title, ["URL", t.state, ""], hooks.map(row))) : h("div", { class: "card" }, empty("link", t.none));
  });
  // Not under a dialog, which gives the focus back to the button that opened it.
  poll(2000, signal, async () => shown === "[]" || document.querySelector("dialog") || shown === JSON.stringify(await all("/webhooks", { signal })) || list.refresh());
  return section({ title: t.title, text: t.about, card: false, actions: button(t.add, () => add(merchants, list.refresh), { kind: isAdmin ? "primary" : "", icon: "plus" }) }, list.element);
}

/** @param {AbortSignal} signal */
export async function webhooksTab(signal) {
  const [list, stored] = await Promise.all([webhookList(signal), call("GET", "/settings", undefined, { signal })]);
  return [list, h("div", { class: "office-narrow" }, section({ title: t.network }, settingsForm([{ name: "webhooks_allow_private", label: t.private, hint: t.privateHint }], stored)))];
}

// The keys with which other programs call the API.
import { all, call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { field, form, input } from "../../assets/form.js";
import { date } from "../../assets/format.js";
import { fill, wordFor, words } from "../../assets/language.js";
import { badge, button, confirmed, copyable, dialog, empty, table } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { notice, refreshable, section, stacking, twoLines } from "./parts.js";
import { roleField, roles, roleWords } from "./roles.js";

/** @typedef {{id: string, name: string, role: string, created_at: string, revoked_at?: string}} Key */

const t = words({
  title: ["API keys", "Claves de API", "Khóa API"],
  about: ["A key lets another program, such as a shop's website, use Reparto.", "Con una clave, otro programa, como la web de una tienda, puede usar Reparto.", "Khóa cho phép chương trình khác, như trang web của cửa hàng, sử dụng Reparto."],
  docs: ["Read the API's docs", "Ver la documentación de la API", "Xem tài liệu API"],
  create: ["Create a key", "Crear una clave", "Tạo khóa"],
  submit: ["Create", "Crear", "Tạo"],
  holder: ["Who or what will hold it.", "Quién o qué la va a usar.", "Ai hoặc chương trình nào sẽ giữ khóa."],
  merchant: ["Merchant (optional)", "Comercio (opcional)", "Cửa hàng (không bắt buộc)"],
  merchantHint: ["Keys of the same merchant share its orders. By default it is the key's name.", "Las claves de un mismo comercio comparten sus pedidos. Por defecto es el nombre de la clave.", "Các khóa của cùng một cửa hàng dùng chung đơn hàng. Mặc định là tên khóa."],
  made: ["Your new key", "Tu nueva clave", "Khóa mới của bạn"],
  key: ["Key", "Clave", "Khóa"],
  once: ["Copy it now. It will not be shown again.", "Cópiala ahora. No se volverá a mostrar.", "Hãy sao chép ngay. Khóa sẽ không hiện lại nữa."],
  done: ["Done", "Hecho", "Xong"],
  none: ["No keys yet", "Aún no hay claves", "Chưa có khóa nào"],
  created: ["Created", "Creada", "Ngày tạo"],
  revoke: ["Revoke", "Revocar", "Thu hồi"],
  revoked: ["Revoked {day}", "Revocada el {day}", "Thu hồi ngày {day}"],
  revokeTitle: ["Revoke this key?", "¿Revocar esta clave?", "Thu hồi khóa này?"],
  revokeText: ["Whatever uses “{name}” stops working at once. Its orders stay.", "Lo que use «{name}» dejará de funcionar al instante. Sus pedidos se conservan.", "Mọi thứ đang dùng “{name}” sẽ ngừng hoạt động ngay. Đơn hàng vẫn được giữ."],
});

/**
 * @param {string} path
 * @param {boolean} anyRole
 * @param {() => Promise<void>} refresh
 */
function create(path, anyRole, refresh) {
  dialog(t.create, (close) => {
    const submit = async (/** @type {Record<string, string>} */ { name, role, merchant }) => {
      const { key } = await call("POST", path, { name, role, merchant: role === "merchant" ? merchant : undefined });
      close();
      dialog(t.made, (done) => [notice("warn", "key", t.once), copyable(t.key, key), h("div", { class: "actions" }, button(t.done, done, { kind: "primary" }))]);
      await refresh();
    };
    const merchant = field(t.merchant, input("merchant", { maxlength: 200 }), t.merchantHint);
    return form(
      { verb: t.submit, submit, cancel: close },
      field(common.name, input("name", { required: true, maxlength: 200 }), t.holder),
      anyRole && [roleField(["merchant", "gateway", "dispatcher", "admin"], "merchant", (role) => (merchant.hidden = role !== "merchant")), merchant],
    );
  });
}

/**
 * @param {AbortSignal} signal
 * @param {string} [merchant] Whose keys to show, in place of all.
 */
export async function keysTab(signal, merchant) {
  const path = merchant ? `/merchants/${merchant}/keys` : "/keys";
  const list = await refreshable(async (refresh) => {
    const revoke = async (/** @type {Key} */ { id, name }) => {
      if (await confirmed(t.revokeTitle, fill(t.revokeText, { name }), t.revoke)) await call("DELETE", `/keys/${id}`).then(refresh);
    };
    const row = (/** @type {Key} */ key) => [
      twoLines(h("strong", { class: key.revoked_at && "muted" }, key.name), h("code", null, key.id)),
      wordFor(roles, key.role),
      date(key.created_at),
      h("div", { class: "actions" }, key.revoked_at ? badge(fill(t.revoked, { day: date(key.revoked_at) })) : button(t.revoke, () => revoke(key), { kind: "small" })),
    ];
    /** @type {Key[]} */
    const keys = (await all(path, { signal })).reverse().sort((a, b) => Number("revoked_at" in a) - Number("revoked_at" in b));
    return keys.length ? stacking(table(t.title, [common.name, roleWords.role, t.created, ""], keys.map(row))) : h("div", { class: "card" }, empty("key", t.none));
  });
  const text = [t.about, " ", h("a", { href: "/console/docs" }, t.docs)];
  return section({ title: t.title, text, card: false, actions: button(t.create, () => create(path, !merchant, list.refresh), { kind: merchant ? "" : "primary", icon: "plus" }) }, list.element);
}

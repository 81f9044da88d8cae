// Who can sign in to the console: the staff, or one merchant's people.
import { all, call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { checkbox, field, form, input } from "../../assets/form.js";
import { fill, words } from "../../assets/language.js";
import { badge, button, copyable, dialog, empty, table, toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { member as self } from "../context.js";
import { refreshable, section, stacking, twoLines } from "./parts.js";
import { roleField, roles, roleWords } from "./roles.js";
import { sessionList, sessionWords } from "./sessions.js";

/** @import { Member } from "../../assets/types.js" */

const t = words({
  title: ["Staff", "Personal", "Nhân viên"],
  about: ["The people who sign in to this console. Drivers need no account.", "Las personas que entran en esta consola. Los repartidores no necesitan cuenta.", "Những người đăng nhập vào bảng điều phối này. Tài xế không cần tài khoản."],
  logins: ["Logins", "Accesos", "Tài khoản đăng nhập"],
  aboutLogins: ["They sign in at this same address, and see only this merchant's orders.", "Entran en esta misma dirección y solo ven los pedidos de este comercio.", "Họ đăng nhập tại chính địa chỉ này và chỉ thấy đơn của cửa hàng này."],
  none: ["Nobody has a login yet", "Aún no tiene acceso nadie", "Chưa ai có tài khoản"],
  invite: ["Invite someone", "Invitar a alguien", "Mời thành viên"],
  makeLink: ["Make their link", "Crear su enlace", "Tạo liên kết"],
  link: ["Link", "Enlace", "Liên kết"],
  linkTitle: ["Pass this link on", "Envía este enlace", "Gửi liên kết này"],
  linkText: ["{name} chooses a password there. It works once. Reparto sends no email, so send it yourself.", "Con él, {name} elige su contraseña. Sirve una sola vez. Reparto no manda correos, así que envíaselo tú.", "{name} sẽ chọn mật khẩu tại đó. Liên kết chỉ dùng được một lần. Reparto không gửi email nên bạn hãy tự gửi."],
  done: ["Done", "Hecho", "Xong"],
  status: ["Status", "Estado", "Trạng thái"],
  you: ["You", "Tú", "Bạn"],
  active: ["Active", "Activa", "Hoạt động"],
  invited: ["Invited", "Invitación pendiente", "Đã mời"],
  disabled: ["Disabled", "Desactivada", "Đã vô hiệu hóa"],
  disable: ["Disabled: cannot sign in", "Cuenta desactivada: no puede entrar", "Vô hiệu hóa: không thể đăng nhập"],
  newLink: ["Password link", "Enlace de contraseña", "Đặt lại mật khẩu"],
});

/** @param {Member} member */
function showLink({ name, link = "" }) {
  dialog(t.linkTitle, (close) => [h("p", null, fill(t.linkText, { name })), copyable(t.link, link), h("div", { class: "actions" }, button(t.done, close, { kind: "primary" }))]);
}

/** @param {string} [name] */
const nameField = (name = "") => field(common.name, input("name", { required: true, maxlength: 200, value: name }));

/**
 * @param {string | undefined} merchant
 * @param {() => Promise<void>} refresh
 */
function invite(merchant, refresh) {
  dialog(t.invite, (close) => {
    const submit = async (/** @type {Record<string, string>} */ values) => {
      const member = await call("POST", "/staff", merchant ? { ...values, role: "merchant", merchant_id: merchant } : values);
      close();
      showLink(member);
      await refresh();
    };
    return form({ verb: t.makeLink, submit, cancel: close }, nameField(), field(common.email, input("email", { type: "email", required: true })), !merchant && roleField(["dispatcher", "admin"], "dispatcher"));
  });
}

/**
 * @param {Member} member
 * @param {() => Promise<void>} refresh
 */
function edit(member, refresh) {
  dialog(member.email, (close) => {
    const submit = async (/** @type {Record<string, string>} */ { name, role, disabled }) => {
      await call("PATCH", `/staff/${member.id}`, { name, role, disabled: Boolean(disabled) });
      if (member.id === self?.id) return location.reload(); // the whole console depends on who is signed in
      close();
      toast(common.saved);
      await refresh();
    };
    return form({ verb: common.save, submit, cancel: close }, nameField(member.name), !member.merchant_id && roleField(["dispatcher", "admin"], member.role), member.id !== self?.id && checkbox("disabled", t.disable, member.disabled));
  });
}

/**
 * @param {AbortSignal} signal
 * @param {string} [merchant] Whose logins to show, in place of the staff.
 */
export async function staffTab(signal, merchant) {
  const [title, text] = merchant ? [t.logins, t.aboutLogins] : [t.title, t.about];
  const showSessions = async (/** @type {Member} */ member) => {
    const { element } = await sessionList(member.id, signal);
    dialog(`${sessionWords.title} · ${member.name}`, () => element);
  };
  const list = await refreshable(async (refresh) => {
    const row = (/** @type {Member} */ member) => [
      twoLines([h("strong", null, member.name), member.id === self?.id && badge(t.you)], member.email),
      roles[member.role],
      member.disabled ? badge(t.disabled) : member.invited ? badge(t.invited, "warn") : badge(t.active, "good"),
      h(
        "div",
        { class: "actions" },
        !member.disabled && button(sessionWords.title, () => showSessions(member), { kind: "small quiet" }),
        !member.disabled && button(t.newLink, () => call("POST", `/staff/${member.id}/link`).then(showLink), { kind: "small quiet" }),
        button(common.edit, () => edit(member, refresh), { kind: "small" }),
      ),
    ];
    const members = await all(merchant ? `/staff?merchant_id=${merchant}` : "/staff", { signal });
    return members.length ? stacking(table(title, [common.name, roleWords.role, t.status, ""], members.map(row))) : h("div", { class: "card" }, empty("person", t.none));
  });
  return section({ title, text, card: false, actions: button(t.invite, () => invite(merchant, list.refresh), { kind: merchant ? "" : "primary", icon: "plus" }) }, list.element);
}

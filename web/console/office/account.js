// The reader's own account, and how this browser shows the console.
import { call, Problem } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { field, form, input, Mistake } from "../../assets/form.js";
import { words } from "../../assets/language.js";
import { badge, button, languageSwitch, themeSwitch, toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { member } from "../context.js";
import { page } from "../router.js";
import { section } from "./parts.js";
import { roles } from "./roles.js";
import { sessionList, sessionWords } from "./sessions.js";

const t = words({
  title: ["Your account", "Tu cuenta", "Tài khoản của bạn"],
  signOut: ["Sign out", "Cerrar sesión", "Đăng xuất"],
  password: ["Password", "Contraseña", "Mật khẩu"],
  others: ["Changing it signs you out of every other browser.", "Al cambiarla se cierra tu sesión en los demás navegadores.", "Đổi mật khẩu sẽ đăng xuất bạn khỏi mọi trình duyệt khác."],
  current: ["Current password", "Contraseña actual", "Mật khẩu hiện tại"],
  fresh: ["New password", "Contraseña nueva", "Mật khẩu mới"],
  rule: ["At least 10 characters.", "Al menos 10 caracteres.", "Ít nhất 10 ký tự."],
  wrong: ["This is not your current password.", "Esta no es tu contraseña actual.", "Đây không phải mật khẩu hiện tại của bạn."],
  change: ["Change the password", "Cambiar la contraseña", "Đổi mật khẩu"],
  changed: ["Your password has been changed", "Contraseña cambiada", "Đã đổi mật khẩu"],
  where: ["Where you are signed in. Revoke any that you do not recognise.", "Dónde tienes la sesión abierta. Revoca las que no reconozcas.", "Những nơi bạn đang đăng nhập. Hãy thu hồi phiên nào bạn không nhận ra."],
});

async function signOut() {
  await call("DELETE", "/sessions/current");
  location.assign("/console/");
}

/**
 * @param {string} email
 * @param {() => Promise<void>} then
 */
function passwordForm(email, then) {
  const submit = async (/** @type {Record<string, string>} */ change) => {
    await call("PUT", "/password", change).catch((error) => Promise.reject(error instanceof Problem && error.code === "wrong_password" ? new Mistake("current", t.wrong) : error));
    element.reset();
    toast(t.changed);
    await then();
  };
  const element = form(
    { verb: t.change, submit },
    h("input", { hidden: true, autocomplete: "username", value: email }), // tells a password manager whose it is
    h(
      "div",
      { class: "columns" },
      field(t.current, input("current", { type: "password", required: true, autocomplete: "current-password" })),
      field(t.fresh, input("password", { type: "password", required: true, minlength: 10, autocomplete: "new-password" }), t.rule),
    ),
  );
  return element;
}

/** @param {import("../router.js").Visit} visit */
export default async function accountPage({ signal }) {
  const { id, name, email, role } = /** @type {import("../../assets/types.js").Member} */ (member);
  const sessions = await sessionList(id, signal);
  const element = page(
    t.title,
    button(t.signOut, signOut, { icon: "signOut" }),
    section({ title: name, text: email, actions: badge(roles[role]) }, h("div", { class: "columns" }, field(common.language, languageSwitch()), field(common.theme, themeSwitch()))),
    section({ title: t.password, text: t.others }, passwordForm(email, sessions.refresh)),
    section({ title: sessionWords.title, text: t.where }, sessions.element),
  );
  element.classList.add("office-narrow");
  return element;
}

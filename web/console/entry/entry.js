// The pages for someone who is not yet in the console: signing in, choosing a password, and the first set-up.
import { call } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { field, form, input } from "../../assets/form.js";
import { words } from "../../assets/language.js";
import { languageSwitch } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { companyFields, saveCompany } from "../company-form.js";
import { company, isAdmin } from "../context.js";

const t = words({
  signIn: ["Sign in", "Iniciar sesión", "Đăng nhập"],
  password: ["Password", "Contraseña", "Mật khẩu"],
  lost: [
    "Lost your password? An admin can send you a link. So can whoever runs the server:",
    "¿Has olvidado la contraseña? Un administrador puede enviarte un enlace. También quien gestione el servidor:",
    "Quên mật khẩu? Quản trị viên có thể gửi cho bạn một liên kết. Người vận hành máy chủ cũng vậy:",
  ],
  choose: ["Choose your password", "Elige tu contraseña", "Chọn mật khẩu của bạn"],
  rule: ["At least 10 characters. Three words work well.", "Al menos 10 caracteres. Tres palabras van bien.", "Ít nhất 10 ký tự. Ba từ ghép lại là đủ tốt."],
  welcome: ["Welcome to Reparto", "Te damos la bienvenida a Reparto", "Chào mừng đến với Reparto"],
  owner: ["Step 1 of 2. Create the owner's account.", "Paso 1 de 2. Crea la cuenta del propietario.", "Bước 1/2. Tạo tài khoản chủ sở hữu."],
  company: ["Your company", "Tu empresa", "Công ty của bạn"],
  later: ["Step 2 of 2. You can change all this later.", "Paso 2 de 2. Podrás cambiarlo todo más adelante.", "Bước 2/2. Bạn có thể đổi lại sau."],
  next: ["Continue", "Continuar", "Tiếp tục"],
  finish: ["Open the board", "Abrir el tablero", "Mở bảng điều phối"],
});

/** What follows the # is never sent with a page's address, so no log holds it. */
const secret = location.hash.slice(1);

const email = () => field(common.email, input("email", { type: "email", required: true, autocomplete: "username" }));
const newPassword = () => field(t.password, input("password", { type: "password", required: true, minlength: 10, autocomplete: "new-password" }), t.rule);

function signIn() {
  const submit = async (/** @type {Record<string, string>} */ credentials) => {
    await call("POST", "/sessions", credentials);
    if (location.pathname.endsWith("/sign-in")) location.replace("/console/");
    else location.reload();
  };
  const password = field(t.password, input("password", { type: "password", required: true, autocomplete: "current-password" }));
  const element = form({ verb: t.signIn, submit }, email(), password);
  // The demo's link carries its throwaway account.
  const given = new URLSearchParams(secret);
  if (given.has("password")) {
    for (const control of element.querySelectorAll("input")) control.value = given.get(control.name) ?? "";
    queueMicrotask(() => element.requestSubmit());
  }
  return [h("h1", null, company.name || t.signIn), element, h("p", { class: "hint" }, t.lost, " ", h("code", null, "reparto staff recover EMAIL"))];
}

function choosePassword() {
  const submit = async (/** @type {Record<string, string>} */ { password }) => {
    await call("POST", "/password", { token: secret, password });
    location.replace("/console/");
  };
  return [h("h1", null, t.choose), form({ verb: t.next, submit }, newPassword())];
}

function createOwner() {
  const submit = async (/** @type {Record<string, string>} */ owner) => {
    await call("POST", "/setup", { ...owner, token: secret });
    location.replace("/console/setup");
  };
  const name = field(common.name, input("name", { required: true, maxlength: 200, autocomplete: "name" }));
  return [h("div", { class: "stack tight" }, h("h1", null, t.welcome), h("p", { class: "muted" }, t.owner)), form({ verb: t.next, submit }, name, email(), newPassword())];
}

function describeCompany() {
  const fields = companyFields(new AbortController().signal, !company.name);
  const submit = async (/** @type {Record<string, string>} */ values) => {
    await saveCompany(values);
    location.replace("/console/");
  };
  return [h("div", { class: "stack tight" }, h("h1", null, t.company), h("p", { class: "muted" }, t.later)), form({ verb: t.finish, submit }, fields)];
}

/** @param {string | undefined} step */
export default function enter(step) {
  const content = step === "password" ? choosePassword : step !== "setup" ? signIn : isAdmin ? describeCompany : secret ? createOwner : signIn;
  const logo = h("img", { src: new URL("../../assets/logo.svg", import.meta.url), alt: "Reparto", width: 40, height: 40 });
  const main = h("main", { class: "entry" });
  document.body.append(main);
  show(main, h("div", { class: "row" }, logo, h("span", { class: "grow" }), languageSwitch()), h("div", { class: "card stack" }, content()));
  document.title = `${main.querySelector("h1")?.textContent} · Reparto`;
  main.querySelector("input")?.focus();
}

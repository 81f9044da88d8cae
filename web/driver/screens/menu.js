import { h } from "../../assets/dom.js";
import { field } from "../../assets/form.js";
import { words } from "../../assets/language.js";
import { policyText, policyTitle } from "../../assets/policy.js";
import { button, confirmed, languageSwitch, load, themeSwitch, toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { install, installer } from "../install.js";
import { waiting } from "../outbox.js";
import { changeOwner, isApple, isInstalled, request } from "../phone.js";
import { plan } from "../plan.js";
import { state } from "../state.js";
import { navigatorField } from "./navigate.js";
import { choice, notice, sheet } from "./parts.js";
import { pushChoice } from "./reach.js";
import { endShift, endShiftButton, shiftNotice } from "./shift.js";
import { trackerChoice } from "./tracker.js";

const t = words({
  install: ["Install the app", "Instalar la app", "Cài ứng dụng"],
  installText: ["It opens from the home screen, with or without a signal.", "Se abre desde la pantalla de inicio, con o sin conexión.", "Mở từ màn hình chính, dù có mạng hay không."],
  iPhone: [
    "For notifications on an iPhone, tap Share and Add to Home Screen. The installed app needs a new code from the office.",
    "Para tener notificaciones en un iPhone, toca Compartir y Añadir a pantalla de inicio. La app instalada necesita otro código de la oficina.",
    "Để nhận thông báo trên iPhone, chạm Chia sẻ rồi Thêm vào MH chính. Ứng dụng đã cài cần mã mới từ văn phòng.",
  ],
  privacy: ["Who sees my location?", "¿Quién ve mi ubicación?", "Ai thấy vị trí của tôi?"],
  signOut: ["Sign out", "Cerrar sesión", "Đăng xuất"],
  signOutText: [
    "This signs out all your phones and tracker apps. You will need a new code from the office.",
    "Se cerrará la sesión en todos tus teléfonos y apps de seguimiento. Necesitarás otro código de la oficina.",
    "Mọi điện thoại và ứng dụng định vị của bạn sẽ bị đăng xuất. Bạn sẽ cần mã mới từ văn phòng.",
  ],
  unsent: ["Wait until everything has been sent.", "Espera a que se haya enviado todo.", "Hãy đợi đến khi gửi xong mọi thứ."],
});

async function signOut() {
  if (waiting().length) return toast(t.unsent, "bad");
  if (!(await confirmed(t.signOut, t.signOutText, t.signOut))) return;
  await request("DELETE", "/drivers/me/devices");
  changeOwner(null);
}

function openPolicy() {
  const body = h("div");
  sheet(policyTitle, (close) => [body, h("div", { class: "actions" }, button(common.close, close, { kind: "main" }))]);
  load(body, async () => policyText(await request("GET", "/policy"), "h3"));
}

export function openMenu() {
  const { onShift } = plan();
  sheet(state.company.name || "Reparto", (close) => [
    h("div", { class: "choices" },
      pushChoice(close),
      trackerChoice(),
      installer && choice("download", t.install, t.installText, () => install().then(close)),
      choice("scales", policyTitle, "", openPolicy),
      onShift ? choice("people", t.privacy, "", () => sheet(t.privacy, shiftNotice)) : choice("signOut", t.signOut, "", signOut)),
    isApple && !isInstalled && notice("", "device", t.iPhone),
    h("div", { class: "pair" }, field(common.language, languageSwitch()), field(common.theme, themeSwitch())),
    navigatorField(),
    onShift && h("div", { class: "actions" }, endShiftButton(() => (close(), endShift()))),
  ]);
}

// The two ways to stay within reach with the phone in a pocket.
import { h } from "../../assets/dom.js";
import { words } from "../../assets/language.js";
import { recall } from "../phone.js";
import { disablePush, enablePush } from "../push.js";
import { state } from "../state.js";
import { choice, notice } from "./parts.js";
import { trackerChoice } from "./tracker.js";

const t = words({
  on: ["Turn on notifications", "Activar notificaciones", "Bật thông báo"],
  how: [
    "For offers while this page is closed. They pass through your browser's maker, with no order details.",
    "Para las ofertas con esta página cerrada. Pasan por el fabricante de tu navegador, sin datos del pedido.",
    "Để biết có lời mời khi trang này đóng. Thông báo đi qua hãng trình duyệt, không kèm chi tiết đơn.",
  ],
  off: ["Turn off notifications", "Desactivar notificaciones", "Tắt thông báo"],
  denied: ["Notifications are blocked. Allow them in the browser's settings for this site.", "Las notificaciones están bloqueadas. Permítelas en los ajustes del navegador para este sitio.", "Thông báo đang bị chặn. Hãy cho phép trong cài đặt trình duyệt cho trang này."],
});

/** @param {() => void} [done] */
export function pushChoice(done) {
  if (state.push === "denied") return notice("warn", "bell", t.denied);
  if (state.push === "on") return choice("bell", t.off, "", () => disablePush().then(done));
  return state.push === "off" && choice("bell", t.on, t.how, () => enablePush().then(done));
}

/** Those that the driver has not taken up yet. */
export function reachSuggestions() {
  const choices = [state.push === "off" && pushChoice(), !recall("tracker") && trackerChoice()];
  return choices.some(Boolean) && h("div", { class: "choices" }, choices);
}

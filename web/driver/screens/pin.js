// The recipient's PIN. The phone never knows the right one: it asks the server, now or once there is a signal.
import { Problem, randomKey } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { field, input, Mistake } from "../../assets/form.js";
import { fill, words } from "../../assets/language.js";
import { sounds } from "../../assets/scan-sound.js";
import { button } from "../../assets/ui.js";
import { request } from "../phone.js";
import { plan } from "../plan.js";
import { state, watch } from "../state.js";
import { notice, region } from "./parts.js";

const t = words({
  pin: ["Recipient's PIN", "PIN del destinatario", "Mã PIN của người nhận"],
  where: ["It is on their tracking page.", "Lo tiene en su página de seguimiento.", "Mã có trên trang theo dõi của họ."],
  tries: ["{n} try left.|{n} tries left.", "Queda {n} intento.|Quedan {n} intentos.", "Còn {n} lần thử."],
  digits: ["The PIN has 4 digits.", "El PIN tiene 4 cifras.", "Mã PIN có 4 chữ số."],
  wrong: ["Wrong PIN.", "PIN incorrecto.", "Sai mã PIN."],
  later: ["No signal: the PIN will be checked later, and the office told if it is wrong.", "Sin conexión: el PIN se comprobará después, y se avisará a la oficina si es incorrecto.", "Mất kết nối: mã PIN sẽ được kiểm tra sau, nếu sai văn phòng sẽ được báo."],
  locked: ["Too many wrong PINs", "Demasiados PIN incorrectos", "Sai mã PIN quá nhiều lần"],
  keep: [
    "Keep the parcel, and call the office: only they can record this delivery now.",
    "Quédate con el bulto y llama a la oficina: ahora solo ella puede registrar esta entrega.",
    "Hãy giữ hàng lại và gọi văn phòng: giờ chỉ họ mới ghi nhận được lần giao này.",
  ],
  fail: ["Report a failed attempt", "Registrar un intento fallido", "Báo giao không thành"],
});

/** How long someone is kept waiting at their door. */
const PATIENCE_S = 6;

/**
 * @param {import("../../assets/types.js").Order} order
 * @param {() => void} fail
 * @param {AbortSignal} closed
 */
export function pinField(order, fail, closed) {
  const control = input("pin", { inputmode: "numeric", maxlength: 4, class: "pin" });
  const [hint, status] = [h("span"), h("div", { role: "status" })];
  const [entry, drawStatus] = [field(t.pin, control, hint), region(status)];
  /** What the server last answered, which the agenda may not show yet. */
  let answered = Infinity;
  const triesLeft = () => Math.min(answered, (plan().orders.get(order.id) ?? order).pin_tries_left ?? 0);
  const draw = () => {
    const n = triesLeft();
    entry.hidden = !n;
    hint.textContent = `${t.where} ${fill(t.tries, { n })}`;
    drawStatus(n ? state.line === "offline" && notice("warn", "offline", t.later) : notice("bad locked", "key", [h("strong", null, t.locked), h("p", null, t.keep), button(t.fail, fail)]));
  };
  watch(draw, closed);

  /** @returns {Promise<{verdict: "right" | "unchecked" | "locked", pin?: string}>} */
  async function check() {
    const pin = control.value.trim();
    if (!triesLeft()) return { verdict: "locked" };
    if (!/^\d{4}$/.test(pin)) throw new Mistake("pin", t.digits);
    if (state.line === "offline") return { verdict: "unchecked", pin };
    const answer = await request("POST", `/orders/${order.id}/pin`, { pin }, { once: randomKey(), seconds: PATIENCE_S }).catch((error) => {
      if (!(error instanceof Problem)) throw error;
      return error.code === "pin_locked" ? { ok: false, tries_left: 0 } : {}; // any other trouble is no verdict on the PIN
    });
    if (answer.ok !== false) return { verdict: answer.ok ? "right" : "unchecked", pin };
    [answered, control.value] = [answer.tries_left, ""];
    sounds.wrong();
    draw();
    if (answered) throw new Mistake("pin", t.wrong);
    status.scrollIntoView({ block: "nearest" });
    return { verdict: "locked" };
  }
  return { element: h("div", { class: "stack tight" }, entry, status), check };
}

// What happens at the door.
import { h, show } from "../../assets/dom.js";
import { field, form, input, Mistake } from "../../assets/form.js";
import { amountText, money, orderName, parseAmount, placeLine } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { button, toast } from "../../assets/ui.js";
import { report } from "../outbox.js";
import { state } from "../state.js";
import { camera } from "./camera.js";
import { doorScans } from "./door-scans.js";
import { openProblem } from "./fail.js";
import { liveSheet, notice, settle } from "./parts.js";
import { pinField } from "./pin.js";
import { signaturePad } from "./signature.js";

const t = words({
  title: ["Deliver {name}", "Entregar {name}", "Giao {name}"],
  due: ["Collect in cash", "Cobrar en efectivo", "Thu tiền mặt"],
  cash: ["Cash collected", "Efectivo cobrado", "Số tiền đã thu"],
  amount: ["Enter an amount, or 0 if nothing was paid.", "Escribe un importe, o 0 si no se ha pagado nada.", "Hãy nhập số tiền, hoặc 0 nếu chưa thu."],
  short: ["{amount} short. The office will be told.", "Faltan {amount}. Se avisará a la oficina.", "Thiếu {amount}. Văn phòng sẽ được báo."],
  over: ["{amount} too much. The office will be told.", "Sobran {amount}. Se avisará a la oficina.", "Thừa {amount}. Văn phòng sẽ được báo."],
  receiver: ["Received by (optional)", "Recibido por (opcional)", "Người nhận (không bắt buộc)"],
  named: ["Received by", "Recibido por", "Người nhận"],
  noName: ["The sender needs the name of whoever takes it.", "El remitente necesita el nombre de quien lo recibe.", "Người gửi cần tên của người nhận hàng."],
  unchecked: ["{name} delivered. Its PIN will be checked when there is a signal.", "{name} entregado. Su PIN se comprobará cuando haya conexión.", "Đã giao {name}. Mã PIN sẽ được kiểm tra khi có kết nối."],
  confirm: ["Confirm delivery", "Confirmar entrega", "Xác nhận đã giao"],
  camera: ["Take a photo", "Hacer una foto", "Chụp ảnh"],
  skip: ["Deliver without a photo", "Entregar sin foto", "Giao không cần ảnh"],
  done: ["{name} delivered", "{name} entregado", "Đã giao {name}"],
});

/** The API refuses more, and a delivery that it refused would be lost. */
const MOST_CASH = 1e12;

/** @param {number} due */
function cashFields(due) {
  const control = input("cash_collected", { inputmode: "decimal", value: amountText(due), onfocus: () => control.select() });
  const difference = h("div", { role: "status" });
  control.oninput = () => {
    const extra = parseAmount(control.value) - due;
    show(difference, Boolean(extra) && notice("warn", "alert", fill(extra < 0 ? t.short : t.over, { amount: money(Math.abs(extra)) })));
  };
  return [h("p", { class: "due" }, t.due, h("strong", null, money(due))), field(t.cash, control), difference];
}

/** @param {import("../../assets/types.js").Order} order */
export function openDelivery(order) {
  const name = orderName(order);
  const [needsPhoto, needsName] = [order.proof.includes("photo"), order.proof.includes("name")];
  const element = liveSheet(fill(t.title, { name }), (close, closed) => {
    const scans = doorScans(order, closed);
    const pad = order.proof.includes("signature") ? signaturePad() : undefined;
    const pin = order.proof.includes("pin") ? pinField(order, () => (close(), openProblem(order)), closed) : undefined;
    const submit = async (/** @type {Record<string, string>} */ values) => {
      const [cash, who] = [order.cash_due > 0 ? parseAmount(values.cash_collected) : undefined, values.receiver_name.trim()];
      if (cash !== undefined && !(cash <= MOST_CASH)) throw new Mistake("cash_collected", t.amount);
      if (needsName && !who) throw new Mistake("receiver_name", t.noName);
      const [signature, photo] = [pad?.strokes(), await proof.photo()];
      if (needsPhoto && !photo) return proof.open();
      const parcels = await scans.settle();
      if (!parcels) return;
      const given = await pin?.check(); // last, since a wrong one uses up a try
      if (closed.aborted || given?.verdict === "locked") return;
      await report(order, "deliver", { cash_collected: cash, receiver_name: who || undefined, signature, pin: given?.pin, ...parcels }, photo);
      close();
      toast(fill(given?.verdict === "unchecked" ? t.unchecked : t.done, { name }));
    };
    /** Until there is a photo that is wanted, the big button takes it. A small one goes without, unless the order requires it. */
    const askForPhoto = (/** @type {boolean} */ ask) => {
      send.textContent = ask ? t.skip : t.confirm;
      send.className = ask ? "button quiet whole" : "button primary";
      send.hidden = ask && needsPhoto;
      shoot.hidden = !ask;
      proof.element.hidden = ask;
    };
    const proof = camera(() => (askForPhoto(false), send.focus()));
    const shoot = button(t.camera, proof.open, { kind: "primary", icon: "camera" });
    const receiver = field(needsName ? t.named : t.receiver, input("receiver_name", { maxlength: 200, autocapitalize: "words" }));
    const content = form({ verb: t.confirm, submit }, pin?.element, order.cash_due > 0 && cashFields(order.cash_due), proof.element, receiver, pad?.element);
    const send = /** @type {HTMLButtonElement} */ (content.querySelector(".actions button"));
    send.after(shoot);
    askForPhoto(needsPhoto || state.company.photo_expected);
    // The keyboard's Enter only puts the keyboard away: a delivery cannot be taken back from the phone.
    content.onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement) || event.target.type === "file") return;
      event.preventDefault();
      (shoot.hidden ? send : shoot).focus();
    };
    return [h("p", { class: "muted" }, [order.dropoff.name, placeLine(order.dropoff)].filter(Boolean).join(" · ")), scans.element, content];
  });
  settle(element);
}

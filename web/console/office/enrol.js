// A driver's phone: enrolling it, giving it a tracker app, and revoking it.
import { call } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { dateTime } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { button, confirmed, copyable, dialog, toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { choice, notice, section, twoLines } from "./parts.js";

/** @import { Driver } from "../../assets/types.js" */

const t = words({
  enrol: ["Set up the phone", "Vincular el móvil", "Kết nối điện thoại"],
  enrolText: ["Opens the driver's page, signed in.", "Abre la página del repartidor con su sesión iniciada.", "Mở trang tài xế, đã đăng nhập sẵn."],
  showCode: ["Show a code", "Mostrar código", "Hiện mã"],
  scan: ["Ask {name} to scan this with their phone's camera, or send them the link.", "Pide a {name} que lo escanee con la cámara del móvil, o envíale el enlace.", "Hãy nhờ {name} quét mã này bằng camera điện thoại, hoặc gửi liên kết cho họ."],
  once: ["It works once, until {time}.", "Sirve una sola vez, hasta el {time}.", "Mã chỉ dùng được một lần, đến {time}."],
  qr: ["QR code", "Código QR", "Mã QR"],
  link: ["Link", "Enlace", "Liên kết"],
  local: [
    "A phone cannot reach this address. Start Reparto with --public-url set to its address on the internet.",
    "Un móvil no puede llegar a esta dirección. Inicia Reparto con su dirección de internet en --public-url.",
    "Điện thoại không truy cập được địa chỉ này. Hãy chạy Reparto với --public-url là địa chỉ trên internet.",
  ],
  done: ["Done", "Hecho", "Xong"],
  tracker: ["Tracker app", "App de seguimiento", "Ứng dụng định vị"],
  trackerText: ["Keeps sending the position while the phone is locked.", "Sigue enviando la posición con el móvil bloqueado.", "Tiếp tục gửi vị trí khi điện thoại khóa màn hình."],
  setUp: ["Set one up", "Configurar", "Thiết lập"],
  traccar: ["In Traccar Client's settings, scan this code, then switch tracking on.", "En los ajustes de Traccar Client, escanea este código y activa el seguimiento.", "Trong phần cài đặt của Traccar Client, quét mã này rồi bật theo dõi."],
  osmand: [
    "Under Trip recording, paste this as the web address of online tracking. Choose 30 s or less, and start recording.",
    "En Grabación de viaje, pega esto como dirección web del seguimiento en línea. Elige 30 s o menos y empieza a grabar.",
    "Trong mục Ghi chuyến đi, dán địa chỉ này vào phần theo dõi trực tuyến. Chọn 30 giây trở xuống rồi bắt đầu ghi.",
  ],
  owntracks: [
    "Allow external configuration in OwnTracks, then scan this code. Or choose HTTP mode and Move, and type the address.",
    "Permite la configuración externa en OwnTracks y escanea este código. O elige el modo HTTP y Move, y escribe la dirección.",
    "Cho phép cấu hình từ bên ngoài trong OwnTracks rồi quét mã này. Hoặc chọn chế độ HTTP và Move, rồi nhập địa chỉ.",
  ],
  onlyPositions: ["This address can only report this driver's position.", "Esta dirección solo sirve para enviar la posición de este repartidor.", "Địa chỉ này chỉ gửi được vị trí của tài xế này."],
  lost: ["Lost phone", "Móvil perdido", "Mất điện thoại"],
  lostText: ["Signs out every phone and tracker app.", "Desconecta todos sus móviles y apps de seguimiento.", "Đăng xuất mọi điện thoại và ứng dụng định vị."],
  revoke: ["Revoke", "Revocar", "Thu hồi"],
  revokeTitle: ["Revoke this driver's phones?", "¿Revocar los móviles de este repartidor?", "Thu hồi điện thoại của tài xế này?"],
  revokeText: [
    "Every phone, tracker app and unused code of {name} stops working at once. Their orders and their shift stay as they are.",
    "Todos los móviles, apps de seguimiento y códigos sin usar de {name} dejan de funcionar al instante. Sus pedidos y su turno no cambian.",
    "Mọi điện thoại, ứng dụng định vị và mã chưa dùng của {name} sẽ ngừng hoạt động ngay. Đơn hàng và ca làm vẫn giữ nguyên.",
  ],
  revoked: ["The phones have been revoked", "Móviles revocados", "Đã thu hồi điện thoại"],
});

/** @param {string} source */
const qrCode = (source) => h("img", { class: "office-qr", src: source, alt: t.qr });

/** @param {string} link */
const unreachable = (link) => /^https?:\/\/(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])[:/]/.test(link) && notice("warn", "alert", t.local);

/** @param {Driver} driver */
export async function enrolPhone({ id, name }) {
  const { link, qr, expires_at: expiry } = await call("POST", `/drivers/${id}/enrolment`);
  dialog(t.enrol, (close) => [
    h("p", null, fill(t.scan, { name })),
    qrCode(qr),
    h("div", { class: "stack tight" }, copyable(t.link, link), h("p", { class: "hint" }, fill(t.once, { time: dateTime(expiry) }))),
    unreachable(link),
    h("div", { class: "actions" }, button(t.done, close, { kind: "primary", autofocus: true })),
  ]);
}

/** @param {Driver} driver */
async function setUpTracker({ id }) {
  const setup = await call("POST", `/drivers/${id}/tracker`);
  const steps = h("div", { class: "stack" });
  const explain = (/** @type {"traccar" | "osmand" | "owntracks"} */ app) =>
    show(steps, h("p", null, t[app]), qrCode(setup[app].qr), h("div", { class: "stack tight" }, copyable(t.link, setup[app].url), h("p", { class: "hint" }, t.onlyPositions)));
  explain("traccar");
  dialog(t.tracker, () => [h("div", null, choice(t.tracker, { traccar: "Traccar Client", osmand: "OsmAnd", owntracks: "OwnTracks" }, explain)), steps, unreachable(setup.traccar.url)]);
}

/** @param {Driver} driver */
async function revokePhones({ id, name }) {
  if (!(await confirmed(t.revokeTitle, fill(t.revokeText, { name }), t.revoke))) return;
  await call("DELETE", `/drivers/${id}/devices`);
  toast(t.revoked);
}

/** @param {() => Driver} driver As they are now. */
export function phoneSection(driver) {
  /** @type {(title: string, text: string, verb: string, action: (driver: Driver) => unknown) => HTMLElement} */
  const item = (title, text, verb, action) => h("li", null, twoLines(h("strong", null, title), text), button(verb, () => action(driver()), { kind: "small" }));
  return section(
    { title: common.phone },
    h("ul", { class: "office-rows" }, item(t.enrol, t.enrolText, t.showCode, enrolPhone), item(t.tracker, t.trackerText, t.setUp, setUpTracker), item(t.lost, t.lostText, t.revoke, revokePhones)),
  );
}

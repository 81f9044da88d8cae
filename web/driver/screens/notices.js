// What the driver must be told: the office's changes, refusals, and why there is no location.
import { h } from "../../assets/dom.js";
import { fill, locale, wordFor, words } from "../../assets/language.js";
import { button, toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { ping } from "../chime.js";
import { dismiss } from "../news.js";
import { isApple, recall } from "../phone.js";
import { plan } from "../plan.js";
import { state } from "../state.js";
import { locate } from "../tracking.js";
import { notice } from "./parts.js";

/** @import { News } from "../state.js" */

const t = words({
  gone: ["{name} is off your list: the office cancelled it or gave it to someone else.", "{name} ya no está en tu lista: la oficina lo ha cancelado o se lo ha dado a otra persona.", "{name} không còn trong danh sách: văn phòng đã hủy hoặc giao cho người khác."],
  taken: ["The office has closed {name} or handed it over. If you still have the goods, call the office.", "La oficina ha cerrado o traspasado {name}. Si aún llevas la mercancía, llama a la oficina.", "Văn phòng đã đóng hoặc chuyển {name}. Nếu bạn còn giữ hàng, hãy gọi văn phòng."],
  edited: ["The office changed {name}: {what}.", "La oficina ha cambiado {name}: {what}.", "Văn phòng đã sửa {name}: {what}."],
  assigned: ["The office has given you {name}.", "La oficina te ha asignado {name}.", "Văn phòng đã giao {name} cho bạn."],
  recalled: ["The office has stopped {name}. Do not go on with it.", "La oficina ha detenido {name}. No sigas con él.", "Văn phòng đã dừng {name}. Đừng tiếp tục đơn này."],
  corrected: ["The office has updated the progress of {name}.", "La oficina ha actualizado el estado de {name}.", "Văn phòng đã cập nhật trạng thái của {name}."],
  reordered: ["Your stops are in a new order.", "Tus paradas tienen un orden nuevo.", "Thứ tự các điểm dừng của bạn đã thay đổi."],
  shiftEnded: ["Your shift has been ended, and your location is no longer shared.", "Tu turno se ha cerrado y ya no se comparte tu ubicación.", "Ca của bạn đã kết thúc, vị trí không còn được chia sẻ."],
  refused: ["{name}: {why}", "{name}: {why}", "{name}: {why}"],
  photoRefused: ["The photo for {name} was not accepted. {why}", "No se ha aceptado la foto de {name}. {why}", "Ảnh của {name} không được nhận. {why}"],
  wrongPIN: ["The PIN for {name} was wrong. The delivery is recorded, and the office has been told.", "El PIN de {name} era incorrecto. La entrega queda registrada y se ha avisado a la oficina.", "Mã PIN của {name} không đúng. Lần giao đã được ghi và văn phòng đã được báo."],
  notYours: ["A parcel that you scanned is no longer yours. Call the office.", "Un bulto que has escaneado ya no es tuyo. Llama a la oficina.", "Kiện bạn đã quét không còn là của bạn. Hãy gọi văn phòng."],
  noDepot: ["The company has no depot, so the order is still yours. Call the office.", "La empresa no tiene almacén, así que el pedido sigue siendo tuyo. Llama a la oficina.", "Công ty chưa có kho nên đơn vẫn là của bạn. Hãy gọi văn phòng."],
  dismiss: ["Dismiss", "Descartar", "Bỏ qua"],
});

/** For several orders at once. */
const many = words({
  assigned: ["The office has given you {n} orders.", "La oficina te ha asignado {n} pedidos.", "Văn phòng đã giao {n} đơn cho bạn."],
  gone: ["{n} orders are off your list: the office cancelled them or gave them to someone else.", "{n} pedidos ya no están en tu lista: la oficina los ha cancelado o se los ha dado a otra persona.", "{n} đơn không còn trong danh sách: văn phòng đã hủy hoặc giao cho người khác."],
  taken: ["The office has closed or handed over {n} orders. If you still have the goods, call the office.", "La oficina ha cerrado o traspasado {n} pedidos. Si aún llevas la mercancía, llama a la oficina.", "Văn phòng đã đóng hoặc chuyển {n} đơn. Nếu bạn còn giữ hàng, hãy gọi văn phòng."],
});

/** Up to how many are named one by one. The driver has to find those that have gone among the parcels. */
const MOST_NAMED = { assigned: 1, gone: 4, taken: 4 };

const fields = words({
  address: ["address", "dirección", "địa chỉ"],
  contact: ["contact", "contacto", "liên hệ"],
  notes: ["notes", "notas", "ghi chú"],
  window: ["time", "horario", "thời gian"],
  cash: ["cash to collect", "importe a cobrar", "tiền cần thu"],
  parcels: ["parcels", "bultos", "số kiện"],
  proof: ["proof of delivery", "prueba de entrega", "bằng chứng giao hàng"],
  next: ["what happens next", "qué hacer ahora", "việc cần làm tiếp"],
});

const help = words({
  title: ["Without your location you get no offers", "Sin tu ubicación no recibirás ofertas", "Không có vị trí, bạn sẽ không nhận được lời mời"],
  denied: [
    "Location is blocked. Tap the icon beside the page's address, or open the app's settings, and allow Location.",
    "La ubicación está bloqueada. Toca el icono junto a la dirección de la página, o abre los ajustes de la app, y permite la ubicación.",
    "Vị trí đang bị chặn. Chạm biểu tượng cạnh địa chỉ trang, hoặc mở cài đặt ứng dụng, rồi cho phép Vị trí.",
  ],
  deniedApple: [
    "Location is blocked. In Settings, open Privacy & Security, then Location Services, and allow Safari Websites.",
    "La ubicación está bloqueada. En Ajustes, abre Privacidad y seguridad, luego Localización, y permite Sitios web de Safari.",
    "Vị trí đang bị chặn. Trong Cài đặt, mở Quyền riêng tư & Bảo mật, Dịch vụ định vị, rồi cho phép Trang web Safari.",
  ],
  insecure: [
    "Phones give their location only to https:// pages. Ask the office for such a link, or set up a tracker app from the menu.",
    "Los teléfonos solo dan su ubicación a páginas https://. Pide un enlace así a la oficina, o configura una app de seguimiento desde el menú.",
    "Điện thoại chỉ cấp vị trí cho trang https://. Hãy xin văn phòng liên kết đó, hoặc thiết lập ứng dụng định vị trong menu.",
  ],
  lost: ["The phone cannot find where it is. Check that location is switched on.", "El teléfono no sabe dónde está. Comprueba que la ubicación esté activada.", "Điện thoại không xác định được vị trí. Hãy kiểm tra đã bật định vị chưa."],
  vague: ["Your location is too rough. Allow precise location, or step outside.", "Tu ubicación es poco precisa. Permite la ubicación exacta o sal al exterior.", "Vị trí chưa đủ chính xác. Hãy bật vị trí chính xác hoặc ra ngoài trời."],
});

export function locationHelp() {
  const { location } = state;
  if (location === "off" || location === "on" || location === "searching") return null;
  if (location === "insecure" && recall("tracker")) return null; // the driver has done all that they can
  const text = location === "denied" && isApple ? help.deniedApple : help[location];
  return notice("bad", "locate", [h("strong", null, help.title), h("p", null, text), location !== "insecure" && button(common.retry, locate, { kind: "small" })]);
}

/** @param {News} news */
function sentence({ kind, name = "", details = [] }) {
  const what = new Intl.ListFormat(locale).format(details.map((field) => wordFor(fields, field)));
  const why = { no_depot: t.noDepot, unknown_parcel: t.notYours, wrong_parcel: t.notYours }[details[0]] ?? details[1] ?? "";
  return fill(t[kind], { name: name || common.driver, what, why });
}

/** News that events have not overtaken. Several of one kind, such as a whole round, make one line. */
function lines() {
  const { onShift, orders } = plan();
  const current = state.news.filter(({ id, kind }) => (kind === "shiftEnded" ? !onShift : kind === "reordered" ? orders.size > 1 : !["assigned", "edited", "recalled", "corrected"].includes(kind) || orders.has(id)));
  const merged = /** @type {const} */ (["taken", "gone", "assigned"]).flatMap((kind) => {
    const ids = current.filter((news) => news.kind === kind).map(({ id }) => id);
    return ids.length > MOST_NAMED[kind] ? { ids, kind, text: fill(many[kind], { n: ids.length }) } : [];
  });
  const single = current.filter(({ kind }) => !merged.some((line) => line.kind === kind));
  return [...single.map((news) => ({ ids: [news.id], kind: news.kind, text: sentence(news) })), ...merged];
}

export function newsList() {
  return lines().map(({ ids, kind, text }) => {
    const close = button("", () => dismiss(ids), { icon: "close", title: t.dismiss, kind: "quiet" });
    return kind === "assigned" ? notice("", "box", text, close) : notice("warn", "alert", text, close);
  });
}

/** @type {Set<string> | undefined} */
let told;

/** Sounds for what is new since the last call, and reports whether anything was. */
export function announce() {
  const keyOf = (/** @type {News} */ news) => JSON.stringify(news);
  const fresh = state.news.find((news) => told && !told.has(keyOf(news)));
  told = new Set(state.news.map(keyOf));
  if (!fresh) return false;
  ping();
  if (document.querySelector("dialog[open]")) toast(sentence(fresh), fresh.kind === "assigned" ? "good" : "bad"); // a sheet hides the list
  return true;
}

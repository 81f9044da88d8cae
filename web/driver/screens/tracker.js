// A page gets no fixes once the phone is locked. A tracker app does, and this sets one up.
import { h, show } from "../../assets/dom.js";
import { field, select } from "../../assets/form.js";
import { words } from "../../assets/language.js";
import { copyable, load } from "../../assets/ui.js";
import { recall, remember, request } from "../phone.js";
import { update } from "../state.js";
import { choice, sheet } from "./parts.js";

const t = words({
  title: ["Set up a tracker app", "Configurar app de seguimiento", "Thiết lập ứng dụng định vị"],
  short: ["To get offers with the phone locked.", "Para recibir ofertas con el teléfono bloqueado.", "Để nhận lời mời khi điện thoại đang khóa."],
  why: [
    "This page shares your location only while it is on screen. A tracker app goes on when the phone is locked. What it sends outside your shifts is thrown away.",
    "Esta página solo comparte tu ubicación mientras está en pantalla. Una app de seguimiento sigue con el teléfono bloqueado. Lo que envíe fuera de tus turnos se descarta.",
    "Trang này chỉ chia sẻ vị trí khi đang hiện trên màn hình. Ứng dụng định vị vẫn chạy khi khóa máy. Dữ liệu gửi ngoài ca sẽ bị bỏ.",
  ],
  app: ["App", "Aplicación", "Ứng dụng"],
  install: ["Install it from your app store, and allow location at all times.", "Instálala desde tu tienda de apps y permite la ubicación siempre.", "Cài từ kho ứng dụng và luôn cho phép truy cập vị trí."],
  traccar: ["In its settings, paste this as the server URL.", "En sus ajustes, pega esto como URL del servidor.", "Trong cài đặt, dán địa chỉ này vào URL máy chủ."],
  traccarThen: [
    "Set the distance to 0 and the interval to 10 seconds, turn stop detection off, and switch tracking on.",
    "Pon la distancia a 0 y el intervalo a 10 segundos, desactiva la detección de paradas y activa el seguimiento.",
    "Đặt khoảng cách là 0, chu kỳ 10 giây, tắt phát hiện dừng, rồi bật theo dõi.",
  ],
  owntracks: ["Tap the button. If the app refuses, choose HTTP mode in it and paste the address.", "Toca el botón. Si la app lo rechaza, elige en ella el modo HTTP y pega la dirección.", "Chạm nút bên dưới. Nếu ứng dụng từ chối, hãy chọn chế độ HTTP rồi dán địa chỉ."],
  owntracksThen: ["Choose Move monitoring.", "Elige el modo Movimiento (Move).", "Chọn chế độ theo dõi Move."],
  osmand: ["Under Trip recording, paste this as the web address of online tracking.", "En Grabación de viaje, pega esto como dirección web del seguimiento en línea.", "Trong Ghi chuyến đi, dán địa chỉ này vào mục theo dõi trực tuyến."],
  osmandThen: ["Choose an interval of 30 seconds or less, and start recording.", "Elige un intervalo de 30 segundos o menos y empieza a grabar.", "Chọn chu kỳ 30 giây trở xuống rồi bắt đầu ghi."],
  open: ["Open in OwnTracks", "Abrir en OwnTracks", "Mở trong OwnTracks"],
  address: ["Address for the app", "Dirección para la app", "Địa chỉ cho ứng dụng"],
  secret: ["Keep the address to yourself: whoever has it can report your position.", "No compartas la dirección: quien la tenga puede enviar tu posición.", "Đừng chia sẻ địa chỉ này: ai có nó đều gửi được vị trí thay bạn."],
});

const APPS = { traccar: "Traccar Client", owntracks: "OwnTracks", osmand: "OsmAnd" };

/** Every secret stays valid, so the phone asks for one only once. */
async function addresses() {
  const kept = recall("tracker");
  if (kept) return kept;
  const setup = await request("POST", "/drivers/me/tracker");
  const made = Object.fromEntries(Object.keys(APPS).map((app) => [app, { url: setup[app].url, link: setup[app].link }]));
  remember("tracker", made);
  return made;
}

async function guide() {
  const setups = await addresses();
  const [control, steps] = [select("app", APPS, "traccar"), h("ol", { class: "steps" })];
  const draw = () => {
    const app = /** @type {keyof typeof APPS} */ (control.value);
    const link = app === "owntracks" && h("a", { class: "button primary", href: setups[app].link }, t.open);
    show(steps, h("li", null, t.install), h("li", null, h("div", { class: "stack" }, t[app], link, copyable(t.address, setups[app].url))), h("li", null, t[`${app}Then`]));
  };
  control.onchange = draw;
  draw();
  return [field(t.app, control), steps, h("p", { class: "hint" }, t.secret)];
}

function openGuide() {
  const content = h("div", { class: "stack" });
  sheet(t.title, () => [h("p", { class: "muted" }, t.why), content]).addEventListener("close", () => update());
  load(content, guide);
}

export const trackerChoice = () => choice("locate", t.title, t.short, openGuide);

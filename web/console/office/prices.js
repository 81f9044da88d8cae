// The rate card, and the settings for quotes.
import { call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { words } from "../../assets/language.js";
import { section } from "./parts.js";
import { settingsForm } from "./settings-form.js";

/** @import { Setting } from "./settings-form.js" */

const t = words({
  card: ["Rate card", "Tarifa", "Bảng giá"],
  cardText: [
    "What a sender pays. Drivers never see it. While every amount is 0, orders get no price. A change leaves earlier orders and quotes as they are.",
    "Lo que paga el remitente. Los repartidores nunca lo ven. Mientras todos los importes sean 0, los pedidos no llevan precio. Los cambios no afectan a pedidos ni presupuestos anteriores.",
    "Số tiền người gửi trả. Tài xế không nhìn thấy. Khi mọi khoản đều là 0, đơn sẽ không có giá. Thay đổi không ảnh hưởng đến đơn và báo giá đã có.",
  ],
  quotes: ["Quotes and busy times", "Presupuestos y horas punta", "Báo giá và giờ cao điểm"],
  quotesText: ["An order keeps the price that it was quoted.", "Un pedido conserva el precio de su presupuesto.", "Đơn giữ nguyên mức giá đã báo."],
});

const labels = words({
  price_base: ["Base price", "Precio base", "Giá mở cửa"],
  price_included_m: ["Distance included", "Distancia incluida", "Quãng đường đã bao gồm"],
  price_per_km: ["Each further kilometre", "Cada kilómetro adicional", "Mỗi km tiếp theo"],
  price_per_parcel: ["Each extra parcel", "Cada bulto adicional", "Mỗi kiện thêm"],
  price_small: ["Small order", "Pedido pequeño", "Đơn cỡ nhỏ"],
  price_medium: ["Medium order", "Pedido mediano", "Đơn cỡ vừa"],
  price_large: ["Large order", "Pedido grande", "Đơn cỡ lớn"],
  price_minimum: ["Minimum price", "Precio mínimo", "Giá tối thiểu"],
  quote_ttl_s: ["A quote holds for", "Validez del presupuesto", "Thời hạn báo giá"],
  price_load_max_pct: ["Highest surcharge when busy", "Recargo máximo por demanda", "Phụ phí cao điểm tối đa"],
});

const hints = words({
  price_base: ["Charged for every order.", "Se cobra en todos los pedidos.", "Áp dụng cho mọi đơn."],
  price_included_m: ["How far an order goes for the base price.", "Lo que cubre el precio base.", "Quãng đường được tính trong giá mở cửa."],
  price_per_km: ["From pickup to drop-off, charged by the metre.", "De la recogida a la entrega, en proporción a los metros.", "Từ điểm lấy đến điểm giao, tính theo từng mét."],
  price_per_parcel: ["The first is included.", "El primero está incluido.", "Kiện đầu tiên đã được tính trong giá."],
  price_small: ["Added once. An order with no size is small.", "Se suma una vez. Un pedido sin tamaño cuenta como pequeño.", "Cộng một lần. Đơn không ghi cỡ được tính là nhỏ."],
  price_medium: ["Added once, in place of the small one.", "Se suma una vez, en lugar del pequeño.", "Cộng một lần, thay cho mức cỡ nhỏ."],
  price_large: ["Added once, in place of the other two.", "Se suma una vez, en lugar de los otros dos.", "Cộng một lần, thay cho hai mức trên."],
  price_minimum: ["No order costs less.", "Ningún pedido cuesta menos.", "Không đơn nào có giá thấp hơn."],
  quote_ttl_s: ["After this, the sender has to ask again.", "Pasado este tiempo, hay que pedir otro.", "Hết thời gian này, người gửi phải xin báo giá mới."],
  price_load_max_pct: [
    "0 turns it off. It builds up over minutes while more orders wait near the pickup than there are idle drivers.",
    "Con 0 no se aplica. Sube en unos minutos mientras cerca de la recogida hay más pedidos en espera que repartidores libres.",
    "Đặt 0 để tắt. Phụ phí tăng dần trong vài phút khi quanh điểm lấy hàng có nhiều đơn chờ hơn tài xế rảnh.",
  ],
});

/** @type {(name: keyof typeof labels, unit?: Setting["unit"], range?: Setting["range"]) => Setting} */
const setting = (name, unit = "money", range = [0, 1e9]) => ({ name, label: labels[name], hint: hints[name], unit, range });

const CARD = [
  setting("price_base"),
  setting("price_included_m", "km", [0, 1000]),
  setting("price_per_km"),
  setting("price_per_parcel"),
  setting("price_small"),
  setting("price_medium"),
  setting("price_large"),
  setting("price_minimum"),
];
const QUOTES = [setting("quote_ttl_s", "minutes", [1, 1440]), setting("price_load_max_pct", "percent", [0, 200])];

/** @param {AbortSignal} signal */
export async function pricesTab(signal) {
  const stored = await call("GET", "/settings", undefined, { signal });
  const card = section({ title: t.card, text: t.cardText }, settingsForm(CARD, stored));
  return h("div", { class: "stack office-narrow" }, card, section({ title: t.quotes, text: t.quotesText }, settingsForm(QUOTES, stored)));
}

// The first page of Rounds: what waits, the form that plans it, and the latest plans.
import { all, call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { dateTime } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { common } from "../../assets/vocabulary.js";
import { company } from "../context.js";
import { notice, section, twoLines } from "../office/parts.js";
import { page } from "../router.js";
import { planForm } from "./form.js";
import { planBadge, planSize, roundWords } from "./plans.js";

/** @import { Driver, Order } from "../../assets/types.js" */
/** @import { Plan } from "./plans.js" */

const t = words({
  waiting: ["{n} order waits for a round|{n} orders wait for a round", "{n} pedido espera ruta|{n} pedidos esperan ruta", "{n} đơn đang chờ xếp tuyến"],
  later: ["Any that are due on a later day are left for it. Drivers see nothing until you publish.", "Los de días posteriores se dejan para su día. Nadie ve nada hasta que publiques.", "Đơn của những ngày sau sẽ để lại cho ngày đó. Tài xế chỉ thấy khi bạn công bố."],
  none: ["No orders wait for a round", "Ningún pedido espera ruta", "Không có đơn nào chờ xếp tuyến"],
  source: ["Imported orders come here, and any other that is not offered automatically.", "Aquí llegan los pedidos importados y los que no se ofrecen automáticamente.", "Đơn được nhập và đơn không mời tự động sẽ vào đây."],
  import: ["Import orders", "Importar pedidos", "Nhập đơn"],
  noDepot: [
    "The company has no depot with a pin, so rounds start from where each driver is. An admin can set it under Settings.",
    "La empresa no tiene un almacén ubicado, así que cada ruta sale de donde esté el repartidor. Un administrador puede indicarlo en Ajustes.",
    "Công ty chưa ghim vị trí kho nên tuyến bắt đầu từ chỗ tài xế. Quản trị viên có thể đặt kho trong Cài đặt.",
  ],
  recent: ["Recent plans", "Planes recientes", "Kế hoạch gần đây"],
});

/** @param {Plan} plan */
const planRow = (plan) => h("li", null, twoLines(h("a", { class: "office-name", href: `/console/rounds/${plan.id}` }, dateTime(plan.created_at)), planSize(plan)), planBadge(plan));

/** @param {import("../router.js").Visit} visit */
export default async function startPage({ signal }) {
  /** @type {[Order[], Driver[], {items: Plan[]}]} */
  const [pending, drivers, plans] = await Promise.all([all("/orders?state=pending", { signal }), all("/drivers", { signal }), call("GET", "/plans?limit=10", undefined, { signal })]);
  const waiting = pending.filter((order) => order.dispatch === "manual" && !order.returning);
  const parcels = fill(common.parcels, { n: waiting.reduce((sum, order) => sum + order.parcels, 0) });
  return page(
    roundWords.rounds,
    null,
    waiting.length
      ? section({ title: fill(t.waiting, { n: waiting.length }), text: `${parcels}. ${t.later}` }, company.depot?.lat === undefined && notice("warn", "pin", t.noDepot), planForm(drivers))
      : section({ title: t.none, text: t.source, actions: h("a", { class: "button", href: "/console/import" }, t.import) }),
    plans.items.length > 0 && section({ title: t.recent }, h("ul", { class: "office-rows" }, plans.items.map(planRow))),
  );
}

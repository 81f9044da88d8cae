// Publishing a draft, and naming the orders that have changed since it was made.
import { call, Problem } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { checkbox, form } from "../../assets/form.js";
import { orderName } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { dialog, toast } from "../../assets/ui.js";
import { notice } from "../office/parts.js";
import { roundWords, totals, troubles } from "./plans.js";

/** @import { Plan } from "./plans.js" */

export const publishWords = words({
  publish: ["Publish", "Publicar", "Công bố"],
  title: ["Publish {n} round|Publish {n} rounds", "Publicar {n} ruta|Publicar {n} rutas", "Công bố {n} tuyến"],
  assign: ["Assign", "Asignar", "Phân công"],
  assignText: ["The stops go straight to each driver's phone.", "Las paradas llegan directamente al móvil de cada repartidor.", "Các điểm dừng đến thẳng điện thoại của từng tài xế."],
  offer: ["Offer", "Ofrecer", "Mời nhận"],
  offerText: ["Each driver has 10 minutes to accept their whole round. They must be on shift.", "Cada repartidor tiene 10 minutos para aceptar su ruta entera. Debe estar en turno.", "Mỗi tài xế có 10 phút để nhận cả tuyến và phải đang trong ca."],
  force: ["Go past their capacity, on the record", "Superar su capacidad, y que quede registrado", "Cho vượt sức chứa, có ghi lại"],
  unplanned: ["{n} order is in no round, and stays as it is.|{n} orders are in no round, and stay as they are.", "{n} pedido no está en ninguna ruta y se queda como está.|{n} pedidos no están en ninguna ruta y se quedan como están.", "{n} đơn không thuộc tuyến nào và được giữ nguyên."],
  willLeave: ["Changed since the draft, and will be left out:", "Con cambios desde el borrador; se excluirán:", "Đã đổi sau bản nháp và sẽ bị loại:"],
  willKeep: ["Changed since the draft, and still in it:", "Con cambios desde el borrador; siguen en él:", "Đã đổi sau bản nháp và vẫn được giữ:"],
  left: ["Changed since the draft, and left out:", "Con cambios desde el borrador; se han excluido:", "Đã đổi sau bản nháp và đã bị loại:"],
  kept: ["Changed since the draft, and published all the same:", "Con cambios desde el borrador; se han publicado igualmente:", "Đã đổi sau bản nháp nhưng vẫn được công bố:"],
  assigned: ["The rounds have been assigned", "Las rutas se han asignado", "Đã phân công các tuyến"],
  offered: ["The rounds have been offered", "Las rutas se han ofrecido", "Đã mời nhận các tuyến"],
});
const t = publishWords;

/** @param {Plan} plan */
export function changeNotice({ state, changed }) {
  /** @type {(leftOut: boolean, text: string) => HTMLElement | false} */
  const line = (leftOut, text) => {
    const links = changed.filter((change) => change.left_out === leftOut).map(({ order_id: id, reference }, i) => [i ? ", " : " ", h("a", { href: `/console/orders/${id}` }, orderName({ id, reference }))]);
    return links.length > 0 && h("p", null, h("strong", null, text), links);
  };
  return changed.length > 0 && notice("warn", "alert", line(true, state === "draft" ? t.willLeave : t.left), line(false, state === "draft" ? t.willKeep : t.kept));
}

/** @param {Plan} plan */
function summary(plan) {
  const troubled = plan.rounds.filter((round) => troubles(round).length);
  return [
    h("p", { class: "muted" }, totals(plan.rounds)),
    changeNotice(plan),
    troubled.length > 0 && h("ul", { class: "stack tight" }, troubled.map((round) => h("li", { class: "row wrap" }, round.name, troubles(round)))),
    plan.unplanned.length > 0 && h("p", null, fill(t.unplanned, { n: plan.unplanned.length })),
  ];
}

/**
 * @param {Plan} plan As it has just been read.
 * @param {(latest: Plan) => void} accept
 */
export function publishDialog(plan, accept) {
  const review = h("div", { class: "stack" }, summary(plan));
  const force = checkbox("force", t.force, false);
  force.hidden = !plan.rounds.some((round) => round.overloaded);
  const way = (/** @type {"assign" | "offer"} */ name) =>
    h("label", null, h("input", { type: "radio", name: "way", value: name, checked: name === "assign" }), h("span", { class: "grow" }, h("strong", null, t[name]), h("span", { class: "hint" }, t[`${name}Text`])));

  dialog(fill(t.title, { n: plan.rounds.filter((round) => round.stops.length).length }), (close) => {
    const submit = async (/** @type {Record<string, string>} */ values) => {
      const offer = values.way === "offer";
      try {
        accept(await call("POST", `/plans/${plan.id}/publish`, { version: plan.version, offer, force: Boolean(values.force) }));
      } catch (error) {
        if (error instanceof Problem && error.code === "over_capacity") force.hidden = false;
        if (error instanceof Problem && error.code === "version_mismatch") {
          accept((plan = await call("GET", `/plans/${plan.id}`)));
          show(review, summary(plan));
        }
        throw error;
      }
      close();
      toast(offer ? t.offered : t.assigned);
    };
    return form({ verb: t.publish, submit, cancel: close }, review, h("div", { class: "choices plan-ways", role: "radiogroup", "aria-label": roundWords.rounds }, way("assign"), way("offer")), force);
  });
}

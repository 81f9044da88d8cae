// When a stop goes wrong, and what can be done with the order afterwards.
import { h } from "../../assets/dom.js";
import { field, form, input } from "../../assets/form.js";
import { orderName } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { confirmed } from "../../assets/ui.js";
import { common, failures } from "../../assets/vocabulary.js";
import { report, reportAll } from "../outbox.js";
import { camera } from "./camera.js";
import { followUpFields, followUpOf, followUpReports } from "./follow-up.js";
import { choice, settle, sheet } from "./parts.js";

/** @import { Order } from "../../assets/types.js" */
/** @import { OrderAction } from "../outbox.js" */

const t = words({
  title: ["Problem with {name}", "Incidencia con {name}", "Sự cố với {name}"],
  reason: ["What happened?", "¿Qué ha pasado?", "Chuyện gì đã xảy ra?"],
  other: ["Something else", "Otro motivo", "Lý do khác"],
  note: ["Note for the office", "Nota para la oficina", "Ghi chú cho văn phòng"],
  record: ["Report the problem", "Registrar incidencia", "Báo sự cố"],
  release: ["Release the order", "Liberar el pedido", "Trả lại đơn"],
  releaseText: ["It leaves your list, and waits for another driver.", "Sale de tu lista y queda a la espera de otro repartidor.", "Đơn sẽ rời danh sách của bạn và chờ tài xế khác."],
  next: ["What next for {name}?", "¿Qué hacer con {name}?", "Làm gì tiếp với {name}?"],
  again: ["Try again later", "Volver a intentarlo", "Giao lại sau"],
  againText: ["You keep it, and it becomes your last stop.", "Te lo quedas y pasa a ser tu última parada.", "Bạn giữ hàng, đơn thành điểm dừng cuối."],
  plan: ["Another day, or back to the sender", "Otro día, o devolver al remitente", "Ngày khác, hoặc trả người gửi"],
  depot: ["Handed in at the depot", "Dejado en el almacén", "Đã nộp về kho"],
  sender: ["Left with the sender", "Dejado al remitente", "Đã gửi lại chỗ người gửi"],
  handedText: ["It waits there for another attempt.", "Espera allí a un nuevo intento.", "Hàng chờ ở đó để giao lần sau."],
  returned: ["Returned for good", "Devuelto definitivamente", "Hoàn trả hẳn"],
  returnedText: ["The sender has it, and the order ends.", "Lo tiene el remitente y el pedido termina.", "Người gửi đã nhận lại hàng, đơn kết thúc."],
  confirm: ["Confirm", "Confirmar", "Xác nhận"],
});

/**
 * Makes choices that take an order off the phone, which only the office can undo.
 * @param {Order} order
 * @param {() => void} close
 * @returns {(name: import("../../assets/icons.js").IconName, label: string, text: string, action: OrderAction, body?: object) => HTMLElement}
 */
const partings = (order, close) => (name, label, text, action, body) =>
  choice(name, label, text, async () => {
    if (await confirmed(label, text, t.confirm)) await report(order, action, body).then(close);
  });

/** @param {Order} order */
export function openProblem(order) {
  const onBoard = order.custody === "driver";
  /** @type {(keyof typeof failures)[]} */
  const reasons = onBoard ? ["nobody_home", "refused", "wrong_address", "no_access", "damaged"] : ["nothing_to_collect", "wrong_address", "no_access", "damaged"];
  const note = input("note", { maxlength: 500 });
  const options = [...reasons.map((reason) => [reason, failures[reason]]), ["other", t.other]].map(([value, label]) =>
    h("label", null, h("input", { type: "radio", name: "reason", value, required: true, onchange: () => (note.required = value === "other") }), label));
  const proof = camera();
  settle(sheet(fill(t.title, { name: orderName(order) }), (close) => {
    const submit = async (/** @type {Record<string, string>} */ values) => {
      const body = { reason: values.reason, note: values.note.trim() || undefined };
      await reportAll([{ order, action: "fail", body, photo: await proof.photo() }, ...followUpReports(order, values)]);
      close();
    };
    return form({ verb: t.record, submit },
      h("fieldset", null, h("legend", null, t.reason), h("div", { class: "reasons" }, options)),
      field(t.note, note),
      proof.element,
      onBoard ? followUpFields(order) : partings(order, close)("signOut", t.release, t.releaseText, "unassign"));
  }));
}

/** @param {Order} order */
function openFollowUp(order) {
  sheet(orderName(order), (close) => form({ verb: common.save, submit: (values) => reportAll(followUpReports(order, values)).then(close) }, followUpFields(order)));
}

/** @param {Order} order */
export function openAfterFailure(order) {
  settle(sheet(fill(t.next, { name: orderName(order) }), (close) => {
    const parting = partings(order, close);
    const returned = parting("back", t.returned, t.returnedText, "return");
    if (order.custody !== "driver") return h("div", { class: "choices" }, parting("signOut", t.release, t.releaseText, "retry"), order.custody === "sender" && returned);
    return h("div", { class: "choices" },
      choice("clock", t.again, t.againText, () => report(order, "retry").then(close)),
      choice("edit", t.plan, followUpOf(order), () => (close(), openFollowUp(order))),
      parting("box", t.depot, t.handedText, "retry", { handed_in: "depot" }),
      parting("shop", t.sender, t.handedText, "retry", { handed_in: "sender" }),
      returned);
  }));
}

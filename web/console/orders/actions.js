// What staff and merchants can do to orders. The server decides what is allowed; this only leaves out what it would refuse.
import { call, Problem } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { field, form, input, select } from "../../assets/form.js";
import { amountText, now, orderName, toWallClock } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { pointOf } from "../../assets/map.js";
import { button, dialog, toast } from "../../assets/ui.js";
import { common, failures, states } from "../../assets/vocabulary.js";
import { company, isStaff } from "../context.js";
import { chooseDriver } from "./assign.js";
import { ACKNOWLEDGED } from "./concerns.js";
import { orderDialog, readAmount } from "./form.js";

/** @import { Order, State } from "../../assets/types.js" */
/** @import { Child } from "../../assets/dom.js" */

export const t = words({
  assign: ["Assign", "Asignar", "Phân công"],
  reassign: ["Reassign", "Reasignar", "Đổi tài xế"],
  assignMany: ["Assign {n} order|Assign {n} orders", "Asignar {n} pedido|Asignar {n} pedidos", "Phân công {n} đơn"],
  plan: ["Plan", "Planificar", "Lập tuyến"],
  insert: ["Add to a round", "Añadir a una ruta", "Thêm vào tuyến"],
  reorder: ["Re-order the stops", "Reordenar las paradas", "Sắp lại điểm dừng"],
  rescue: ["Broken down", "Avería", "Xe hỏng"],
  sheet: ["Run sheet", "Hoja de ruta", "Phiếu lộ trình"],
  cancel: ["Cancel order", "Anular pedido", "Hủy đơn"],
  cancelMany: ["Cancel {n} order|Cancel {n} orders", "Anular {n} pedido|Anular {n} pedidos", "Hủy {n} đơn"],
  cancelAll: ["Cancel orders", "Anular", "Hủy đơn"],
  unassign: ["Take back", "Retirar", "Thu hồi"],
  pickup: ["Mark as collected", "Marcar como recogido", "Đánh dấu đã lấy"],
  deliver: ["Mark as delivered", "Marcar como entregado", "Đánh dấu đã giao"],
  fail: ["Mark as failed", "Marcar como fallido", "Đánh dấu không thành"],
  retry: ["Another attempt", "Otro intento", "Giao lại"],
  return: ["Mark as returned", "Marcar como devuelto", "Đánh dấu đã hoàn trả"],
  postpone: ["Try on another day", "Intentar otro día", "Giao vào ngày khác"],
  day: ["Day of the next attempt", "Día del próximo intento", "Ngày giao lại"],
  sendBack: ["Return to sender", "Devolver al remitente", "Hoàn trả người gửi"],
  sendBackText: ["No further attempt will be made. It counts as returned once the sender has it.", "No se harán más intentos. Constará como devuelto cuando lo tenga el remitente.", "Sẽ không giao lại nữa. Đơn được tính là đã hoàn trả khi người gửi nhận lại hàng."],
  correct: ["Correct a mis-tap", "Corregir un error", "Sửa thao tác nhầm"],
  acknowledge: ["Dealt with", "Resuelto", "Đã xử lý"],
  pin: ["Place the pin", "Ubicar", "Đặt ghim"],
  more: ["More", "Más", "Thêm"],
  reason: ["Reason", "Motivo", "Lý do"],
  why: ["Reason (optional)", "Motivo (opcional)", "Lý do (không bắt buộc)"],
  cash: ["Cash collected", "Efectivo cobrado", "Tiền đã thu"],
  receiver: ["Received by", "Recibido por", "Người nhận hàng"],
  really: ["The order is really", "En realidad, el pedido está", "Trạng thái thực tế"],
  goods: ["The goods are", "La mercancía está", "Hàng đang ở"],
  driver: ["With the driver", "Con el repartidor", "Chỗ tài xế"],
  depot: ["At the depot", "En el almacén", "Tại kho"],
  sender: ["With the sender", "Con el remitente", "Chỗ người gửi"],
  done: ["{n} order changed|{n} orders changed", "{n} pedido modificado|{n} pedidos modificados", "Đã cập nhật {n} đơn"],
  refused: ["Not changed: {names}.", "Sin cambios: {names}.", "Không đổi được: {names}."],
});

/**
 * Acts on each order in turn, so that a driver's stops come in that order. One that is refused does not stop the rest.
 * @param {Order[]} orders
 * @param {string} action
 * @param {object} [body]
 */
async function act(orders, action, body) {
  /** @type {[Order, Problem][]} */
  const refused = [];
  for (const order of orders) {
    try {
      await call("POST", `/orders/${order.id}/${action}`, body);
    } catch (error) {
      if (!(error instanceof Problem) || orders.length === 1 || error.status === 0) throw error;
      refused.push([order, error]);
    }
  }
  if (refused.length < orders.length) toast(fill(t.done, { n: orders.length - refused.length }));
  const names = refused.slice(0, 8).map(([order]) => orderName(order)).join(", ") + (refused.length > 8 ? "…" : "");
  if (refused.length) toast(`${fill(t.refused, { names })} ${refused[0][1].message}`, "bad");
}

/**
 * @param {Order[]} orders
 * @param {() => unknown} done
 */
export function assign(orders, done) {
  const [{ pickup, driver_id: holder }] = orders;
  return chooseDriver({
    title: fill(t.assignMany, { n: orders.length }),
    orders: orders.length,
    near: pointOf(pickup),
    except: orders.every((order) => order.driver_id === holder) ? holder : undefined,
    assign: (assignment) => act(orders, "assign", assignment).then(done),
  });
}

/**
 * Asks for what an action needs, and then does it.
 * @param {Order[]} orders
 * @param {string} action
 * @param {string} verb
 * @param {Child} fields
 * @param {() => unknown} done
 * @param {(values: Record<string, string>) => object} [read]
 */
function ask(orders, action, verb, fields, done, read = (values) => values) {
  dialog(verb, (close) => {
    const submit = (/** @type {Record<string, string>} */ values) => act(orders, action, read(values)).then(close).then(done);
    const names = h("p", { class: "muted clip" }, orders.slice(0, 20).map(orderName).join(", "));
    return form({ verb, submit, kind: action === "cancel" ? "danger" : "primary" }, names, fields);
  });
}

/**
 * @param {Order[]} orders
 * @param {() => unknown} done
 */
export function cancel(orders, done) {
  ask(orders, "cancel", orders.length > 1 ? fill(t.cancelMany, { n: orders.length }) : t.cancel, field(t.why, input("reason", { maxlength: 500 })), done);
}

/**
 * The buttons that say what is to become of an order that has failed, or waits.
 * @param {Order} order
 * @param {() => unknown} done
 */
function followUps(order, done) {
  const [today, tomorrow] = [0, 86_400_000].map((ahead) => toWallClock(now() + ahead).slice(0, 10));
  const day = () => field(t.day, input("date", { type: "date", required: true, min: today, value: order.next_attempt_on ?? tomorrow }));
  const sendBack = () => ask([order], "follow-up", t.sendBack, h("p", null, t.sendBackText), done, () => ({ return: true }));
  return [button(t.postpone, () => ask([order], "follow-up", t.postpone, day(), done)), order.custody !== "sender" && !order.returning && button(t.sendBack, sendBack)];
}

const dayChanges = () => import("../rounds/day.js");

/**
 * The buttons for what a driver has left to do.
 * @param {string} id
 */
export const roundActions = (id) => [
  button(t.reorder, async () => (await dayChanges()).reorder(id), { icon: "route" }),
  button(t.rescue, async () => (await dayChanges()).rescue(id), { icon: "alert" }),
  h("a", { class: "button", href: `/console/sheets/${id}?of=driver` }, icon("print"), t.sheet),
];

/** @type {Partial<Record<State, State[]>>} */
const CORRECTIONS = { picked_up: ["accepted"], failed: ["picked_up", "accepted"], delivered: ["picked_up", "failed"], returned: ["failed", "pending"], cancelled: ["pending"] };

/**
 * The buttons for one order: the likeliest first, and the rest behind "More".
 * @param {Order} order
 * @param {string[]} concerns
 * @param {() => unknown} done
 */
export function actionsFor(order, concerns, done) {
  const is = (/** @type {State[]} */ ...some) => some.includes(order.state);
  const open = !order.ended_at;
  const aboard = order.custody === "driver";
  const plain = (/** @type {"unassign" | "pickup" | "return" | "acknowledge"} */ action) => button(t[action], () => act([order], action).then(done));
  /** @type {(action: "deliver" | "fail" | "retry" | "correct", fields: () => Child, read?: (values: Record<string, string>) => object) => HTMLElement} */
  const asking = (action, fields, read) => button(t[action], () => ask([order], action, t[action], fields(), done, read));
  const delivery = () => [order.cash_due > 0 && field(t.cash, input("cash_collected", { inputmode: "decimal", value: amountText(order.cash_due) })), field(t.receiver, input("receiver_name", { maxlength: 200 }))];
  const goods = () => aboard && field(t.goods, select("handed_in", { "": t.driver, ...(company.depot && { depot: t.depot }), sender: t.sender }));
  const correction = () => [
    field(t.really, select("state", Object.fromEntries((CORRECTIONS[order.state] ?? []).map((state) => [state, states[state]])))),
    field(t.reason, input("reason", { required: true, maxlength: 500 })),
  ];

  const unpinned = concerns.includes("no_pin");
  const edit = open && (isStaff || (order.custody === "sender" && !is("failed"))) && button(unpinned ? t.pin : common.edit, () => orderDialog(order, done), { icon: unpinned ? "pin" : "edit" });
  const first = [
    isStaff && concerns.some((concern) => ACKNOWLEDGED.includes(concern)) && plain("acknowledge"),
    unpinned && edit,
    isStaff && is("failed") && asking("retry", goods, (values) => ({ handed_in: values.handed_in || undefined })),
    ...(is("failed") ? followUps(order, done) : []),
    isStaff && open && !is("failed") && button(order.driver_id ? t.reassign : t.assign, () => assign([order], done), { icon: "person" }),
    isStaff && is("pending") && !unpinned && !order.returning && button(t.insert, async () => (await dayChanges()).insertOrder(order), { icon: "route" }),
    !unpinned && !is("failed") && edit,
  ].filter((action) => action !== false);
  first[0]?.classList.add("primary");
  const forOffice = [
    !unpinned && is("failed") && edit,
    is("accepted") && [plain("unassign"), plain("pickup")],
    open && aboard && asking("deliver", delivery, (values) => ({ ...values, cash_collected: order.cash_due ? readAmount(values, "cash_collected") : undefined })),
    is("accepted", "picked_up") && asking("fail", () => field(t.reason, select("reason", failures))),
    (is("failed") || (is("pending") && order.custody === "depot")) && plain("return"),
    CORRECTIONS[order.state] && asking("correct", correction),
  ];
  const rest = [isStaff && forOffice.flat(), is("pending") && followUps(order, done), is("pending", "offered", "accepted") && button(t.cancel, () => cancel([order], done))];
  const menu = h("div", { class: "menu", popover: "auto", onclick: () => menu.hidePopover() }, rest);
  const more = h("button", { type: "button", class: "button more" }, t.more);
  more.popoverTargetElement = menu;
  return menu.childElementCount ? [...first, more, menu] : first;
}

// The dialogs in which staff move cash.
import { all, call, onlyOnce } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { field, form, input, Mistake, select } from "../../assets/form.js";
import { amountText, money, parseAmount } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { button, dialog, toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { company } from "../context.js";
import { notice } from "../office/parts.js";
import { age, cashWords } from "./parts.js";

/** @import { Debt } from "./parts.js" */

const t = words({
  handed_in: ["Take in cash", "Recibir efectivo", "Nhận tiền"],
  written_off: ["Write off", "Dar por perdido", "Xóa nợ"],
  paid_out: ["Pay", "Liquidar", "Thanh toán"],
  owes: ["{name} owes {amount}", "{name} debe {amount}", "{name} còn nợ {amount}"],
  owed: ["{name}: {amount} to be paid", "{name}: {amount} por liquidar", "{name}: cần thanh toán {amount}"],
  short: ["{amount} short. It stays under their name.", "Faltan {amount}. Quedan a su nombre.", "Thiếu {amount}. Khoản này vẫn ghi tên tài xế."],
  over: ["{amount} more than is recorded. Their phone may not have synced yet.", "{amount} más de lo registrado. Puede que su teléfono aún no se haya sincronizado.", "Nhiều hơn sổ {amount}. Có thể điện thoại của tài xế chưa đồng bộ."],
  left: ["{amount} will still be owed.", "Quedarán pendientes {amount}.", "Sẽ còn nợ {amount}."],
  loss: ["The company bears the loss: the merchant is still owed this cash.", "La pérdida la asume la empresa: al comercio se le sigue debiendo.", "Công ty chịu khoản mất này: cửa hàng vẫn được trả đủ."],
  note: ["Note (optional)", "Nota (opcional)", "Ghi chú (không bắt buộc)"],
  transfer: ["Such as the transfer's reference. The merchant sees it.", "Por ejemplo, la referencia de la transferencia. El comercio la verá.", "Ví dụ mã chuyển khoản. Cửa hàng sẽ thấy ghi chú này."],
  reason: ["Reason", "Motivo", "Lý do"],
  amount: ["Write an amount such as {example}.", "Escribe un importe como {example}.", "Hãy nhập số tiền, ví dụ {example}."],
  correct: ["Correct the cash", "Corregir el cobro", "Sửa tiền đã thu"],
  really: ["Cash really collected", "Efectivo cobrado en realidad", "Số tiền thực thu"],
  due: ["{amount} was due. The difference is added to the ledger.", "Había que cobrar {amount}. La diferencia se anota en el libro de caja.", "Số phải thu là {amount}. Phần chênh lệch sẽ được ghi vào sổ quỹ."],
});

/** @type {(values: Record<string, string>, name: string, least: number) => number} */
function typedAmount(values, name, least) {
  const amount = parseAmount(values[name]);
  if (!(amount >= least)) throw new Mistake(name, fill(t.amount, { example: amountText(1250) }));
  return amount;
}

/** @param {string} name */
function amountInput(name) {
  const control = input(name, { inputmode: "decimal", required: true, onfocus: () => control.select() });
  return control;
}

/**
 * @param {"handed_in" | "written_off" | "paid_out"} kind
 * @param {Debt} debt
 * @param {() => unknown} done
 */
function move(kind, { driver_id, merchant_id, name, amount: owed, since }, done) {
  const send = onlyOnce();
  dialog(t[kind], (close) => {
    const submit = async (/** @type {Record<string, string>} */ values) => {
      const amount = typedAmount(values, "amount", 1);
      await send((once) => call("POST", "/cash/entries", { kind, driver_id, merchant_id, amount, note: values.note.trim() }, { once }));
      close();
      toast(`${cashWords[kind]}: ${money(amount)}`);
      await done();
    };
    const [control, rest] = [amountInput("amount"), h("div", { role: "status", class: "cash-rest" })];
    control.value = owed > 0 ? amountText(owed) : "";
    control.oninput = () => {
      const left = owed - parseAmount(control.value);
      const text = kind === "handed_in" ? Boolean(left) && (left > 0 ? t.short : t.over) : left > 0 && t.left;
      show(rest, text && notice("warn", "alert", fill(text, { amount: money(Math.abs(left)) })));
    };
    const [writeOff, payment] = [kind === "written_off", kind === "paid_out"];
    return form(
      { verb: t[kind], submit, cancel: close, kind: writeOff ? "danger" : "primary" },
      h("div", null, h("p", null, h("strong", null, fill(payment ? t.owed : t.owes, { name, amount: money(owed) }))), h("p", { class: "hint" }, age(since))),
      field(`${cashWords.amount} (${company.currency})`, control),
      rest,
      field(writeOff ? t.reason : t.note, input("note", { required: writeOff, maxlength: 500 }), writeOff ? t.loss : payment && t.transfer),
    );
  });
}

/** @type {(debt: Debt, done: () => unknown) => HTMLElement} */
export const driverMoves = (debt, done) =>
  h("div", { class: "actions" }, debt.amount > 0 && button(t.written_off, () => move("written_off", debt, done), { kind: "small quiet" }), button(t.handed_in, () => move("handed_in", debt, done), { kind: "small" }));

/** @type {(debt: Debt, done: () => unknown) => HTMLElement} */
export const merchantMoves = (debt, done) => h("div", { class: "actions" }, debt.amount > 0 && button(t.paid_out, () => move("paid_out", debt, done), { kind: "small" }));

/**
 * @param {import("../../assets/types.js").Order} order
 * @param {Record<string, string>} drivers The names, by id, of those who may have taken its cash. The likeliest is first.
 * @param {() => unknown} done
 */
export async function correctCash(order, drivers, done) {
  const [entries, send] = [await all(`/cash/entries?order_id=${order.id}`), onlyOnce()];
  dialog(t.correct, (close) => {
    const [driver, control] = [select("driver_id", drivers, Object.keys(drivers)[0]), amountInput("cash_collected")];
    const recorded = () => (control.value = amountText(entries.reduce((sum, entry) => sum + (entry.driver_id === driver.value ? entry.amount : 0), 0)));
    driver.onchange = recorded;
    recorded();
    const submit = async (/** @type {Record<string, string>} */ values) => {
      await send((once) => call("POST", `/orders/${order.id}/cash`, { ...values, cash_collected: typedAmount(values, "cash_collected", 0) }, { once }));
      close();
      toast(common.saved);
      await done();
    };
    const who = field(common.driver, driver);
    who.hidden = driver.length === 1 && order.state === "delivered";
    return form(
      { verb: common.save, submit, cancel: close },
      who,
      field(`${t.really} (${company.currency})`, control, fill(t.due, { amount: money(order.cash_due) })),
      field(t.reason, input("reason", { required: true, maxlength: 500 })),
    );
  });
}

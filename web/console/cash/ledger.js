// The ledger's entries, newest first.
import { all, call, onlyOnce, Problem } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { field, form, input, Mistake, select } from "../../assets/form.js";
import { money, when } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { badge, button, complain, dialog, empty } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { isStaff } from "../context.js";
import { paged } from "../office/paged.js";
import { section, twoLines } from "../office/parts.js";
import { accounts, cashWords, orderLink } from "./parts.js";

/** @typedef {{id: string, kind: "collected" | "handed_in" | "written_off" | "paid_out", amount: number, driver_id?: string, merchant_id?: string, order_id?: string, reverses?: string, at: string, occurred_at: string, note?: string}} Entry */

const t = words({
  title: ["Ledger", "Libro de caja", "Sổ quỹ"],
  about: ["No entry is ever changed or erased. A mistake is undone by another entry.", "Ningún apunte se cambia ni se borra. Un error se deshace con otro apunte.", "Không bút toán nào bị sửa hay xóa. Sai sót được hoàn lại bằng một bút toán khác."],
  entry: ["Entry", "Apunte", "Bút toán"],
  when: ["When", "Cuándo", "Thời điểm"],
  recorded: ["recorded {time}", "anotado: {time}", "ghi lúc {time}"],
  all: ["All", "Todos", "Tất cả"],
  none: ["No entries", "No hay apuntes", "Chưa có bút toán nào"],
  noneText: ["Cash collected at a door shows here.", "Aquí aparece el efectivo cobrado en cada entrega.", "Tiền thu khi giao hàng sẽ hiện ở đây."],
  reverse: ["Reverse", "Anular", "Hoàn lại"],
  reverseTitle: ["Reverse this entry", "Anular este apunte", "Hoàn lại bút toán này"],
  reversed: ["Reversed", "Anulado", "Đã hoàn lại"],
  reversal: ["Reversal", "Anulación", "Bút toán hoàn"],
  correction: ["Correction", "Corrección", "Điều chỉnh"],
  already: ["This entry has been reversed already.", "Este apunte ya se ha anulado.", "Bút toán này đã được hoàn lại."],
  reason: ["Reason", "Motivo", "Lý do"],
});

/** @type {(entry: Entry, party: string | undefined, done: () => unknown) => void} */
function reverse(entry, party, done) {
  const send = onlyOnce();
  dialog(t.reverseTitle, (close) => {
    const submit = async (/** @type {Record<string, string>} */ values) => {
      await send((once) => call("POST", `/cash/entries/${entry.id}/reverse`, values, { once })).catch((error) => {
        throw error instanceof Problem && error.code === "invalid_state" ? new Mistake("", t.already) : error;
      });
      close();
      await done();
    };
    const what = [`${cashWords[entry.kind]}: ${money(entry.amount)}`, party, when(entry.occurred_at)].filter(Boolean).join(" · ");
    return form({ verb: t.reverse, submit, cancel: close, kind: "danger" }, h("p", null, what), field(t.reason, input("reason", { required: true, maxlength: 500 })));
  });
}

/**
 * @param {URLSearchParams} query Its driver_id and merchant_id are the filters at first.
 * @param {AbortSignal} signal
 * @param {() => unknown} changed
 */
export async function ledger(query, signal, changed) {
  /** @type {(path: string) => Promise<Record<string, string>>} */
  const named = async (path) => (isStaff ? Object.fromEntries((await all(path, { signal })).sort((a, b) => a.name.localeCompare(b.name)).map(({ id, name }) => [id, name])) : {});
  const [drivers, merchants] = await Promise.all([named("/drivers"), named("/merchants")]);
  const filters = [select("driver_id", { "": t.all, ...drivers }, query.get("driver_id") ?? ""), select("merchant_id", { "": t.all, ...merchants }, query.get("merchant_id") ?? "")];
  const filter = () => new URLSearchParams(filters.filter(({ value }) => value).map(({ name, value }) => [name, value]));

  /** @type {Map<string, string>} An entry has only its order's id. */
  const references = new Map();
  const learn = async (/** @type {string | undefined} */ id) => !id || references.has(id) || references.set(id, (await call("GET", `/orders/${id}`, undefined, { signal }).catch(unnamed)).reference);
  const unnamed = (/** @type {unknown} */ error) => (error instanceof Problem ? { reference: "" } : Promise.reject(error));

  const draw = async (/** @type {Entry[]} */ entries) => {
    if (!entries.length) return h("div", { class: "card" }, empty("cash", t.none, t.noneText));
    await Promise.all([...new Set(entries.map((entry) => entry.order_id))].map(learn));
    // A reversal is newer than its entry and has the same parties, so it is always in the list first.
    const reversed = new Set(entries.map((entry) => entry.reverses));
    const row = (/** @type {Entry} */ entry) => {
      const [driver, merchant] = [drivers[entry.driver_id ?? ""], merchants[entry.merchant_id ?? ""] ?? (entry.kind === "paid_out" ? cashWords.own : undefined)];
      const mark = entry.reverses ? t.reversal : reversed.has(entry.id) ? t.reversed : entry.kind === "collected" && (entry.amount < 0 || Boolean(entry.note)) && t.correction;
      const cells = [
        twoLines([h("strong", null, cashWords[entry.kind]), mark && badge(mark)], entry.note),
        twoLines(when(entry.occurred_at), Date.parse(entry.at) - Date.parse(entry.occurred_at) > 60_000 && fill(t.recorded, { time: when(entry.at) })),
        entry.order_id && orderLink({ order_id: entry.order_id, reference: references.get(entry.order_id) ?? "" }),
      ];
      const action = !mark && entry.kind !== "collected" && h("div", { class: "actions" }, button(t.reverse, () => reverse(entry, driver ?? merchant, changed), { kind: "small quiet" }));
      return isStaff ? [...cells, driver, merchant, money(entry.amount), action] : [...cells, money(entry.amount)];
    };
    const headings = [t.entry, t.when, common.order, ...(isStaff ? [common.driver, common.merchant, cashWords.amount, ""] : [cashWords.amount])];
    return accounts(t.title, headings, entries.map(row), [isStaff ? 5 : 3]);
  };
  const list = await paged(() => `/cash/entries?${filter()}`, signal, draw);
  const narrow = () => (history.replaceState(null, "", `?${filter()}`), list.refresh().catch(complain));
  const controls = isStaff && h("div", { class: "row wrap cash-filters", onchange: narrow }, field(common.driver, filters[0]), field(common.merchant, filters[1]));
  return { element: section({ title: t.title, text: t.about, card: false }, controls, list.element), refresh: list.refresh };
}

// Checks at the door that these are the order's parcels, and all of them.
import { h, show } from "../../assets/dom.js";
import { Mistake } from "../../assets/form.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { lacking, parcelOf, recipientOf, unscanned } from "../../assets/scan-labels.js";
import { badge, confirmed } from "../../assets/ui.js";
import { plan } from "../plan.js";
import { watch } from "../state.js";
import { parcelScanner } from "./parcels.js";

/** @import { Order } from "../../assets/types.js" */

const t = words({
  parcels: ["Parcels", "Bultos", "Các kiện"],
  scanned: ["scanned", "escaneado", "đã quét"],
  required: ["The sender needs a scan. Scan the label, or type its digits.", "El remitente exige escanear. Escanea la etiqueta o teclea su número.", "Người gửi yêu cầu quét. Hãy quét nhãn hoặc nhập dãy số."],
  none: ["Deliver without scanning?", "¿Entregar sin escanear?", "Giao mà không quét?"],
  check: ["Check that the label says {name}.", "Comprueba que la etiqueta diga {name}.", "Hãy kiểm tra nhãn có ghi {name}."],
  some: ["Deliver with a parcel missing?|Deliver with {n} parcels missing?", "¿Entregar sin un bulto?|¿Entregar sin {n} bultos?", "Giao khi thiếu {n} kiện?"],
  told: ["The office is told.", "Se avisa a la oficina.", "Văn phòng sẽ được báo."],
  anyway: ["Deliver anyway", "Entregar igualmente", "Vẫn giao"],
});

/**
 * @param {Order} opened
 * @param {AbortSignal} closed
 * @returns {{element?: HTMLElement, settle(): Promise<{partial?: true} | undefined>}} `settle` gives what the delivery must say, or nothing if the driver thinks again.
 */
export function doorScans(opened, closed) {
  const current = () => plan().orders.get(opened.id) ?? opened;
  const required = opened.proof.includes("scan");
  // Two bags of a meal have barcodes too, but no labels. So several parcels get a scanner, which only these orders cannot ignore.
  const expected = required || current().labels.some(({ scan }) => scan);
  if (!expected && opened.labels.length < 2) return { settle: async () => ({}) };

  const reader = parcelScanner(closed, { door: opened, eager: expected && unscanned(current(), "deliver").length > 0 });
  const list = h("ul", { class: "row wrap parcels", "aria-label": t.parcels });
  watch(() => {
    const order = current();
    const missing = unscanned(order, "deliver");
    const chip = (/** @type {number} */ n) => (missing.includes(n) ? badge(parcelOf(order, n)) : badge([icon("check"), parcelOf(order, n), h("span", { class: "unseen" }, t.scanned)], "good"));
    show(list, order.labels.map((_, i) => h("li", null, chip(i + 1))));
    if (!missing.length) reader.rest();
  }, closed);

  const settle = async () => {
    await reader.saved();
    const order = current();
    const missing = unscanned(order, "deliver");
    if (!missing.length) return {};
    if (missing.length < order.labels.length) {
      return (await confirmed(fill(t.some, { n: missing.length }), `${lacking(order, missing)}. ${t.told}`, t.anyway)) ? /** @type {const} */ ({ partial: true }) : undefined;
    }
    if (required) throw new Mistake("", t.required);
    return !expected || (await confirmed(t.none, fill(t.check, { name: recipientOf(order) }), t.anyway)) ? {} : undefined;
  };
  return { element: h("div", { class: "stack door-scans" }, reader.element, list), settle };
}

// The price and ETA of an order as it is typed. Nothing here can keep the order from being created.
import { call, Problem } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { Mistake } from "../../assets/form.js";
import { distance, fromWallClock, money, now, range } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { badge, complain } from "../../assets/ui.js";
import { readPin } from "../place-picker.js";
import { readVehicles } from "./goods.js";

/** @typedef {{id: string, price: number, lines: {load?: number}, distance_m: number, eta?: import("../../assets/types.js").Arrival, expires_at: string}} Quote */

const t = words({
  expected: ["delivery {range}", "entrega {range}", "giao lúc {range}"],
  nobody: ["no driver near", "nadie cerca", "không có tài xế ở gần"],
  load: ["includes {amount} for demand", "incluye {amount} por demanda", "gồm {amount} do đông đơn"],
  failed: ["No estimate just now. The order can still be created.", "Ahora no hay estimación. El pedido se puede crear igualmente.", "Hiện chưa có ước tính. Bạn vẫn tạo được đơn."],
});

const TYPING_MS = 400;
/** So that a device with a wrong clock does not ask without end. */
const SOONEST_RENEWAL_MS = 30_000;

/**
 * What to ask the price of, or nothing while a pin is missing or a field is half typed.
 * @param {Record<string, string>} values
 */
function termsOf(values) {
  const place = (/** @type {string} */ kind) => {
    const [pin, after] = [readPin(values, kind), values[`${kind}.after`]];
    return pin && { ...pin, after: /^20\d\d-/.test(after) ? fromWallClock(after) : undefined };
  };
  try {
    const [pickup, dropoff, parcels] = [place("pickup"), place("dropoff"), Number(values.parcels)];
    return pickup && dropoff && Number.isInteger(parcels) && parcels >= 1 && parcels <= 1000 ? { pickup, dropoff, parcels, size: values.size, vehicles: readVehicles(values), merchant_id: values.merchant_id || undefined } : undefined;
  } catch (error) {
    if (error instanceof Mistake) return undefined;
    throw error;
  }
}

/** @param {Quote} quote With no rate card its price is 0, and is not shown. */
function describe({ price, lines, distance_m: metres, eta }) {
  return [
    h("span", { class: "muted" }, distance(metres), " · ", eta ? fill(t.expected, { range: range(eta) }) : t.nobody),
    lines.load ? badge(fill(t.load, { amount: money(lines.load) }), "warn") : null,
    price > 0 && h("strong", null, money(price)),
  ];
}

/**
 * Keeps a quote current for a form, and shows it in an element.
 * @param {HTMLFormElement} form
 * @param {HTMLElement} element
 * @param {AbortSignal} signal
 * @returns {() => string | undefined} Gives the id of the quote, if it has a price and is for what the form now holds.
 */
export function followQuote(form, element, signal) {
  const terms = () => termsOf(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form))));
  /** @type {{terms?: string, quote?: Quote}} */
  let current = {};
  let timer = 0;

  async function ask() {
    const asked = current;
    try {
      const quote = await call("POST", "/quotes", terms(), { signal });
      if (asked !== current) return;
      show(element, describe((current.quote = quote)));
      timer = window.setTimeout(ask, Math.max(SOONEST_RENEWAL_MS, Date.parse(quote.expires_at) - now() - SOONEST_RENEWAL_MS));
    } catch (error) {
      if (!(error instanceof Problem)) return complain(error);
      if (asked !== current) return;
      current = {};
      show(element, h("span", { class: "muted" }, t.failed));
    }
  }
  const changed = () => {
    const wanted = JSON.stringify(terms());
    if (wanted === current.terms) return;
    clearTimeout(timer);
    current = { terms: wanted };
    show(element);
    if (wanted) timer = window.setTimeout(ask, TYPING_MS);
  };
  for (const type of ["input", "change"]) form.addEventListener(type, changed);
  signal.addEventListener("abort", () => clearTimeout(timer));
  return () => {
    // An order that is sent again must be the same request, so from here on its quote is not replaced.
    clearTimeout(timer);
    current = { ...current };
    return current.quote?.price && current.terms === JSON.stringify(terms()) ? current.quote.id : undefined;
  };
}

/**
 * Creates an order at its quoted price, or at the rate card's if the quote no longer holds.
 * @param {object} order
 * @param {string | undefined} quote
 * @param {string} once
 * @returns {Promise<import("../../assets/types.js").Order>}
 */
export async function createQuoted(order, quote, once) {
  try {
    return await call("POST", "/orders", { ...order, quote_id: quote }, { once });
  } catch (error) {
    if (!(error instanceof Problem && error.code.startsWith("quote_"))) throw error;
    return call("POST", "/orders", order, { once: `${once}-unquoted` }); // the first key keeps its refusal
  }
}

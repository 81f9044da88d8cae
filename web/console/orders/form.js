// The dialog that creates or edits an order.
import { all, call, onlyOnce, Problem } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { checkbox, field, form, input, Mistake, select } from "../../assets/form.js";
import { amountText, fromWallClock, money, orderName, parseAmount, toWallClock } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, LANGUAGES, words } from "../../assets/language.js";
import { complain, dialog, toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { company, isStaff } from "../context.js";
import { placePicker, readPin } from "../place-picker.js";
import { proofField, readProof, readVehicles, sizes, t as goods, vehiclesField } from "./goods.js";
import { createQuoted, followQuote } from "./quote.js";

/** @import { Merchant, Order, Place } from "../../assets/types.js" */
/** @typedef {"pickup" | "dropoff"} Kind */

export const t = words({
  create: ["New order", "Nuevo pedido", "Đơn mới"],
  edit: ["Edit {name}", "Editar {name}", "Sửa {name}"],
  send: ["Create the order", "Crear el pedido", "Tạo đơn"],
  created: ["Order {name} created", "Pedido {name} creado", "Đã tạo đơn {name}"],
  sender: ["Sender", "Remitente", "Người gửi"],
  recipient: ["Recipient", "Destinatario", "Người nhận"],
  usualLanguage: ["The company's", "El de la empresa", "Theo công ty"],
  ready: ["Ready at", "Listo a las", "Sẵn sàng lúc"],
  after: ["Not before", "No antes de", "Không trước"],
  before: ["No later than", "No después de", "Không muộn hơn"],
  notes: ["Notes for the driver", "Notas para el repartidor", "Ghi chú cho tài xế"],
  extra: ["Extra minutes at the door", "Minutos extra en la puerta", "Số phút thêm tại cửa"],
  more: ["Times and notes", "Horario y notas", "Thời gian và ghi chú"],
  reference: ["Reference", "Referencia", "Mã đơn"],
  cash: ["Cash to collect", "Efectivo a cobrar", "Tiền mặt cần thu"],
  parcels: ["Parcels", "Bultos", "Số kiện"],
  auto: ["Offer it to drivers automatically", "Ofrecerlo a los repartidores automáticamente", "Tự động mời tài xế"],
  amount: ["Write an amount such as {example}.", "Escribe un importe como {example}.", "Hãy nhập số tiền, ví dụ {example}."],
  noMerchant: ["None", "Ninguno", "Không có"],
  kilos: ["Write the kilograms, such as 2.5.", "Escribe los kilos, como 2,5.", "Hãy nhập số kilôgam, ví dụ 2,5."],
  nowhere: ["Give an address, or place the pin.", "Escribe una dirección o ubícala en el mapa.", "Hãy nhập địa chỉ hoặc đặt ghim."],
});

/**
 * @param {Kind} kind
 * @param {Place} place
 * @param {AbortSignal} signal
 */
function placeFields(kind, place, signal) {
  const text = (/** @type {"name" | "phone" | "email" | "notes"} */ name, /** @type {object} */ props) => input(`${kind}.${name}`, { value: place[name] ?? "", ...props });
  const moment = (/** @type {"after" | "before"} */ name) => input(`${kind}.${name}`, { type: "datetime-local", value: place[name] ? toWallClock(place[name]) : "" });
  return h(
    "fieldset",
    { class: `place ${kind}` },
    h("legend", null, icon(kind === "pickup" ? "shop" : "home"), common[kind]),
    placePicker({ name: kind, label: common.address, kind, place, signal }),
    h("div", { class: "columns" }, field(kind === "pickup" ? t.sender : t.recipient, text("name", { maxlength: 200 })), field(common.phone, text("phone", { type: "tel", maxlength: 40 }))),
    kind === "dropoff" && h("div", { class: "columns" }, field(common.email, text("email", { inputmode: "email", maxlength: 200 })), field(common.language, select("dropoff.language", { "": t.usualLanguage, ...LANGUAGES }, place.language ?? ""))),
    h(
      "details",
      { open: Boolean(place.after || place.before || place.notes || place.extra_time_s) },
      h("summary", null, t.more),
      h(
        "div",
        { class: "stack" },
        h("div", { class: "columns" }, field(kind === "pickup" ? t.ready : t.after, moment("after")), field(t.before, moment("before"))),
        field(t.notes, text("notes", { maxlength: 1000 })),
        field(t.extra, input(`${kind}.extra_time_s`, { type: "number", min: 0, max: 240, step: "any", value: place.extra_time_s ? Number((place.extra_time_s / 60).toFixed(2)) : "" })),
      ),
    ),
  );
}

/**
 * Reads a typed amount, of which none is 0.
 * @param {Record<string, string>} values
 * @param {string} name
 */
export function readAmount(values, name) {
  const amount = values[name].trim() ? parseAmount(values[name]) : 0;
  if (Number.isNaN(amount)) throw new Mistake(name, fill(t.amount, { example: amountText(1250) }));
  return amount;
}

/**
 * @param {Record<string, string>} values
 * @param {Kind} kind
 * @returns {Place}
 */
function readPlace(values, kind) {
  const text = (/** @type {string} */ name) => values[`${kind}.${name}`]?.trim() || undefined;
  const moment = (/** @type {string} */ name) => text(name) && fromWallClock(values[`${kind}.${name}`]);
  // The server finds a pin that came from the address again, and then knows that it did.
  const pin = text("origin") === "found" && text("address") ? undefined : readPin(values, kind);
  if (!pin && !text("address")) throw new Mistake(`${kind}.address`, t.nowhere);
  const extra = Math.round(Number(text("extra_time_s")) * 60) || undefined;
  return { address: text("address"), lat: pin?.lat, lon: pin?.lon, name: text("name"), phone: text("phone"), email: text("email"), language: text("language"), notes: text("notes"), after: moment("after"), before: moment("before"), extra_time_s: extra };
}

/**
 * Reads kilograms into grams, of which none is 0.
 * @param {Record<string, string>} values
 * @param {string} name
 */
export function readWeight(values, name) {
  const text = values[name].trim();
  if (!/^\d*([.,]\d{1,3})?$/.test(text)) throw new Mistake(name, t.kilos);
  return Math.round(Number(text.replace(",", ".")) * 1000);
}

/** @param {Record<string, string>} values */
function readOrder(values) {
  const places = { pickup: readPlace(values, "pickup"), dropoff: readPlace(values, "dropoff") };
  const load = { parcels: Number(values.parcels), weight_g: readWeight(values, "weight_g"), size: values.size, vehicles: readVehicles(values) };
  return { ...places, ...load, reference: values.reference.trim(), cash_due: readAmount(values, "cash_due"), proof: readProof(values), dispatch: values.auto ? "auto" : "manual" };
}

/**
 * What differs between two readings of the form, with null for what was emptied. A list is one value.
 * @param {Record<string, any>} was
 * @param {Record<string, any>} is
 * @returns {Record<string, any>}
 */
function changes(was, is) {
  const changed = Object.entries(is).flatMap(([name, value]) => {
    if (Array.isArray(value)) return String(value) === String(was[name]) ? [] : [[name, value]];
    const change = typeof value === "object" ? changes(was[name], value) : (value ?? null);
    return value === was[name] || (typeof value === "object" && Object.keys(change).length === 0) ? [] : [[name, change]];
  });
  return Object.fromEntries(changed);
}

/**
 * An order's version grows with each offer, so an edit is sent again as long as nobody else has changed what the form shows.
 * @param {Order} order
 * @param {object} changed
 */
async function save(order, changed) {
  const content = (/** @type {Order} */ o) => JSON.stringify([o.reference, o.pickup, o.dropoff, o.cash_due, o.parcels, o.weight_g, o.size, o.vehicles, o.proof, o.dispatch]);
  try {
    return await call("PATCH", `/orders/${order.id}`, { version: order.version, ...changed });
  } catch (error) {
    const latest = error instanceof Problem && error.code === "version_mismatch" && (await call("GET", `/orders/${order.id}`));
    if (!latest || content(latest) !== content(order)) throw error;
    return call("PATCH", `/orders/${order.id}`, { version: latest.version, ...changed });
  }
}

/** @type {Place | undefined} Orders come in runs from one shop. */
let lastPickup;
/** @type {Merchant | undefined} */
let lastMerchant;

/**
 * The form opens at once, and the list comes a moment later.
 * @param {Merchant | undefined} first
 * @param {(merchant: Merchant | undefined) => void} choose
 * @param {AbortSignal} signal
 */
function merchantField(first, choose, signal) {
  const control = select("merchant_id", { "": t.noMerchant, ...(first && { [first.id]: first.name }) }, first?.id ?? "");
  const offer = (/** @type {Merchant[]} */ merchants) => {
    const chosen = control.value;
    control.length = 1;
    control.append(...merchants.sort((a, b) => a.name.localeCompare(b.name)).map(({ id, name }) => h("option", { value: id }, name)));
    control.value = chosen;
    control.onchange = () => choose(merchants.find(({ id }) => id === control.value));
  };
  all("/merchants", { signal }).then(offer, complain);
  return h("div", { class: "merchant-field" }, field(common.merchant, control));
}

/** @param {Merchant | undefined} merchant */
const pickupOf = (merchant) => merchant?.pickup && { name: merchant.name, ...merchant.pickup };

/**
 * @param {Order | undefined} order Nothing, for a new one.
 * @param {(order: Order) => void} [done]
 */
export async function orderDialog(order, done) {
  /** @type {Merchant | undefined} */
  let merchant = order ? undefined : isStaff ? lastMerchant : await call("GET", "/merchants/me");
  const closing = new AbortController();
  const send = onlyOnce();
  const element = dialog(
    order ? fill(t.edit, { name: orderName(order) }) : t.create,
    (close) => {
      const submit = async (/** @type {Record<string, string>} */ values) => {
        const typed = readOrder(values);
        const [remember, approximate] = ["placed", "rough"].map((origin) => ["pickup", "dropoff"].filter((kind) => values[`${kind}.origin`] === origin));
        const saved = order ? await save(order, { ...changes(readOrder(atFirst), typed), approximate }) : await send((once) => createQuoted({ ...typed, remember, merchant_id: merchant?.id }, quoteID?.(), once));
        if (!order) [lastPickup, lastMerchant] = [{ ...saved.pickup, after: undefined, before: undefined }, merchant];
        toast(order ? common.saved : fill(t.created, { name: orderName(saved) }) + (saved.price ? ` · ${money(saved.price)}` : ""));
        close();
        done?.(saved);
      };
      const quote = h("p", { class: "quote", role: "status" });
      const start = order?.pickup ?? (isStaff ? (lastPickup ?? company.depot) : (pickupOf(merchant) ?? lastPickup));
      let replacing = new AbortController();
      const pickupFields = (/** @type {Place | undefined} */ place) => placeFields("pickup", place ?? {}, AbortSignal.any([closing.signal, replacing.signal]));
      let [pickup, proof] = [pickupFields(start), proofField((order ?? merchant)?.proof)];
      const choose = (/** @type {Merchant | undefined} */ chosen) => {
        // What was typed stays, unless this merchant or the last one brings an address.
        if (chosen?.pickup || merchant?.pickup) {
          replacing.abort();
          replacing = new AbortController();
          pickup.replaceWith((pickup = pickupFields(pickupOf(chosen) ?? company.depot)));
        }
        proof.replaceWith((proof = proofField((merchant = chosen)?.proof)));
      };
      const fields = form(
        { verb: order ? common.save : t.send, submit, cancel: close },
        isStaff && !order && merchantField(merchant, choose, closing.signal),
        h("div", { class: "places" }, pickup, placeFields("dropoff", order?.dropoff ?? {}, closing.signal)),
        h(
          "div",
          { class: "columns goods" },
          field(t.reference, input("reference", { value: order?.reference ?? "", maxlength: 200 })),
          field(`${t.cash} (${company.currency})`, input("cash_due", { inputmode: "decimal", value: order?.cash_due ? amountText(order.cash_due) : "" })),
          field(t.parcels, input("parcels", { type: "number", min: 1, max: 1000, required: true, value: order?.parcels ?? 1 })),
          field(`${goods.weight} (kg)`, input("weight_g", { inputmode: "decimal", value: order?.weight_g ? order.weight_g / 1000 : "" })),
          field(goods.size, select("size", sizes, order?.size ?? "small")),
          vehiclesField(order?.vehicles),
        ),
        proof,
      );
      fields.querySelector(".actions")?.prepend(checkbox("auto", t.auto, order?.dispatch !== "manual"), quote);
      const quoteID = order ? undefined : followQuote(fields, quote, closing.signal);
      const atFirst = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(fields)));
      return fields;
    },
    "wide",
  );
  element.addEventListener("close", () => closing.abort());
  const addresses = [.../** @type {NodeListOf<HTMLInputElement>} */ (element.querySelectorAll("[role=combobox]"))];
  addresses.find((address, i) => (order ? [order.pickup, order.dropoff][i].lat === undefined : !address.value))?.focus();
}

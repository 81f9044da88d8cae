// What the labels on an order's parcels say.
import { day, orderName } from "./format.js";
import { fill, locale, words } from "./language.js";

/** @import { Order, ScanStep } from "./types.js" */

const t = words({
  of: ["{parcel} of {all}", "{parcel} de {all}", "{parcel}/{all}"],
  lacks: ["Missing: parcel {which} of {all}|Missing: parcels {which} of {all}", "Falta el bulto {which} de {all}|Faltan los bultos {which} de {all}", "Thiếu kiện {which} trong {all} kiện"],
  again: ["Another attempt on {day}", "Nuevo intento el {day}", "Giao lại vào {day}"],
  back: ["Goes back to the sender", "Se devuelve al remitente", "Trả lại người gửi"],
});

export const BARCODE_DIGITS = 14;

/** @param {string} text */
export const isBarcode = (text) => text.length === BARCODE_DIGITS && /^\d+$/.test(text);

/**
 * The numbers of the parcels that have yet to be scanned at a step.
 * @param {Order} order
 * @param {ScanStep} step
 */
export const unscanned = (order, step) => order.labels.flatMap(({ scan }, i) => (scan === step ? [] : i + 1));

/** @param {Order} order */
export const recipientOf = (order) => order.dropoff.name || orderName(order);

/** @type {(order: Order, parcel: number) => string} */
export const parcelOf = (order, parcel) => fill(t.of, { parcel, all: order.parcels });

const list = new Intl.ListFormat(locale);

/** @type {(order: Order, missing: number[]) => string} */
export const lacking = (order, missing) => fill(t.lacks, { n: missing.length, which: list.format(missing.map(String)), all: order.parcels });

/**
 * What is to happen to an order that could not be delivered, if that has been decided.
 * @param {Order} order
 */
export const destiny = ({ returning, next_attempt_on: date }) => (returning ? t.back : date ? fill(t.again, { day: day(date) }) : "");

// Times are shown in the company's time zone and judged by the server's clock, whatever the device's are.
import { locale } from "./language.js";

/** @typedef {string | number} Instant RFC 3339, or milliseconds. */

let timeZone = "UTC";
let currency = "EUR";
let decimals = 2;
let skew = 0;

/** @type {Map<string, Intl.DateTimeFormat | Intl.NumberFormat>} Making one costs a hundred times using it. */
const formats = new Map();

/** @param {{timezone: string, currency: string, currency_decimals: number}} company */
export function useCompany(company) {
  ({ timezone: timeZone, currency, currency_decimals: decimals } = company);
  formats.clear();
}

/** @param {string} serverTime What the server has just said its time is. */
export function setClock(serverTime) {
  skew = Date.parse(serverTime) - Date.now();
}

/** The server's time, in milliseconds. */
export function now() {
  return Date.now() + skew;
}

/**
 * @param {Intl.DateTimeFormatOptions} options
 * @param {string} [tag]
 */
function dates(options, tag = locale) {
  const key = tag + JSON.stringify(options);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(tag, { timeZone, ...options }));
  return /** @type {Intl.DateTimeFormat} */ (formats.get(key));
}

/** @param {Intl.NumberFormatOptions} options */
function numbers(options) {
  const key = JSON.stringify(options);
  if (!formats.has(key)) formats.set(key, new Intl.NumberFormat(locale, options));
  return /** @type {Intl.NumberFormat} */ (formats.get(key));
}

/** @param {Instant} at */
export const time = (at) => dates({ timeStyle: "short" }).format(new Date(at));

/** @param {Instant} at */
export const date = (at) => dates({ dateStyle: "medium" }).format(new Date(at));

/** @param {string} text A day of the calendar, as YYYY-MM-DD. */
export const day = (text) => dates({ weekday: "short", day: "numeric", month: "short", timeZone: "UTC" }).format(new Date(text));

/** @param {Instant} at */
export const dateTime = (at) => dates({ dateStyle: "medium", timeStyle: "short" }).format(new Date(at));

/** @param {Instant} at */
export const exactTime = (at) => dates({ dateStyle: "medium", timeStyle: "medium" }).format(new Date(at));

/**
 * The time, with the day unless it is today.
 * @param {Instant} at
 */
export function when(at) {
  return date(at) === date(now()) ? time(at) : dates({ day: "numeric", month: "short", hour: "numeric", minute: "2-digit" }).format(new Date(at));
}

/** @param {{earliest: Instant, latest: Instant}} arrival */
export function range({ earliest, latest }) {
  return time(earliest) === time(latest) ? when(latest) : `${when(earliest)}–${time(latest)}`;
}

/**
 * @param {string} name
 * @param {number} value
 */
const unit = (name, value) => numbers({ style: "unit", unit: name, maximumFractionDigits: 1 }).format(value);

/**
 * @param {number} seconds
 * @param {{days?: boolean}} [options] Hours of work are not counted in days.
 */
export function duration(seconds, { days = true } = {}) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 59.5) return unit("second", Math.round(Math.max(0, seconds)));
  if (minutes < 60) return unit("minute", minutes);
  if (days && minutes >= 48 * 60) return unit("day", Math.floor(minutes / 1440));
  return unit("hour", Math.floor(minutes / 60)) + (minutes % 60 ? ` ${unit("minute", minutes % 60)}` : "");
}

const relative = new Intl.RelativeTimeFormat(locale, { numeric: "auto", style: "short" });

/** @param {Instant} at */
export function ago(at) {
  const seconds = Math.max(0, (now() - new Date(at).getTime()) / 1000);
  if (seconds < 60) return relative.format(-Math.floor(seconds / 10) * 10, "second");
  if (seconds < 3600) return relative.format(-Math.floor(seconds / 60), "minute");
  return seconds < 86400 ? relative.format(-Math.floor(seconds / 3600), "hour") : date(at);
}

/** @param {number} metres */
export const distance = (metres) => (metres < 995 ? unit("meter", Math.round(metres / 10) * 10) : unit("kilometer", metres / 1000));

/** @param {number} grams */
export const weight = (grams) => numbers({ style: "unit", unit: "kilogram", maximumFractionDigits: 3 }).format(grams / 1000);

/** @param {number} value */
export const number = (value) => numbers({ maximumFractionDigits: 1 }).format(value);

/** @param {number} minor An amount in the currency's minor unit. */
export const money = (minor) => numbers({ style: "currency", currency, minimumFractionDigits: decimals, maximumFractionDigits: decimals }).format(minor / 10 ** decimals);

/**
 * An amount as it is typed in a field.
 * @param {number} minor
 */
export const amountText = (minor) => numbers({ minimumFractionDigits: decimals, useGrouping: false }).format(minor / 10 ** decimals);

/**
 * Reads a typed amount into minor units, or NaN. A comma or a point is decimal if few enough digits follow it, and else groups thousands.
 * @param {string} text
 */
export function parseAmount(text) {
  const parts = new RegExp(`^(\\d*|[1-9]\\d{0,2}(?:[., ]\\d{3})+)(?:[.,](\\d{0,${decimals}}))?$`).exec(text.replace(/\p{Sc}/gu, "").trim());
  return parts && /\d/.test(text) ? Number(parts[1].replace(/\D/g, "") + (parts[2] ?? "").padEnd(decimals, "0")) : NaN;
}

/**
 * The company's wall clock, as a datetime-local field holds it.
 * @param {Instant} at
 */
export function toWallClock(at) {
  return dates({ dateStyle: "short", timeStyle: "short" }, "sv-SE").format(new Date(at)).replace(" ", "T");
}

/**
 * The instant, as RFC 3339, when the company's wall clock shows a time such as 2027-03-15T14:00.
 * @param {string} text
 */
export function fromWallClock(text) {
  const wall = Date.parse(`${text.slice(0, 16)}Z`);
  const corrected = (/** @type {number} */ guess) => guess + wall - Date.parse(`${toWallClock(guess)}Z`);
  return new Date(corrected(corrected(wall))).toISOString(); // twice, in case the clocks change in between
}

/**
 * What an order is called: its reference, or the end of its id.
 * @param {{id: string, reference: string}} order
 */
export const orderName = (order) => order.reference || `#${order.id.slice(-6).toUpperCase()}`;

/** @param {import("./types.js").Place} place */
export const placeLine = (place) => place.address || (place.lat === undefined ? "" : `${place.lat.toFixed(5)}, ${place.lon?.toFixed(5)}`);

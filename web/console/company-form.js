// The company's own particulars, for the first set-up and for the settings.
import { call } from "../assets/api.js";
import { h } from "../assets/dom.js";
import { field, input, select } from "../assets/form.js";
import { locale, words } from "../assets/language.js";
import { company, refreshCompany } from "./context.js";
import { placePicker, readPin } from "./place-picker.js";

const t = words({
  name: ["Company name", "Nombre de la empresa", "Tên công ty"],
  timezone: ["Time zone", "Zona horaria", "Múi giờ"],
  country: ["Country", "País", "Quốc gia"],
  currency: ["Currency", "Moneda", "Tiền tệ"],
  depot: ["Depot address (optional)", "Dirección del almacén (opcional)", "Địa chỉ kho (không bắt buộc)"],
});

/**
 * @param {string[]} codes
 * @param {Intl.DisplayNamesType} type
 */
function named(codes, type) {
  const names = new Intl.DisplayNames(locale, { type, fallback: "none" });
  const known = codes.flatMap((code) => (names.of(code) ? [[code, type === "currency" ? `${code} · ${names.of(code)}` : `${names.of(code)}`]] : []));
  return Object.fromEntries(known.sort((a, b) => a[1].localeCompare(b[1], locale)));
}

/** Browsers list no countries, but name each that exists. */
function countries() {
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  const current = (/** @type {string} */ code) => new Intl.Locale(`und-${code}`).region === code && !/^(EU|EZ|UN|QO|XA|XB|ZZ)$/.test(code);
  return named(letters.flatMap((a) => letters.map((b) => a + b)).filter(current), "region");
}

/**
 * @param {AbortSignal} signal
 * @param {boolean} [guess] Whether to start from this browser's time zone.
 */
export function companyFields(signal, guess = false) {
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const timezone = guess && own.includes("/") ? own : company.timezone;
  const zones = [...new Set([...Intl.supportedValuesOf("timeZone"), timezone])].sort();
  return [
    field(t.name, input("company_name", { required: true, maxlength: 200, value: company.name, autocomplete: "organization" })),
    field(t.timezone, select("timezone", Object.fromEntries(zones.map((zone) => [zone, zone.replaceAll("_", " ")])), timezone)),
    h(
      "div",
      { class: "columns" },
      field(t.country, select("country", countries(), company.country)),
      field(t.currency, select("currency", named(Intl.supportedValuesOf("currency"), "currency"), company.currency)),
    ),
    placePicker({ name: "depot", label: t.depot, kind: "pickup", place: company.depot ?? {}, signal }),
  ];
}

/** @param {Record<string, string>} values Of a form that holds companyFields. */
export async function saveCompany(values) {
  const { company_name, timezone, country, currency } = values;
  const [address, pin] = [values["depot.address"], readPin(values, "depot")];
  const depot = address || pin ? { ...company.depot, located_by: undefined, address, lat: pin?.lat, lon: pin?.lon } : null;
  await call("PATCH", "/settings", { company_name, timezone, country, currency, depot });
  await refreshCompany();
}

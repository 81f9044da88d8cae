// Each module keeps its own words, with the three languages side by side.

/** The order of the translations in every catalogue. */
export const LANGUAGES = { en: "English", es: "Español", vi: "Tiếng Việt" };
const CODES = Object.keys(LANGUAGES);

/** A page that the server has worded names its language. */
export const language =
  [document.documentElement.dataset.worded, localStorage.getItem("language"), ...navigator.languages].map((tag) => tag?.slice(0, 2) ?? "").find((code) => CODES.includes(code)) ?? "en";

/** The browser's own variety of the language, for dates and numbers. */
export const locale = navigator.languages.find((tag) => tag.startsWith(`${language}-`)) ?? (language === "en" ? "en-GB" : language);

document.documentElement.lang = language;

/** @param {string} code */
export function switchLanguage(code) {
  localStorage.setItem("language", code);
  location.reload();
}

/**
 * @template {string} Name
 * @param {Record<Name, [english: string, spanish: string, vietnamese: string]>} catalogue
 * @returns {Record<Name, string>}
 */
export function words(catalogue) {
  const entries = Object.entries(catalogue).map(([name, texts]) => [name, texts[CODES.indexOf(language)]]);
  return Object.fromEntries(entries);
}

/**
 * Puts values in place of each {name}. Text such as "{n} order|{n} orders" is chosen by n.
 * @param {string} text
 * @param {Record<string, string | number>} values
 */
export function fill(text, values) {
  const [one, other = one] = text.split("|");
  return (values.n === 1 ? one : other).replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(locale));
}

/**
 * The word for one of the API's own, or that itself if it is new.
 * @param {Record<string, string>} known
 * @param {string} name
 */
export function wordFor(known, name) {
  return Object.hasOwn(known, name) ? known[name] : name;
}

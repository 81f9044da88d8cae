// What the office pages are put together from.
import { Problem } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { icon } from "../../assets/icons.js";
import { complain, load } from "../../assets/ui.js";

/** @import { Child } from "../../assets/dom.js" */
/** @import { IconName } from "../../assets/icons.js" */

/**
 * A titled part of a page, with any actions beside its title.
 * @param {{title: string, text?: Child, actions?: Child, card?: boolean}} head
 * @param {...Child} content
 */
export function section({ title, text, actions, card = true }, ...content) {
  const words = h("div", { class: "stack tight" }, h("h2", null, title), text && h("p", { class: "muted" }, text));
  return h("section", { class: `stack office-section ${card ? "card" : ""}` }, h("header", null, words, actions && h("div", { class: "row wrap" }, actions)), ...content);
}

/**
 * @param {string} tone Good, warn, bad or nothing.
 * @param {IconName} name
 * @param {...Child} text
 */
export const notice = (tone, name, ...text) => h("div", { class: `notice ${tone}` }, icon(name), h("div", { class: "grow stack tight" }, ...text));

/** @param {[label: string, value: Child, note?: Child][]} items */
export function figures(items) {
  return h("dl", { class: "office-figures" }, items.map(([label, value, note]) => h("div", null, h("dt", null, label), h("dd", null, h("strong", null, value), note && h("span", { class: "hint" }, note)))));
}

/**
 * A cell with a quieter second line.
 * @param {Child} first
 * @param {Child} second
 */
export const twoLines = (first, second) => h("div", { class: "office-lines" }, h("div", null, first), second && h("div", { class: "hint" }, second));

/**
 * Lets each row of a table become a card on a phone, with its headings beside its cells.
 * @param {HTMLElement} table
 */
export function stacking(table) {
  const headings = [...table.querySelectorAll("thead tr > *")].map((cell) => cell.textContent ?? "");
  for (const cell of table.querySelectorAll("tbody td")) cell.setAttribute("data-heading", headings[/** @type {HTMLTableCellElement} */ (cell).cellIndex]);
  table.classList.add("office-table");
  return table;
}

/** @param {string} text */
const plain = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("đ", "d");

/**
 * A search field, and a test of whether a text has each of its words, whatever their case and accents.
 * @param {string} label
 * @param {() => void} onInput
 */
export function searchBox(label, onInput) {
  const field = h("input", { type: "search", "aria-label": label, placeholder: label, autocomplete: "off", oninput: onInput });
  const matches = (/** @type {string} */ text) => plain(field.value).split(/\s+/).every((word) => plain(text).includes(word));
  return { element: h("div", { class: "search office-search" }, icon("search"), field), field, matches };
}

/**
 * Replaces what an element holds, and leaves the keyboard where it was.
 * @param {HTMLElement} element
 * @param {...Child} content
 */
export function redraw(element, ...content) {
  const stops = () => /** @type {HTMLElement[]} */ ([...element.querySelectorAll("a[href], button, input, select, summary, [tabindex='0']")]);
  const at = stops().indexOf(/** @type {HTMLElement} */ (document.activeElement));
  show(element, ...content);
  if (at >= 0) (stops()[at] ?? stops().at(-1))?.focus({ preventScroll: true });
}

/**
 * A part of a page that reads its own data, and reads it again when told that it has changed.
 * @param {(refresh: () => Promise<void>) => Promise<Child>} build
 */
export async function refreshable(build) {
  const element = h("div", { class: "stack" });
  const refresh = async () => redraw(element, await build(refresh));
  await load(element, () => build(refresh));
  return { element, refresh };
}

/**
 * Repeats some reading while the page is in view. One that fails leaves what is shown until the next.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 * @param {() => Promise<unknown>} read
 */
export async function poll(milliseconds, signal, read) {
  while (await pause(milliseconds, signal)) {
    if (!document.hidden) await read().catch((error) => error instanceof Problem || complain(error));
  }
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>} Whether the reader is still on the page.
 */
export const pause = (milliseconds, signal) => new Promise((resolve) => setTimeout(() => resolve(!signal.aborted), milliseconds));

/**
 * One of the server's own remarks, which are in English.
 * @param {string} text
 */
export const english = (text) => h("span", { lang: "en" }, text.charAt(0).toUpperCase() + text.slice(1));

/**
 * A few buttons, of which one is pressed.
 * @template {string} Value
 * @param {string} label
 * @param {Record<Value, string>} choices The first is pressed to begin with.
 * @param {(value: Value) => void} onChoice
 */
export function choice(label, choices, onChoice) {
  const values = /** @type {Value[]} */ (Object.keys(choices));
  const press = (/** @type {number} */ chosen) => {
    buttons.forEach((one, i) => (one.ariaPressed = String(i === chosen)));
    onChoice(values[chosen]);
  };
  const buttons = values.map((value, i) => h("button", { type: "button", "aria-pressed": i === 0, onclick: () => press(i) }, choices[value]));
  return h("div", { class: "office-choice", role: "group", "aria-label": label }, buttons);
}

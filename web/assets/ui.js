// The controls that every page shares. base.css and controls.css style them.
import { Problem } from "./api.js";
import { h, show } from "./dom.js";
import { icon } from "./icons.js";
import { LANGUAGES, language, switchLanguage } from "./language.js";
import "./theme.js";
import { common, states } from "./vocabulary.js";

/** @import { Child, Props } from "./dom.js" */
/** @import { IconName } from "./icons.js" */

const toasts = h("div", { class: "toasts", role: "status", popover: "manual" });
document.body.append(toasts);

/**
 * @param {string} text
 * @param {"good" | "bad"} [tone]
 */
export function toast(text, tone = "good") {
  const note = h("p", { class: `toast ${tone}` }, icon(tone === "good" ? "check" : "alert"), text);
  toasts.append(note);
  toasts.togglePopover(false); // shown anew, it lies above a dialog that has opened since
  toasts.togglePopover(true);
  setTimeout(() => note.remove(), tone === "good" ? 3500 : 8000);
}

/**
 * Tells of a refusal. Any other error is a fault of the page's, and is thrown on.
 * @param {unknown} error
 */
export function complain(error) {
  if (error instanceof Problem) toast(error.message, "bad");
  else if (!(error instanceof DOMException && error.name === "AbortError")) throw error;
}

/**
 * A button that ignores clicks while its action runs, and tells of a refusal.
 * @param {Child} label With only an icon, give `title` in the options.
 * @param {() => unknown} action
 * @param {Props & {kind?: string, icon?: IconName}} [options] Kinds are primary, danger, quiet and small.
 */
export function button(label, action, { kind = "", icon: name, ...props } = {}) {
  const element = h("button", { type: "button", class: `button ${kind} ${label ? "" : "bare"}`, "aria-label": label ? null : props.title, ...props }, name && icon(name), label);
  element.onclick = () => busy(element, action).catch(complain);
  return element;
}

/**
 * Marks an element as busy rather than disabled, which would take the focus from it.
 * @param {HTMLElement} element
 * @param {() => unknown} work
 */
export async function busy(element, work) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await work();
  } finally {
    element.ariaBusy = null;
  }
}

/**
 * @param {Child} text
 * @param {string} [tone] A state, or good, warn or bad.
 */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

/** @param {import("./types.js").State} state */
export const stateBadge = (state) => badge(states[state], state);

/**
 * @param {IconName} name
 * @param {string} title
 * @param {Child} [text]
 * @param {Child} [action]
 */
export function empty(name, title, text, action) {
  return h("div", { class: "empty" }, h("span", { class: "empty-icon" }, icon(name)), h("p", { class: "empty-title" }, title), text && h("p", null, text), action);
}

/**
 * Shows in an element what build makes, or why it could not, with a way to try again.
 * @param {Element} element
 * @param {() => Promise<Child>} build
 */
export async function load(element, build) {
  if (!element.firstChild) show(element, h("p", { class: "loading" }, common.loading));
  try {
    show(element, await build());
  } catch (error) {
    if (error instanceof Problem) show(element, empty("alert", common.failed, error.message, button(common.retry, () => load(element, build))));
    else complain(error);
  }
}

/**
 * Opens a modal dialog, which is removed when it closes.
 * @param {string} title
 * @param {(close: () => void) => Child} content
 * @param {string} [size] "roomy", "wide", or nothing.
 */
export function dialog(title, content, size = "") {
  const element = h("dialog", { class: size, "aria-label": title, onclose: () => element.remove() });
  const close = () => element.close();
  show(element, h("h2", null, title), h("div", { class: "dialog-body" }, content(close)), button("", close, { icon: "close", title: common.close, kind: "quiet dialog-close" }));
  document.body.append(element);
  element.showModal();
  return element;
}

/**
 * Asks before something that cannot be taken back.
 * @param {string} title
 * @param {Child} text
 * @param {string} verb
 * @returns {Promise<boolean>}
 */
export function confirmed(title, text, verb) {
  return new Promise((resolve) => {
    dialog(title, (close) => [
      h("p", null, text),
      h("div", { class: "actions" }, button(common.cancel, close), button(verb, () => (resolve(true), close()), { kind: "danger" })),
    ]).addEventListener("close", () => resolve(false));
  });
}

/**
 * Text to be passed on, such as a link or a key.
 * @param {string} label
 * @param {string} text
 */
export function copyable(label, text) {
  const field = h("input", { readonly: true, value: text, "aria-label": label, class: "mono", onfocus: () => field.select() });
  const copy = async () => {
    field.select(); // which is all that a page served over plain HTTP may do
    await navigator.clipboard?.writeText(text).then(() => toast(common.copied), () => {});
  };
  return h("div", { class: "row" }, field, button(common.copy, copy, { icon: "copy" }));
}

/**
 * @param {string} label
 * @param {Child[]} headings
 * @param {Child[][]} rows
 */
export function table(label, headings, rows) {
  const head = h("tr", null, headings.map((heading) => h(heading ? "th" : "td", null, heading)));
  const body = rows.map((cells) => h("tr", null, cells.map((cell) => h("td", null, cell))));
  return h("div", { class: "table", role: "region", "aria-label": label, tabindex: 0 }, h("table", null, h("thead", null, head), h("tbody", null, body)));
}

export function languageSwitch() {
  const choices = Object.entries(LANGUAGES).map(([code, name]) => h("option", { value: code, lang: code }, name));
  const select = h("select", { "aria-label": common.language, value: language, onchange: () => switchLanguage(select.value) }, choices);
  return select;
}

export function themeSwitch() {
  const choices = /** @type {const} */ (["system", "light", "dark"]).map((theme) => h("option", { value: theme }, common[theme]));
  const select = h("select", { "aria-label": common.theme, value: document.documentElement.dataset.theme }, choices);
  select.onchange = () => {
    localStorage.setItem("theme", (document.documentElement.dataset.theme = select.value));
    dispatchEvent(new Event("themechange"));
  };
  return select;
}

export { isDark } from "./theme.js";

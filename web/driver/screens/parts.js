// Pieces that several of the driver's screens are made of.
import { h, show } from "../../assets/dom.js";
import { when } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { button, dialog } from "../../assets/ui.js";

/** @import { Child } from "../../assets/dom.js" */
/** @import { IconName } from "../../assets/icons.js" */
/** @import { Place } from "../../assets/types.js" */

const t = words({
  from: ["From {time}", "Desde las {time}", "Từ {time}"],
  by: ["By {time}", "Antes de las {time}", "Trước {time}"],
});

const SETTLE_MS = 350;

/**
 * A dialog that rises from the bottom, within reach of a thumb. Its title takes the focus, so no keyboard pops up.
 * @param {string} title
 * @param {(close: () => void) => Child} content
 */
export function sheet(title, content) {
  const element = dialog(title, content);
  const heading = /** @type {HTMLElement} */ (element.firstElementChild);
  heading.tabIndex = -1;
  heading.focus();
  element.scrollTop = 0;
  return element;
}

/**
 * A sheet for content that works for as long as it is open.
 * @param {string} title
 * @param {(close: () => void, closed: AbortSignal) => Child} content
 */
export function liveSheet(title, content) {
  const closed = new AbortController();
  const element = sheet(title, (close) => content(close, closed.signal));
  element.addEventListener("close", () => closed.abort());
  return element;
}

/**
 * Makes buttons that have just appeared deaf for a moment, or a tap meant for what was there before would land on them.
 * @param {Element} element
 */
export function settle(element) {
  for (const control of element.querySelectorAll("button")) {
    const deaf = new AbortController();
    control.ariaDisabled = "true";
    control.addEventListener("click", (event) => event.stopImmediatePropagation(), { capture: true, signal: deaf.signal });
    setTimeout(() => ((control.ariaDisabled = null), deaf.abort()), SETTLE_MS);
  }
}

/**
 * Returns a function that redraws an element, but only if it would look different or is about something else. Focus stays in its place.
 * @param {HTMLElement} element
 * @returns {(content: Child, subject?: string) => boolean}
 */
export function region(element) {
  let [drawn, about] = [h("div"), ""];
  const controls = () => [.../** @type {NodeListOf<HTMLElement>} */ (element.querySelectorAll("button, a, summary"))];
  return (content, subject = "") => {
    const fresh = h("div", null, content);
    if (subject === about && fresh.isEqualNode(drawn)) return false;
    [drawn, about] = [/** @type {HTMLDivElement} */ (fresh.cloneNode(true)), subject];
    const focused = controls().findIndex((control) => control === document.activeElement);
    show(element, [...fresh.childNodes]);
    if (focused >= 0) (controls()[focused] ?? controls().at(-1))?.focus({ preventScroll: true });
    return true;
  };
}

/**
 * @param {string} tone
 * @param {IconName} name
 * @param {Child} text
 * @param {Child} [action]
 */
export const notice = (tone, name, text, action) => h("div", { class: `notice ${tone}` }, icon(name), h("div", { class: "grow" }, text), action);

/**
 * @param {IconName} name
 * @param {Child} text
 * @param {string} [kind]
 */
export const fact = (name, text, kind = "") => h("li", { class: `fact ${kind}` }, icon(name), h("span", null, text));

/**
 * A wide button with a line that says what it does.
 * @param {IconName} name
 * @param {string} label
 * @param {string} text
 * @param {() => unknown} action
 */
export function choice(name, label, text, action) {
  return button(h("span", { class: "grow" }, h("strong", null, label), text && h("span", { class: "hint" }, text)), action, { kind: "choice", icon: name });
}

/** @param {Place} place */
export function windowOf({ after, before }) {
  if (after && before) return `${when(after)} – ${when(before)}`;
  return after ? fill(t.from, { time: when(after) }) : before ? fill(t.by, { time: when(before) }) : "";
}

export const logo = () => h("img", { src: new URL("../../assets/logo.svg", import.meta.url), alt: "Reparto", width: 44, height: 44 });

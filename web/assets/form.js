import { Problem } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { busy, button, complain } from "./ui.js";
import { common } from "./vocabulary.js";

/** @import { Child, Props } from "./dom.js" */

let lastID = 0;

export const uniqueID = () => `id${++lastID}`;

/**
 * Labels a control. Name the control as the API names its field, and a refusal will show beside it.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {Child} [hint]
 */
export function field(label, control, hint) {
  control.id ||= uniqueID();
  if (hint) control.setAttribute("aria-describedby", `${control.id}-hint`);
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control, hint && h("p", { class: "hint", id: `${control.id}-hint` }, hint));
}

/**
 * @param {string} name
 * @param {Props} [props]
 */
export const input = (name, props) => h("input", { name, autocomplete: "off", ...props });

/**
 * @param {string} name
 * @param {Record<string, string>} choices Their labels, by value.
 * @param {string} [value]
 */
export function select(name, choices, value) {
  return h("select", { name, value }, Object.entries(choices).map(([choice, label]) => h("option", { value: choice }, label)));
}

/**
 * @param {string} name
 * @param {Child} label
 * @param {boolean} checked
 */
export const checkbox = (name, label, checked) => h("label", { class: "check" }, h("input", { type: "checkbox", name, checked }), label);

/** What a page itself finds wrong with a field. */
export class Mistake extends Error {
  /**
   * @param {string} name
   * @param {string} message
   */
  constructor(name, message) {
    super(message);
    this.field = name;
  }
}

/**
 * A form whose submit gets the fields' text by name; an unticked box is absent.
 * @param {object} options
 * @param {string} options.verb
 * @param {(values: Record<string, string>) => unknown} options.submit
 * @param {() => void} [options.cancel]
 * @param {string} [options.kind] Of its button.
 * @param {...Child} children
 */
export function form({ verb, submit, cancel, kind = "primary" }, ...children) {
  const send = h("button", { class: `button ${kind}` }, verb);
  const actions = h("div", { class: "actions" }, cancel && button(common.cancel, cancel), send);
  const element = h("form", null, ...children, actions);
  const blame = (/** @type {unknown} */ error) => {
    if (!(error instanceof Problem || error instanceof Mistake)) return complain(error);
    const message = h("p", { class: "mistake", role: "alert", id: uniqueID() }, icon("alert"), error.message);
    const control = element.elements.namedItem(error.field ?? "");
    if (!(control instanceof HTMLElement && control.checkVisibility())) return actions.before(message);
    control.ariaInvalid = "true";
    control.setAttribute("aria-errormessage", message.id);
    (control.closest(".field") ?? control.parentElement)?.append(message);
    control.focus();
  };
  element.onsubmit = (event) => {
    event.preventDefault();
    for (const old of element.querySelectorAll(".mistake")) old.remove();
    for (const old of element.querySelectorAll("[aria-invalid]")) old.ariaInvalid = null;
    busy(send, () => submit(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(element))))).catch(blame);
  };
  return element;
}

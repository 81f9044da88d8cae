// A form for some of the company's settings, each in the unit that a person thinks of it in.
import { call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { form, input, Mistake, uniqueID } from "../../assets/form.js";
import { amountText, money, parseAmount } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { confirmed, toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { company, refreshCompany } from "../context.js";

/**
 * @typedef {object} Setting
 * @property {string} name The API's.
 * @property {string} label
 * @property {string} hint
 * @property {keyof typeof units | "money"} [unit] A switch has none.
 * @property {[least: number, most: number]} [range] In that unit; for money, in the minor one.
 * @property {boolean} [deletes] Whether it is how long something is kept, with 0 for ever.
 */

const units = words({
  seconds: ["seconds", "segundos", "giây"],
  minutes: ["minutes", "minutos", "phút"],
  hours: ["hours", "horas", "giờ"],
  days: ["days", "días", "ngày"],
  km: ["km", "km", "km"],
  percent: ["%", "%", "%"],
});

/** How many of the API's units each is. */
const SIZES = { seconds: 1, minutes: 60, hours: 3600, days: 1, km: 1000, percent: 1, money: 1 };

const t = words({
  shorter: ["Keep less?", "¿Guardar menos tiempo?", "Rút ngắn thời gian lưu?"],
  forGood: ["Whatever is older than the new limit will be deleted, and cannot be brought back.", "Todo lo que supere el nuevo límite se borrará y no se podrá recuperar.", "Mọi thứ cũ hơn giới hạn mới sẽ bị xóa và không thể khôi phục."],
  amount: ["Write an amount such as {example}, up to {most}.", "Escribe un importe como {example}, de hasta {most}.", "Hãy nhập số tiền, ví dụ {example}, tối đa {most}."],
  delete: ["Save and delete", "Guardar y borrar", "Lưu và xóa"],
});

/** @type {(setting: Setting, stored: number) => number} */
const shown = ({ unit = "seconds" }, stored) => Number((stored / SIZES[unit]).toFixed(4));

/** @type {(setting: Setting, text: string) => number} */
function typed({ name, unit, range: [, most] = [0, 0] }, text) {
  if (unit !== "money") return Number(text);
  const amount = text.trim() ? parseAmount(text) : 0;
  if (!(amount <= most)) throw new Mistake(name, fill(t.amount, { example: amountText(1250), most: money(most) }));
  return amount;
}

/** @type {(setting: Setting, stored: any) => HTMLInputElement} */
function settingControl(setting, stored) {
  const { name, unit, range: [min, max] = [0, 0] } = setting;
  if (!unit) return input(name, { type: "checkbox", checked: stored });
  if (unit === "money") {
    const amount = input(name, { inputmode: "decimal", value: amountText(stored) });
    Object.assign(amount.style, { flex: "none", width: "6rem" });
    return amount;
  }
  const value = shown(setting, stored);
  // The API takes finer values than are offered here, and one of those must not block the form.
  return input(name, { type: "number", required: true, value, min: Math.min(min, value), max, step: SIZES[unit] === 1 ? 1 : "any" });
}

/**
 * @param {Setting} setting
 * @param {any} stored
 */
function settingField(setting, stored) {
  const { label, hint, unit } = setting;
  const id = uniqueID();
  const control = settingControl(setting, stored);
  control.id = id;
  control.setAttribute("aria-describedby", `${id}-unit ${id}-hint`);
  return h(
    "div",
    { class: "field office-setting" },
    h("label", { for: id }, label),
    h("p", { class: "hint", id: `${id}-hint` }, hint),
    h("div", { class: "row" }, control, h("span", { class: "muted", id: `${id}-unit` }, unit === "money" ? company.currency : unit && units[unit])),
  );
}

/**
 * Only what the reader changed is sent, so it undoes nobody else's change.
 * @param {Setting[]} settings
 * @param {Record<string, any>} stored
 */
export function settingsForm(settings, stored) {
  const submit = async (/** @type {Record<string, string>} */ values) => {
    /** @type {Record<string, number | boolean>} */
    const changes = {};
    for (const setting of settings) {
      const { name, unit } = setting;
      if (!unit && name in values !== stored[name]) changes[name] = name in values;
      if (!unit) continue;
      const value = typed(setting, values[name]);
      if (value !== shown(setting, stored[name])) changes[name] = Math.round(value * SIZES[unit]);
    }
    const shortens = settings.some(({ name, deletes }) => deletes && (Number(changes[name]) || Infinity) < (stored[name] || Infinity));
    if (shortens && !(await confirmed(t.shorter, t.forGood, t.delete))) return;
    await call("PATCH", "/settings", changes);
    Object.assign(stored, changes);
    await refreshCompany();
    toast(common.saved);
  };
  const element = form({ verb: common.save, submit }, settings.map((setting) => settingField(setting, stored[setting.name])));
  element.classList.add("office-settings");
  return element;
}

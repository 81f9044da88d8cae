// A form for some of the company's settings, each in the unit that a person thinks of it in.
import { call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { form, input, uniqueID } from "../../assets/form.js";
import { words } from "../../assets/language.js";
import { confirmed, toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { refreshCompany } from "../context.js";

/**
 * @typedef {object} Setting
 * @property {string} name The API's.
 * @property {string} label
 * @property {string} hint
 * @property {keyof typeof units} [unit] A switch has none.
 * @property {[least: number, most: number]} [range] In that unit.
 * @property {boolean} [deletes] Whether it is how long something is kept, with 0 for ever.
 */

const units = words({
  seconds: ["seconds", "segundos", "giây"],
  minutes: ["minutes", "minutos", "phút"],
  hours: ["hours", "horas", "giờ"],
  days: ["days", "días", "ngày"],
  km: ["km", "km", "km"],
});

/** How many of the API's units each is. */
const SIZES = { seconds: 1, minutes: 60, hours: 3600, days: 1, km: 1000 };

const t = words({
  shorter: ["Keep less?", "¿Guardar menos tiempo?", "Rút ngắn thời gian lưu?"],
  forGood: ["Whatever is older than the new limit will be deleted, and cannot be brought back.", "Todo lo que supere el nuevo límite se borrará y no se podrá recuperar.", "Mọi thứ cũ hơn giới hạn mới sẽ bị xóa và không thể khôi phục."],
  delete: ["Save and delete", "Guardar y borrar", "Lưu và xóa"],
});

/** @type {(setting: Setting, stored: number) => number} */
const shown = ({ unit = "seconds" }, stored) => Number((stored / SIZES[unit]).toFixed(4));

/**
 * @param {Setting} setting
 * @param {any} stored
 */
function settingField(setting, stored) {
  const { name, label, hint, unit, range: [min, max] = [0, 0] } = setting;
  const id = uniqueID();
  const value = unit && shown(setting, stored);
  // The API takes finer values than are offered here, and one of those must not block the form.
  const control = unit
    ? input(name, { type: "number", required: true, value, min: Math.min(min, Number(value)), max, step: SIZES[unit] === 1 ? 1 : "any" })
    : input(name, { type: "checkbox", checked: stored });
  control.id = id;
  control.setAttribute("aria-describedby", `${id}-unit ${id}-hint`);
  return h(
    "div",
    { class: "field office-setting" },
    h("label", { for: id }, label),
    h("p", { class: "hint", id: `${id}-hint` }, hint),
    h("div", { class: "row" }, control, h("span", { class: "muted", id: `${id}-unit` }, unit && units[unit])),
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
      if (unit && Number(values[name]) !== shown(setting, stored[name])) changes[name] = Math.round(Number(values[name]) * SIZES[unit]);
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

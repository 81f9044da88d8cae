// The dialog that chooses a driver.
import { all } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { form, Mistake } from "../../assets/form.js";
import { distance } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { badge, dialog, empty } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { matcher, searchBox } from "../search.js";

/** @import { Driver, Point } from "../../assets/types.js" */

const t = words({
  assign: ["Assign", "Asignar", "Phân công"],
  find: ["Find a driver", "Buscar repartidor", "Tìm tài xế"],
  choose: ["Choose a driver.", "Elige un repartidor.", "Hãy chọn một tài xế."],
  nobody: ["No such driver", "Ningún repartidor coincide", "Không có tài xế nào"],
  over: ["This takes {name} past their capacity. That will be recorded.", "{name} superará su capacidad. Quedará registrado.", "{name} sẽ bị vượt sức chứa. Việc này sẽ được ghi lại."],
  load: ["Holds {held} of {capacity}", "Lleva {held} de {capacity}", "Đang giữ {held}/{capacity}"],
  round: ["Holds {held} orders", "Lleva {held} pedidos", "Đang giữ {held} đơn"],
});

const SHOWN = 50;

/**
 * Near enough to sort a town's drivers by.
 * @param {Point} a
 * @param {Point} b
 */
const metresBetween = (a, b) => 111_195 * Math.hypot(a.lat - b.lat, (a.lon - b.lon) * Math.cos((a.lat * Math.PI) / 180));

/** @param {Driver} driver A round goes by parcels and weight, so it may be far above the capacity for single orders. */
export const loadText = (driver) => fill(driver.held > driver.capacity ? t.round : t.load, { held: driver.held, capacity: driver.capacity });

/**
 * @param {object} options
 * @param {string} options.title
 * @param {number} options.orders How many the driver is to take.
 * @param {Point} [options.near]
 * @param {string} [options.except]
 * @param {(assignment: {driver_id: string, force: boolean}) => Promise<unknown>} options.assign
 */
export async function chooseDriver({ title, orders, near, except, assign }) {
  const full = (/** @type {Driver} */ driver) => driver.held + orders > driver.capacity;
  /** @type {{driver: Driver, metres: number}[]} */
  const choices = (await all("/drivers")).filter(({ id }) => id !== except).map((driver) => ({ driver, metres: near && driver.on_shift && driver.position ? metresBetween(near, driver.position) : Infinity }));
  choices.sort((a, b) => +b.driver.on_shift - +a.driver.on_shift || +full(a.driver) - +full(b.driver) || a.metres - b.metres || a.driver.name.localeCompare(b.driver.name));

  /** @type {Driver | undefined} */
  let chosen;
  const list = h("div", { class: "choices", role: "radiogroup", "aria-label": common.driver });
  const warning = h("div", { role: "status" });
  const choose = (/** @type {Driver | undefined} */ driver) => {
    chosen = driver;
    show(warning, driver && full(driver) && h("p", { class: "notice warn" }, icon("alert"), fill(t.over, { name: driver.name })));
  };
  const draw = (/** @type {string} */ search) => {
    const matches = matcher(search);
    const found = choices.filter(({ driver }) => matches(driver.name)).slice(0, SHOWN);
    choose(search && found.length === 1 ? found[0].driver : undefined);
    const rows = found.map(({ driver, metres }) =>
      h(
        "label",
        null,
        h("input", { type: "radio", name: "driver", checked: driver === chosen, onchange: () => choose(driver) }),
        icon(driver.vehicle),
        h("span", { class: "grow" }, h("strong", { class: "clip" }, driver.name), h("span", { class: "hint" }, loadText(driver))),
        !driver.on_shift ? badge(common.offShift) : metres < Infinity && h("span", { class: "muted" }, distance(metres)),
      ),
    );
    show(list, rows.length ? rows : empty("people", t.nobody));
  };
  draw("");
  dialog(title, (close) => {
    const submit = async () => {
      if (!chosen) throw new Mistake("", t.choose);
      await assign({ driver_id: chosen.id, force: full(chosen) });
      close();
    };
    return form({ verb: t.assign, submit, cancel: close }, searchBox(t.find, draw), list, warning);
  });
}

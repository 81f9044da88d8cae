// The list in which a plan's drivers are ticked.
import { h } from "../../assets/dom.js";
import { input, Mistake } from "../../assets/form.js";
import { icon } from "../../assets/icons.js";
import { fill, locale, words } from "../../assets/language.js";
import { badge } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { readWeight } from "../orders/form.js";
import { roundWords } from "./plans.js";

/** @import { Driver } from "../../assets/types.js" */

const t = words({
  all: ["Everyone", "Todos", "Tất cả"],
  parcels: ["Parcels", "Bultos", "Số kiện"],
  parcelsOf: ["Most parcels for {name}", "Máximo de bultos de {name}", "Số kiện tối đa của {name}"],
  weightOf: ["Most kilograms for {name}", "Máximo de kilos de {name}", "Số kilôgam tối đa của {name}"],
  choose: ["Tick at least one driver.", "Marca al menos un repartidor.", "Hãy chọn ít nhất một tài xế."],
});

/**
 * @param {object} options
 * @param {string} options.title
 * @param {Driver[]} options.drivers
 * @param {(driver: Driver) => boolean} options.ticked At first.
 * @param {boolean} [options.capacities] Whether each can be changed for this plan.
 */
export function crewField({ title, drivers, ticked, capacities = false }) {
  const { compare } = new Intl.Collator(locale, { numeric: true });
  const sorted = drivers.toSorted((a, b) => +ticked(b) - +ticked(a) || +b.on_shift - +a.on_shift || compare(a.name, b.name));
  const boxes = sorted.map((driver) => h("input", { type: "checkbox", checked: ticked(driver), onchange: () => sumUp() }));
  const everyone = h("input", { type: "checkbox", onchange: () => boxes.forEach((box) => (box.checked = everyone.checked)) });
  const sumUp = () => {
    everyone.checked = boxes.every((box) => box.checked);
    everyone.indeterminate = !everyone.checked && boxes.some((box) => box.checked);
  };
  sumUp();

  const row = (/** @type {Driver} */ { id, name, vehicle, held, on_shift: onShift, max_parcels: parcels, max_weight_g: grams }, /** @type {number} */ i) =>
    h(
      "li",
      null,
      h("label", { class: "check grow" }, boxes[i], icon(vehicle), h("span", { class: "row wrap grow" }, name, held > 0 && badge(fill(roundWords.orders, { n: held }), "accepted"), !onShift && badge(common.offShift))),
      capacities && [
        input(`parcels.${id}`, { type: "number", min: 1, placeholder: parcels, "aria-label": fill(t.parcelsOf, { name }) }),
        input(`weight.${id}`, { inputmode: "decimal", placeholder: grams / 1000, "aria-label": fill(t.weightOf, { name }) }),
      ],
    );
  const head = h("li", null, h("label", { class: "check grow" }, everyone, t.all), capacities && [t.parcels, "kg"].map((text) => h("span", { class: "hint" }, text)));

  /** @param {Record<string, string>} values */
  function read(values) {
    const chosen = sorted.filter((_, i) => boxes[i].checked);
    if (chosen.length === 0) throw new Mistake("", t.choose);
    return chosen.map(({ id }) => ({ driver_id: id, ...(capacities && { max_parcels: Number(values[`parcels.${id}`]) || undefined, max_weight_g: readWeight(values, `weight.${id}`) || undefined }) }));
  }
  return { element: h("fieldset", { class: "crew" }, h("legend", null, title), h("ul", null, head, sorted.map(row))), read };
}

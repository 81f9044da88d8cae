// Which field each column of a file holds, and how its dates are written.
import { h } from "../../assets/dom.js";
import { field, select } from "../../assets/form.js";
import { fill, words, wordFor } from "../../assets/language.js";
import { section } from "../office/parts.js";
import { fieldNames } from "./words.js";

/** @typedef {{header: string, field?: string, sample?: string}} Column */

const t = words({
  title: ["Columns", "Columnas", "Các cột"],
  about: ["Change any that was read wrongly. Your choices are remembered for the next file.", "Cambia las que se hayan leído mal. Se recordará para el próximo archivo.", "Hãy sửa cột bị đọc sai. Lựa chọn của bạn sẽ được nhớ cho tệp sau."],
  unused: ["{n} column that is not used|{n} columns that are not used", "{n} columna que no se usa|{n} columnas que no se usan", "{n} cột không dùng"],
  blank: ["(empty)", "(vacía)", "(trống)"],
  dates: ["Order of dates", "Orden de las fechas", "Thứ tự ngày tháng"],
});

const dateOrders = words({
  "": ["As is usual in the country", "El habitual en el país", "Theo thông lệ trong nước"],
  dmy: ["Day, month, year", "Día, mes, año", "Ngày, tháng, năm"],
  mdy: ["Month, day, year", "Mes, día, año", "Tháng, ngày, năm"],
});

/** A shop's export has dozens of columns that say nothing of a delivery. Past this many they are folded away. */
const FEW_UNUSED = 8;

/**
 * It is built once for a file and then updated, so that a select stays where it is while it is being used.
 * @param {{columns: Column[], fields: string[]}} first The first preview.
 * @param {boolean} lost Whether the address has yet to be found.
 * @param {() => void} changed
 */
export function mappingSection({ columns, fields }, lost, changed) {
  /** @type {Map<string, string>} Only what a person has chosen. */
  const chosen = new Map();
  const controls = columns.map((column) => {
    const names = new Set(["ignore", ...fields, column.field ?? "ignore"]);
    const control = select("column", Object.fromEntries([...names].map((name) => [name, wordFor(fieldNames, name)])), column.field ?? "ignore");
    control.onchange = () => {
      // Some fields of a shop's export can be recognised, but not chosen.
      if (control.value === "ignore" || fields.includes(control.value)) chosen.set(column.header, control.value);
      else chosen.delete(column.header);
      changed();
    };
    return { control, used: control.value !== "ignore", element: field(column.header || t.blank, control, column.sample || t.blank) };
  });
  const grid = (/** @type {typeof controls} */ some) => h("div", { class: "office-mapping" }, some.map(({ element }) => element));
  const unused = controls.filter(({ used }) => !used);
  const grids = lost || unused.length <= FEW_UNUSED ? grid(controls) : [grid(controls.filter(({ used }) => used)), h("details", { class: "office-more" }, h("summary", null, fill(t.unused, { n: unused.length })), grid(unused))];
  const dates = Object.assign(select("dates", dateOrders), { onchange: changed });
  const datesField = h("div", { class: "office-mapping" }, field(t.dates, dates));
  return {
    element: section({ title: t.title, text: t.about }, grids, datesField),
    /** What the API is to be told. */
    query: () => ({ columns: chosen.size ? JSON.stringify(Object.fromEntries(chosen)) : "", dates: dates.value }),
    /** A choice for one column can change how the others are read. */
    update(/** @type {Column[]} */ read) {
      controls.forEach(({ control }, i) => (control.value = read[i]?.field ?? "ignore"));
      datesField.hidden = !read.some((column) => /date|after|before|slot/.test(column.field ?? ""));
    },
  };
}

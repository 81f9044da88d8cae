import { h } from "../../assets/dom.js";
import { ago } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { locale, words } from "../../assets/language.js";
import { common } from "../../assets/vocabulary.js";
import { loadText } from "../orders/assign.js";
import { matcher } from "../search.js";
import { group, redraw } from "./group.js";

/** @import { Driver } from "../../assets/types.js" */

export const statuses = {
  ...words({
    silent: ["Silent", "Sin señal", "Mất tín hiệu"],
    free: ["Free", "Libre", "Đang rảnh"],
    busy: ["Carrying", "Con pedidos", "Đang có đơn"],
  }),
  off: common.offShift,
};

/**
 * @param {import("./store.js").Store} store
 * @param {import("./board.js").Focus} focus
 */
export function driverLists(store, focus) {
  const row = (/** @type {string} */ id) => {
    const [text, clock, picture] = [h("span", { class: "lines" }), h("span", { class: "clock" }), h("span", { class: "tick" })];
    const opener = h("button", { type: "button", class: "opener", "data-id": id, onclick: () => focus.show(id) }, text, clock);
    const refresh = (/** @type {Driver} */ driver) => {
      const seen = store.lastSeen(driver);
      redraw(picture, [driver.vehicle], () => icon(driver.vehicle));
      redraw(text, [driver.name, loadText(driver)], () => [h("strong", { class: "name clip" }, driver.name), h("span", { class: "muted" }, loadText(driver))]);
      redraw(clock, [seen && ago(seen)], () => seen && ago(seen));
      opener.ariaCurrent = focus.id === id ? "true" : null;
    };
    return { element: h("li", null, picture, opener), update: refresh };
  };
  const groups = Object.entries(statuses).map(([name, title]) => ({ name, list: group({ name, title, row, folded: name === "off" }) }));
  const { compare } = new Intl.Collator(locale);

  /** @param {string} search */
  function update(search) {
    const matches = matcher(search);
    const found = [...store.drivers.values()].filter((driver) => matches(driver.name)).sort((a, b) => compare(a.name, b.name));
    const lists = Map.groupBy(found, (driver) => String(store.statusOf(driver)));
    for (const { name, list } of groups) list.update(lists.get(name) ?? []);
    return found.length;
  }
  return { element: h("div", null, groups.map(({ list }) => list.element)), update };
}

// A list that changes many times a second without losing the focus, the scroll or a click.
import { h, show } from "../../assets/dom.js";
import { number } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { button } from "../../assets/ui.js";

const t = words({ more: ["Show more ({n})", "Ver más ({n})", "Xem thêm ({n})"] });

/** How many rows a group shows at first, and adds when asked. */
const PAGE = 25;

/**
 * @template Item
 * @typedef {{element: HTMLElement, update: (item: Item) => void}} Row
 */

/**
 * Sets a part's content only if what it is made from has changed.
 * @param {HTMLElement} part
 * @param {unknown[]} from
 * @param {() => import("../../assets/dom.js").Child} build
 */
export function redraw(part, from, build) {
  const key = JSON.stringify(from);
  if (drawnFrom.get(part) !== key) show(part, build());
  drawnFrom.set(part, key);
}

/** @type {WeakMap<HTMLElement, string>} */
const drawnFrom = new WeakMap();

/**
 * A heading that folds its rows away.
 * @template {{id: string}} Item
 * @param {object} options
 * @param {string} options.name
 * @param {string} options.title
 * @param {(id: string) => Row<Item>} options.row
 * @param {boolean} [options.folded]
 * @param {HTMLElement} [options.control] Goes before the title.
 */
export function group({ name, title, row, folded = false, control }) {
  /** @type {Map<string, Row<Item>>} */
  let rows = new Map();
  /** @type {Item[]} */
  let items = [];
  let limit = PAGE;
  const [count, list] = [h("span", { class: "count" }), h("ul")];
  const more = button(" ", () => ((limit += 2 * PAGE), update(items)), { kind: "quiet small" });
  const toggle = h("button", { type: "button", "aria-expanded": !folded, onclick: () => ((toggle.ariaExpanded = String(!(folded = !folded))), update(items)) }, title, count, icon("down"));
  const element = h("section", { class: `group ${name}`, "aria-label": title }, h("header", null, control, h("h2", { class: "grow" }, toggle)), list, more);

  /** @param {Item[]} current */
  function update(current) {
    items = current;
    const shown = folded ? [] : items.slice(0, limit);
    const before = rows;
    rows = new Map(shown.map(({ id }) => [id, before.get(id) ?? row(id)]));
    for (const [id, old] of before) if (!rows.has(id)) old.element.remove();
    let next = list.firstElementChild;
    for (const item of shown) {
      const drawn = /** @type {Row<Item>} */ (rows.get(item.id));
      drawn.update(item);
      if (drawn.element === next) next = next.nextElementSibling;
      else list.insertBefore(drawn.element, next);
    }
    element.hidden = items.length === 0;
    more.hidden = folded || items.length <= limit;
    redraw(count, [items.length], () => number(items.length));
    redraw(more, [items.length - limit], () => fill(t.more, { n: items.length - limit }));
  }
  return { element, update, items: () => items };
}

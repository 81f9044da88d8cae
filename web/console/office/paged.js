// A list that is read a page at a time.
import { call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { words } from "../../assets/language.js";
import { button, load } from "../../assets/ui.js";
import { redraw } from "./parts.js";

/** @import { Child } from "../../assets/dom.js" */

const t = words({ older: ["Show older", "Ver anteriores", "Xem cũ hơn"] });

const PAGE = 25;

/**
 * @param {() => string} path With its query, as it is now.
 * @param {AbortSignal} signal
 * @param {(items: any[]) => Child | Promise<Child>} draw Is given all that has been read.
 */
export async function paged(path, signal, draw) {
  const element = h("div", { class: "stack" });
  let turn = 0;
  /** @type {(before: any[], cursor: string) => Promise<Child>} */
  const build = async (before, cursor) => {
    const page = await call("GET", `${path()}&limit=${PAGE}&cursor=${cursor}`, undefined, { signal });
    const items = [...before, ...page.items];
    return [h("div", null, await draw(items)), page.next_cursor && button(t.older, () => read(items, page.next_cursor), { kind: "quiet" })];
  };
  /** @type {(before: any[], cursor: string) => Promise<void>} Only the latest reading is shown. */
  const read = async (before, cursor) => {
    const mine = ++turn;
    const content = await build(before, cursor);
    if (mine === turn) redraw(element, content);
  };
  await load(element, () => build([], ""));
  return { element, refresh: () => read([], "") };
}

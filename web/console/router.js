import { h } from "../assets/dom.js";

/**
 * What a page module's function is given. It returns what to show.
 * @typedef {object} Visit
 * @property {string} id The last segment of a path such as /console/orders/ID.
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Aborted when the reader leaves the page.
 */

/**
 * Goes to a page of the console without loading it anew.
 * @param {string} path
 */
export function go(path) {
  history.pushState(null, "", path);
  dispatchEvent(new Event("pagechange"));
}

addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.defaultPrevented);
  if (plain && link?.getAttribute("href")?.startsWith("/console/") && !link.target) {
    event.preventDefault();
    go(link.href);
  }
});

let shown = location.pathname;
addEventListener("pagechange", () => (shown = location.pathname));
addEventListener("popstate", () => location.pathname !== shown && dispatchEvent(new Event("pagechange")));

/**
 * An ordinary page: its title, with any actions beside it, over its content.
 * @param {string} title
 * @param {import("../assets/dom.js").Child} actions
 * @param {...import("../assets/dom.js").Child} content
 */
export function page(title, actions, ...content) {
  return h("div", { class: "page stack" }, h("header", { class: "row wrap" }, h("h1", { class: "grow" }, title), actions), ...content);
}

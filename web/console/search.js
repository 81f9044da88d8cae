import { h } from "../assets/dom.js";
import { icon } from "../assets/icons.js";

export const fold = (/** @type {string} */ text) => text.toLowerCase().normalize("NFD").replace(/\p{Mn}/gu, "").replaceAll("đ", "d");

/**
 * Returns whether a text holds each word of a search, in any case and with any accents.
 * @param {string} search
 * @param {(text: string) => string} [prepare] For texts that are already folded.
 */
export function matcher(search, prepare = fold) {
  const wanted = fold(search).split(/[\s,]+/).filter(Boolean);
  return (/** @type {string} */ text) => wanted.every((word) => prepare(text).includes(word));
}

/**
 * @param {string} label
 * @param {(text: string) => void} search
 * @param {string} [value]
 */
export function searchBox(label, search, value = "") {
  const box = h("input", { type: "search", "aria-label": label, placeholder: label, maxlength: 200, value, oninput: () => search(box.value.trim()) });
  return h("div", { class: "search" }, icon("search"), box);
}

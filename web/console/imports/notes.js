// A file's errors or warnings. There may be one for each of 50,000 rows, so only some are drawn.
import { h } from "../../assets/dom.js";
import { select } from "../../assets/form.js";
import { number } from "../../assets/format.js";
import { fill, language, words, wordFor } from "../../assets/language.js";
import { button, table } from "../../assets/ui.js";
import { english, redraw, section } from "../office/parts.js";
import { causes } from "./words.js";

/** @typedef {{row: number, column: string, code: string, message: string}} Note */

const t = words({
  row: ["Row", "Fila", "Dòng"],
  column: ["Column", "Columna", "Cột"],
  cause: ["Cause", "Causa", "Nguyên nhân"],
  every: ["Every cause", "Todas las causas", "Mọi nguyên nhân"],
  more: ["Show more ({n})", "Ver más ({n})", "Xem thêm ({n})"],
});

const [FIRST, MORE] = [10, 100];

/**
 * The server's own words say more than the code does, but only in English.
 * @param {Note} note
 */
const causeOf = ({ code, message }) => (language !== "en" && Object.hasOwn(causes, code) ? wordFor(causes, code) : english(message));

/**
 * @param {string} title
 * @param {string} text
 * @param {Note[]} notes
 */
export function notesSection(title, text, notes) {
  if (notes.length === 0) return null;
  const byCode = Map.groupBy(notes, ({ code }) => code);
  const choices = [...byCode].map(([code, some]) => [code, `${number(some.length)} · ${wordFor(causes, code)}`]);
  const cause = Object.assign(select("cause", { "": t.every, ...Object.fromEntries(choices) }), { ariaLabel: t.cause, className: "office-cause", onchange: () => draw(FIRST) });
  const list = h("div", { class: "stack office-notes" });
  const draw = (/** @type {number} */ shown) => {
    const found = byCode.get(cause.value) ?? notes;
    const rows = found.slice(0, shown).map((note) => [note.row || "", note.column, causeOf(note)]);
    redraw(list, table(title, [t.row, t.column, t.cause], rows), found.length > shown && button(fill(t.more, { n: found.length - shown }), () => draw(shown + MORE)));
  };
  draw(FIRST);
  return section({ title, text, card: false, actions: notes.length > FIRST && byCode.size > 1 && cause }, list);
}

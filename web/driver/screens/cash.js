import { h } from "../../assets/dom.js";
import { money, when } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { cashHeld } from "../cash.js";
import { state } from "../state.js";

const t = words({
  holding: ["Cash to hand in", "Efectivo por ingresar", "Tiền cần nộp"],
  ahead: ["Handed in beyond what is recorded", "Ingresado de más", "Đã nộp thừa"],
  unsent: ["Includes {amount} not yet sent to the office.", "Incluye {amount} aún sin comunicar a la oficina.", "Gồm {amount} chưa báo về văn phòng."],
  checked: ["Last checked with the office: {time}.", "Última consulta a la oficina: {time}.", "Đối chiếu với văn phòng lần cuối: {time}."],
});

export function cashCard() {
  const { amount, unsent, readAt } = cashHeld();
  const caveats = state.line === "offline" ? [unsent > 0 && fill(t.unsent, { amount: money(unsent) }), readAt && fill(t.checked, { time: when(readAt) })].filter(Boolean) : [];
  return amount !== 0 && h("section", { class: "card stack tight held-cash" },
    h("p", { class: "row" }, icon("cash"), h("span", { class: "grow" }, amount > 0 ? t.holding : t.ahead), h("strong", null, money(Math.abs(amount)))),
    caveats.length > 0 && h("p", { class: "hint" }, caveats.join(" ")));
}

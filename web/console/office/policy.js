// The rules by which orders are offered, as a page to print and hand over.
import { call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { dateTime, now } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { policyText, policyTitle } from "../../assets/policy.js";
import { button } from "../../assets/ui.js";
import { company } from "../context.js";
import { page } from "../router.js";

const t = words({
  print: ["Print", "Imprimir", "In"],
  asOf: ["In force on {time}", "Vigente a {time}", "Áp dụng vào {time}"],
});

/** @param {import("../router.js").Visit} visit */
export default async function policyPage({ signal }) {
  const policy = await call("GET", "/policy", undefined, { signal });
  const stamp = h("p", { class: "muted" }, [company.name, fill(t.asOf, { time: dateTime(now()) })].filter(Boolean).join(" · "));
  const element = page(policyTitle, h("div", { class: "no-print" }, button(t.print, () => print(), { icon: "print" })), h("div", { class: "card stack" }, stamp, policyText(policy, "h2")));
  element.classList.add("reading");
  return element;
}

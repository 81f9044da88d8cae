// The month's end: statements, drivers' work and service rates, a tab at a time.
import { addStyles, h, show } from "../../assets/dom.js";
import { select } from "../../assets/form.js";
import { now, toWallClock } from "../../assets/format.js";
import { words } from "../../assets/language.js";
import { load } from "../../assets/ui.js";
import { isStaff } from "../context.js";
import { page } from "../router.js";
import { driversTab } from "./drivers.js";
import { monthName } from "./parts.js";
import { serviceTab } from "./service.js";
import { statement } from "./statement.js";
import { summary } from "./summary.js";

const t = words({
  title: ["Reports", "Informes", "Báo cáo"],
  month: ["Month", "Mes", "Tháng"],
  statements: ["Statements", "Liquidaciones", "Bảng kê"],
  drivers: ["Drivers", "Repartidores", "Tài xế"],
  service: ["Service", "Servicio", "Chất lượng"],
});

const MONTHS_OFFERED = 72;
const styled = addStyles(new URL("reports.css", import.meta.url));

/** @type {Record<string, (asked: import("./parts.js").Asked) => Promise<import("../../assets/dom.js").Child>>} */
const TABS = isStaff ? { statements: (asked) => (asked.merchant ? statement(asked) : summary(asked)), drivers: driversTab, service: serviceTab } : { statements: statement, service: serviceTab };

/** @returns {string[]} As YYYY-MM, from the company's present one backwards. */
function recentMonths() {
  const [year, month] = toWallClock(now()).split("-").map(Number);
  return Array.from({ length: MONTHS_OFFERED }, (_, back) => new Date(Date.UTC(year, month - 1 - back)).toISOString().slice(0, 7));
}

/** @param {import("../router.js").Visit} visit */
export default async function reportsPage({ id, query, signal }) {
  const tab = Object.hasOwn(TABS, id) ? id : "statements";
  const months = recentMonths();
  const chooser = select("month", Object.fromEntries(months.map((month) => [month, monthName(month)])), months.find((month) => month === query.get("month")) ?? months[0]);
  const tabs = h("nav", { class: "tabs no-print", "aria-label": t.title });
  const content = h("div");
  let reading = new AbortController();

  function draw() {
    reading.abort();
    reading = new AbortController();
    const asked = { month: chooser.value, merchant: (isStaff && query.get("merchant_id")) || "", signal: AbortSignal.any([signal, reading.signal]) };
    const link = (/** @type {string} */ name) => h("a", { href: `/console/reports/${name}?month=${asked.month}`, "aria-current": name === tab ? "page" : null }, t[/** @type {keyof typeof t} */ (name)]);
    const sheet = h("div", { class: "stack reports" });
    show(tabs, Object.keys(TABS).map(link));
    show(content, sheet);
    load(sheet, () => TABS[tab](asked));
  }

  chooser.ariaLabel = t.month;
  chooser.onchange = () => {
    query.set("month", chooser.value);
    history.replaceState(null, "", `?${query}`);
    draw();
  };
  await styled;
  draw();
  const element = page(t.title, h("div", null, chooser), tabs, content);
  element.firstElementChild?.classList.add("no-print");
  return element;
}

// The list of drivers.
import { all } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { ago, now } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, locale, words } from "../../assets/language.js";
import { badge, button, empty, table } from "../../assets/ui.js";
import { common, vehicles } from "../../assets/vocabulary.js";
import { company } from "../context.js";
import { page } from "../router.js";
import { driverDialog, driverWords, heldText } from "./driver-form.js";
import { enrolPhone } from "./enrol.js";
import { choice, poll, redraw, searchBox, stacking } from "./parts.js";

/** @import { Driver } from "../../assets/types.js" */

const t = words({
  title: ["Drivers", "Repartidores", "Tài xế"],
  search: ["Search by name or vehicle", "Buscar por nombre o vehículo", "Tìm theo tên hoặc phương tiện"],
  shift: ["Shift", "Turno", "Ca làm"],
  all: ["All", "Todos", "Tất cả"],
  orders: ["Orders held", "Pedidos", "Đơn đang giữ"],
  count: ["{n} driver, {on} on shift|{n} drivers, {on} on shift", "{n} repartidor, {on} en turno|{n} repartidores, {on} en turno", "{n} tài xế, {on} đang trong ca"],
  more: ["Show {n} more", "Mostrar {n} más", "Hiện thêm {n}"],
  none: ["No drivers yet", "Aún no hay repartidores", "Chưa có tài xế nào"],
  first: ["Add one, and have them scan a code with their phone. There is no app to install.", "Añade uno y pídele que escanee un código con el móvil. No hay que instalar nada.", "Hãy thêm một người rồi cho họ quét mã bằng điện thoại. Không cần cài ứng dụng."],
  noMatch: ["No driver matches", "Ningún repartidor coincide", "Không có tài xế nào khớp"],
});

const ROWS = 100;
const names = new Intl.Collator(locale, { numeric: true });

/** @param {Driver} driver */
function loadOf(driver) {
  const filled = h("span");
  filled.style.width = `${Math.min(100, (100 * driver.held) / driver.capacity)}%`;
  return h("span", { class: "office-load" }, h("span", null, filled), heldText(driver));
}

/** @param {Driver} driver */
function lastSeen({ last_seen: seen, on_shift: onShift }) {
  const text = seen ? ago(seen) : driverWords.never;
  const silent = onShift && (!seen || now() - Date.parse(seen) > 1000 * (company.position_max_age_s ?? Infinity));
  return silent ? badge([icon("offline"), text], "warn") : h("span", { class: "muted office-whole" }, text);
}

/** @param {Driver} driver */
const row = (driver) => [
  h("a", { class: "office-name", href: `/console/drivers/${driver.id}` }, driver.name),
  driver.on_shift ? badge(common.onShift, "good") : badge(common.offShift),
  h("span", { class: "row office-whole" }, icon(driver.vehicle), vehicles[driver.vehicle]),
  loadOf(driver),
  lastSeen(driver),
];

/** @param {import("../router.js").Visit} visit */
export default async function driversPage({ signal }) {
  /** @type {Driver[]} */
  let drivers = [];
  let shift = "all";
  let shown = ROWS;
  const [list, count] = [h("div", { class: "stack office-drivers" }), h("p", { class: "muted" })];
  const search = searchBox(t.search, draw);
  const shifts = choice(t.shift, { all: t.all, on: common.onShift, off: common.offShift }, (value) => ((shift = value), draw()));
  const filters = h("div", { class: "row wrap" }, search.element, shifts, h("span", { class: "grow" }), count);
  const add = () => driverDialog(undefined, (driver) => Promise.all([refresh(), enrolPhone(driver)]));

  function draw() {
    const found = drivers.filter((driver) => shift !== (driver.on_shift ? "off" : "on") && search.matches(`${driver.name} ${vehicles[driver.vehicle]}`));
    filters.hidden = drivers.length === 0;
    count.textContent = fill(t.count, { n: drivers.length, on: drivers.filter((driver) => driver.on_shift).length });
    if (found.length === 0) return redraw(list, h("div", { class: "card" }, filters.hidden ? empty("people", t.none, t.first) : empty("search", t.noMatch)));
    redraw(
      list,
      stacking(table(t.title, [common.name, t.shift, driverWords.vehicle, t.orders, driverWords.lastSeen], found.slice(0, shown).map(row))),
      found.length > shown && button(fill(t.more, { n: Math.min(ROWS, found.length - shown) }), () => ((shown += ROWS), draw())),
    );
  }

  async function refresh() {
    drivers = await all("/drivers", { signal });
    drivers.sort((a, b) => Number(b.on_shift) - Number(a.on_shift) || names.compare(a.name, b.name));
    draw();
  }

  await refresh();
  poll(10_000, signal, refresh);
  return page(t.title, button(driverWords.add, add, { kind: "primary", icon: "plus" }), filters, list);
}

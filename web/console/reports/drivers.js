// Each driver's hours, drops and kilometres.
import { h } from "../../assets/dom.js";
import { distance, duration, number } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { empty } from "../../assets/ui.js";
import { figures, section, twoLines } from "../office/parts.js";
import { barChart } from "./charts.js";
import { downloads, figureTable, monthName, read, shared } from "./parts.js";

/** @typedef {{shifts: number, worked_s: number, forgotten_shifts: number, delivered: number, parcels: number, returned: number, distance_m?: number, unmeasured_shifts: number}} Work */

const t = words({
  all: ["All drivers", "Todos los repartidores", "Tất cả tài xế"],
  each: ["By driver", "Por repartidor", "Theo tài xế"],
  text: [
    "A shift counts for the day on which it began. Its distance is measured from the phone's positions once it has ended.",
    "Un turno cuenta para el día en que empezó. Su distancia se mide al terminar, con las posiciones del móvil.",
    "Ca được tính cho ngày bắt đầu. Quãng đường được đo theo vị trí điện thoại sau khi ca kết thúc.",
  ],
  none: ["No driver had a shift.", "Ningún repartidor tuvo turno.", "Không có tài xế nào vào ca."],
  driver: ["Driver", "Repartidor", "Tài xế"],
  shifts: ["Shifts", "Turnos", "Số ca"],
  hours: ["Hours", "Horas", "Số giờ"],
  distance: ["Distance", "Distancia", "Quãng đường"],
  unknown: ["Unknown", "Sin datos", "Chưa rõ"],
  unmeasured: ["{n} shift not measured|{n} shifts not measured", "{n} turno sin medir|{n} turnos sin medir", "{n} ca chưa đo"],
  forgotten: ["{n} shift left open|{n} shifts left open", "{n} turno sin cerrar|{n} turnos sin cerrar", "{n} ca quên kết thúc"],
  most: ["Delivered the most", "Con más entregas", "Giao nhiều nhất"],
});

/** @type {(work: Work) => [string, string | false]} */
const hours = ({ worked_s, forgotten_shifts: n }) => [duration(worked_s, { days: false }), n > 0 && fill(t.forgotten, { n })];

/** @type {(work: Work) => [string, string | false]} */
const driven = ({ distance_m, unmeasured_shifts: n }) => [distance_m === undefined ? t.unknown : distance(distance_m), n > 0 && fill(t.unmeasured, { n })];

/** @param {import("./parts.js").Asked} asked */
export async function driversTab(asked) {
  /** @type {{total: Work, drivers: (Work & {driver_id: string, name: string})[]}} */
  const { total, drivers } = await read("drivers", asked);
  if (drivers.length === 0) return empty("people", shared.nothing, t.none);
  const rows = drivers.map((one) => [
    h("a", { href: `/console/drivers/${one.driver_id}` }, one.name),
    number(one.shifts),
    twoLines(...hours(one)),
    ...[one.delivered, one.parcels, one.returned].map(number),
    twoLines(...driven(one)),
  ]);
  return [
    section(
      { title: t.all, text: monthName(asked.month) },
      figures([[t.shifts, number(total.shifts)], [t.hours, ...hours(total)], [shared.delivered, number(total.delivered)], [t.distance, ...driven(total)]]),
      barChart(t.most, drivers.map((one) => [one.name, one.delivered]), number),
    ),
    section(
      { title: t.each, text: t.text, actions: downloads(t.each, "drivers", asked) },
      figureTable(t.each, [t.driver, t.shifts, t.hours, shared.delivered, shared.parcels, shared.returned, t.distance], rows),
    ),
  ];
}

// How far out the arrival times have been.
import { call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { duration, number } from "../../assets/format.js";
import { fill, locale, words } from "../../assets/language.js";
import { empty, table } from "../../assets/ui.js";
import { vehicles } from "../../assets/vocabulary.js";
import { driverWords } from "./driver-form.js";
import { figures, section, stacking } from "./parts.js";

/** @typedef {{vehicle: import("../../assets/types.js").Vehicle, hour?: number, trips: number, bias_s: number, median_error_s: number, p90_error_s: number, in_range: number}} Accuracy */

const t = words({
  title: ["How accurate they have been", "Cuánto han acertado", "Độ chính xác của giờ dự kiến"],
  period: ["The last 28 days. The range is meant to hold four arrivals in five.", "Los últimos 28 días. La franja debería acertar cuatro de cada cinco llegadas.", "28 ngày qua. Khoảng dự kiến nhắm đúng bốn trên năm lần đến."],
  none: ["No trips to judge by yet", "Aún no hay viajes que valorar", "Chưa có chuyến nào để đánh giá"],
  soon: ["Each pickup and delivery that a driver records adds one.", "Cada recogida y entrega que registra un repartidor añade uno.", "Mỗi lần tài xế ghi nhận lấy hoặc giao hàng sẽ thêm một chuyến."],
  trips: ["Trips", "Viajes", "Số chuyến"],
  inRange: ["In range", "En la franja", "Đúng khoảng"],
  median: ["Typical error", "Error típico", "Sai số thường gặp"],
  p90: ["9 in 10 within", "9 de 10, hasta", "9/10 trong vòng"],
  bias: ["Tendency", "Tendencia", "Xu hướng"],
  late: ["{time} late", "{time} tarde", "Trễ {time}"],
  early: ["{time} early", "{time} antes", "Sớm {time}"],
  byHour: ["By hour of the day", "Por hora del día", "Theo giờ trong ngày"],
});

const percent = new Intl.NumberFormat(locale, { style: "percent" });
const HEADINGS = [t.trips, t.inRange, t.median, t.p90, t.bias];

/** @param {Accuracy} row */
const cells = (row) => [number(row.trips), percent.format(row.in_range), duration(row.median_error_s), duration(row.p90_error_s), fill(row.bias_s < 0 ? t.early : t.late, { time: duration(Math.abs(row.bias_s)) })];

/** @type {(label: string, rows: Accuracy[]) => HTMLElement} */
function breakdown(label, rows) {
  const name = (/** @type {Accuracy} */ { vehicle, hour }) => h("strong", null, vehicles[vehicle], hour !== undefined && ` · ${String(hour).padStart(2, "0")}:00`);
  return stacking(table(label, [driverWords.vehicle, ...HEADINGS], rows.map((row) => [name(row), ...cells(row)])));
}

/** @param {AbortSignal} signal */
export async function etaReport(signal) {
  const report = await call("GET", "/reports/eta", undefined, { signal });
  const head = { title: t.title, text: t.period };
  if (report.overall.trips === 0) return section(head, empty("clock", t.none, t.soon));
  return section(
    head,
    figures(cells(report.overall).slice(0, 4).map((value, i) => [HEADINGS[i], value])),
    breakdown(driverWords.vehicle, report.by_vehicle),
    h("details", { class: "office-more" }, h("summary", null, t.byHour), breakdown(t.byHour, report.by_hour)),
  );
}

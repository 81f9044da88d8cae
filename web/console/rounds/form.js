// What a plan is asked for: who drives, when, and how the work is shared.
import { h } from "../../assets/dom.js";
import { checkbox, field, form, input, Mistake } from "../../assets/form.js";
import { fromWallClock, now, toWallClock } from "../../assets/format.js";
import { words } from "../../assets/language.js";
import { empty } from "../../assets/ui.js";
import { crewField } from "./crew.js";
import { startPlan } from "./plans.js";

export const formWords = words({
  plan: ["Plan the rounds", "Planificar las rutas", "Lập tuyến"],
  drivers: ["Drivers", "Repartidores", "Tài xế"],
  noDrivers: ["No drivers yet", "Aún no hay repartidores", "Chưa có tài xế"],
  addDriver: ["Add a driver", "Añadir repartidor", "Thêm tài xế"],
  day: ["Day", "Día", "Ngày"],
  start: ["Start", "Salida", "Bắt đầu"],
  startHint: ["Now, if empty", "Vacío: ahora", "Để trống: ngay bây giờ"],
  end: ["Finish by", "Terminar antes de", "Xong trước"],
  endHint: ["The shift's end, if empty", "Vacío: al final del turno", "Để trống: khi hết ca"],
  breakFrom: ["Break from", "Descanso desde", "Nghỉ từ"],
  breakTo: ["Break until", "Descanso hasta", "Nghỉ đến"],
  back: ["Return to the depot", "Volver al almacén", "Quay về kho"],
  even: ["Share the parcels evenly", "Repartir los bultos por igual", "Chia đều số kiện"],
  evenHint: ["Otherwise the plan has the least driving, and may leave drivers out.", "Si no, el plan busca la mínima conducción y puede dejar a alguien sin ruta.", "Nếu không, kế hoạch có thời gian lái ít nhất và có thể không cần hết tài xế."],
  keep: ["Keep drivers' present stops in their order", "Mantener el orden de las paradas que ya tienen", "Giữ nguyên thứ tự các điểm dừng hiện có"],
  needStart: ["Give a start time for that day.", "Indica la hora de salida de ese día.", "Hãy nhập giờ bắt đầu cho ngày đó."],
  needBreak: ["Give both ends of the break, or neither.", "Indica el principio y el final del descanso, o ninguno.", "Hãy nhập cả giờ bắt đầu và kết thúc nghỉ, hoặc để trống cả hai."],
});
const t = formWords;

const today = () => toWallClock(now()).slice(0, 10);

/** @param {Record<string, string>} values */
function readHours(values) {
  const [start, end, from, until] = ["starts_at", "ends_at", "break.starts_at", "break.ends_at"].map((name) => (values[name] ? fromWallClock(`${values.day}T${values[name]}`) : undefined));
  if (!start && values.day > today()) throw new Mistake("starts_at", t.needStart);
  if (!from !== !until) throw new Mistake(from ? "break.ends_at" : "break.starts_at", t.needBreak);
  return { starts_at: start, ends_at: end, break: from && { starts_at: from, ends_at: until } };
}

/**
 * @param {import("../../assets/types.js").Driver[]} drivers
 * @param {string[]} [orderIDs] By default, all that wait.
 * @param {() => void} [cancel]
 */
export function planForm(drivers, orderIDs, cancel) {
  if (drivers.length === 0) return empty("people", t.noDrivers, null, h("a", { class: "button", href: "/console/drivers" }, t.addDriver));
  const crew = crewField({ title: t.drivers, drivers, ticked: (driver) => driver.on_shift, capacities: true });
  const clock = (/** @type {string} */ name) => input(name, { type: "time" });
  const submit = (/** @type {Record<string, string>} */ values) =>
    startPlan({ order_ids: orderIDs, drivers: crew.read(values), ...readHours(values), open_end: !values.back, even: Boolean(values.even), keep_sequence: Boolean(values.keep) });
  const hours = h(
    "div",
    { class: "stack" },
    field(t.day, input("day", { type: "date", required: true, min: today(), value: today() })),
    h("div", { class: "plan-pair" }, field(t.start, clock("starts_at"), t.startHint), field(t.end, clock("ends_at"), t.endHint)),
    h("div", { class: "plan-pair" }, field(t.breakFrom, clock("break.starts_at")), field(t.breakTo, clock("break.ends_at"))),
    h("div", { class: "stack tight" }, checkbox("back", t.back, true), orderIDs && checkbox("keep", t.keep, false), checkbox("even", t.even, false), h("p", { class: "hint" }, t.evenHint)),
  );
  return form({ verb: t.plan, submit, cancel }, h("div", { class: "plan-form" }, crew.element, hours));
}

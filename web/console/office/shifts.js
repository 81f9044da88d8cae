// A driver's shifts, which staff can correct.
import { call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { field, form, input } from "../../assets/form.js";
import { date, dateTime, duration, fromWallClock, now, time, toWallClock } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { badge, button, dialog, empty, table, toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { notice, refreshable, section, stacking, twoLines } from "./parts.js";

/** @typedef {{started_at: string, ended_at?: string}} Times */
/** @typedef {Times & {id: string, forgotten: boolean, corrections?: (Times & {reason?: string})[]}} Shift A correction holds the times before it. */

const t = words({
  title: ["Shifts", "Turnos", "Ca làm"],
  none: ["No shifts yet", "Aún no hay turnos", "Chưa có ca nào"],
  day: ["Day", "Día", "Ngày"],
  hours: ["Hours", "Horario", "Giờ làm"],
  length: ["Length", "Duración", "Thời lượng"],
  now: ["now", "ahora", "hiện tại"],
  forgotten: ["Left open: check its end", "Quedó abierto: revisa el fin", "Quên kết ca: kiểm tra giờ"],
  was: ["Was {times}", "Antes: {times}", "Trước đó: {times}"],
  replay: ["Replay", "Ver recorrido", "Xem lại"],
  correct: ["Correct", "Corregir", "Chỉnh sửa"],
  correctTitle: ["Correct the shift", "Corregir el turno", "Chỉnh sửa ca"],
  start: ["Start", "Inicio", "Bắt đầu"],
  end: ["End", "Fin", "Kết thúc"],
  reason: ["Reason (optional)", "Motivo (opcional)", "Lý do (không bắt buộc)"],
  erases: [
    "Positions outside the new times are erased for good. The old times stay on the record.",
    "Las posiciones fuera del nuevo horario se borran para siempre. El horario anterior queda registrado.",
    "Các vị trí ngoài khung giờ mới sẽ bị xóa vĩnh viễn. Giờ cũ vẫn được lưu trong hồ sơ.",
  ],
  older: ["Show older shifts", "Mostrar turnos anteriores", "Hiện các ca cũ hơn"],
});

/** @param {Times} times */
const hours = ({ started_at: start, ended_at: end }) => `${time(start)} – ${!end ? t.now : date(end) === date(start) ? time(end) : dateTime(end)}`;

/**
 * @param {string} path
 * @param {Shift} shift
 * @param {() => unknown} then
 */
function correct(path, shift, then) {
  const [start, end] = [toWallClock(shift.started_at), shift.ended_at ? toWallClock(shift.ended_at) : ""];
  // A field drops the seconds, so a time that was left alone is not sent: it would erase positions.
  const changed = (/** @type {string} */ text, /** @type {string} */ before) => (text && text !== before ? fromWallClock(text) : undefined);
  dialog(t.correctTitle, (close) => {
    const submit = async (/** @type {Record<string, string>} */ values) => {
      const times = { started_at: changed(values.started_at, start), ended_at: changed(values.ended_at, end) ?? (shift.forgotten ? shift.ended_at : undefined) };
      if (!times.started_at && !times.ended_at) return close();
      await call("PATCH", `${path}/shifts/${shift.id}`, { ...times, reason: values.reason });
      close();
      toast(common.saved);
      await then();
    };
    return form(
      { verb: common.save, submit, cancel: close },
      field(t.start, input("started_at", { type: "datetime-local", required: true, value: start })),
      field(t.end, input("ended_at", { type: "datetime-local", required: Boolean(end), value: end })),
      field(t.reason, input("reason", { maxlength: 500 })),
      notice("warn", "alert", t.erases),
    );
  });
}

/**
 * @param {string} path The driver's, in the API.
 * @param {AbortSignal} signal
 * @param {{replay: (day: string) => unknown, corrected: () => unknown}} on
 */
export async function shiftsSection(path, signal, on) {
  let limit = 10;
  const list = await refreshable(async (refresh) => {
    const { items, next_cursor: more } = await call("GET", `${path}/shifts?limit=${limit}`, undefined, { signal });
    const row = (/** @type {Shift} */ shift) => [
      h("strong", { class: "office-whole" }, date(shift.started_at)),
      twoLines(
        [hours(shift), shift.forgotten && badge(t.forgotten, "warn")],
        shift.corrections?.map((old) => h("div", null, fill(t.was, { times: hours(old) }), old.reason && ` · ${old.reason}`)),
      ),
      duration(((shift.ended_at ? Date.parse(shift.ended_at) : now()) - Date.parse(shift.started_at)) / 1000),
      h(
        "div",
        { class: "actions" },
        button(t.replay, () => on.replay(toWallClock(shift.started_at).slice(0, 10)), { kind: "small quiet" }),
        button(t.correct, () => correct(path, shift, () => Promise.all([refresh(), on.corrected()])), { kind: "small" }),
      ),
    ];
    if (items.length === 0) return h("div", { class: "card" }, empty("clock", t.none));
    return [stacking(table(t.title, [t.day, t.hours, t.length, ""], items.map(row))), more && limit < 1000 && button(t.older, () => ((limit = Math.min(1000, limit * 4)), refresh()))];
  });
  return { element: section({ title: t.title, card: false }, list.element), refresh: list.refresh };
}

// Plays a driver's day back on the map.
import { call, Problem } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { select } from "../../assets/form.js";
import { distance, fromWallClock, now, time, toWallClock } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { addMarker, drawLines, drawMap, frame } from "../../assets/map.js";
import { button, complain, empty } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { company } from "../context.js";
import { section } from "./parts.js";

/** @import { Position } from "../../assets/types.js" */
/** @typedef {{lat: number, lon: number, at: number}} Fix */

const t = words({
  title: ["Replay a day", "Recorrido del día", "Xem lại một ngày"],
  day: ["Day", "Día", "Ngày"],
  before: ["The day before", "Día anterior", "Ngày trước"],
  after: ["The day after", "Día siguiente", "Ngày sau"],
  play: ["Play", "Reproducir", "Phát"],
  pause: ["Pause", "Pausar", "Tạm dừng"],
  speed: ["Speed", "Velocidad", "Tốc độ"],
  time: ["Time of day", "Hora del día", "Thời điểm"],
  summary: ["{distance} from {from} to {to}", "{distance} de {from} a {to}", "{distance} từ {from} đến {to}"],
  download: ["Download", "Descargar", "Tải xuống"],
  none: ["No positions on this day", "No hay posiciones de este día", "Không có vị trí nào trong ngày này"],
  kept: [
    "They are recorded only on shift, and kept for {n} day.|They are recorded only on shift, and kept for {n} days.",
    "Solo se registran en turno y se guardan {n} día.|Solo se registran en turno y se guardan {n} días.",
    "Vị trí chỉ được ghi trong ca và lưu {n} ngày.",
  ],
});

const FORMATS = { gpx: "GPX", geojson: "GeoJSON", csv: "CSV" };

/** @type {(day: string, days: number) => string} */
const addDays = (day, days) => new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10);

/** @param {Fix[][]} lines */
const coordinates = (lines) => lines.map((line) => line.map(({ lon, lat }) => [lon, lat]));

/**
 * What had been driven by some moment. Between two lines the driver stays at the end of the first.
 * @param {Fix[][]} lines
 * @param {number} moment
 */
function drivenBy(lines, moment) {
  return lines.filter((line) => line[0].at <= moment).map((line) => {
    const next = line.findIndex((fix) => fix.at > moment);
    if (next < 0) return line;
    const [from, to] = [line[next - 1], line[next]];
    const share = (moment - from.at) / (to.at - from.at);
    return [...line.slice(0, next), { lat: from.lat + share * (to.lat - from.lat), lon: from.lon + share * (to.lon - from.lon), at: moment }];
  });
}

/**
 * The controls that move through a stretch of time. It plays until it reaches the end or leaves the page.
 * @param {number} first
 * @param {number} last
 * @param {(moment: number) => void} onMove
 */
function player(first, last, onMove) {
  const STEP = 10_000;
  let [moment, request] = [last, 0];
  const slider = h("input", { type: "range", min: 0, max: Math.ceil((last - first) / STEP), "aria-label": t.time, oninput: () => seek(first + slider.valueAsNumber * STEP) });
  const speed = select("speed", { 10: "10×", 60: "60×", 300: "300×", 1200: "1200×" }, last - first > 2 * 3_600_000 ? "300" : "60");
  const toggle = button("", () => setPlaying(!request), { kind: "primary" });
  const clock = h("strong", { class: "office-whole" });
  speed.ariaLabel = t.speed;

  function seek(/** @type {number} */ to) {
    moment = Math.min(to, last);
    slider.valueAsNumber = Math.ceil((moment - first) / STEP);
    clock.textContent = slider.ariaValueText = time(moment);
    onMove(moment);
  }

  function setPlaying(/** @type {boolean} */ playing) {
    let before = performance.now();
    const advance = () => {
      const elapsed = Math.min(250, performance.now() - before); // a hidden tab gets no frames, and must not leap on its return
      before = performance.now();
      if (!slider.isConnected) return;
      seek(moment + elapsed * Number(speed.value));
      if (moment < last) request = requestAnimationFrame(advance);
      else setPlaying(false);
    };
    if (playing && moment >= last) seek(first);
    cancelAnimationFrame(request);
    request = playing ? requestAnimationFrame(advance) : 0;
    toggle.title = toggle.ariaLabel = playing ? t.pause : t.play;
    show(toggle, icon(playing ? "pause" : "play"));
  }

  setPlaying(false);
  seek(last);
  return h("div", { class: "row wrap office-player" }, toggle, slider, clock, speed);
}

/**
 * @param {string} path The driver's, in the API.
 * @param {AbortSignal} signal
 */
export function replaySection(path, signal) {
  const today = toWallClock(now()).slice(0, 10);
  const day = h("input", { type: "date", class: "office-day", value: today, max: today, min: "2000-01-01", required: true, "aria-label": t.day, onchange: () => refresh().catch(complain) });
  const step = (/** @type {number} */ days) => ((day.value = addDays(day.validity.valid ? day.value : today, days)), refresh());
  const later = button("", () => step(1), { icon: "next", title: t.after });
  const [view, controls] = [h("div", { class: "office-replay" }), h("div", { class: "stack" })];
  const stage = h("div", { class: "office-replay-frame" }, view);
  const element = section({ title: t.title, actions: [button("", () => step(-1), { icon: "back", title: t.before }), day, later] }, stage, controls);
  /** @type {ReturnType<typeof drawMap> | undefined} Begun by the first day that has something to show. */
  let drawing;
  /** @type {ReturnType<typeof addMarker> | undefined} */
  let marker;
  let turn = 0;

  /** @param {HTMLElement} [message] Over the map. */
  function cover(message) {
    stage.querySelector(":scope > .empty")?.remove();
    controls.hidden = Boolean(message);
    show(controls);
    if (message) stage.append(message);
  }

  async function refresh() {
    if (!day.validity.valid) return;
    later.disabled = day.value >= today;
    const mine = ++turn;
    const end = new Date(Date.parse(fromWallClock(`${addDays(day.value, 1)}T00:00`)) - 1).toISOString();
    const query = `${path}/route?${new URLSearchParams({ from: fromWallClock(`${day.value}T00:00`), to: end })}`;
    // Not thinned, as that would drop the waits along with the straight stretches.
    const route = await call("GET", query, undefined, { signal }).catch((error) => (error instanceof Problem ? error : Promise.reject(error)));
    if (mine !== turn) return;
    if (route instanceof Problem) return cover(empty("alert", common.failed, route.message, button(common.retry, refresh)));
    /** @type {Fix[][]} */
    const lines = (route.legs[0]?.lines ?? []).map((/** @type {Position[]} */ line) => line.map(({ lat, lon, recorded_at: at }) => ({ lat, lon, at: Date.parse(at) })));
    const fixes = lines.flat();
    if (fixes.length === 0) return cover(empty("board", t.none, fill(t.kept, { n: company.position_retention_days })));

    cover();
    const drawn = await (drawing ??= drawMap(view, company, signal));
    if (mine !== turn || signal.aborted) return;
    if (drawn) {
      drawn.map.resize();
      drawLines(drawn, "day", coordinates(lines), { colour: "#8a979c", dashed: true });
      marker ??= addMarker(drawn, fixes[0], "driver", common.driver, icon("person"));
      frame(drawn, fixes);
    }
    const move = (/** @type {number} */ moment) => {
      const driven = drivenBy(lines, moment);
      if (drawn) drawLines(drawn, "driven", coordinates(driven));
      marker?.setLngLat(driven.at(-1)?.at(-1) ?? fixes[0]);
    };
    const [first, last] = [fixes[0].at, fixes[fixes.length - 1].at];
    const downloads = Object.entries(FORMATS).map(([format, name]) => h("a", { class: "button small quiet", href: `/v1${query}&format=${format}`, download: true, "aria-label": `${t.download} ${name}` }, icon("download"), name));
    const summary = h("p", { class: "muted" }, fill(t.summary, { distance: distance(route.distance_m), from: time(first), to: time(last) }));
    show(controls, player(first, last, move), h("div", { class: "row wrap" }, summary, h("span", { class: "grow" }), h("div", { class: "row" }, downloads)));
  }

  /** @param {string} chosen Such as 2027-03-15. */
  async function open(chosen) {
    day.value = chosen;
    await refresh();
    element.scrollIntoView({ block: "nearest" });
    controls.querySelector("button")?.focus();
  }

  refresh().catch(complain);
  return { element, open, refresh };
}

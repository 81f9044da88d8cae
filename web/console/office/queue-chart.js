// The photo queue over time. The pointer or the arrow keys read it point by point.
import { h, show, svg } from "../../assets/dom.js";
import { number, time } from "../../assets/format.js";
import { words } from "../../assets/language.js";

/** @typedef {{at: string, arrived: number, processed: number, pending: number}} Minute */

const t = words({
  arrivals: ["Arrived", "Recibidas", "Đã nhận"],
  completions: ["Processed", "Procesadas", "Đã xử lý"],
  backlog: ["Waiting", "En espera", "Đang chờ"],
  chart: ["Chart of the photo queue", "Gráfico de la cola de fotos", "Biểu đồ hàng đợi ảnh"],
});

const [HEIGHT, TOP, BOTTOM, LEFT, RIGHT] = [260, 10, 236, 42, 8];

/**
 * Adds minutes up into longer steps, each with the backlog at its end.
 * @param {Minute[]} minutes
 * @param {number} size
 * @returns {Minute[]}
 */
export function inSteps(minutes, size) {
  return Array.from({ length: Math.ceil(minutes.length / size) }, (_, i) =>
    minutes.slice(i * size, (i + 1) * size).reduce((sum, next) => ({ at: sum.at, arrived: sum.arrived + next.arrived, processed: sum.processed + next.processed, pending: next.pending })),
  );
}

/** @param {number} highest @returns {number} A round distance between rules, of which about four cover it. */
function ruleStep(highest) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, highest / 4)));
  return power * ([1, 2, 5].find((times) => times * power * 4 >= highest) ?? 10);
}

/** @param {"arrivals" | "completions" | "backlog"} series @param {string} path */
const trace = (series, path) => svg("path", { class: `office-series ${series}`, d: path });

/** @param {"arrivals" | "completions" | "backlog"} series @param {number} value */
function key(series, value) {
  const sample = svg("svg", { width: 24, height: 12, "aria-hidden": true }, trace(series, series === "backlog" ? "M1 1h22v10H1z" : "M0 6h24"));
  return h("span", null, sample, t[series], " ", h("strong", null, number(value)));
}

/** @param {AbortSignal} signal */
export function queueChart(signal) {
  /** @type {Minute[]} */
  let points = [];
  let chosen = -1;
  const plot = h("div", { class: "office-chart", tabindex: 0, role: "slider", "aria-label": t.chart, "aria-valuemin": 0 });
  const legend = h("p", { class: "row wrap office-legend" });
  const cursor = svg("line", { class: "cursor", y1: TOP, y2: BOTTOM });
  const spacing = () => (plot.clientWidth - LEFT - RIGHT) / (points.length - 1);
  const x = (/** @type {number} */ i) => LEFT + i * spacing();

  /** @param {number} index Of the point to read, or -1 for the whole period. */
  function read(index) {
    chosen = Math.min(index, points.length - 1);
    const { at, arrived, processed, pending } = points[chosen] ?? inSteps(points, points.length)[0];
    show(legend, key("arrivals", arrived), " ", key("completions", processed), " ", key("backlog", pending), " ", chosen >= 0 && h("span", { class: "muted" }, time(at)));
    for (const name of ["x1", "x2"]) cursor.setAttribute(name, String(chosen < 0 ? -1 : x(chosen)));
    Object.assign(plot, { ariaValueMax: points.length - 1, ariaValueNow: chosen < 0 ? points.length - 1 : chosen, ariaValueText: legend.textContent });
  }

  function draw() {
    if (points.length === 0) return;
    read(chosen);
    const width = plot.clientWidth;
    if (width === 0) return;
    const highest = Math.max(4, ...points.flatMap((point) => [point.arrived, point.processed, point.pending]));
    const step = ruleStep(highest);
    const rules = Array.from({ length: Math.ceil(highest / step) + 1 }, (_, i) => i * step);
    const y = (/** @type {number} */ value) => BOTTOM - (value / rules[rules.length - 1]) * (BOTTOM - TOP);
    const line = (/** @type {"arrived" | "processed" | "pending"} */ name) => points.map((point, i) => `${x(i).toFixed(1)} ${y(point[name]).toFixed(1)}`).join("L");
    const every = points.length / (width < 520 ? 3 : 6);
    const picture = svg(
      "svg",
      { width: "100%", height: HEIGHT, "aria-hidden": true },
      rules.map((value) => [svg("line", { class: "rule", x1: LEFT, x2: width - RIGHT, y1: y(value), y2: y(value) }), svg("text", { x: LEFT - 8, y: y(value) + 4, "text-anchor": "end" }, number(value))]),
      points.map((point, i) => (points.length - 1 - i) % every === 0 && svg("text", { x: x(i), y: HEIGHT - 6, "text-anchor": i === points.length - 1 ? "end" : "middle" }, time(point.at))),
      trace("backlog", `M${LEFT} ${BOTTOM}L${line("pending")}V${BOTTOM}z`),
      trace("arrivals", `M${line("arrived")}`),
      trace("completions", `M${line("processed")}`),
      cursor,
    );
    show(plot, picture);
  }

  plot.onpointermove = (event) => read(Math.max(0, Math.round((event.clientX - plot.getBoundingClientRect().left - LEFT) / spacing())));
  plot.onpointerleave = plot.onblur = () => read(-1);
  plot.onkeydown = (event) => {
    const from = chosen < 0 ? points.length : chosen;
    const to = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: points.length }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    read(Math.max(0, to));
  };
  const resizing = new ResizeObserver(draw);
  resizing.observe(plot);
  signal.addEventListener("abort", () => resizing.disconnect());
  return { element: h("div", { class: "stack" }, legend, plot), set: (/** @type {Minute[]} */ fresh) => ((points = fresh), draw()) };
}

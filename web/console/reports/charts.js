// Each chart is one picture to a screen reader, and has a table beside it with the same figures. Widths are percentages, so they fit any screen or paper.
import { h, svg } from "../../assets/dom.js";
import { day } from "../../assets/format.js";
import { locale } from "../../assets/language.js";

const MOST_BARS = 8;
const [HEIGHT, TOP, BOTTOM] = [230, 10, 204];

export const percent = new Intl.NumberFormat(locale, { style: "percent", maximumFractionDigits: 1 }).format;

/**
 * The largest few of some values. One alone compares with nothing, and gets no chart.
 * @param {string} title
 * @param {[name: string, value: number][]} values
 * @param {(value: number) => string} text
 */
export function barChart(title, values, text) {
  const bars = values.filter(([, value]) => value > 0).sort((a, b) => b[1] - a[1]).slice(0, MOST_BARS);
  if (bars.length < 2) return null;
  const bar = (/** @type {number} */ value) => svg("svg", { height: 12, width: "100%" }, svg("rect", { width: `${(100 * value) / bars[0][1]}%`, height: 12, rx: 3 }));
  const picture = h(
    "div",
    { class: "reports-bars", role: "img", "aria-label": `${title}: ${bars.map(([name, value]) => `${name}, ${text(value)}`).join("; ")}` },
    bars.map(([name, value]) => [h("span", null, name), bar(value), h("span", { class: "reports-figure" }, text(value))]),
  );
  return h("figure", { class: "stack tight reports-chart" }, h("figcaption", { class: "muted" }, title), picture);
}

/**
 * Up to two rates, day by day. They differ in shape as well as in colour, and a day without one is a gap.
 * @param {string} title
 * @param {string[]} days
 * @param {{name: string, rates: (number | undefined)[]}[]} series
 */
export function rateChart(title, days, series) {
  const lowest = Math.min(...series.flatMap(({ rates }) => rates.map((rate) => rate ?? 1)));
  const span = [0.2, 0.4, 0.8].find((one) => 1 - one <= lowest) ?? 1;
  const x = (/** @type {number} */ i) => `${(100 * (i + 0.5)) / days.length}%`;
  const y = (/** @type {number} */ rate) => TOP + ((1 - rate) / span) * (BOTTOM - TOP);
  const rules = [0, 1, 2, 3, 4].map((i) => 1 - (span * i) / 4);
  const lines = series.map(({ name, rates }, n) =>
    svg(
      "g",
      { class: `reports-series-${n}` },
      rates.map((rate, i) => rate !== undefined && rates[i + 1] !== undefined && svg("line", { x1: x(i), y1: y(rate), x2: x(i + 1), y2: y(Number(rates[i + 1])) })),
      rates.map((rate, i) => rate !== undefined && svg("circle", { cx: x(i), cy: y(rate), r: 4 - n }, svg("title", null, `${day(days[i])} · ${name} ${percent(rate)}`))),
    ),
  );
  const picture = svg(
    "svg",
    { width: "100%", height: HEIGHT, role: "img", "aria-label": title },
    rules.map((rate) => [svg("line", { class: "rule", x2: "100%", y1: y(rate), y2: y(rate) }), svg("text", { x: -8, y: y(rate) + 4, "text-anchor": "end" }, percent(rate))]),
    days.map((_, i) => i % 3 === 0 && svg("text", { x: x(i), y: HEIGHT - 6, "text-anchor": "middle" }, String(i + 1))),
    lines,
  );
  const key = (/** @type {number} */ n) => svg("svg", { width: 28, height: 12, class: `reports-series-${n}`, "aria-hidden": true }, svg("line", { x2: 28, y1: 6, y2: 6 }), svg("circle", { cx: 14, cy: 6, r: 4 - n }));
  return h("figure", { class: "stack reports-chart" }, h("figcaption", { class: "row wrap office-legend" }, series.map(({ name }, n) => h("span", null, key(n), name))), h("div", { class: "reports-plot" }, picture));
}

// Shades the parts of the board's map where orders outnumber idle drivers.
import { call, Problem } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { words } from "../../assets/language.js";
import { button, complain } from "../../assets/ui.js";

/** @typedef {{south: number, west: number, north: number, east: number, waiting: number, recent: number, drivers: number}} Cell */

const t = words({
  toggle: ["Show demand", "Ver la demanda", "Hiện nhu cầu"],
  legend: ["More orders than idle drivers", "Más pedidos que repartidores libres", "Nhiều đơn hơn tài xế rảnh"],
  none: ["No shortage of drivers", "No faltan repartidores", "Không nơi nào thiếu tài xế"],
  failed: ["Demand could not be loaded", "No se ha podido cargar la demanda", "Không tải được nhu cầu"],
});

const REFRESH_MS = 15_000;
const REMEMBERED = "board.heat";
/** The legend's rule in board.css repeats this. */
const COLOUR = "#e8590c";

/**
 * @param {Cell} cell
 * @returns {import("geojson").Feature[]}
 */
function shade({ south, west, north, east, waiting, drivers }) {
  const ring = [[west, south], [east, south], [east, north], [west, north], [west, south]];
  return waiting > drivers ? [{ type: "Feature", geometry: { type: "Polygon", coordinates: [ring] }, properties: { short: waiting - drivers } }] : [];
}

/**
 * Adds the layer beneath the orders, and returns its button and its entry for the legend.
 * @param {import("maplibre-gl").Map} map
 * @param {AbortSignal} signal
 */
export function heatLayer(map, signal) {
  map.addSource("heat", { type: "geojson", data: { type: "FeatureCollection", features: [] } });
  map.addLayer({ id: "heat", source: "heat", type: "fill", paint: { "fill-color": COLOUR, "fill-opacity": ["interpolate", ["linear"], ["get", "short"], 1, 0.16, 8, 0.5] } }, "orders");
  map.addLayer({ id: "heat-edges", source: "heat", type: "line", paint: { "line-color": COLOUR, "line-opacity": 0.6 } }, "orders");
  const source = /** @type {import("maplibre-gl").GeoJSONSource} */ (map.getSource("heat"));
  const draw = (/** @type {import("geojson").Feature[]} */ features, /** @type {string} */ caption) => {
    if (signal.aborted) return;
    source.setData({ type: "FeatureCollection", features });
    entry.textContent = caption;
  };
  let on = localStorage.getItem(REMEMBERED) === "on";

  async function refresh() {
    control.ariaPressed = String(on);
    entry.hidden = !on;
    if (!on) return draw([], t.legend);
    try {
      const features = (await call("GET", "/demand", undefined, { signal })).cells.flatMap(shade);
      if (on) draw(features, features.length ? t.legend : t.none);
    } catch (error) {
      if (error instanceof Problem) draw([], t.failed);
      else complain(error);
    }
  }
  const toggle = () => {
    on = !on;
    localStorage.setItem(REMEMBERED, on ? "on" : "off");
    refresh();
  };
  const entry = h("li", { "data-mark": "heat" }, t.legend);
  const control = button("", toggle, { icon: "flame", title: t.toggle, kind: "show-all show-heat" });
  const timer = setInterval(() => on && !document.hidden && refresh(), REFRESH_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  refresh();
  return { control, entry };
}

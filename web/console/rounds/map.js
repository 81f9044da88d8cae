// A plan on the map. Stops are layers rather than elements, which would not carry thousands, and legs are straight lines.
import { drawMap, frame, pointOf } from "../../assets/map.js";
import { company } from "../context.js";
import { callsOf, colourOf } from "./plans.js";

/** @import { Feature } from "geojson" */
/** @import { Point } from "../../assets/types.js" */
/** @import { Plan } from "./plans.js" */

const [UNPLANNED, LATE] = ["#7b8589", "#ffd0cb"];

/** @type {(at: Point, properties: object) => Feature} */
const dot = (at, properties) => ({ type: "Feature", geometry: { type: "Point", coordinates: [at.lon, at.lat] }, properties });

/** @param {Plan} plan */
function featuresOf({ rounds, unplanned, details }) {
  const planned = rounds.flatMap((round, i) => {
    const look = { driver: round.driver_id, colour: colourOf(i) };
    const calls = callsOf(round.stops, details).flatMap((call) => [pointOf(call.place)].flatMap((at) => (at ? { ...call, at } : [])));
    const way = [round.start, ...calls.map(({ at }) => at), round.end ?? []].flat();
    /** @type {Feature} */
    const line = { type: "Feature", geometry: { type: "LineString", coordinates: way.map(({ lon, lat }) => [lon, lat]) }, properties: look };
    return calls.length ? [line, ...calls.map(({ at, number, stops }) => dot(at, { ...look, order: stops[0].order_id, number, late: stops.some((stop) => stop.late_s) }))] : [];
  });
  const left = unplanned.flatMap(({ order_id: order }) => [pointOf(details[order]?.dropoff)].flatMap((at) => (at ? dot(at, { driver: "", colour: UNPLANNED, order, number: 0, late: false }) : [])));
  return [...planned, ...left];
}

/** @param {import("maplibre-gl").Map} map */
function addLayers(map) {
  const source = "rounds";
  /** @type {any[]} */
  const [colour, numbered] = [["get", "colour"], [">", ["get", "number"], 0]];
  const layout = /** @type {const} */ ({ "line-cap": "round", "line-join": "round" });
  map.addSource(source, { type: "geojson", data: { type: "FeatureCollection", features: [] }, buffer: 32 });
  map.addLayer({ id: "ways", source, type: "line", layout, paint: { "line-color": colour, "line-width": 1.5, "line-opacity": 0.55 } });
  map.addLayer({ id: "stops", source, type: "circle", filter: ["has", "order"], paint: { "circle-radius": 4.5, "circle-color": colour, "circle-stroke-color": "#fff", "circle-stroke-width": 1 } });
  map.addLayer({ id: "chosen-way", source, type: "line", layout, paint: { "line-color": colour, "line-width": 3.5 } });
  map.addLayer({
    id: "chosen-stops",
    source,
    type: "circle",
    paint: { "circle-radius": ["case", numbered, 9, 6], "circle-color": ["case", ["get", "late"], LATE, numbered, "#fff", colour], "circle-stroke-color": colour, "circle-stroke-width": 2.5 },
  });
  map.addLayer({ id: "numbers", source, type: "symbol", layout: { "text-field": ["to-string", ["get", "number"]], "text-font": ["Inter Semi Bold", "system-ui"], "text-size": 11, "text-padding": 0 }, paint: { "text-color": "#1b2326" } });
}

/**
 * @param {HTMLElement} container
 * @param {(driver: string, order: string) => void} choose
 * @param {AbortSignal} signal
 */
export async function roundsMap(container, choose, signal) {
  const drawn = await drawMap(container, company, signal);
  if (!drawn) return null;
  const { map } = drawn;
  addLayers(map);
  const under = (/** @type {import("maplibre-gl").MapMouseEvent} */ { point: { x, y } }) => map.queryRenderedFeatures([[x - 4, y - 4], [x + 4, y + 4]], { layers: ["chosen-stops", "stops"] })[0]?.properties;
  map.on("click", (event) => [under(event)].forEach((stop) => stop && choose(stop.driver, stop.order)));
  map.on("mousemove", (event) => (map.getCanvas().style.cursor = under(event) ? "pointer" : ""));

  /** @type {{plan?: Plan, driver?: string, features: Feature[]}} */
  const shown = { features: [] };
  const points = (/** @type {Feature[]} */ features) => features.flatMap(({ geometry }) => (geometry.type === "Point" ? { lon: geometry.coordinates[0], lat: geometry.coordinates[1] } : []));

  /** @type {(plan: Plan, driver: string) => void} */
  function update(plan, driver) {
    if (plan !== shown.plan) {
      shown.features = featuresOf(plan);
      /** @type {import("maplibre-gl").GeoJSONSource} */ (map.getSource("rounds")).setData({ type: "FeatureCollection", features: shown.features });
      if (!shown.plan && drawn) frame(drawn, points(shown.features));
    }
    Object.assign(shown, { plan, driver });
    /** @type {any} */
    const theirs = ["==", ["get", "driver"], driver];
    map.setFilter("chosen-way", theirs).setFilter("chosen-stops", ["all", theirs, ["has", "order"]]).setFilter("numbers", ["all", theirs, ["has", "order"], [">", ["get", "number"], 0]]);
  }
  return { update, frameChosen: () => frame(drawn, points(shown.features.filter(({ properties }) => properties?.driver === shown.driver)), true) };
}

// Drivers and orders on the board's map. They are layers rather than elements, which would not carry thousands.
import { call, Problem } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { ago } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { addMarker, drawLines, drawMap, frame, pointOf } from "../../assets/map.js";
import { isDark } from "../../assets/theme.js";
import { complain } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { company } from "../context.js";
import { heatLayer } from "./heat.js";

/** @import { Order, Point } from "../../assets/types.js" */

/** @typedef {import("geojson").Feature} Feature */

const CARD_WIDTH = 350;

/** The legend's rules in board.css repeat these. */
const DRIVER_COLOURS = { free: "#1c8140", busy: "#1d5bbf", silent: "#7b8589" };
const ORDER_COLOURS = { attention: "#d92d20", waiting: "#e39400", held: "#0d9488" };

/**
 * Draws an image named such as "busy 2", a disc with a load, or "busy ^", the point that turns round it.
 * The number is part of the image, since the map draws all text above all images, whichever driver is on top.
 * @param {string} name
 */
function picture(name) {
  const [status, mark] = name.split(" ");
  const colour = DRIVER_COLOURS[/** @type {keyof typeof DRIVER_COLOURS} */ (status)];
  const pen = /** @type {CanvasRenderingContext2D} */ (h("canvas", { width: 80, height: 80 }).getContext("2d", { willReadFrequently: true }));
  const shape = new Path2D(mark === "^" ? "M40 4 55 25H25z" : "M19 40a21 21 0 1 0 42 0a21 21 0 1 0-42 0");
  Object.assign(pen, { fillStyle: colour, strokeStyle: "#fff", lineWidth: 7, lineJoin: "round", font: "650 24px Inter, system-ui", textAlign: "center" });
  pen.stroke(shape);
  pen.fill(shape);
  pen.fillStyle = "#fff";
  if (Number(mark)) pen.fillText(mark, 40, 49, 36);
  return pen.getImageData(0, 0, 80, 80);
}

/** @param {import("maplibre-gl").Map} map */
function addLayers(map) {
  for (const name of ["orders", "drivers"]) map.addSource(name, { type: "geojson", data: { type: "FeatureCollection", features: [] }, buffer: 32 });
  const byZoom = (/** @type {number} */ far, /** @type {number} */ near) => /** @type {any} */ (["interpolate", ["linear"], ["zoom"], 10, far, 14, near]);
  const font = ["Inter Semi Bold", "system-ui"];
  map.addLayer({
    id: "orders",
    source: "orders",
    type: "circle",
    layout: { "circle-sort-key": ["get", "rank"] },
    paint: { "circle-radius": byZoom(3, 6), "circle-color": ["get", "colour"], "circle-stroke-color": "#fff", "circle-stroke-width": byZoom(1, 2) },
  });
  map.addLayer({ id: "names", source: "drivers", type: "symbol", minzoom: 13, layout: { "text-field": ["get", "name"], "text-font": font, "text-size": 12, "text-anchor": "top", "text-offset": [0, 1.3], "text-max-width": 20 } });
  const always = { "icon-size": byZoom(0.6, 1), "icon-allow-overlap": true, "icon-ignore-placement": true };
  map.addLayer({ id: "headings", source: "drivers", type: "symbol", filter: ["has", "heading"], layout: { ...always, "icon-image": ["get", "point"], "icon-rotate": ["get", "heading"] } });
  map.addLayer({ id: "drivers", source: "drivers", type: "symbol", layout: { ...always, "icon-image": ["get", "disc"] } });
}

/** @type {(at: Point, properties: object) => Feature} */
const feature = (at, properties) => ({ type: "Feature", geometry: { type: "Point", coordinates: [at.lon, at.lat] }, properties });

/**
 * Where an order has to be dealt with next.
 * @param {Order} order
 */
const nextPlace = (order) => pointOf(order.custody === "sender" ? order.pickup : order.custody === "depot" || order.custody === "other_driver" ? order.handed_in_at : order.dropoff);

/**
 * @param {HTMLElement} container
 * @param {import("./store.js").Store} store
 * @param {import("./board.js").Focus} focus
 * @param {AbortSignal} signal
 */
export async function liveMap(container, store, focus, signal) {
  const drawn = await drawMap(container, company, signal);
  if (!drawn) return null;
  const { map } = drawn;
  addLayers(map);
  const paintNames = () => {
    map.setPaintProperty("names", "text-color", isDark() ? "#e9eeef" : "#1b2326").setPaintProperty("names", "text-halo-color", isDark() ? "#111517" : "#fff").setPaintProperty("names", "text-halo-width", 1.5);
  };
  paintNames();
  addEventListener("themechange", paintNames, { signal });

  /**
   * Redraws a source at most four times a second, and only once its last data is in.
   * @param {string} name
   * @param {() => Feature[]} features
   */
  const feed = (name, features) => {
    let [due, busy] = [false, false];
    return async () => {
      if (((due = true), busy)) return;
      for (busy = true; due && !signal.aborted; ) {
        due = false;
        const source = /** @type {import("maplibre-gl").GeoJSONSource} */ (map.getSource(name));
        await Promise.all([source.setData({ type: "FeatureCollection", features: features() }), new Promise((resolve) => setTimeout(resolve, 250))]);
      }
      busy = false;
    };
  };
  const drawDrivers = feed("drivers", () =>
    [...store.markers.values()].flatMap((marker) => {
      const driver = store.drivers.get(marker.driver_id);
      const status = driver && store.statusOf(driver);
      if (!driver || status === "off") return [];
      const name = driver.name.slice(0, 24) + (status === "silent" ? ` · ${ago(marker.last_seen)}` : "");
      const [disc, point] = [`${status} ${driver.held}`, `${status} ^`];
      for (const image of [disc, point]) if (!map.hasImage(image)) map.addImage(image, picture(image), { pixelRatio: 2 });
      return feature(marker, { id: driver.id, name, disc, point, ...(marker.heading !== undefined && { heading: marker.heading }) });
    }),
  );
  const drawOrders = feed("orders", () =>
    [...store.orders.values()].flatMap((order) => {
      const [at, troubled] = [nextPlace(order), store.concernsOf(order).length > 0];
      return at && !order.ended_at ? feature(at, { id: order.id, rank: +troubled, colour: ORDER_COLOURS[troubled ? "attention" : order.driver_id ? "held" : "waiting"] }) : [];
    }),
  );

  const showAll = (animate = true) => frame(drawn, [...store.markers.values(), ...[...store.orders.values()].flatMap((order) => (!order.ended_at && nextPlace(order)) || [])], animate);
  let framed = false;
  const moved = () => {
    drawDrivers();
    if (!framed && store.markers.size + store.orders.size > 0) showAll(!(framed = true));
  };
  store.addEventListener("moved", moved);
  store.addEventListener("work", () => (drawOrders(), moved()));
  const ageing = setInterval(drawDrivers, 5000);
  signal.addEventListener("abort", () => clearInterval(ageing));
  drawOrders();
  moved();

  const under = (/** @type {import("maplibre-gl").MapMouseEvent} */ { point: { x, y } }) => map.queryRenderedFeatures([[x - 4, y - 4], [x + 4, y + 4]], { layers: ["drivers", "orders"] })[0]?.properties.id;
  map.on("click", (event) => focus.show(under(event) ?? ""));
  map.on("mousemove", (event) => (map.getCanvas().style.cursor = under(event) ? "pointer" : ""));

  /** @type {import("maplibre-gl").Marker[]} */
  let pins = [];
  let shown = "";
  /** Marks the ends and the way of the order in focus, or goes to the driver in focus. */
  const showFocus = async () => {
    const [order, marker] = [store.orders.get(focus.id), store.markers.get(focus.id)];
    const ends = /** @type {const} */ (["pickup", "dropoff"]).flatMap((kind) => [pointOf(order?.[kind])].flatMap((at) => (at ? { kind, at } : [])));
    const key = JSON.stringify([focus.id, ends]);
    if (shown === key) return;
    shown = key;
    for (const pin of pins) pin.remove();
    pins = ends.map(({ kind, at }) => addMarker(drawn, at, kind, common[kind], icon(kind === "pickup" ? "shop" : "home")));
    drawLines(drawn, "way", [], { dashed: true, below: "orders" });
    const driver = order && store.driverOf(order);
    frame(drawn, [marker ?? store.markers.get(driver?.id ?? "") ?? [], ends.map(({ at }) => at)].flat(), true, container.clientWidth > 860 ? CARD_WIDTH : 0);
    if (ends.length < 2) return;
    const [from, to] = ends.map(({ at }) => `${at.lat},${at.lon}`);
    const { geometry } = await call("GET", `/route?geometry=true&from=${from}&to=${to}&vehicle=${driver?.vehicle ?? "moped"}`, undefined, { signal });
    if (shown === key) drawLines(drawn, "way", [geometry.coordinates]);
  };
  return { heat: heatLayer(map, signal), showAll, showFocus: () => showFocus().catch((error) => error instanceof Problem || complain(error)) };
}

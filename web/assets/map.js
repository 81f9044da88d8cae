// Draws a map, where the binary was built with MapLibre and the browser has WebGL.
import { basemapLayers } from "./basemap.js";
import { h, show } from "./dom.js";
import { words } from "./language.js";
import { isDark } from "./theme.js";

/** @import * as MapLibre from "maplibre-gl" */
/** @import { Company, Point } from "./types.js" */
/** @typedef {{map: MapLibre.Map, library: typeof MapLibre}} Drawn */

const t = words({
  noLibrary: [
    "This build has no maps. Install npm, and build Reparto with “make”.",
    "Esta versión no incluye mapas. Instala npm y compila Reparto con «make».",
    "Bản này không có bản đồ. Hãy cài npm rồi biên dịch Reparto bằng “make”.",
  ],
  noWebGL: ["This browser cannot draw maps.", "Este navegador no puede dibujar mapas.", "Trình duyệt này không vẽ được bản đồ."],
  notLoaded: ["The map could not be loaded. Reload the page.", "No se ha podido cargar el mapa. Recarga la página.", "Không tải được bản đồ. Hãy tải lại trang."],
  map: ["Map", "Mapa", "Bản đồ"],
  marker: ["Pin", "Chincheta", "Ghim"],
  zoomIn: ["Zoom in", "Acercar", "Phóng to"],
  zoomOut: ["Zoom out", "Alejar", "Thu nhỏ"],
});

/** @typedef {Pick<Company, "map" | "tile_url" | "tile_attribution" | "depot">} Ground */

/**
 * @param {Ground} ground
 * @returns {any}
 */
function styleOf({ map, tile_url: tiles }) {
  const layers = basemapLayers(isDark());
  if (tiles) {
    const sources = { raster: { type: "raster", tiles: [tiles], tileSize: 256, maxzoom: 19 } };
    return { version: 8, sources, layers: [layers[0], { id: "raster", type: "raster", source: "raster", paint: { "raster-opacity": isDark() ? 0.55 : 0.85 } }] };
  }
  if (!map?.imported) return { version: 8, sources: {}, layers: [layers[0]] };
  return { version: 8, layers, sources: { streets: { type: "vector", tiles: [`${location.origin}/v1/tiles/{z}/{x}/{y}.mvt?map=${map.id}`], maxzoom: 15 } } };
}

/** @type {Promise<typeof MapLibre> | undefined} */
let loading;

function loadLibrary() {
  const vendor = (/** @type {string} */ name) => new URL(`vendor/maplibre-gl.${name}`, import.meta.url).href;
  const styled = new Promise((resolve) => document.head.prepend(h("link", { rel: "stylesheet", href: vendor("css"), onload: resolve, onerror: resolve })));
  return styled.then(() => import(vendor("mjs")));
}

/**
 * Draws a map in a container until the signal is aborted, or says there why it cannot.
 * The promise gives the map once layers can be added to it.
 * @param {HTMLElement} container
 * @param {Ground} ground
 * @param {AbortSignal} signal
 * @returns {Promise<Drawn | null>}
 */
export async function drawMap(container, ground, signal) {
  const excuse = (/** @type {string} */ text) => (show(container, h("p", { class: "no-map" }, text)), null);
  container.classList.add("map");
  if (!("maps" in document.documentElement.dataset)) return excuse(t.noLibrary);
  const library = await (loading ??= loadLibrary()).catch(() => (loading = undefined));
  if (signal.aborted) return null;
  if (!library) return excuse(t.notLoaded);
  if (!window.WebGL2RenderingContext) return excuse(t.noWebGL);

  const centre = pointOf(ground.depot) ?? ground.map?.centre;
  /** @type {MapLibre.Map} */
  let map;
  try {
    map = new library.Map({
      container,
      style: styleOf(ground),
      center: centre ?? { lat: 30, lon: 0 },
      zoom: centre ? 13 : 1,
      attributionControl: false,
      dragRotate: false,
      touchPitch: false,
      fadeDuration: 100,
      validateStyle: false,
      locale: { "Map.Title": t.map, "Marker.Title": t.marker, "NavigationControl.ZoomIn": t.zoomIn, "NavigationControl.ZoomOut": t.zoomOut },
    });
  } catch {
    return excuse(t.noWebGL);
  }
  // A tile that is lost with the connection is no fault of the page's.
  map.on("error", ({ error }) => ("status" in error && error.status === 0) || reportError(error));
  map.touchZoomRotate.disableRotation();
  map.keyboard.disableRotation();
  map.addControl(new library.NavigationControl({ showCompass: false }), "top-right");
  const credit = ground.tile_url ? ground.tile_attribution : ground.map?.imported && h("a", { href: "https://www.openstreetmap.org/copyright", target: "_blank" }, "© OpenStreetMap contributors");
  if (credit) container.append(h("p", { class: "map-credit" }, credit));

  // Only the basemap's colours change, so a page's own layers stay.
  const repaint = () => {
    for (const { id, paint } of styleOf(ground).layers) for (const [name, value] of Object.entries(paint ?? {})) map.setPaintProperty(id, /** @type {any} */ (name), value);
  };
  signal.addEventListener("abort", () => map.remove());
  await map.once("style.load");
  addEventListener("themechange", repaint, { signal });
  return signal.aborted ? null : { map, library };
}

/**
 * @param {{lat?: number, lon?: number} | undefined} place
 * @returns {Point | undefined}
 */
export function pointOf(place) {
  return place?.lat === undefined || place.lon === undefined ? undefined : { lat: place.lat, lon: place.lon };
}

/**
 * Moves the map to show some points.
 * @param {Drawn} drawn
 * @param {Point[]} points
 * @param {boolean} [animate]
 * @param {number} [covered] How many pixels at the left lie under something.
 */
export function frame({ map, library }, points, animate = false, covered = 0) {
  if (points.length === 0) return;
  const bounds = points.reduce((all, point) => all.extend(point), new library.LngLatBounds());
  const { clientWidth, clientHeight } = map.getContainer();
  const gap = Math.min(64, clientWidth / 5, clientHeight / 5);
  map.fitBounds(bounds, { padding: { top: gap, right: gap, bottom: gap, left: gap + covered }, maxZoom: 16, animate, duration: 500 });
}

/**
 * Draws lines, or replaces those that have this name.
 * @param {Drawn} drawn
 * @param {string} name
 * @param {number[][][]} lines Of longitudes and latitudes.
 * @param {{colour?: string, dashed?: boolean, below?: string}} [look]
 */
export function drawLines({ map }, name, lines, { colour = "#0d9488", dashed = false, below } = {}) {
  const data = /** @type {const} */ ({ type: "MultiLineString", coordinates: lines });
  const source = /** @type {MapLibre.GeoJSONSource | undefined} */ (map.getSource(name));
  if (source) return void source.setData(data);
  const paint = { "line-color": colour, "line-width": 4, ...(dashed && { "line-dasharray": [0.1, 2] }) };
  map.addSource(name, { type: "geojson", data }).addLayer({ id: name, source: name, type: "line", paint, layout: { "line-cap": "round", "line-join": "round" } }, below);
}

/**
 * Puts a round marker on the map.
 * @param {Drawn} drawn
 * @param {Point} at
 * @param {"pickup" | "dropoff" | "driver"} kind
 * @param {string} label
 * @param {Node} picture
 * @param {boolean} [draggable]
 */
export function addMarker({ map, library }, at, kind, label, picture, draggable = false) {
  const element = h("div", { class: `marker ${kind}`, role: "img", "aria-label": label }, picture);
  return new library.Marker({ element, draggable }).setLngLat(at).addTo(map);
}

// The style of the map under the markers: quiet, so that colour is left to drivers and orders.
// It needs no sprite and no glyph server. Text, and the one-way arrow, come from the browser's own fonts.

/** @typedef {Record<string, unknown>} StyleLayer A layer of a MapLibre style. */
/** @typedef {unknown[]} Expression */
/** @typedef {typeof LIGHT} Palette */

const LIGHT = {
  land: "#f0efea",
  wood: "#dae5d3",
  park: "#dfead7",
  grass: "#e5ecdc",
  water: "#c3d9e6",
  square: "#f7f6f2",
  building: "#e3e1da",
  buildingEdge: "#d2cfc6",
  rail: "#cbc9c4",
  path: "#c4bfb3",
  street: "#ffffff",
  streetFar: "#d5d2c9",
  mainFar: "#d3ccba",
  motorwayFar: "#dcc79b",
  main: "#fffcf2",
  motorway: "#f8edd2",
  casing: "#d6d3ca",
  mainCasing: "#cbc3af",
  bridgeCasing: "#bdb9af",
  tunnel: "#e0ddd5",
  arrow: "#85888e",
  streetText: "#63676d",
  numberText: "#74726c",
  placeText: "#454a52",
  districtText: "#767b84",
  waterText: "#56809a",
  halo: "#fafaf7",
};

/** @type {Palette} */
const DARK = {
  land: "#1b1e23",
  wood: "#1c2623",
  park: "#1e2924",
  grass: "#1d2423",
  water: "#15293a",
  square: "#22262c",
  building: "#24282e",
  buildingEdge: "#2d3239",
  rail: "#383c44",
  path: "#3a3f47",
  street: "#353a43",
  streetFar: "#353a43",
  mainFar: "#3d424b",
  motorwayFar: "#51535a",
  main: "#434953",
  motorway: "#51535a",
  casing: "#181b1f",
  mainCasing: "#16181c",
  bridgeCasing: "#0e1013",
  tunnel: "#272b31",
  arrow: "#7d848f",
  streetText: "#a3aab5",
  numberText: "#7f8690",
  placeText: "#ccd1d9",
  districtText: "#8d949f",
  waterText: "#6690ae",
  halo: "#1b1e23",
};

const FONT = ["system-ui"];
// MapLibre reads the weight from the first name, which no font has, and draws with the second.
const STRONG_FONT = ["Semibold", "system-ui"];
const ITALIC_FONT = ["Italic", "system-ui"];

const MOTORWAYS = ["motorway", "trunk"];
const MAIN = ["primary", "secondary", "tertiary"];
const PATHS = ["path", "track", "cycleway"];

/** Pixels at each zoom, for a motorway, a primary, a secondary or tertiary, a minor street, and the rest. */
const WIDTHS = [
  [6, 0.6, 0.3, 0.2, 0, 0],
  [11, 1.8, 1.4, 0.9, 0.3, 0],
  [13, 3.4, 3, 2.4, 1.2, 0.6],
  [15, 7.5, 7, 6, 3.8, 1.8],
  [19, 44, 42, 38, 28, 14],
];

/**
 * @param {string[]} classes
 * @returns {Expression}
 */
const isOneOf = (classes) => ["in", ["get", "class"], ["literal", classes]];

/**
 * @param {...unknown} stops Each zoom, followed by the value there.
 * @returns {Expression}
 */
const byZoom = (...stops) => ["interpolate", ["exponential", 1.5], ["zoom"], ...stops];

/**
 * @param {number} edges Pixels to add close up, for a casing.
 * @returns {Expression}
 */
function streetWidth(edges) {
  return byZoom(
    ...WIDTHS.flatMap(([zoom, ...widths]) => {
      const [motorway, primary, secondary, minor, rest] = widths.map((width) => width + edges * Math.min(1, width / 2));
      return [zoom, ["match", ["get", "class"], MOTORWAYS, motorway, "primary", primary, ["secondary", "tertiary"], secondary, ["minor", "pedestrian"], minor, rest]];
    }),
  );
}

/**
 * @param {string} id
 * @param {"fill" | "line" | "symbol"} type
 * @param {string} from The layer of the tiles.
 * @param {StyleLayer} rest
 * @returns {StyleLayer}
 */
const layer = (id, type, from, rest) => ({ id: `basemap-${id}`, type, source: "streets", "source-layer": from, ...rest });

/**
 * @param {Palette} c
 * @returns {StyleLayer[]}
 */
function ground(c) {
  return [
    { id: "basemap-land", type: "background", paint: { "background-color": c.land } },
    layer("green", "fill", "green", {
      layout: { "fill-sort-key": ["match", ["get", "class"], "park", 0, "grass", 1, 2] },
      paint: { "fill-color": ["match", ["get", "class"], "wood", c.wood, "park", c.park, c.grass] },
    }),
    layer("squares", "fill", "squares", { paint: { "fill-color": c.square } }),
    layer("waterways", "line", "waterways", {
      layout: { "line-cap": "round", "line-join": "round" },
      paint: { "line-color": c.water, "line-width": byZoom(8, 0.6, 18, ["match", ["get", "class"], "stream", 4, 16]) },
    }),
    layer("water", "fill", "water", { paint: { "fill-color": c.water } }),
    layer("buildings", "fill", "buildings", {
      paint: { "fill-color": c.building, "fill-opacity": byZoom(14, 0.4, 15, 1), "fill-outline-color": byZoom(15, c.building, 16, c.buildingEdge) },
    }),
  ];
}

/**
 * @param {Palette} c
 * @returns {StyleLayer[]}
 */
function ways(c) {
  const road = ["!", isOneOf(PATHS)];
  const onGround = ["all", road, ["!", ["has", "tunnel"]], ["!", ["has", "bridge"]]];
  const onBridge = ["all", road, ["has", "bridge"]];
  const layout = { "line-cap": "round", "line-join": "round", "line-sort-key": ["match", ["get", "class"], MOTORWAYS, 2, MAIN, 1, 0] };
  /** @type {(motorway: string, main: string, minor: string) => Expression} */
  const colours = (motorway, main, minor) => ["match", ["get", "class"], MOTORWAYS, motorway, MAIN, main, minor];
  // From afar a street is too thin for a casing, and needs a colour that shows without one.
  const surface = {
    "line-color": ["step", ["zoom"], colours(c.motorwayFar, c.mainFar, c.streetFar), 13, colours(c.motorway, c.main, c.street)],
    "line-width": streetWidth(0),
  };
  return [
    layer("tunnels", "line", "streets", {
      filter: ["all", ["has", "tunnel"], isOneOf([...MOTORWAYS, ...MAIN, "minor"])],
      paint: { "line-color": c.tunnel, "line-width": streetWidth(0), "line-opacity": 0.7 },
    }),
    layer("paths", "line", "streets", {
      filter: ["all", isOneOf(PATHS), ["!", ["has", "tunnel"]]],
      paint: { "line-color": c.path, "line-width": byZoom(14, 0.6, 19, 2.4), "line-dasharray": [2.5, 1.5], "line-opacity": byZoom(14, 0.4, 16, 1) },
    }),
    layer("casings", "line", "streets", {
      minzoom: 13,
      filter: onGround,
      layout,
      paint: { "line-color": ["match", ["get", "class"], [...MOTORWAYS, ...MAIN], c.mainCasing, c.casing], "line-width": streetWidth(1.6) },
    }),
    layer("streets", "line", "streets", { filter: onGround, layout, paint: surface }),
    layer("bridge-casings", "line", "streets", {
      filter: onBridge,
      layout: { ...layout, "line-cap": "butt" },
      paint: { "line-color": c.bridgeCasing, "line-width": streetWidth(2) },
    }),
    layer("bridges", "line", "streets", { filter: onBridge, layout, paint: surface }),
    layer("railways", "line", "railways", {
      paint: { "line-color": c.rail, "line-width": byZoom(10, 0.6, 18, 1.8), "line-opacity": ["match", ["get", "class"], "rail", 1, 0.5] },
    }),
  ];
}

/**
 * Where labels collide, those of a later layer win.
 * @param {Palette} c
 * @returns {StyleLayer[]}
 */
function labels(c) {
  /** @type {(colour: string) => StyleLayer} */
  const ink = (colour) => ({ "text-color": colour, "text-halo-color": c.halo, "text-halo-width": 1.3 });
  const name = { "text-field": ["get", "name"], "text-font": FONT };
  const along = { ...name, "symbol-placement": "line", "text-max-angle": 30 };
  const settlement = isOneOf(["city", "town", "village"]);
  return [
    layer("numbers", "symbol", "numbers", {
      minzoom: 16.5,
      layout: { "text-field": ["get", "number"], "text-font": FONT, "text-size": byZoom(16.5, 9.5, 19, 12), "text-padding": 3 },
      paint: { "text-color": c.numberText },
    }),
    layer("oneway", "symbol", "streets", {
      minzoom: 15.5,
      filter: ["all", ["!", isOneOf(PATHS)], ["has", "oneway"], ["!", ["has", "tunnel"]]],
      // Kept upright, as text is, half of the arrows would point the wrong way.
      layout: {
        "symbol-placement": "line",
        "symbol-spacing": 110,
        "text-field": "→",
        "text-font": FONT,
        "text-size": byZoom(15.5, 13, 19, 22),
        "text-keep-upright": false,
      },
      paint: { "text-color": c.arrow },
    }),
    layer("waterway-names", "symbol", "waterways", {
      layout: { ...along, "text-font": ITALIC_FONT, "text-size": 12, "text-letter-spacing": 0.1, "symbol-spacing": 500 },
      paint: { "text-color": c.waterText },
    }),
    layer("square-names", "symbol", "squares", { minzoom: 16, layout: { ...name, "text-size": 11, "text-max-width": 7 }, paint: ink(c.streetText) }),
    layer("street-names", "symbol", "streets", {
      minzoom: 13,
      filter: ["!", ["has", "tunnel"]],
      layout: {
        ...along,
        "text-size": byZoom(13, 10, 16, 11.5, 19, 15),
        "symbol-spacing": 320,
        "symbol-sort-key": ["match", ["get", "class"], [...MOTORWAYS, ...MAIN], 0, "minor", 1, 2],
      },
      paint: ink(c.streetText),
    }),
    layer("districts", "symbol", "places", {
      maxzoom: 16,
      filter: ["!", settlement],
      layout: {
        ...name,
        "text-size": ["match", ["get", "class"], "suburb", 11, 10],
        "text-transform": "uppercase",
        "text-letter-spacing": 0.08,
        "text-max-width": 8,
        "text-padding": 10,
        "symbol-sort-key": ["match", ["get", "class"], "suburb", 0, 1],
      },
      paint: ink(c.districtText),
    }),
    layer("settlements", "symbol", "places", {
      maxzoom: 14.5,
      filter: settlement,
      layout: {
        ...name,
        "text-font": STRONG_FONT,
        "text-size": ["match", ["get", "class"], "city", 17, "town", 14, 12],
        "text-padding": 6,
        "symbol-sort-key": ["match", ["get", "class"], "city", 0, "town", 1, 2],
      },
      paint: ink(c.placeText),
    }),
  ];
}

/**
 * The layers of a MapLibre style, background first, for a vector source called "streets".
 * Both themes have the same layer ids.
 * @param {boolean} dark
 * @returns {StyleLayer[]}
 */
export function basemapLayers(dark) {
  const palette = dark ? DARK : LIGHT;
  return [...ground(palette), ...ways(palette), ...labels(palette)];
}

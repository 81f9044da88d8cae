import { svg } from "./dom.js";

/** @type {(x: number, y: number, r: number) => string} */
const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** Strokes on a square of 24. */
const PATHS = {
  alert: "M12 4 2.8 20h18.4zM12 10v4.5M12 17.3v.1",
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  up: "M6 14.5l6-6 6 6",
  down: "M6 9.5l6 6 6-6",
  bell: "M5 17h14l-1.5-3v-4a5.5 5.5 0 0 0-11 0v4zM10 20.5h4",
  board: "M3 6.5 9 4l6 2.5L21 4v13.5L15 20l-6-2.5L3 20zM9 4v13.5M15 6.5V20",
  book: "M5 19V5.5A1.5 1.5 0 0 1 6.5 4H19v13H7a2 2 0 0 0 0 4h12M9 8.5h6",
  box: "M4 7.5 12 3.5l8 4v9l-8 4-8-4zM4 7.5l8 4 8-4M12 11.5v9",
  camera: `M3.5 8H8l1.5-3h5L16 8h4.5v11h-17z${circle(12, 13, 3)}`,
  cash: `M3 7h18v11H3z${circle(12, 12.5, 2.3)}`,
  chart: "M4 4v16h16M8.5 16v-4M13 16V7.5M17.5 16v-6",
  check: "M5 12.5l4.5 4.5L19 7.5",
  clock: `${circle(12, 12, 8.5)}M12 7.5V12l3 2`,
  close: "M6 6l12 12M18 6 6 18",
  copy: "M9 9h11v11H9zM5.5 15H4V4h11v1.5",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  upload: "M12 16V5M7.5 9 12 4.5 16.5 9M5 20h14",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  flame: "M12 3c.5 4 6 6 6 11.5a6 6 0 0 1-12 0c0-2 1-3.5 2.2-4.7.4 1.2 1 2 1.8 2.2-.5-3.5 0-6.5 2-9z",
  home: "M4 11l8-7 8 7M6 9.5V20h12V9.5M10.5 20v-5h3v5",
  key: `${circle(8, 15.5, 4)}M11 12.5 19.5 4M16.5 7l3 3`,
  link: "M10 14l4-4M11 7l1.5-1.5a4.2 4.2 0 0 1 6 6L17 13M13 17l-1.5 1.5a4.2 4.2 0 0 1-6-6L7 11",
  locate: `${circle(12, 12, 6)}M12 3v4M12 17v4M3 12h4M17 12h4`,
  menu: "M4 7h16M4 12h16M4 17h16",
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  navigate: "M20 4 4 11l7 2 2 7z",
  offline: "M4 4l16 16M8.5 15.5a5 5 0 0 1 4-1.4M5.5 12.3a9.5 9.5 0 0 1 3.8-2.3M14 9.8a9.5 9.5 0 0 1 4.5 2.5M12 19v.1",
  pause: "M8.5 5v14M15.5 5v14",
  play: "M7 4.5v15L19 12z",
  people: `${circle(9, 8, 3.3)}M3 20a6 6 0 0 1 12 0M16 5a3.2 3.2 0 0 1 0 6.2M18 14.8a6 6 0 0 1 3 5.2`,
  person: `${circle(12, 8, 3.7)}M5 20.5a7 7 0 0 1 14 0`,
  phone: "M5 4h4l1.5 4.5-2 1.5a11 11 0 0 0 5.5 5.5l1.5-2L20 15v4l-1.5 1C11 20 4 13 4 5.5z",
  device: "M7 3h10v18H7zM11 17.5h2",
  pin: `M12 21c-4-4.5-6.5-7.7-6.5-11a6.5 6.5 0 0 1 13 0c0 3.3-2.5 6.5-6.5 11z${circle(12, 10, 2.2)}`,
  plus: "M12 5v14M5 12h14",
  print: "M7 9V4h10v5M7 17H4V9h16v8h-3M7 14h10v6H7z",
  route: `${circle(5.5, 18.5, 2)}${circle(18.5, 5.5, 2)}M7.5 18.5h8.3a3.2 3.2 0 0 0 0-6.5H8.2a3.2 3.2 0 0 1 0-6.5h8.3`,
  scales: "M12 4v16M8 20h8M5 7h14M2.5 14 5.5 7l3 7a3.2 3.2 0 0 1-6 0zM15.5 14l3-7 3 7a3.2 3.2 0 0 1-6 0z",
  scan: "M4 8V5h3M17 5h3v3M20 16v3h-3M7 19H4v-3M8 9v6M11 9v6M13.5 9v6M16 9v6",
  search: `${circle(10.5, 10.5, 6.5)}M15.5 15.5 20 20`,
  settings: `M4 7h8M17 7h3M4 17h3M12 17h8${circle(14.5, 7, 2.5)}${circle(9.5, 17, 2.5)}`,
  shop: "M4 10l1.5-5.5h13L20 10zM5.5 10v10h13V10M10 20v-5.5h4V20",
  signature: "M3.5 15.5C8 13 11 5 8.5 4.5S6 16 9 16c2 0 2.5-4.5 4-4.5s.5 4 2 4 2.5-2 5.5-2M3.5 20h17",
  signOut: "M10 4H5v16h5M10 12h10M16.5 8l4 4-4 4",
  trash: "M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13h9l1-13",
  foot: `${circle(13, 4.5, 1.5)}M12.5 8.5 11 14l3 2.5.5 4.5M11 14l-2.5 7M7.5 12l1.5-2.5 3.5-1 2 3.5 2.5 1`,
  bicycle: `${circle(6, 16, 3.5)}${circle(18, 16, 3.5)}M6 16l3.5-6.5H16L12 16 9 7.5H7.5M18 16l-3-9h2.5`,
  moped: `${circle(6, 17, 2.5)}${circle(18.5, 17, 2.5)}M3 14a4 4 0 0 1 4-3.5h3.5V16H14l3.5-5L16 6h-2.5M17.5 11l1 6M5 7.5h5`,
  car: `${circle(7.5, 16.5, 2)}${circle(16.5, 16.5, 2)}M5.5 16.5H3v-4l2-1L7.5 7h7l3 4.5 3.5 1v4h-2.5M9.5 16.5h5M5 11.5h12.5`,
  van: `${circle(7, 17, 2)}${circle(17, 17, 2)}M5 17H2.5V6H16l5.5 6.5V17H19M9 17h6M14 6v6.5h7.5`,
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
}

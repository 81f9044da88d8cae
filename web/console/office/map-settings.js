// The map in use, and how to replace it.
import { h, show } from "../../assets/dom.js";
import { dateTime, distance, number } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { drawMap, frame } from "../../assets/map.js";
import { company, refreshCompany } from "../context.js";
import { mapImport } from "./map-import.js";
import { figures, section } from "./parts.js";

const t = words({
  inUse: ["The map in use", "Mapa en uso", "Bản đồ đang dùng"],
  imported: ["Imported {time}", "Importado el {time}", "Nhập lúc {time}"],
  addresses: ["Addresses", "Direcciones", "Địa chỉ"],
  car: ["Streets by car", "Calles en coche", "Đường ô tô"],
  bicycle: ["By bicycle", "En bicicleta", "Đường xe đạp"],
  foot: ["On foot", "A pie", "Đường đi bộ"],
  replace: ["Replace the map", "Sustituir el mapa", "Thay bản đồ"],
  stays: ["The old one stays in use until the new one is ready.", "El anterior sigue en uso hasta que el nuevo esté listo.", "Bản đồ cũ vẫn được dùng cho đến khi bản mới sẵn sàng."],
  add: ["Add a map", "Añadir un mapa", "Thêm bản đồ"],
  without: ["Without one, travel times are straight lines and each order needs its coordinates.", "Sin mapa, los tiempos se calculan en línea recta y cada pedido necesita sus coordenadas.", "Khi chưa có, thời gian di chuyển tính theo đường thẳng và mỗi đơn cần có tọa độ."],
});

/**
 * @param {import("../../assets/types.js").MapInfo} map
 * @param {AbortSignal} signal
 */
function describe({ imported_at: importedAt = "", addresses = 0, street_km: streets, bounds }, signal) {
  const view = h("div", { class: "office-replay" });
  drawMap(view, { map: company.map }, signal).then((drawn) => drawn && bounds && frame(drawn, [{ lon: bounds[0], lat: bounds[1] }, { lon: bounds[2], lat: bounds[3] }]));
  const length = (/** @type {"car" | "bicycle" | "foot"} */ vehicle) => distance(1000 * Math.round(streets?.[vehicle] ?? 0));
  const sizes = figures([[t.addresses, number(addresses)], [t.car, length("car")], [t.bicycle, length("bicycle")], [t.foot, length("foot")]]);
  return section({ title: t.inUse, text: fill(t.imported, { time: dateTime(importedAt) }) }, sizes, view);
}

/** @param {AbortSignal} signal */
export async function mapTab(signal) {
  const element = h("div", { class: "office-split office-top" });
  let shown = new AbortController();
  function draw() {
    shown.abort();
    shown = new AbortController();
    const until = AbortSignal.any([signal, shown.signal]);
    const map = company.map?.imported ? company.map : undefined;
    element.classList.toggle("office-narrow", !map);
    show(element, map && describe(map, until), section(map ? { title: t.replace, text: t.stays } : { title: t.add, text: t.without }, mapImport(until, draw)));
  }
  await refreshCompany(); // the command line may have imported one
  if (!signal.aborted) draw();
  return element;
}

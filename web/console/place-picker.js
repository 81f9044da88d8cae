// An address with suggestions, over a map whose pin can be dragged. The coordinates can also be typed or pasted.
import { call, Problem } from "../assets/api.js";
import { h, show } from "../assets/dom.js";
import { field, input, Mistake, uniqueID } from "../assets/form.js";
import { icon } from "../assets/icons.js";
import { words } from "../assets/language.js";
import { addMarker, drawMap, pointOf } from "../assets/map.js";
import { badge, complain } from "../assets/ui.js";
import { company } from "./context.js";

/** @import { Candidate, Place, Point } from "../assets/types.js" */

const t = words({
  suggestions: ["Addresses found", "Direcciones encontradas", "Địa chỉ tìm thấy"],
  street: ["street only", "solo la calle", "chỉ có tên đường"],
  area: ["area only", "solo la zona", "chỉ có khu vực"],
  coordinates: ["Coordinates", "Coordenadas", "Tọa độ"],
  latLon: ["latitude, longitude", "latitud, longitud", "vĩ độ, kinh độ"],
  unreadable: ["Write them like 37.3891, -5.9945.", "Escríbelas así: 37.3891, -5.9945.", "Hãy viết theo dạng 37.3891, -5.9945."],
  unpinned: ["No pin yet. Choose a suggestion, or click the map.", "Aún sin ubicar. Elige una sugerencia o haz clic en el mapa.", "Chưa ghim. Hãy chọn một gợi ý hoặc nhấp vào bản đồ."],
  noMap: ["Paste them from any map app.", "Pégalas desde cualquier aplicación de mapas.", "Dán từ bất kỳ ứng dụng bản đồ nào."],
  pinned: ["Drag the pin if it is not on the door.", "Arrastra la chincheta si no está en la puerta.", "Kéo ghim nếu chưa đúng cửa."],
  rough: ["The pin is approximate. Drag it to the door.", "La ubicación es aproximada. Arrástrala hasta la puerta.", "Vị trí chỉ gần đúng. Hãy kéo ghim đến đúng cửa."],
  pin: ["Pin", "Chincheta", "Ghim"],
});

/**
 * @param {string} typed Two numbers, whose decimal marks may be commas.
 * @returns {Point | undefined}
 */
function parsePoint(typed) {
  const text = typed.replace(/[−–-]\s*/g, "-");
  const numbers = text.match(text.includes(".") ? /-?\d+(\.\d+)?/g : /-?\d+(,\d+)?/g)?.map((n) => Number(n.replace(",", "."))) ?? [];
  const [lat, lon] = numbers;
  return numbers.length === 2 && !/[a-z]/i.test(text) && Math.abs(lat) <= 90 && Math.abs(lon) <= 180 ? { lat, lon } : undefined;
}

/**
 * Reads a picker's pin from its form.
 * @param {Record<string, string>} values
 * @param {string} name
 */
export function readPin(values, name) {
  const text = values[`${name}.lat`].trim();
  if (text && !parsePoint(text)) throw new Mistake(`${name}.lat`, t.unreadable);
  return parsePoint(text);
}

/**
 * @param {HTMLInputElement} address
 * @param {(found: Candidate, picked: boolean) => void} use Also gets a sure match that nobody has picked.
 * @param {AbortSignal} signal
 */
function suggestions(address, use, signal) {
  const list = h("ul", { class: "suggestions", role: "listbox", id: uniqueID(), "aria-label": t.suggestions, hidden: true });
  /** @type {Candidate[]} */
  let found = [];
  let active = -1;
  let timer = 0;
  const draw = () => {
    const option = (/** @type {Candidate} */ candidate, /** @type {number} */ i) =>
      h(
        "li",
        { role: "option", id: `${list.id}-${i}`, "aria-selected": i === active, onmousedown: (/** @type {Event} */ event) => (event.preventDefault(), pick(candidate)) },
        h("span", { class: "grow" }, candidate.label),
        candidate.precision !== "house" && badge(t[candidate.precision], "warn"),
      );
    show(list, found.map(option));
    address.ariaExpanded = String(!(list.hidden = found.length === 0));
    address.setAttribute("aria-activedescendant", active < 0 ? "" : `${list.id}-${active}`);
  };
  const offer = (/** @type {Candidate[]} */ candidates) => (([found, active] = [candidates, -1]), draw());
  const pick = (/** @type {Candidate} */ candidate) => (use(candidate, true), offer([]));
  const search = async (/** @type {boolean} */ local) => {
    const text = address.value.trim();
    const items = text.length < 3 ? [] : (await call("GET", `/geocode?${new URLSearchParams({ q: text, limit: "6", local: String(local) })}`, undefined, { signal })).items;
    if (text !== address.value.trim()) return;
    if (items[0]?.sure) use(items[0], false);
    offer(document.activeElement === address ? items : []);
  };
  // The address is still saved if suggestions fail.
  const quietly = (/** @type {unknown} */ error) => error instanceof Problem || complain(error);

  for (const [name, value] of Object.entries({ role: "combobox", "aria-controls": list.id, "aria-expanded": "false", "aria-autocomplete": "list" })) address.setAttribute(name, value);
  address.addEventListener("input", () => (clearTimeout(timer), (timer = window.setTimeout(() => search(true).catch(quietly), 120))));
  address.onblur = () => offer([]);
  address.onkeydown = (event) => {
    if (event.key === "Enter" && active < 0) search(false).catch(quietly);
    else if (found.length === 0) return;
    else if (event.key === "Enter") pick(found[active]);
    else if (event.key === "Escape") offer([]);
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      active = event.key === "ArrowDown" ? (active + 1) % found.length : (active <= 0 ? found.length : active) - 1;
      draw();
    } else return;
    event.preventDefault();
  };
  return list;
}

/**
 * Its form gets NAME.address, NAME.lat with both coordinates, and NAME.origin, which is "placed" if the user set them.
 * @param {{name: string, label: string, kind: "pickup" | "dropoff", place: Place, signal: AbortSignal}} options
 */
export function placePicker({ name, label, kind, place, signal }) {
  const address = input(`${name}.address`, { value: place.address ?? "", maxlength: 500 });
  const start = pointOf(place);
  const coordinates = input(`${name}.lat`, { value: start ? `${start.lat}, ${start.lon}` : "", placeholder: t.latLon });
  const hasGround = company.map?.imported || company.tile_url;
  const status = h("span", null, !hasGround ? t.noMap : start ? t.pinned : t.unpinned);
  const view = h("div", { class: "picker-map", hidden: !hasGround });
  /** How the pin got there. */
  const origin = input(`${name}.origin`, { type: "hidden", value: place.located_by ? "found" : "given" });
  /** The address that the pin was set for. It goes when that changes, unless only a floor or a door is added. */
  let pinnedFor = address.value;
  /** @type {(point: Point | undefined, follow: boolean) => void} */
  let movePin = () => {};

  /** @type {(point: Point | undefined, how: "found" | "rough" | "placed", follow?: boolean) => void} */
  const setPin = (point, how, follow = true) => {
    coordinates.value = point ? `${Number(point.lat.toFixed(7))}, ${Number(point.lon.toFixed(7))}` : "";
    [origin.value, pinnedFor] = [how, address.value];
    if (hasGround) status.textContent = !point ? t.unpinned : how === "rough" ? t.rough : t.pinned;
    movePin(point, follow);
    coordinates.dispatchEvent(new Event("change", { bubbles: true }));
  };
  const list = suggestions(
    address,
    (found, picked) => {
      // A sure match, or one without the number, leaves the text as typed, with its floor and door.
      if (picked && !found.sure && (found.precision === "house" || !/\d/.test(address.value))) address.value = found.label;
      if (picked || !coordinates.value) setPin(found, found.sure ? "found" : found.precision === "house" ? "placed" : "rough");
    },
    signal,
  );
  address.addEventListener("input", () => {
    const added = address.value.startsWith(pinnedFor) && (!pinnedFor || /^($|[\s,])/.test(address.value.slice(pinnedFor.length)));
    if (origin.value === "found" || origin.value === "rough" || !added) setPin(undefined, "found");
  });
  coordinates.oninput = () => {
    const point = parsePoint(coordinates.value);
    [origin.value, pinnedFor] = ["placed", address.value];
    if (hasGround) status.textContent = point ? t.pinned : t.unpinned;
    movePin(point, true);
  };

  if (hasGround) {
    drawMap(view, company, signal).then((drawn) => {
      if (!drawn) return;
      const marker = addMarker(drawn, { lat: 0, lon: 0 }, kind, t.pin, icon(kind === "pickup" ? "shop" : "home"), true);
      const placed = (/** @type {{lat: number, lng: number}} */ at) => setPin({ lat: at.lat, lon: at.lng }, "placed", false);
      movePin = (point, follow) => {
        marker.getElement().hidden = !point;
        if (point) marker.setLngLat(point);
        if (point && follow) drawn.map.jumpTo({ center: point, zoom: 16.5 });
      };
      marker.on("dragend", () => placed(marker.getLngLat().wrap()));
      drawn.map.on("click", (event) => placed(event.lngLat.wrap()));
      movePin(parsePoint(coordinates.value), true);
    });
  }
  const addressField = field(label, address);
  address.after(list);
  return h("div", { class: "stack picker" }, addressField, view, field(t.coordinates, coordinates, status), origin);
}

import { icon } from "../assets/icons.js";
import { addMarker, drawMap, frame } from "../assets/map.js";

/** @import { Point, Vehicle } from "../assets/types.js" */

/**
 * Draws the map, and returns what moves the driver on it.
 * @param {HTMLElement} container
 * @returns {Promise<(tracking: {driver_position: Point, destination?: Point, vehicle: Vehicle}) => void>}
 */
export async function follow(container) {
  const { map: id, driver = "", door = "" } = container.dataset;
  const drawn = await drawMap(container, { map: { imported: true, id } }, new AbortController().signal);
  /** @type {import("maplibre-gl").Marker[]} */
  let markers = [];
  let touched = false;
  drawn?.map.scrollZoom.disable();
  drawn?.map.on("movestart", (event) => (touched ||= Boolean(event.originalEvent)));
  return ({ driver_position: position, destination, vehicle }) => {
    if (!drawn) return;
    const first = markers.length === 0;
    for (const marker of markers) marker.remove();
    markers = [addMarker(drawn, position, "driver", driver, icon(vehicle))];
    if (destination) markers.push(addMarker(drawn, destination, "dropoff", door, icon("home")));
    if (!touched) frame(drawn, destination ? [position, destination] : [position], !first);
  };
}

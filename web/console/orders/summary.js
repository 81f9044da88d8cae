// The parts of an order that the board and the order's own page both show.
import { h } from "../../assets/dom.js";
import { day, duration, placeLine, range, when } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words, wordFor } from "../../assets/language.js";
import { badge } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { concernAdvice, concernNames } from "./concerns.js";

/** @import { Order } from "../../assets/types.js" */

const t = words({
  after: ["from {time}", "desde {time}", "từ {time}"],
  before: ["by {time}", "hasta {time}", "trước {time}"],
  expected: ["Expected {range}", "Previsto {range}", "Dự kiến {range}"],
  extra: ["{duration} extra at the door", "{duration} extra en la puerta", "thêm {duration} tại cửa"],
  nextAttempt: ["Next attempt {day}", "Próximo intento: {day}", "Giao lại {day}"],
  returning: ["To be returned", "Para devolver", "Chờ hoàn trả"],
});

/** @param {import("../../assets/types.js").Place} place */
export const windowText = ({ after, before }) => [after && fill(t.after, { time: when(after) }), before && fill(t.before, { time: when(before) })].filter(Boolean).join(" ");

/**
 * @param {Order} order
 * @param {Order["eta"]} eta
 */
export function stops(order, eta) {
  const stop = (/** @type {"pickup" | "dropoff"} */ kind) => {
    const place = kind === "pickup" ? (order.handed_in_at ?? order.pickup) : order.dropoff;
    const arrival = eta?.[kind];
    const times = [arrival && fill(t.expected, { range: range(arrival) }), windowText(place), place.extra_time_s && fill(t.extra, { duration: duration(place.extra_time_s) })].filter(Boolean).join(" · ");
    const stranded = kind === "pickup" && order.custody === "other_driver";
    return h(
      "li",
      { class: kind },
      h("span", { class: "stop-icon", role: "img", "aria-label": common[kind] }, icon(stranded ? "van" : kind === "pickup" ? "shop" : "home")),
      h(
        "div",
        { class: "grow" },
        h("p", null, h("strong", null, stranded && place.name ? fill(common.vehicleOf, { name: place.name }) : place.name || common[kind])),
        h("p", null, placeLine(place)),
        place.phone && h("p", null, h("a", { href: `tel:${place.phone.replace(/[^\d+]/g, "")}` }, place.phone)),
        place.notes && h("p", { class: "muted" }, place.notes),
        times && h("p", { class: "muted" }, times),
      ),
    );
  };
  return h("ol", { class: "stops" }, stop("pickup"), stop("dropoff"));
}

/**
 * What has been decided for an order that was not delivered.
 * @param {Order} order
 */
export function followUpBadge({ ended_at: ended, returning, next_attempt_on: next }) {
  return !ended && (returning ? badge(t.returning, "warn") : next && badge(fill(t.nextAttempt, { day: day(next) }), "accepted"));
}

/** @param {string[]} concerns */
export function notices(concerns) {
  return concerns.map((concern) => h("p", { class: "notice bad no-print" }, icon("alert"), h("span", null, h("strong", null, `${wordFor(concernNames, concern)}. `), wordFor(concernAdvice, concern))));
}

// The rules by which orders are offered, in plain words. Every figure comes from GET /v1/policy.
import { h } from "./dom.js";
import { distance, duration } from "./format.js";
import { fill, locale } from "./language.js";
import { policyWords as t } from "./policy-words.js";

/**
 * @typedef {object} Policy
 * @property {number} offer_ttl_s
 * @property {number} offer_lead_s
 * @property {number} offer_pause_s
 * @property {number} offer_radius_m
 * @property {number} position_max_age_s
 * @property {number} pickup_time_s
 * @property {number} dropoff_time_s
 * @property {number} position_retention_days
 * @property {Record<"approach" | "carrying" | "scarcity" | "lateness" | "unserved_s" | "ageing" | "doubt" | "fairness_s" | "horizon_s" | "max_bundle", number>} weights
 */

export const policyTitle = t.title;

/**
 * A setting is not rounded: 90 seconds is "1 min 30 sec".
 * @param {number} seconds
 */
const exactly = (seconds) => (seconds > 60 && seconds % 60 ? `${duration(seconds - (seconds % 60))} ${duration(seconds % 60)}` : duration(seconds));

/** @param {number} value */
const points = (value) => value.toLocaleString(locale, { maximumFractionDigits: 3 });

/** @param {Policy} policy */
function figuresOf({ weights, ...policy }) {
  return {
    ttl: exactly(policy.offer_ttl_s),
    lead: exactly(policy.offer_lead_s),
    pause: exactly(policy.offer_pause_s),
    radius: distance(policy.offer_radius_m),
    silence: exactly(policy.position_max_age_s),
    pickup: exactly(policy.pickup_time_s),
    dropoff: exactly(policy.dropoff_time_s),
    horizon: exactly(weights.horizon_s + policy.offer_lead_s),
    fairness: exactly(weights.fairness_s),
    bundle: weights.max_bundle,
    n: policy.position_retention_days,
  };
}

/** @param {Policy["weights"]} weights */
function pointsTable(weights) {
  /** @type {[string, number][]} */
  const rows = [
    [t.delay, 1], // the unit that the weights are in
    [t.approach, weights.approach],
    [t.carrying, weights.carrying],
    [t.scarcity, weights.scarcity],
    [t.lateness, weights.lateness],
    [t.doubt, weights.doubt],
    [t.unserved, weights.unserved_s / 60],
    [t.ageing, weights.ageing],
  ];
  const head = h("tr", null, h("th", null, t.counted), h("th", null, t.points));
  return h("table", null, h("thead", null, head), h("tbody", null, rows.map(([what, value]) => h("tr", null, h("td", null, what), h("td", null, points(value))))));
}

/**
 * @param {Policy} policy
 * @param {"h2" | "h3"} heading
 */
export function policyText(policy, heading) {
  const { weights } = policy;
  const figures = figuresOf(policy);
  const p = (/** @type {string} */ text) => h("p", null, fill(text, figures));
  const list = (/** @type {string[]} */ ...items) => h("ul", null, items.map((text) => h("li", null, fill(text, figures))));
  const section = (/** @type {string} */ title, /** @type {import("./dom.js").Leaf[]} */ ...content) => h("section", null, h(heading, null, title), content);
  return h(
    "article",
    { class: "policy" },
    h("p", { class: "policy-lead" }, t.lead),
    section(t.used, list(t.usedDriver, t.usedOrder, t.usedTravel)),
    section(t.unused, p(t.unusedText)),
    section(t.candidates, p(t.candidatesText), list(t.onShift, t.inReach, t.suitable, t.noOffer), p(t.shortlist)),
    section(t.compared, p(t.comparedText), pointsTable(weights), p(t.doors)),
    section(t.ahead, p(t.aheadText), p(t.aheadOffer)),
    section(t.bundles, p(weights.max_bundle > 1 ? t.bundlesText : t.noBundles)),
    weights.fairness_s > 0 && section(t.fairness, p(t.fairnessText)),
    section(t.windows, p(t.windowsText)),
    section(t.shiftEnd, p(t.shiftEndText)),
    section(t.declining, p(t.decliningText), p(t.noPenalty)),
    section(t.people, p(t.peopleText), p(t.record)),
    section(t.positions, p(t.positionsText)),
    h("p", { class: "hint" }, t.law),
  );
}

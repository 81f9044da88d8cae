// Why an offer went to its driver: the verdict, and the others who were weighed.
import { call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { duration, time } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words, wordFor } from "../../assets/language.js";
import { dialog, load, table } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";

/** @typedef {{driver_id: string, vehicle: import("../../assets/types.js").Vehicle, verdict: string, free_in_s: number, approach_s: number, pickup_at: string, delivered_at: string}} Weighed */
/** @typedef {(id: string) => string | undefined} NameOf A driver's name, if the page has it. */

const t = words({
  why: ["Why?", "¿Por qué?", "Vì sao?"],
  whyDriver: ["Why this driver?", "¿Por qué este repartidor?", "Vì sao chọn tài xế này?"],
  byStaff: ["Staff chose this driver, so nobody was compared.", "Lo eligió la oficina, así que no se comparó a nadie.", "Văn phòng đã chọn tài xế này nên không có so sánh."],
  alone: ["{driver} was the only driver in reach.", "{driver} era la única persona disponible cerca.", "{driver} là tài xế duy nhất ở gần."],
  candidates: ["Drivers compared", "Repartidores comparados", "Các tài xế được so sánh"],
  freeIn: ["Free in", "Libre en", "Rảnh sau"],
  now: ["now", "ya", "ngay"],
  approach: ["Approach", "Trayecto", "Đường đến"],
  weighed: ["{n} drivers were compared; these came closest.", "Se comparó a {n} repartidores; estos quedaron más cerca.", "Đã so sánh {n} tài xế; đây là những người sát nhất."],
  estimates: ["Times are as estimated when the offer was made.", "Los tiempos son los estimados al hacer la oferta.", "Thời gian là ước tính vào lúc gửi lời mời."],
  rules: ["How orders are offered", "Cómo se ofrecen los pedidos", "Cách mời nhận đơn"],
});

const wins = words({
  best: ["{driver} had the best mix of an early delivery and little driving.", "{driver} ofrecía la mejor combinación de entrega rápida y poco recorrido.", "{driver} có phương án tốt nhất: giao sớm và ít phải di chuyển."],
  best_overall: [
    "{driver} was best for all the orders together: a better placed driver was needed for another.",
    "{driver} era la mejor opción para el conjunto de pedidos: alguien mejor situado hacía falta para otro.",
    "{driver} là lựa chọn tốt nhất cho toàn bộ các đơn: tài xế thuận tiện hơn đang cần cho đơn khác.",
  ],
  longest_idle: [
    "{driver} was about as well placed as another driver, and had gone longer without an offer.",
    "{driver} estaba casi igual de bien que otro repartidor y llevaba más tiempo sin ofertas.",
    "{driver} thuận tiện gần như tài xế khác và đã lâu hơn chưa có lời mời.",
  ],
});

const verdicts = words({
  chosen: ["Chosen", "Opción elegida", "Được chọn"],
  slower: ["Later or farther", "Más tarde o más lejos", "Chậm hơn hoặc xa hơn"],
  worked_later: ["Had an offer more recently", "Tuvo una oferta hace menos", "Vừa có lời mời gần đây hơn"],
  needed_elsewhere: ["Needed for another order", "Hacía falta para otro pedido", "Cần cho đơn khác"],
  declined: ["Had passed on this order", "Ya lo había dejado pasar", "Đã bỏ qua đơn này"],
  no_room: ["No room", "Sin hueco", "Hết chỗ"],
  shift_ends: ["Shift ends too soon", "Su turno acaba antes", "Sắp hết ca"],
  wrong_vehicle: ["Wrong vehicle", "Vehículo no admitido", "Xe không phù hợp"],
});

/**
 * @param {string} offer
 * @param {NameOf} nameOf
 */
async function explain(offer, nameOf) {
  /** @type {{weighed: number, candidates: Weighed[]}} */
  const { weighed, candidates } = await call("GET", `/offers/${offer}/reasons`);
  if (candidates.length === 0) return h("p", null, t.byStaff);
  const names = await Promise.all(candidates.map(async ({ driver_id: id }) => nameOf(id) || (await call("GET", `/drivers/${id}`)).name));
  const rows = candidates.map((one, i) => [
    [h("span", { class: "candidate" }, icon(one.vehicle), " ", names[i]), h("span", { class: "verdict" }, i === 0 ? verdicts.chosen : wordFor(verdicts, one.verdict))],
    one.free_in_s > 0 ? duration(one.free_in_s) : t.now,
    duration(one.approach_s),
    time(one.pickup_at),
    time(one.delivered_at),
  ]);
  return [
    h("p", null, fill(weighed === 1 ? t.alone : wordFor(wins, candidates[0].verdict), { driver: names[0] })),
    table(t.candidates, [common.driver, t.freeIn, t.approach, common.pickup, common.dropoff], rows),
    h("p", { class: "hint" }, weighed > candidates.length && `${fill(t.weighed, { n: weighed })} `, t.estimates, " ", h("a", { href: "/console/rules" }, t.rules)),
  ];
}

/**
 * Reads the reasons when it is first opened.
 * @param {string} offer
 * @param {NameOf} nameOf
 */
export function whyDisclosure(offer, nameOf) {
  const body = h("div", { class: "stack offer-reasons" });
  return h("details", { class: "why no-print", ontoggle: () => body.firstChild || load(body, () => explain(offer, nameOf)) }, h("summary", null, t.why), body);
}

/**
 * Opens the reasons in a dialog, which outlasts the offer.
 * @param {string} offer
 * @param {NameOf} nameOf
 */
export function whyButton(offer, nameOf) {
  const open = () => {
    const body = h("div", { class: "stack offer-reasons" });
    dialog(t.whyDriver, () => body, "roomy");
    load(body, () => explain(offer, nameOf));
  };
  return h("button", { type: "button", class: "link", onclick: open }, t.whyDriver);
}

// The stops of one round, or the orders that are in none, each with the buttons that move it.
import { h } from "../../assets/dom.js";
import { field, form, select } from "../../assets/form.js";
import { duration, placeLine, time, when } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, wordFor, words } from "../../assets/language.js";
import { badge, button, dialog, empty } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { windowText } from "../orders/summary.js";
import { breakBefore, callsOf, loadingText, nameIn, roundWords } from "./plans.js";

/** @import { Call, Plan, Round } from "./plans.js" */
/** @typedef {{plan: Plan, marked: string, move?: (wish: import("./draft.js").Move) => Promise<void>}} Editor A published plan has no move. */

const t = words({
  up: ["Move {name} up", "Subir {name}", "Đưa {name} lên"],
  down: ["Move {name} down", "Bajar {name}", "Đưa {name} xuống"],
  elsewhere: ["Move {name} to another round", "Pasar {name} a otra ruta", "Chuyển {name} sang tuyến khác"],
  move: ["Move", "Mover", "Chuyển"],
  round: ["Round", "Ruta", "Tuyến"],
  best: ["It takes the best place in that round.", "Ocupará el mejor hueco de esa ruta.", "Đơn sẽ vào chỗ tốt nhất trong tuyến đó."],
  late: ["{duration} late", "{duration} tarde", "Trễ {duration}"],
  changed: ["Changed", "Modificado", "Đã đổi"],
  leftOut: ["Left out", "Excluido", "Bị loại"],
  held: ["Already theirs", "Ya es suyo", "Đang giữ"],
  finish: ["Finish", "Fin", "Kết thúc"],
  how: ["Drag a stop to another place, or onto another round.", "Arrastra una parada a otro lugar, o sobre otra ruta.", "Kéo điểm dừng đến vị trí khác hoặc sang tuyến khác."],
  idle: ["This driver has no stops", "Este repartidor no tiene paradas", "Tài xế này không có điểm dừng"],
  none: ["Nothing is left over", "No queda nada fuera", "Không còn đơn nào"],
});

const reasons = words({
  no_pin: ["Its address has no pin on the map.", "Su dirección no está ubicada en el mapa.", "Địa chỉ chưa được ghim trên bản đồ."],
  not_waiting: ["It has ended, or is with a driver who is not in this plan.", "Ya ha terminado, o lo lleva alguien que no está en este plan.", "Đơn đã kết thúc hoặc thuộc tài xế ngoài kế hoạch này."],
  no_driver: ["None of these drivers may take it: it needs another vehicle, or another driver.", "Ninguno de estos repartidores puede llevarlo: necesita otro vehículo u otra persona.", "Không tài xế nào ở đây nhận được: cần loại xe khác hoặc người khác."],
  too_big: ["It is more than any of the vehicles can carry.", "No cabe en ninguno de los vehículos.", "Đơn vượt sức chở của mọi xe."],
  out_of_time: ["Nobody can reach it within its window and their hours.", "Nadie llega dentro de su franja y de su horario.", "Không ai đến kịp trong khung giờ và giờ làm."],
  no_room: ["The rounds are full. Add a driver, or more hours.", "Las rutas están llenas. Añade un repartidor o más horas.", "Các tuyến đã đầy. Hãy thêm tài xế hoặc thêm giờ."],
  by_hand: ["It was taken out by hand.", "Se ha quitado a mano.", "Đã được gỡ ra thủ công."],
});

/**
 * The button that does without a mouse what dropping on a round does.
 * @param {Editor} editor
 * @param {string} id Of the order.
 * @param {Round} [from]
 */
function elsewhereButton({ plan, move }, id, from) {
  const title = fill(t.elsewhere, { name: nameIn(plan.details, id) });
  const ask = () => {
    const choices = Object.fromEntries(plan.rounds.filter((round) => round !== from).map((round) => [round.driver_id, round.name]));
    dialog(title, (close) => {
      const submit = (/** @type {Record<string, string>} */ values) => move?.({ order_id: id, driver_id: values.driver_id || undefined }).then(close);
      return form({ verb: t.move, submit, cancel: close }, field(t.round, select("driver_id", { ...choices, ...(from && { "": roundWords.unplanned }) }), t.best));
    });
  };
  return button("", ask, { icon: "people", title, kind: "quiet small" });
}

/** @type {(plan: Plan, id: string) => HTMLElement} */
const orderLink = (plan, id) => h("a", { class: "office-name", href: `/console/orders/${id}`, draggable: "false" }, nameIn(plan.details, id));

/** @type {(name: import("../../assets/icons.js").IconName, text: string, at: string) => HTMLElement} */
const plainRow = (name, text, at) => h("li", { class: "plain" }, h("span", { class: "plan-number" }, icon(name)), h("span", null, text), h("time", null, at));

/**
 * @param {Round} round
 * @param {Editor} editor
 */
export function stopList(round, editor) {
  const { plan, marked, move } = editor;
  const calls = callsOf(round.stops, plan.details);
  const changes = new Map(plan.changed.map((change) => [change.order_id, change]));

  /** @type {(call: Call, i: number) => HTMLElement} */
  function tools({ kind, stops: [{ order_id: id }] }, i) {
    const step = (/** @type {"up" | "down"} */ way, /** @type {Call | undefined} */ past) => {
      const blocked = !past || past.stops.some((stop) => stop.order_id === id); // by its own pickup or drop-off
      const shift = () => blocked || move?.({ order_id: id, kind, driver_id: round.driver_id, index: past.index + (way === "down" ? past.stops.length : 0) });
      return button("", shift, { icon: way, title: fill(t[way], { name: nameIn(plan.details, id) }), kind: "quiet small", "aria-disabled": blocked, "data-tool": `${way} ${kind} ${id}` });
    };
    return h("div", { class: "plan-tools" }, step("up", calls[i - 1]), step("down", calls[i + 1]), kind === "dropoff" && !(plan.details[id].held_by || plan.details[id].pinned_to) && elsewhereButton(editor, id, round));
  }

  /** @type {(call: Call, i: number) => HTMLElement} */
  function row(call, i) {
    const { kind, stops, place, index } = call;
    const [{ order_id: id, at }, single] = [stops[0], stops.length === 1];
    const [detail, change, late] = [plan.details[id], single && changes.get(id), Math.max(...stops.map((stop) => stop.late_s ?? 0))];
    const title = kind === "pickup" ? [h("strong", null, loadingText(call, plan.details)), single && orderLink(plan, id)] : [orderLink(plan, id), place.name];
    const facts = single && [windowText(place), detail.parcels > 1 && fill(common.parcels, { n: detail.parcels }), kind === "dropoff" && detail.held_by && t.held].filter(Boolean).join(" · ");
    const movable = move && single;
    return h(
      "li",
      { class: `${kind} ${single && id === marked ? "marked" : ""}`, draggable: movable && "true", "data-order": id, "data-kind": kind, "data-index": index, "data-next": index + stops.length },
      h("span", { class: "plan-number" }, call.number || icon("box")),
      h(
        "div",
        null,
        h("p", { class: "plan-title" }, title),
        h("p", { class: "hint clip" }, placeLine(place)),
        h("p", { class: "row wrap hint" }, facts, late > 0 && badge(fill(t.late, { duration: duration(late) }), "bad"), change && badge(change.left_out ? t.leftOut : t.changed, "warn")),
      ),
      h("div", null, h("time", { datetime: at }, at && time(at)), movable && tools(call, i)),
    );
  }

  const head = h("header", null, h("h2", { class: "clip" }, round.name), calls.length > 0 && h("p", { class: "hint" }, `${when(round.starts_at)}–${time(round.finishes_at)}`, move && h("span", { class: "plan-how" }, ` · ${t.how}`)));
  if (calls.length === 0) return [head, h("div", { "data-round": round.driver_id }, empty("route", t.idle))];
  const rows = calls.map(row);
  const pause = breakBefore(calls, round);
  if (round.break && pause >= 0) rows.splice(pause, 0, plainRow("pause", common.break, `${time(round.break.starts_at)}–${time(round.break.ends_at)}`));
  const finish = plainRow("check", t.finish, time(round.finishes_at));
  Object.assign(finish.dataset, { index: round.stops.length, next: round.stops.length });
  return [head, h("ol", { "data-driver": round.driver_id, tabindex: move ? null : 0 }, rows, finish)];
}

/** @param {Editor} editor */
export function unplannedList(editor) {
  const { plan, marked, move } = editor;
  const row = (/** @type {Plan["unplanned"][0]} */ { order_id: id, reason }) => {
    const place = plan.details[id]?.dropoff ?? {};
    const movable = move && reason !== "no_pin" && reason !== "not_waiting";
    return h(
      "li",
      { class: id === marked && "marked", draggable: movable && "true", "data-order": id },
      h("span", { class: "plan-number" }, icon("alert")),
      h("div", null, h("p", { class: "plan-title" }, orderLink(plan, id), place.name), h("p", { class: "hint" }, [placeLine(place), windowText(place)].filter(Boolean).join(" · ")), h("p", null, wordFor(reasons, reason))),
      movable && elsewhereButton(editor, id),
    );
  };
  return [h("header", null, h("h2", null, roundWords.unplanned)), h("div", { "data-round": "" }, plan.unplanned.length ? h("ol", null, plan.unplanned.map(row)) : empty("check", t.none))];
}

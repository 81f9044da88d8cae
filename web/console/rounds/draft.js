// A plan's rounds, the stops of the chosen one, and the map. The server times every move, and the page shows its answer.
import { call, Problem } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { time } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { button, complain, confirmed, toast } from "../../assets/ui.js";
import { poll, redraw } from "../office/parts.js";
import { go } from "../router.js";
import { allowDragging } from "./drag.js";
import { roundsMap } from "./map.js";
import { colourOf, loadOf, nameIn, planBadge, roundWords, totals, troubles } from "./plans.js";
import { changeNotice, publishDialog, publishWords } from "./publish.js";
import { stopList, unplannedList } from "./stops.js";

/** @import { Plan, Round } from "./plans.js" */
/** @typedef {{order_id: string, kind?: string, driver_id?: string, index?: number}} Move Without a driver the order leaves the plan, and without an index it takes the best place. */

const t = words({
  all: ["All plans", "Todos los planes", "Tất cả kế hoạch"],
  discard: ["Discard", "Descartar", "Bỏ"],
  discardTitle: ["Discard this draft?", "¿Descartar este borrador?", "Bỏ bản nháp này?"],
  discardText: ["Its orders and drivers stay as they are now.", "Sus pedidos y repartidores se quedan como están.", "Các đơn và tài xế vẫn giữ nguyên như hiện tại."],
  idle: ["No stops", "Sin paradas", "Không có điểm dừng"],
  allPlanned: ["Every order has a place", "Todos los pedidos tienen ruta", "Mọi đơn đều đã có tuyến"],
  moved: ["{order} is now with {name}, at {time}", "{order} queda con {name}, a las {time}", "{order} giờ thuộc {name}, lúc {time}"],
  removed: ["{order} has left the plan", "{order} queda fuera del plan", "{order} đã ra khỏi kế hoạch"],
});

const REFRESH_MS = 15_000;

/**
 * @param {Plan} plan
 * @param {AbortSignal} signal
 */
export function draftPage(plan, signal) {
  const path = `/plans/${plan.id}`;
  /** The driver whose round is open, or nothing for the unplanned orders. */
  let chosen = plan.rounds.find((round) => round.stops.length)?.driver_id ?? "";
  /** The order that was last moved, or clicked on the map. */
  let marked = "";
  /** @type {Awaited<ReturnType<typeof roundsMap>>} */
  let map = null;
  const [head, changes, view] = [h("header", { class: "row wrap" }), h("div", { class: "plan-changes", role: "status" }), h("div", { class: "plan-map" })];
  const [cards, stops, spoken] = [h("ul", { class: "plan-rounds", "aria-label": roundWords.rounds }), h("section", { class: "plan-stops" }), h("p", { class: "unseen", role: "status" })];
  const element = h("div", { class: "plan" }, head, changes, cards, stops, view, spoken);

  /** @param {Plan} latest An answer that another has overtaken is ignored. */
  function accept(latest) {
    const summary = (/** @type {Plan} */ one) => JSON.stringify([one.version, one.state, one.changed]);
    if (signal.aborted || latest.version < plan.version || summary(latest) === summary(plan)) return;
    if (latest.state === "cancelled") return void dispatchEvent(new Event("pagechange"));
    plan = latest;
    draw();
  }
  const refresh = async () => accept(await call("GET", path, undefined, { signal }));

  /** @type {(driver: string, order?: string) => void} */
  function choose(driver, order = "") {
    if (driver !== chosen) stops.scrollTop = 0;
    [chosen, marked] = [driver, order];
    draw();
    stops.querySelector(".marked")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Move} wish */
  async function move(wish) {
    if (stops.ariaBusy) return; // its index is of a list that is about to change
    stops.ariaBusy = "true";
    try {
      const moved = await call("POST", `${path}/move`, { version: plan.version, ...wish }, { signal });
      marked = wish.order_id;
      accept(moved);
    } catch (error) {
      if (error instanceof Problem && error.status === 409) await refresh();
      throw error;
    } finally {
      stops.ariaBusy = null;
    }
    const [order, round] = [nameIn(plan.details, wish.order_id), plan.rounds.find(({ driver_id: id }) => id === wish.driver_id)];
    const at = round?.stops.find((stop) => stop.order_id === wish.order_id && stop.kind === (wish.kind ?? "dropoff"))?.at;
    const text = round && at ? fill(t.moved, { order, name: round.name, time: time(at) }) : fill(t.removed, { order });
    if ((wish.driver_id ?? "") === chosen) show(spoken, text);
    else toast(text);
  }

  async function discard() {
    if (!(await confirmed(t.discardTitle, t.discardText, t.discard))) return;
    await call("POST", `${path}/cancel`);
    go("/console/rounds");
  }

  /** @type {(driver: string, ...content: import("../../assets/dom.js").Child[]) => HTMLElement} */
  const card = (driver, ...content) => h("li", null, h("button", { type: "button", "data-round": driver, "aria-pressed": driver === chosen, onclick: () => (choose(driver), map?.frameChosen()) }, ...content));

  /** @type {(round: Round, i: number) => HTMLElement} */
  function roundCard(round, i) {
    const figures = round.stops.length ? [totals([round]), loadOf(round)] : [t.idle];
    const item = card(round.driver_id, h("span", { class: "row" }, h("strong", { class: "clip grow" }, round.name), icon(round.vehicle)), figures.map((text) => h("span", { class: "hint" }, text)), h("span", { class: "row wrap" }, troubles(round)));
    item.style.setProperty("--round", colourOf(i));
    return item;
  }

  function draw() {
    const draft = plan.state === "draft";
    const i = plan.rounds.findIndex((round) => round.driver_id === chosen);
    const publish = () => refresh().then(() => plan.state === "draft" && publishDialog(plan, accept));
    redraw(
      head,
      h("a", { class: "button quiet bare", href: "/console/rounds", title: t.all, "aria-label": t.all }, icon("back")),
      h("div", { class: "grow" }, h("div", { class: "row" }, h("h1", null, roundWords.rounds), planBadge(plan)), h("p", { class: "hint" }, totals(plan.rounds))),
      h(
        "div",
        { class: "row wrap" },
        draft && button(t.discard, discard, { kind: "quiet" }),
        h("a", { class: `button ${draft ? "" : "primary"}`, href: `/console/sheets/${plan.id}` }, icon("print"), roundWords.sheets),
        draft && button(publishWords.publish, publish, { kind: "primary", disabled: plan.rounds.every((round) => round.stops.length === 0) }),
      ),
    );
    show(changes, changeNotice(plan));
    const left = plan.unplanned.length;
    const unplanned = card("", h("strong", null, roundWords.unplanned), h("span", { class: "hint" }, left ? fill(roundWords.orders, { n: left }) : t.allPlanned));
    unplanned.className = left ? "unplanned warn" : "unplanned";
    redraw(cards, unplanned, plan.rounds.map(roundCard));

    // The keyboard follows a stop that has moved, and otherwise stays at its place in the list.
    const tool = /** @type {HTMLElement | null} */ (document.activeElement)?.dataset.tool;
    stops.style.setProperty("--round", i < 0 ? "var(--warn)" : colourOf(i));
    const editor = { plan, marked, move: draft ? move : undefined };
    redraw(stops, i < 0 ? unplannedList(editor) : stopList(plan.rounds[i], editor));
    /** @type {HTMLElement | null} */ (stops.querySelector(`[data-tool="${tool}"]`))?.focus();
    map?.update(plan, chosen);
  }

  allowDragging(element, { open: (driver) => driver === chosen || choose(driver), move: (wish) => move(wish).catch(complain) });
  draw();
  poll(REFRESH_MS, signal, async () => plan.state === "draft" && refresh());
  // The lists come first: starting the map takes longer than all the rest.
  requestAnimationFrame(() => setTimeout(async () => (map = await roundsMap(view, choose, signal))?.update(plan, chosen)));
  return element;
}

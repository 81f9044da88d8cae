// One plan: its progress while the solver runs, and then its rounds.
import { call, Problem } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { words } from "../../assets/language.js";
import { button, empty } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { english, poll } from "../office/parts.js";
import { go, page } from "../router.js";
import { draftPage } from "./draft.js";
import { planSize, roundWords } from "./plans.js";

/** @import { Plan } from "./plans.js" */

const t = words({
  planning: ["Planning the rounds…", "Planificando las rutas…", "Đang lập tuyến…"],
  leave: ["It goes on if you leave this page.", "Sigue aunque salgas de esta página.", "Việc này vẫn tiếp tục nếu bạn rời trang."],
  cancelled: ["This plan was discarded", "Este plan se ha descartado", "Kế hoạch này đã bị bỏ"],
  failed: ["The rounds could not be planned", "No se han podido planificar las rutas", "Không lập được tuyến"],
  missing: ["There is no such plan", "Este plan no existe", "Không có kế hoạch này"],
  again: ["Make another plan", "Hacer otro plan", "Lập kế hoạch khác"],
});

/** @type {(title: string, cause?: string) => HTMLElement} */
const ended = (title, cause) => page(roundWords.rounds, null, empty("route", title, cause && english(cause), h("a", { class: "button", href: "/console/rounds" }, t.again)));

/** @type {(plan: Plan, signal: AbortSignal) => HTMLElement} */
const outcome = (plan, signal) => (plan.state === "cancelled" || plan.state === "failed" ? ended(t[plan.state], plan.cause) : draftPage(plan, signal));

/**
 * @param {Plan} plan
 * @param {AbortSignal} signal
 */
function progressPage(plan, signal) {
  const bar = h("progress", { class: "plan-progress", "aria-label": t.planning, value: plan.progress ?? 0 });
  const cancel = () => call("POST", `/plans/${plan.id}/cancel`).then(() => go("/console/rounds"));
  const element = page(roundWords.rounds, null, empty("route", t.planning, `${planSize(plan)}. ${t.leave}`, [bar, button(common.cancel, cancel)]));
  const done = new AbortController();
  poll(300, AbortSignal.any([signal, done.signal]), async () => {
    const latest = await call("GET", `/plans/${plan.id}`, undefined, { signal });
    if (latest.state === "planning") return void (bar.value = latest.progress ?? 0);
    done.abort();
    element.replaceWith(outcome(latest, signal));
  });
  return element;
}

/** @param {import("../router.js").Visit} visit */
export default async function planPage({ id, signal }) {
  try {
    const plan = await call("GET", `/plans/${id}`, undefined, { signal });
    return (plan.state === "planning" ? progressPage : outcome)(plan, signal);
  } catch (error) {
    if (error instanceof Problem && error.status === 404) return ended(t.missing);
    throw error;
  }
}

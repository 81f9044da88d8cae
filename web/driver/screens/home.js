// The one screen of a working day: what needs saying, the stops, and the next action under the thumb.
import { h } from "../../assets/dom.js";
import { words } from "../../assets/language.js";
import { button, empty } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { owner } from "../phone.js";
import { plan } from "../plan.js";
import { state, update, watch } from "../state.js";
import { cashCard } from "./cash.js";
import { deliveredList } from "./delivered.js";
import { demandHint } from "./hint.js";
import { loadReminder } from "./load.js";
import { openMenu } from "./menu.js";
import { announce, locationHelp, newsList } from "./notices.js";
import { followOffer, offerReminder } from "./offer.js";
import { region, settle } from "./parts.js";
import { reachSuggestions } from "./reach.js";
import { endShiftButton, shiftNotice, startShiftButton } from "./shift.js";
import { outboxLine, shiftLine } from "./status.js";
import { breakNotice, currentTask, taskActions, taskList } from "./stops.js";

const t = words({
  menu: ["Menu", "Menú", "Menu"],
  waiting: ["Waiting for offers", "Esperando ofertas", "Đang chờ lời mời"],
  listen: ["Keep this page open and the sound on.", "Mantén esta página abierta y el sonido activado.", "Hãy mở trang này và bật âm thanh."],
  unmute: ["Tap the screen once, so that offers can ring.", "Toca la pantalla una vez para que suenen las ofertas.", "Chạm màn hình một lần để lời mời có thể đổ chuông."],
  noSignal: ["No signal", "Sin conexión", "Mất kết nối"],
  resume: ["Offers will come again once you are connected.", "Volverás a recibir ofertas en cuanto haya conexión.", "Bạn sẽ nhận lại lời mời khi có kết nối."],
});

function idle() {
  return state.line === "offline" ? empty("offline", t.noSignal, t.resume) : h("div", { class: "listening" }, empty("bell", t.waiting, state.sound ? t.listen : t.unmute));
}

export function showHome() {
  const [shift, outbox, news] = [h("p", { class: "shift-line" }), h("div", { role: "status" }), h("div", { class: "stack notices", "aria-live": "polite" })];
  const [work, rest, bar] = [h("div", { class: "stack work" }), h("div", { class: "stack" }), h("footer", { class: "bar" })];
  const [drawShift, drawOutbox, drawNews, drawWork, drawRest, drawBar] = [shift, outbox, news, work, rest, bar].map(region);
  const who = h("div", { class: "grow" }, h("h1", { class: "clip" }, owner?.name), shift);
  const main = h("main", { tabindex: 0 }, news, work, rest);
  document.body.append(h("header", { class: "top" }, h("div", { class: "row" }, who, button("", openMenu, { icon: "menu", title: t.menu, kind: "quiet" })), outbox), main, bar);

  let shown = "";
  watch(() => {
    const { onShift, offer, tasks } = plan();
    const task = currentTask(tasks);
    // Handlers hold their order, so a new version of it must redraw them.
    const versions = tasks.map(({ id, order }) => `${id} ${order.version}`).join();
    followOffer(offer);
    drawShift(shiftLine(onShift));
    drawOutbox(outboxLine());
    drawNews([offerReminder(), locationHelp(), newsList()], state.news.map(({ id }) => id).join());
    if (announce()) main.scrollTo(0, 0);
    if (!state.agenda) return void drawWork(state.line === "offline" ? idle() : h("p", { class: "loading" }, common.loading));
    drawWork([!onShift && shiftNotice(), task && loadReminder(task), task && breakNotice(), task ? taskList(tasks, task) : onShift && idle()], versions);
    drawRest([demandHint(onShift && !task), cashCard(), deliveredList(), onShift && !task && reachSuggestions()]);
    const actions = !onShift ? startShiftButton() : task ? taskActions(task, tasks) : endShiftButton();
    if (drawBar(actions, `${task?.id} ${task?.order.version}`) && shown !== `${onShift} ${task?.id}`) {
      settle(bar);
      if (task === tasks[0] || !onShift) main.scrollTo(0, 0);
      else work.querySelector(".current")?.scrollIntoView({ block: "nearest" });
    }
    shown = `${onShift} ${task?.id}`;
  });
  setInterval(update, 15_000); // lateness and stale ETAs come with time alone
}

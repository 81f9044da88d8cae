// The photo queue: how it stands, its controls, and the photos that failed.
import { call, Problem } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { field, form, input } from "../../assets/form.js";
import { number, orderName, when } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { button, dialog, empty, table, toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { page } from "../router.js";
import { choice, english, notice, poll, refreshable, section, stacking } from "./parts.js";
import { advice, queueFigures } from "./queue-advice.js";
import { inSteps, queueChart } from "./queue-chart.js";

/** @import { Photo } from "../../assets/types.js" */
/** @import { Backlog } from "./queue-advice.js" */

const t = words({
  title: ["Photo queue", "Cola de fotos", "Hàng đợi ảnh"],
  pause: ["Pause", "Pausar", "Tạm dừng"],
  resume: ["Resume", "Reanudar", "Tiếp tục"],
  workerCount: ["{n} worker|{n} workers", "{n} proceso|{n} procesos", "{n} luồng"],
  workers: ["Workers", "Procesos", "Luồng xử lý"],
  atOnce: ["Photos processed at once", "Fotos que se procesan a la vez", "Số ảnh xử lý cùng lúc"],
  cores: ["More than the server has cores adds nothing.", "Poner más que núcleos tiene el servidor no aporta nada.", "Đặt nhiều hơn số lõi của máy chủ cũng không nhanh hơn."],
  each: ["Each does about {rate} a minute.", "Cada uno hace unas {rate} por minuto.", "Mỗi luồng xử lý khoảng {rate} ảnh mỗi phút."],
  elsewhere: ["Busy on other machines: {n}.", "Ocupados en otras máquinas: {n}.", "Đang chạy trên máy khác: {n}."],
  flow: ["Arrivals and backlog", "Llegadas y espera", "Ảnh đến và tồn đọng"],
  period: ["Period", "Periodo", "Khoảng thời gian"],
  hour: ["1 hour", "1 hora", "1 giờ"],
  day: ["24 hours", "24 horas", "24 giờ"],
  hourStep: ["Photos in each minute.", "Fotos en cada minuto.", "Số ảnh trong mỗi phút."],
  dayStep: ["Photos in each quarter of an hour.", "Fotos en cada cuarto de hora.", "Số ảnh trong mỗi 15 phút."],
  stale: ["These figures are not up to date", "Estas cifras no están al día", "Các số liệu này chưa được cập nhật"],
  failures: ["Failed photos", "Fotos fallidas", "Ảnh bị lỗi"],
  kept: ["Each keeps its original, and holds up nothing else.", "Cada una conserva su original y no retrasa a las demás.", "Ảnh gốc vẫn được giữ và không làm chậm các ảnh khác."],
  noFailures: ["No photo has failed", "No ha fallado ninguna foto", "Không có ảnh nào bị lỗi"],
  received: ["Received", "Recibida", "Nhận lúc"],
  cause: ["Cause", "Causa", "Nguyên nhân"],
  queued: ["The photo is back in the queue", "La foto vuelve a estar en la cola", "Ảnh đã được đưa lại vào hàng đợi"],
  more: ["Show more", "Mostrar más", "Hiện thêm"],
});

/**
 * @param {Backlog} queue
 * @param {(changes: object) => Promise<void>} change
 */
function chooseWorkers({ workers, per_worker_per_min: rate, workers_elsewhere: elsewhere }, change) {
  const hint = [rate && fill(t.each, { rate: number(Math.round(rate)) }), t.cores, elsewhere && fill(t.elsewhere, { n: elsewhere })].filter(Boolean).join(" ");
  dialog(t.workers, (close) =>
    form(
      { verb: common.save, cancel: close, submit: (values) => change({ workers: Number(values.workers) }).then(close) },
      field(t.atOnce, input("workers", { type: "number", required: true, min: 1, max: 64, value: workers }), hint),
    ),
  );
}

/**
 * @param {AbortSignal} signal
 * @param {() => Promise<void>} retried
 */
function failedPhotos(signal, retried) {
  let limit = 20;
  /** @type {Map<string, Promise<string>>} By the order's id. */
  const names = new Map();
  const nameOf = (/** @type {string} */ id) => {
    if (!names.has(id)) names.set(id, call("GET", `/orders/${id}`, undefined, { signal }).then(orderName, () => orderName({ id, reference: "" })));
    return names.get(id);
  };
  return refreshable(async (refresh) => {
    const { items, next_cursor: more } = await call("GET", `/photos?state=failed&limit=${limit}`, undefined, { signal });
    const retry = async (/** @type {Photo} */ photo) => {
      await call("POST", `/photos/${photo.id}/retry`);
      toast(t.queued);
      await Promise.all([refresh(), retried()]);
    };
    const row = async (/** @type {Photo} */ photo) => [
      h("a", { href: `/console/orders/${photo.order_id}` }, await nameOf(photo.order_id)),
      h("span", { class: "office-whole" }, when(photo.received_at)),
      english(photo.cause ?? ""),
      h("div", { class: "actions" }, button(common.retry, () => retry(photo), { kind: "small" })),
    ];
    if (items.length === 0) return h("div", { class: "card" }, empty("check", t.noFailures));
    return [stacking(table(t.failures, [common.order, t.received, t.cause, ""], await Promise.all(items.map(row)))), more && limit < 1000 && button(t.more, () => ((limit += 70), refresh()))];
  });
}

/** @param {import("../router.js").Visit} visit */
export default async function photosPage({ signal }) {
  const read = (/** @type {string} */ path) => call("GET", `/queues/photos${path}`, undefined, { signal });
  /** @type {[Backlog, {items: import("./queue-chart.js").Minute[]}]} */
  let [queue, minutes] = await Promise.all([read(""), read("/minutes")]);
  let period = "hour";
  const failures = await failedPhotos(signal, refresh);
  const [verdict, numbers, step, chart] = [h("div"), h("div", { class: "card" }), h("span"), queueChart(signal)];
  const pauseButton = button(t.pause, () => change({ paused: !queue.paused }));
  const workersButton = button(t.workers, () => chooseWorkers(queue, change));

  function draw() {
    show(pauseButton, icon(queue.paused ? "play" : "pause"), queue.paused ? t.resume : t.pause);
    pauseButton.classList.toggle("primary", queue.paused);
    show(workersButton, icon("settings"), fill(t.workerCount, { n: queue.workers }));
    show(verdict, advice(queue));
    show(numbers, queueFigures(queue));
    show(step, period === "hour" ? t.hourStep : t.dayStep);
    chart.set(period === "hour" ? minutes.items.slice(-60) : inSteps(minutes.items, 15));
  }

  /** @param {object} changes */
  async function change(changes) {
    queue = await call("PATCH", "/queues/photos", changes);
    draw();
  }

  async function refresh() {
    const before = queue;
    try {
      const fresh = await Promise.all([read(""), read("/minutes")]);
      if (queue !== before) return; // a change made meanwhile is newer
      [queue, minutes] = fresh;
    } catch (error) {
      if (error instanceof Problem) show(verdict, notice("bad", "offline", h("strong", null, t.stale), error.message));
      throw error;
    }
    draw();
    if (queue.failed !== before.failed) await failures.refresh();
  }

  draw();
  poll(3000, signal, refresh);
  return page(
    t.title,
    h("div", { class: "row wrap" }, workersButton, pauseButton),
    verdict,
    numbers,
    section({ title: t.flow, text: step, actions: choice(t.period, { hour: t.hour, day: t.day }, (value) => ((period = value), draw())) }, chart.element),
    section({ title: t.failures, text: t.kept, card: false }, failures.element),
  );
}

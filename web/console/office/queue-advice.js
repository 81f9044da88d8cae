// The photo queue's figures, and what they mean. The API's own advice is English, so it is worded anew here.
import { h } from "../../assets/dom.js";
import { duration, number } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { figures, notice } from "./parts.js";

/**
 * @typedef {object} Backlog
 * @property {"clear" | "draining" | "peak" | "growing" | "paused" | "stalled"} outlook
 * @property {boolean} paused
 * @property {number} pending
 * @property {number} running
 * @property {number} failed
 * @property {number} workers
 * @property {number} workers_elsewhere
 * @property {number} oldest_age_s
 * @property {number} arrivals_per_min
 * @property {number} processed_per_min
 * @property {number | null} per_worker_per_min
 * @property {number | null} drain_eta_s
 * @property {number | null} empty_eta_s
 * @property {number | null} workers_for_now
 * @property {number | null} workers_for_day
 */

const verdicts = words({
  clear: ["The workers are keeping up", "Los procesos van al día", "Các luồng xử lý đang theo kịp"],
  draining: ["The backlog is shrinking", "La cola se está vaciando", "Hàng đợi đang giảm dần"],
  peak: ["A peak, which should pass", "Un pico, que debería pasar", "Đang cao điểm, rồi sẽ qua"],
  growing: ["The backlog will grow every day", "La cola crecerá cada día", "Hàng đợi sẽ dài thêm mỗi ngày"],
  paused: ["The queue is paused", "La cola está en pausa", "Hàng đợi đang tạm dừng"],
  stalled: ["Photos are waiting, and none is finishing", "Hay fotos en espera y ninguna termina", "Ảnh đang chờ nhưng không ảnh nào xong"],
});

const reasons = words({
  clear: ["No photo waits for long. There is nothing to do.", "Ninguna foto espera mucho. No hay que hacer nada.", "Không ảnh nào phải chờ lâu. Bạn không cần làm gì."],
  draining: ["At this rate it will be gone in about {time}.", "A este ritmo desaparecerá en {time}, más o menos.", "Với tốc độ này, khoảng {time} nữa là hết."],
  peak: [
    "Photos arrive faster than they are done, but a day's fit in a day. Keeping up now would take {now} workers.",
    "Llegan más fotos de las que se procesan, pero las de un día caben en un día. Para ir al día ahora harían falta {now} procesos.",
    "Ảnh đến nhanh hơn tốc độ xử lý, nhưng ảnh của một ngày vẫn xong trong ngày. Muốn theo kịp lúc này cần {now} luồng.",
  ],
  growing: ["A day brings more than the workers can do in a day. It needs at least {day} workers.", "En un día llegan más fotos de las que se pueden procesar. Hacen falta al menos {day} procesos.", "Lượng ảnh mỗi ngày vượt quá khả năng xử lý. Cần ít nhất {day} luồng."],
  paused: ["Nothing is lost: photos still arrive, and wait until you resume it.", "No se pierde nada: las fotos siguen llegando y esperan a que la reanudes.", "Không mất gì cả: ảnh vẫn được nhận và chờ đến khi bạn tiếp tục."],
  stalled: ["More workers will not help. The server's log gives the cause.", "Añadir procesos no servirá. El registro del servidor indica la causa.", "Thêm luồng cũng không giúp được. Nhật ký máy chủ có ghi nguyên nhân."],
});

const t = words({
  tooSoon: ["No photo has finished yet, so it is too soon to say how long this will take.", "Aún no ha terminado ninguna foto; es pronto para saber cuánto tardará.", "Chưa có ảnh nào xong nên chưa thể biết sẽ mất bao lâu."],
  waiting: ["Waiting", "En espera", "Đang chờ"],
  running: ["{n} in progress", "{n} en curso", "{n} đang xử lý"],
  arriving: ["Arriving", "Llegan", "Đang đến"],
  processed: ["Processed", "Se procesan", "Đã xử lý"],
  perMinute: ["a minute", "por minuto", "mỗi phút"],
  oldest: ["Longest wait", "Espera más larga", "Chờ lâu nhất"],
  drain: ["Time to clear", "Tiempo para vaciarla", "Thời gian xử lý hết"],
  failed: ["Failed", "Fallidas", "Bị lỗi"],
});

const TONES = { clear: "good", draining: "", peak: "warn", growing: "bad", paused: "warn", stalled: "bad" };

/** @param {Backlog} queue */
export function advice({ outlook, empty_eta_s: eta, workers_for_now: now, workers_for_day: day }) {
  const reason = outlook === "draining" && eta === null ? t.tooSoon : fill(reasons[outlook], { time: duration(eta ?? 0), now: now ?? 0, day: day ?? 0 });
  const sign = outlook === "clear" ? "check" : outlook === "draining" ? "clock" : outlook === "paused" ? "pause" : "alert";
  return notice(TONES[outlook], sign, h("strong", null, verdicts[outlook]), reason);
}

/** @param {Backlog} queue */
export function queueFigures(queue) {
  const whileBusy = (/** @type {number | null} */ seconds) => (seconds === null || queue.pending + queue.running === 0 ? "–" : duration(seconds));
  return figures([
    [t.waiting, number(queue.pending), fill(t.running, { n: queue.running })],
    [t.arriving, number(queue.arrivals_per_min), t.perMinute],
    [t.processed, number(queue.processed_per_min), t.perMinute],
    [t.oldest, whileBusy(queue.oldest_age_s)],
    [t.drain, whileBusy(queue.drain_eta_s)],
    [t.failed, number(queue.failed)],
  ]);
}

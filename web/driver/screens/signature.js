// A pad to sign on with a finger. The signature is its strokes, on the API's grid.
import { h, show, svg } from "../../assets/dom.js";
import { Mistake } from "../../assets/form.js";
import { words } from "../../assets/language.js";
import { button } from "../../assets/ui.js";
import { notice } from "./parts.js";

const t = words({
  signature: ["Signature", "Firma", "Chữ ký"],
  pad: ["Sign here with a finger", "Firma aquí con el dedo", "Ký bằng ngón tay vào đây"],
  clear: ["Clear", "Borrar", "Xóa"],
  blank: ["The sender needs a signature.", "El remitente necesita una firma.", "Người gửi yêu cầu chữ ký."],
  full: ["The pad is full. Keep this, or clear it.", "No cabe más. Déjala así o bórrala.", "Ô ký đã đầy. Giữ nguyên hoặc xóa đi."],
});

const [WIDTH, HEIGHT] = [1000, 500];
/** The API refuses more, and a delivery that it refused would be lost. */
const [MOST_STROKES, MOST_NUMBERS] = [100, 8000];
const SHORTEST_STEP = 5;
/** Fewer than this are a stray touch. */
const FEWEST_NUMBERS = 6;

export function signaturePad() {
  /** @type {number[][]} */
  let strokes = [];
  let numbers = 0;
  /** @type {number | undefined} The finger that is signing. Another, such as the thumb that holds the phone, draws nothing. */
  let pen;
  const [ink, status] = [svg("path"), h("div", { role: "status" })];
  const pad = svg("svg", { class: "pad", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": t.pad }, svg("text", { x: WIDTH / 2, y: 450 }, t.pad), svg("line", { x1: 60, x2: 940, y1: 390, y2: 390 }), ink);
  const draw = () => ink.setAttribute("d", strokes.map((stroke) => `M${stroke.join(" ")}h0`).join(""));

  /** @type {(event: PointerEvent, begins: boolean) => void} */
  const mark = ({ clientX, clientY }, begins) => {
    const box = pad.getBoundingClientRect();
    const on = (/** @type {number} */ share, /** @type {number} */ side) => Math.round(side * Math.min(1, Math.max(0, share)));
    const [x, y] = [on((clientX - box.left) / box.width, WIDTH), on((clientY - box.top) / box.height, HEIGHT)];
    if (numbers >= MOST_NUMBERS || (begins && strokes.length >= MOST_STROKES)) {
      pen = undefined;
      return show(status, notice("warn", "alert", t.full));
    }
    if (begins) strokes.push([]);
    const stroke = strokes[strokes.length - 1];
    const [lastX, lastY] = stroke.slice(-2);
    if (!begins && Math.hypot(x - lastX, y - lastY) < SHORTEST_STEP) return;
    stroke.push(x, y);
    numbers += 2;
    draw();
  };
  pad.onpointerdown = (event) => {
    if (pen !== undefined || event.button) return;
    pad.setPointerCapture((pen = event.pointerId));
    pad.closest("form")?.querySelector(":scope > .mistake")?.classList.add("mended"); // removing it would move the pad under the finger
    mark(event, true);
  };
  pad.onpointermove = (event) => event.pointerId === pen && mark(event, false);
  pad.onlostpointercapture = (event) => event.pointerId === pen && (pen = undefined);
  const clear = () => (([strokes, numbers, pen] = [[], 0, undefined]), draw(), show(status));

  return {
    element: h("div", { class: "stack tight" }, h("div", { class: "row signing" }, h("span", { class: "grow" }, t.signature), button(t.clear, clear, { kind: "quiet small" })), pad, status),
    strokes() {
      if (numbers < FEWEST_NUMBERS) throw new Mistake("", t.blank);
      return strokes;
    },
  };
}

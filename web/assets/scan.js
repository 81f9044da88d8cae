// The scanner that drivers and the depot share: a camera, a hand scanner or typing, and a verdict that needs no close look.
import { h, show } from "./dom.js";
import { icon } from "./icons.js";
import { fill, words } from "./language.js";
import { NoCamera, watchForLabels } from "./scan-camera.js";
import { BARCODE_DIGITS, isBarcode } from "./scan-labels.js";
import { sounds } from "./scan-sound.js";
import { button } from "./ui.js";

/**
 * @typedef {object} Verdict
 * @property {keyof typeof sounds} kind `aside` is a right parcel that must be kept apart from the rest.
 * @property {string} title
 * @property {string} [count] Such as "2 of 3".
 * @property {(string | false | undefined)[]} [lines]
 */

const t = words({
  barcode: ["Barcode", "Código de barras", "Mã vạch"],
  type: ["Or type its digits", "O teclea el número", "Hoặc nhập dãy số"],
  enter: ["Enter the barcode", "Introducir el código", "Nhập mã vạch"],
  camera: ["Camera", "Cámara", "Camera"],
  ready: ["Scan a label", "Escanea una etiqueta", "Hãy quét nhãn"],
  how: ["With the camera or a hand scanner.", "Con la cámara o con un lector de mano.", "Bằng camera hoặc máy quét cầm tay."],
  foreign: ["Not one of our labels", "No es una etiqueta nuestra", "Không phải nhãn của chúng ta"],
  digits: ["Ours have {n} digits under the barcode.", "Las nuestras tienen {n} cifras bajo el código.", "Nhãn của chúng ta có {n} chữ số dưới mã vạch."],
});

const CAMERA_WANTED = "scan.camera";

/** @type {Record<Verdict["kind"], import("./icons.js").IconName>} */
export const VERDICT_ICONS = { right: "check", repeat: "copy", aside: "alert", wrong: "close" };

/** @param {Verdict} verdict */
function banner({ kind, title, count, lines = [] }) {
  const text = h("div", { class: "grow" }, h("strong", null, title), lines.map((line) => line && h("p", null, line)));
  return h("div", { class: `verdict ${kind}` }, icon(VERDICT_ICONS[kind]), text, count && h("strong", { class: "which" }, count));
}

/**
 * A hand scanner is a keyboard, and types wherever the focus is. This takes its digits and its Enter from everything else.
 * @param {HTMLInputElement} field
 * @param {(text: string) => void} entered
 * @param {AbortSignal} signal
 */
function hearHandScanner(field, entered, signal) {
  /** @type {{key: string, before: string}[]} The digits typed in a row into another field. */
  let run = [];
  const hear = (/** @type {KeyboardEvent} */ event) => {
    const { key, target } = event;
    if (target === field || event.ctrlKey || event.metaKey || event.altKey || key === "Shift") return;
    const digit = /^\d$/.test(key);
    if (target instanceof HTMLInputElement && target.type === "text") {
      const typed = run.slice(-BARCODE_DIGITS);
      run = digit ? [...typed, { key, before: target.value }] : [];
      if (key !== "Enter" || typed.length < BARCODE_DIGITS) return;
      target.value = typed[0].before;
      target.dispatchEvent(new Event("input"));
      entered(typed.map((press) => press.key).join(""));
    } else if (digit) {
      field.value += key; // with no focus, which would raise a phone's keyboard
    } else if (key === "Enter" && field.value) {
      entered(field.value);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("keydown", hear, { capture: true, signal });
}

/**
 * @param {(barcode: string) => void} scanned Answers through `tell`, in its own time.
 * @param {AbortSignal} signal
 * @param {boolean} [eager] Whether to open the camera, if that is how this device scanned last.
 */
export function scanner(scanned, signal, eager = true) {
  const verdicts = h("div", { role: "status" }, h("div", { class: "verdict" }, icon("scan"), h("div", { class: "grow" }, h("strong", null, t.ready), h("p", null, t.how))));
  const tell = (/** @type {Verdict} */ verdict) => (show(verdicts, banner(verdict)), verdicts.scrollIntoView({ block: "nearest" }), sounds[verdict.kind]());

  const field = h("input", { inputmode: "numeric", enterkeyhint: "enter", autocomplete: "off", "aria-label": t.barcode, placeholder: t.type });
  const entered = (/** @type {string} */ text) => {
    const barcode = text.replace(/[\s-]/g, "");
    field.value = "";
    if (isBarcode(barcode)) scanned(barcode);
    else if (barcode) tell({ kind: "wrong", title: t.foreign, lines: [barcode.slice(0, 40), fill(t.digits, { n: BARCODE_DIGITS })] });
  };
  hearHandScanner(field, entered, signal);

  const view = h("div", { class: "viewfinder" });
  /** @type {AbortController | undefined} */
  let filming;
  /** @param {string} [excuse] */
  const stop = (excuse) => {
    filming?.abort();
    [filming, toggle.ariaPressed] = [undefined, "false"];
    show(view, excuse && h("p", { class: "notice warn", role: "alert" }, icon("camera"), excuse));
  };
  const film = async () => {
    const mine = (filming = new AbortController());
    const video = Object.assign(h("video", { autoplay: true, playsinline: true, "aria-hidden": true }), { muted: true });
    toggle.ariaPressed = "true";
    show(view, video);
    try {
      await watchForLabels(video, scanned, mine.signal);
      if (filming === mine) stop();
    } catch (error) {
      if (!(error instanceof NoCamera)) throw error;
      localStorage.removeItem(CAMERA_WANTED);
      if (filming === mine) stop(error.message);
    }
  };
  const flip = () => (filming ? (localStorage.removeItem(CAMERA_WANTED), stop()) : (localStorage.setItem(CAMERA_WANTED, "yes"), void film()));
  const toggle = button(t.camera, flip, { icon: "camera", "aria-pressed": false });
  signal.addEventListener("abort", () => stop());
  if (eager && localStorage.getItem(CAMERA_WANTED) && !signal.aborted) film();

  const onsubmit = (/** @type {Event} */ event) => (event.preventDefault(), entered(field.value));
  const controls = h("form", { onsubmit }, toggle, field, h("button", { class: "button bare", "aria-label": t.enter }, icon("next")));
  return {
    element: h("div", { class: "scanner" }, view, verdicts, controls),
    tell,
    /** Puts the camera and the field away. A hand scanner is still heard, or its Enter would press some button. */
    rest: () => (stop(), void (controls.hidden = true)),
  };
}

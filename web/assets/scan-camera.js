// Reads barcodes through the camera, where the binary was built with the decoder.
import { h } from "./dom.js";
import { words } from "./language.js";
import { isBarcode } from "./scan-labels.js";

/** @import * as ZXing from "zxing-wasm/reader" */

const t = words({
  noLibrary: [
    "This build cannot scan by camera. Install npm, and build Reparto with “make”.",
    "Esta versión no escanea con la cámara. Instala npm y compila Reparto con «make».",
    "Bản này không quét được bằng camera. Hãy cài npm rồi biên dịch Reparto bằng “make”.",
  ],
  notLoaded: ["The camera's scanner could not be loaded. Reload the page.", "No se ha podido cargar el lector de la cámara. Recarga la página.", "Không tải được trình quét camera. Hãy tải lại trang."],
  insecure: ["Browsers give the camera only to https:// pages.", "Los navegadores solo dan la cámara a páginas https://.", "Trình duyệt chỉ cấp camera cho trang https://."],
  denied: ["The camera is blocked. Allow it in the browser's settings for this site.", "La cámara está bloqueada. Permítela en los ajustes del navegador para este sitio.", "Camera đang bị chặn. Hãy cho phép trong cài đặt trình duyệt cho trang này."],
  absent: ["There is no camera, or another app is using it.", "No hay cámara, o la está usando otra app.", "Không có camera, hoặc ứng dụng khác đang dùng."],
});

const PAUSE_MS = 80;
/** A label counts again only once it has been out of sight for this long. */
const OUT_OF_SIGHT_MS = 2000;

/** Why there is no picture, in the reader's words. */
export class NoCamera extends Error {}

/** @type {Promise<typeof ZXing> | undefined} */
let loading;

async function loadDecoder() {
  const vendor = (/** @type {string} */ name) => new URL(`vendor/zxing/reader/${name}`, import.meta.url).href;
  const response = await fetch(vendor("zxing_reader.wasm"));
  if (!response.ok) throw new NoCamera(response.status === 404 ? t.noLibrary : t.notLoaded);
  /** @type {typeof ZXing} */
  const decoder = await import(vendor("index.js"));
  // Left to itself, it would fetch the binary from another host.
  await decoder.prepareZXingModule({ overrides: { wasmBinary: await response.arrayBuffer() }, fireImmediately: true });
  return decoder;
}

/**
 * The part of the picture that is on the screen, so that no parcel is read unseen.
 * @param {HTMLVideoElement} video
 * @param {CanvasRenderingContext2D} context
 */
function inView(video, context) {
  const { videoWidth, videoHeight, clientWidth, clientHeight } = video;
  const scale = Math.min(videoWidth / clientWidth, videoHeight / clientHeight);
  const { width, height } = Object.assign(context.canvas, { width: clientWidth * scale, height: clientHeight * scale });
  context.drawImage(video, (width - videoWidth) / 2, (height - videoHeight) / 2);
  return context.getImageData(0, 0, width, height);
}

/**
 * Shows the camera in a video and reads labels from it, until the signal is aborted or the camera is taken away.
 * Other barcodes on a box are passed over.
 * @param {HTMLVideoElement} video
 * @param {(barcode: string) => void} found
 * @param {AbortSignal} signal
 */
export async function watchForLabels(video, found, signal) {
  const decoder = await (loading ??= loadDecoder()).catch((error) => {
    loading = undefined;
    throw error instanceof NoCamera ? error : new NoCamera(t.notLoaded);
  });
  if (!navigator.mediaDevices) throw new NoCamera(t.insecure);
  if (signal.aborted) return;
  const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment", width: 1280, height: 720 } }).catch((error) => {
    throw new NoCamera(error.name === "NotAllowedError" ? t.denied : t.absent);
  });
  const context = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d", { willReadFrequently: true }));
  /** @type {Map<string, number>} For how long each label has been out of sight. Only pauses count, so a slow phone repeats no sooner. */
  const recent = new Map();
  try {
    video.srcObject = stream;
    while (!signal.aborted && stream.active) {
      if (video.videoWidth && video.clientWidth && !document.hidden) {
        const results = await decoder.readBarcodes(inView(video, context), { formats: ["Code128"] });
        for (const [barcode, ms] of recent) ms < OUT_OF_SIGHT_MS ? recent.set(barcode, ms + PAUSE_MS) : recent.delete(barcode);
        for (const { text } of results) {
          if (isBarcode(text) && !recent.has(text) && !signal.aborted) found(text);
          recent.set(text, 0);
        }
      }
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
}

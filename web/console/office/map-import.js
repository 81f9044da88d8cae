// How a company gets a map: by uploading an OpenStreetMap extract, or by naming a tile service.
import { call, Problem } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { field, form, input, Mistake } from "../../assets/form.js";
import { icon } from "../../assets/icons.js";
import { locale, words } from "../../assets/language.js";
import { button, complain, toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { company, isAdmin, refreshCompany } from "../context.js";
import { underWay, uploadMap } from "./map-upload.js";
import { english, notice, pause } from "./parts.js";

/** @import { MapImport, Upload } from "./map-upload.js" */

const t = words({
  askAdmin: ["Ask an admin to import a map. Orders and drivers work without one.", "Pide a un administrador que importe un mapa. Los pedidos y los repartidores funcionan sin él.", "Hãy nhờ quản trị viên nhập bản đồ. Đơn hàng và tài xế vẫn hoạt động khi chưa có."],
  how: [
    "Download your region's .osm.pbf file from {link}, free of charge, and upload it here. It gives streets, addresses and travel times.",
    "Descarga gratis el archivo .osm.pbf de tu región en {link} y súbelo aquí. Aporta calles, direcciones y tiempos de viaje.",
    "Tải miễn phí tệp .osm.pbf của khu vực bạn từ {link} rồi tải lên đây. Tệp này cung cấp đường phố, địa chỉ và thời gian di chuyển.",
  ],
  file: ["Choose or drop a map file", "Elige o suelta el archivo del mapa", "Chọn hoặc thả tệp bản đồ"],
  bbox: ["Cut to your city (optional)", "Recortar a tu ciudad (opcional)", "Cắt theo thành phố của bạn (không bắt buộc)"],
  edges: ["West, south, east and north, in degrees.", "Oeste, sur, este y norte, en grados.", "Tây, nam, đông và bắc, tính bằng độ."],
  badBox: ["Write four numbers, like -6.10, 37.28, -5.85, 37.48.", "Escribe cuatro números, así: -6.10, 37.28, -5.85, 37.48.", "Hãy viết bốn số, ví dụ -6.10, 37.28, -5.85, 37.48."],
  start: ["Import the map", "Importar el mapa", "Nhập bản đồ"],
  uploading: ["Uploading the file…", "Subiendo el archivo…", "Đang tải tệp lên…"],
  waiting: ["Waiting to start…", "Esperando para empezar…", "Đang chờ bắt đầu…"],
  reading: ["Reading the file…", "Leyendo el archivo…", "Đang đọc tệp…"],
  building: ["Building streets and addresses…", "Preparando calles y direcciones…", "Đang dựng đường phố và địa chỉ…"],
  carryOn: ["You can go on using the console meanwhile.", "Mientras tanto puedes seguir usando la consola.", "Trong lúc chờ, bạn vẫn dùng được bảng điều phối."],
  done: ["The map is ready", "El mapa está listo", "Bản đồ đã sẵn sàng"],
  failed: ["The last import failed", "La última importación ha fallado", "Lần nhập gần nhất bị lỗi"],
  command: ["Or import it on the server", "O impórtalo en el servidor", "Hoặc nhập trên máy chủ"],
  tiles: ["Or use a tile service", "O usa un servicio de teselas", "Hoặc dùng dịch vụ ô bản đồ"],
  outside: [
    "Each dispatcher's browser will contact that outside host, which sees the areas they look at. Tiles give only the picture, with no addresses or travel times.",
    "El navegador de cada persona de la oficina contactará con ese servidor externo, que verá qué zonas mira. Las teselas solo dan la imagen, sin direcciones ni tiempos de viaje.",
    "Trình duyệt của mỗi điều phối viên sẽ kết nối đến máy chủ bên ngoài đó, và nó thấy được khu vực họ xem. Ô bản đồ chỉ có hình ảnh, không có địa chỉ hay thời gian di chuyển.",
  ],
  url: ["Tile URL", "URL de las teselas", "URL ô bản đồ"],
  credit: ["Attribution", "Atribución", "Ghi nguồn"],
  use: ["Use these tiles", "Usar estas teselas", "Dùng các ô này"],
  stop: ["Stop using them", "Dejar de usarlas", "Ngừng dùng"],
});

const percent = new Intl.NumberFormat(locale, { style: "percent" });

/**
 * The server checks the box too, but a browser may hear of that only after sending the whole file.
 * @param {string} text
 */
function checkBox(text) {
  const edges = text.split(/[,;\s[\]()]+/).filter(Boolean).map(Number);
  const [west, south, east, north] = edges;
  const sound = edges.length === 4 && -180 <= west && west < east && east <= 180 && -90 <= south && south < north && north <= 90;
  if (text.trim() && !sound) throw new Mistake("bbox", t.badBox);
  return edges.join(",");
}

/** @param {(file: File, bbox: string) => Promise<void>} send */
function uploadForm(send) {
  const name = h("span", null, t.file);
  const file = h("input", { type: "file", required: true, "aria-label": t.file, onchange: () => show(name, file.files?.[0]?.name ?? t.file) });
  return form(
    { verb: t.start, submit: ({ bbox }) => file.files?.[0] && send(file.files[0], checkBox(bbox)) },
    h("div", { class: "office-drop" }, icon("upload"), name, file),
    field(t.bbox, input("bbox", { placeholder: "-6.10, 37.28, -5.85, 37.48" }), t.edges),
  );
}

/** @param {() => Promise<void>} changed */
function tileForm(changed) {
  const save = async (/** @type {Record<string, string>} */ tiles) => {
    await call("PATCH", "/settings", tiles);
    await changed();
  };
  const element = form(
    { verb: t.use, kind: "", submit: save },
    h("p", { class: "hint" }, t.outside),
    field(t.url, input("tile_url", { type: "url", required: true, maxlength: 500, value: company.tile_url ?? "", placeholder: "https://tiles.example.com/{z}/{x}/{y}.png" })),
    field(t.credit, input("tile_attribution", { required: true, maxlength: 200, value: company.tile_attribution ?? "", placeholder: "© OpenStreetMap contributors" })),
  );
  if (company.tile_url) element.querySelector(".actions")?.prepend(button(t.stop, () => save({ tile_url: "", tile_attribution: "" }), { kind: "quiet" }));
  return element;
}

/**
 * Shows one element in place of another, which hands on the keyboard if it had it.
 * @param {HTMLElement} from
 * @param {HTMLElement} to
 */
function swap(from, to) {
  const focused = from.contains(document.activeElement);
  [from.hidden, to.hidden] = [true, false];
  if (focused) (to.querySelector("input") ?? to).focus();
}

function progressBar() {
  const [stage, share, bar] = [h("strong", { class: "grow", role: "status" }), h("span", { class: "muted" }), h("progress", { "aria-label": t.start })];
  const cancel = button(common.cancel, () => underWay?.cancel(), { kind: "small" });
  const element = h("div", { class: "stack office-progress", hidden: true, tabindex: -1 }, h("div", { class: "row" }, stage, share), bar, h("div", { class: "row" }, h("p", { class: "hint grow" }, t.carryOn), cancel));
  const set = (/** @type {string} */ text, /** @type {number} */ done) => {
    if (stage.textContent !== text) show(stage, text); // or a screen reader repeats it
    show(share, percent.format(done));
    [bar.value, cancel.hidden] = [done, !underWay];
  };
  return { element, set };
}

/**
 * @param {AbortSignal} signal
 * @param {() => unknown} onChange Called once the company has been read again.
 * @returns {HTMLElement}
 */
export function mapImport(signal, onChange) {
  if (!isAdmin) return h("p", { class: "muted" }, t.askAdmin);
  const [failure, progress] = [h("div", { class: "office-alert", role: "alert" }), progressBar()];
  const chooser = uploadForm((file, bbox) => watching(() => followUpload(uploadMap(file, bbox))));
  const explain = (/** @type {MapImport} */ job) => show(failure, notice("bad", "alert", h("strong", null, t.failed), english(job.cause ?? "")));

  async function changed() {
    await refreshCompany();
    if (!signal.aborted) onChange();
  }

  /** @param {() => Promise<void>} work Which the progress bar shows, in place of the form. */
  async function watching(work) {
    show(failure);
    swap(chooser, progress.element);
    await work()
      .catch((error) => (signal.aborted ? complain(error) : Promise.reject(error))) // the form that would tell of it is gone
      .finally(() => swap(progress.element, chooser));
  }

  /** @param {Upload} upload */
  async function followUpload(upload) {
    progress.set(t.uploading, upload.share);
    const timer = setInterval(() => progress.set(t.uploading, upload.share), 200);
    const job = await upload.stored.finally(() => clearInterval(timer));
    if (job) await followImport(job);
  }

  /** @param {MapImport} job Followed after the reader has left too, so that the other pages get the new map. */
  async function followImport(job) {
    while (job.state === "pending") {
      progress.set(t[job.progress?.stage ?? "waiting"], job.progress?.share ?? 0);
      await pause(signal.aborted ? 3000 : 400, signal);
      job = await call("GET", `/map/imports/${job.id}`).catch((error) => (error instanceof Problem && (error.status === 0 || error.status >= 500) ? job : Promise.reject(error)));
    }
    if (job.state === "failed") return explain(job);
    if (!signal.aborted) toast(t.done);
    await changed();
  }

  async function resume() {
    const upload = underWay;
    if (upload) return watching(() => followUpload(upload));
    const [latest] = (await call("GET", "/map/imports", undefined, { signal })).items;
    if (latest?.state === "pending") await watching(() => followImport(latest));
    // The command may have imported a map since that failure.
    else if (latest?.state === "failed" && latest.received_at > (company.map?.imported_at ?? "")) explain(latest);
  }
  resume().catch(complain);

  const [before, after] = t.how.split("{link}");
  return h(
    "div",
    { class: "stack office-import" },
    h("p", { class: "muted" }, before, h("a", { href: "https://download.geofabrik.de", target: "_blank", rel: "noreferrer" }, "Geofabrik"), after),
    failure,
    chooser,
    progress.element,
    h(
      "div",
      null,
      h("details", { class: "office-more" }, h("summary", null, t.command), h("pre", { class: "office-code" }, "reparto map import region.osm.pbf \\\n  --bbox -6.10,37.28,-5.85,37.48")),
      h("details", { class: "office-more", open: Boolean(company.tile_url) }, h("summary", null, t.tiles), tileForm(changed)),
    ),
  );
}

// The page that takes a spreadsheet of orders, and lists those that it has taken.
import { all, call } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { field, select } from "../../assets/form.js";
import { number, when } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, locale, words } from "../../assets/language.js";
import { button, confirmed, empty, table, toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { isStaff } from "../context.js";
import { notice, refreshable, section, stacking, twoLines } from "../office/parts.js";
import { importLabels } from "../orders/labels.js";
import { page } from "../router.js";
import { previewFile } from "./preview.js";

const t = words({
  title: ["Import orders", "Importar pedidos", "Nhập đơn"],
  choose: ["Drop a spreadsheet here, or choose one", "Suelta aquí una hoja de cálculo o elige una", "Thả bảng tính vào đây hoặc chọn tệp"],
  formats: [
    "CSV or XLSX, up to 50,000 rows. Exports from Shopify, WooCommerce and Onfleet work as they are.",
    "CSV o XLSX, hasta 50.000 filas. Las exportaciones de Shopify, WooCommerce y Onfleet sirven tal cual.",
    "CSV hoặc XLSX, tối đa 50.000 dòng. Dùng được ngay tệp xuất từ Shopify, WooCommerce và Onfleet.",
  ],
  another: ["Choose another file", "Elegir otro archivo", "Chọn tệp khác"],
  large: ["The file is larger than 32 MB. Split it into several.", "El archivo ocupa más de 32 MB. Divídelo en varios.", "Tệp lớn hơn 32 MB. Hãy chia thành nhiều tệp."],
  unreadable: ["This is not a file that can be opened. Choose it again.", "No se ha podido abrir el archivo. Vuelve a elegirlo.", "Không mở được tệp này. Hãy chọn lại."],
  noMerchant: ["None: the company's own orders", "Ninguno: pedidos de la propia empresa", "Không có: đơn của chính công ty"],
  template: ["Template", "Plantilla", "Tệp mẫu"],
  templateFile: ["orders.csv", "pedidos.csv", "don-hang.csv"],
  // Columns are recognised in English and Spanish. Excel in Spain expects semicolons.
  templateText: [
    "Reference,Name,Phone,Address,Postcode,City,Cash due,Date,After,Before,Parcels,Weight (kg),Notes",
    "Referencia;Destinatario;Teléfono;Dirección;Código postal;Población;Reembolso;Fecha;Desde;Hasta;Bultos;Peso (kg);Observaciones",
    "Reference,Name,Phone,Address,Postcode,City,Cash due,Date,After,Before,Parcels,Weight (kg),Notes",
  ],
  recent: ["Recent imports", "Importaciones recientes", "Các lần nhập gần đây"],
  none: ["Nothing has been imported yet", "Aún no hay importaciones", "Chưa có lần nhập nào"],
  file: ["File", "Archivo", "Tệp"],
  unnamed: ["Sent to the API", "Enviado por la API", "Gửi qua API"],
  orders: ["Orders", "Pedidos", "Số đơn"],
  imported: ["Imported", "Fecha", "Nhập lúc"],
  undo: ["Cancel orders", "Cancelar pedidos", "Huỷ các đơn"],
  undoing: [
    "Every order of this import that is still waiting at its sender's is cancelled.",
    "Se cancelan todos los pedidos de esta importación que siguen en espera donde el remitente.",
    "Mọi đơn của lần nhập này còn chờ ở chỗ người gửi sẽ bị huỷ.",
  ],
  undone: ["Cancelled: {cancelled}. Already under way: {kept}.", "Cancelados: {cancelled}. Ya en marcha: {kept}.", "Đã huỷ: {cancelled}. Đang xử lý: {kept}."],
});

/** The server's limit, which it can only tell once the upload has begun. */
const MAX_BYTES = 32 << 20;
const RECENT = 20;

/** @param {{id: string, name: string}} made */
async function undo({ id, name }) {
  if (await confirmed(name || t.unnamed, t.undoing, t.undo)) toast(fill(t.undone, await call("POST", `/imports/${id}/cancel`)));
}

/**
 * @param {Record<string, string>} merchants Their names, by id.
 * @param {AbortSignal} signal
 */
async function recentImports(merchants, signal) {
  const { items } = await call("GET", `/imports?limit=${RECENT}`, undefined, { signal });
  const row = (/** @type {{id: string, name: string, merchant_id?: string, created_at: string, created: number}} */ made) => [
    twoLines(h("a", { class: "office-name", href: `/console/orders?import_id=${made.id}` }, made.name || t.unnamed), merchants[made.merchant_id ?? ""]),
    when(made.created_at),
    number(made.created),
    h("div", { class: "actions" }, importLabels(made.id, "small"), button(t.undo, () => undo(made), { kind: "small quiet" })),
  ];
  return items.length ? stacking(table(t.recent, [t.file, t.imported, t.orders, ""], items.map(row))) : h("div", { class: "card" }, empty("upload", t.none));
}

/** @param {import("../router.js").Visit} visit */
export default async function importPage({ query, signal }) {
  const shops = isStaff ? (await all("/merchants", { signal })).sort((a, b) => a.name.localeCompare(b.name, locale)) : [];
  const merchants = Object.fromEntries(shops.map(({ id, name }) => [id, name]));
  const recent = await refreshable(() => recentImports(merchants, signal));
  const merchant = select("merchant_id", { "": t.noMerchant, ...merchants }, shops.find(({ id }) => id === query.get("merchant_id"))?.id ?? "");
  const [stage, prompt] = [h("div", { class: "stack office-preview" }), h("span", null, t.choose)];
  const formats = h("span", { class: "hint" }, t.formats);
  /** @type {{name: string, bytes: Blob} | undefined} Until it is imported. */
  let held;
  let previewing = new AbortController();

  /** @param {string} [excuse] Why there is no file. */
  function preview(excuse) {
    previewing.abort();
    const [file, either] = [held, AbortSignal.any([signal, (previewing = new AbortController()).signal])];
    const imported = () => (held === file && (held = undefined), recent.refresh());
    if (file) previewFile(stage, { ...file, merchant: merchant.value, signal: either, imported });
    else show(stage, excuse && h("div", { role: "alert" }, notice("bad", "alert", excuse)));
  }

  /** @param {File | undefined} file */
  async function take(file) {
    if (!file) return;
    // A copy, so that what is imported is what was previewed, even if the file is saved again meanwhile.
    const bytes = file.size <= MAX_BYTES && (await file.arrayBuffer().catch(() => null));
    held = bytes ? { name: file.name, bytes: new Blob([bytes]) } : undefined;
    chooser.value = ""; // or choosing the same file again would be no change
    zone.classList.remove("roomy");
    formats.remove();
    show(prompt, (chooser.ariaLabel = t.another));
    preview(bytes === false ? t.large : t.unreadable);
  }

  const chooser = h("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx", "aria-label": t.choose, title: "", onchange: () => take(chooser.files?.[0]) });
  const zone = h("div", { class: "office-drop roomy" }, icon("upload"), prompt, formats, chooser);
  // A file that misses the frame would otherwise take the place of the console.
  const drag = (/** @type {DragEvent} */ event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") take(event.dataTransfer.files[0]);
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) addEventListener(type, drag, { signal });
  merchant.onchange = () => preview();

  const template = h("a", { class: "button", download: t.templateFile, href: `data:text/csv;charset=utf-8,${encodeURIComponent(`\uFEFF${t.templateText}\r\n`)}` }, icon("download"), t.template);
  const source = h("div", { class: "card stack" }, shops.length > 0 && h("div", { class: "office-field-narrow" }, field(common.merchant, merchant)), zone);
  return page(t.title, template, source, stage, section({ title: t.recent, card: false }, recent.element));
}

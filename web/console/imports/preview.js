// What a file would make, and then what it has made.
import { call, Problem, randomKey } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { checkbox, form } from "../../assets/form.js";
import { dateTime, money, number, placeLine, when } from "../../assets/format.js";
import { fill, language, words } from "../../assets/language.js";
import { button, complain, table } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { figures, notice, redraw, section, stacking, twoLines } from "../office/parts.js";
import { concernBadge } from "../orders/concerns.js";
import { importLabels } from "../orders/labels.js";
import { mappingSection } from "./mapping.js";
import { notesSection } from "./notes.js";
import { causes, fieldNames } from "./words.js";

/** @import { Order } from "../../assets/types.js" */
/** @import { Note } from "./notes.js" */

/**
 * @typedef {object} Outcome
 * @property {string} [id]
 * @property {number} created
 * @property {number} duplicates
 * @property {number} no_pin
 * @property {Note[]} errors
 * @property {Note[]} warnings
 * @property {import("./mapping.js").Column[]} columns
 * @property {string[]} fields
 * @property {Order[]} orders
 * @property {{id: string, name: string, created_at: string}} [earlier]
 */

const t = words({
  reading: ["Reading the file…", "Leyendo el archivo…", "Đang đọc tệp…"],
  preview: ["Nothing has been imported yet.", "Aún no se ha importado nada.", "Chưa có gì được nhập."],
  fresh: ["New orders", "Pedidos nuevos", "Đơn mới"],
  duplicates: ["Already imported", "Ya importados", "Đã nhập trước đó"],
  bad: ["Bad rows", "Filas con errores", "Dòng bị lỗi"],
  badText: ["These are left out. Mend them and send the file again: the other rows will not be repeated.", "Estas se omiten. Corrígelas y vuelve a enviar el archivo: las demás no se repetirán.", "Các dòng này bị bỏ qua. Hãy sửa rồi gửi lại tệp: những dòng khác sẽ không bị lặp."],
  warnings: ["Warnings", "Avisos", "Cảnh báo"],
  warningsText: ["These do not stop the import.", "No impiden la importación.", "Những điều này không cản việc nhập."],
  unpinned: ["Need a pin", "Sin ubicar", "Cần ghim"],
  first: ["The first orders", "Los primeros pedidos", "Những đơn đầu tiên"],
  window: ["When", "Cuándo", "Thời gian"],
  auto: ["Offer them to drivers one by one, instead of waiting for a round", "Ofrecerlos uno a uno a los repartidores, sin esperar a una ruta", "Mời tài xế nhận từng đơn, không chờ xếp tuyến"],
  import: ["Import {n} order|Import {n} orders", "Importar {n} pedido|Importar {n} pedidos", "Nhập {n} đơn"],
  again: ["{n} of these orders has already been imported.|{n} of these orders have already been imported.", "{n} de estos pedidos ya se ha importado.|{n} de estos pedidos ya se han importado.", "{n} đơn trong tệp đã được nhập trước đó."],
  earlier: ["See the import of {time}", "Ver la importación del {time}", "Xem lần nhập lúc {time}"],
  repeat: ["Create them again, on purpose", "Crearlos otra vez, a propósito", "Vẫn tạo lại các đơn này"],
  done: ["{n} order imported|{n} orders imported", "{n} pedido importado|{n} pedidos importados", "Đã nhập {n} đơn"],
  orders: ["See the orders", "Ver los pedidos", "Xem các đơn"],
  place: ["Place the missing pins", "Ubicar los que faltan", "Đặt các ghim còn thiếu"],
  large: ["It is too large. A file holds up to 50,000 rows and 32 MB; split it into several.", "Es demasiado grande. Un archivo admite hasta 50.000 filas y 32 MB; divídelo en varios.", "Tệp quá lớn. Mỗi tệp chứa tối đa 50.000 dòng và 32 MB; hãy chia thành nhiều tệp."],
  noSheet: ["It is empty, damaged or of another kind. Open it, and save it as XLSX or CSV.", "Está vacío, dañado o es de otro tipo. Ábrelo y guárdalo como XLSX o CSV.", "Tệp trống, bị hỏng hoặc sai định dạng. Hãy mở tệp rồi lưu dưới dạng XLSX hoặc CSV."],
  unread: ["{name} could not be read", "No se ha podido leer {name}", "Không đọc được {name}"],
});

const ORDERS_SHOWN = 5;
const CHOOSING_MS = 300;

const isLost = (/** @type {Outcome} */ { errors }) => errors.some(({ code }) => code === "no_address_column");

/** @param {Problem} refusal Of a whole file. */
const whyUnread = ({ status, field, message }) => (status === 413 ? t.large : field === "body" && language !== "en" ? t.noSheet : message);

/** @param {Outcome} outcome */
function counts({ created, duplicates, errors, no_pin: unpinned }) {
  return figures([
    [t.fresh, number(created)],
    [t.duplicates, number(duplicates)],
    [t.bad, number(new Set(errors.map(({ row }) => row)).size)],
    [t.unpinned, number(unpinned)],
  ]);
}

/** @param {Outcome} outcome */
function earlierLink({ earlier }) {
  return earlier && h("p", null, h("a", { href: `/console/orders?import_id=${earlier.id}` }, fill(t.earlier, { time: dateTime(earlier.created_at) })), earlier.name && ` (${earlier.name})`);
}

/** @param {Outcome} outcome */
function notes(outcome) {
  const warnings = outcome.warnings.filter(({ code }) => code !== "duplicate"); // which has a notice of its own
  return [!isLost(outcome) && notesSection(t.bad, t.badText, outcome.errors), notesSection(t.warnings, t.warningsText, warnings)];
}

/** @param {Order[]} orders */
function firstOrders(orders) {
  const row = (/** @type {Order} */ { reference, dropoff, attention, parcels, cash_due: cash }) => [
    twoLines(h("strong", null, dropoff.name || reference), [dropoff.name && reference, dropoff.phone, dropoff.email].filter(Boolean).join(" · ")),
    twoLines([placeLine(dropoff), ...attention.map(concernBadge)], dropoff.notes),
    [dropoff.after, dropoff.before].flatMap((at) => (at ? when(at) : [])).join(" – "),
    parcels,
    cash > 0 && money(cash),
  ];
  return orders.length > 0 && section({ title: t.first, card: false }, stacking(table(t.first, [common.order, common.address, t.window, fieldNames.parcels, fieldNames.cash_due], orders.map(row))));
}

/**
 * @param {string} name Of the file.
 * @param {Outcome} outcome
 */
function result(name, outcome) {
  const { id, created, duplicates } = outcome;
  const link = (/** @type {string} */ text, more = "") => h("a", { class: "button", href: `/console/orders?import_id=${id}${more}` }, text);
  const next = id && created > 0 && h("div", { class: "row wrap" }, importLabels(id, "primary"), link(t.orders), outcome.no_pin > 0 && link(t.place, "&attention=true"));
  return [section({ title: fill(t.done, { n: created }), text: name }, counts(outcome), duplicates > 0 && notice("", "copy", fill(t.again, { n: duplicates }), earlierLink(outcome)), next), notes(outcome)];
}

/**
 * Previews a file in an element, again whenever a choice changes, and imports it when asked.
 * @param {HTMLElement} element
 * @param {{name: string, bytes: Blob, merchant: string, signal: AbortSignal, imported: () => unknown}} file
 */
export function previewFile(element, { name, bytes, merchant, signal, imported }) {
  const [summary, details] = [h("div"), h("div", { class: "stack office-preview" })];
  const [repeat, auto] = [checkbox("repeat", t.repeat, false), checkbox("auto", t.auto, false)];
  const ticked = (/** @type {HTMLElement} */ box) => Boolean(box.querySelector(":checked"));
  /** @type {ReturnType<typeof mappingSection> | undefined} */
  let mapping;
  let asking = new AbortController();
  let timer = 0;

  /** @type {(more: Record<string, string>, options: import("../../assets/api.js").Options) => Promise<Outcome>} */
  const send = (more, options) => {
    const query = { name: name.slice(0, 200), merchant_id: merchant, orders_limit: String(ORDERS_SHOWN), ...mapping?.query(), ...more };
    return call("POST", `/imports?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`, bytes, options);
  };

  /** @param {Outcome} outcome */
  function decision(outcome) {
    const once = randomKey();
    const wanted = () => outcome.created + (ticked(repeat) ? outcome.duplicates : 0);
    const submit = async () => {
      if (element.ariaBusy) return; // what is shown is about to change
      const choices = { repeat: String(outcome.duplicates > 0 && ticked(repeat)), dispatch: ticked(auto) ? "auto" : "manual" };
      const made = await send(choices, { once: `${once}-${choices.repeat}-${choices.dispatch}` });
      if (!signal.aborted) {
        stop();
        show(element, result(name, made));
        element.querySelector("button")?.focus();
      }
      await imported();
    };
    const fields = form({ verb: " ", submit }, outcome.duplicates > 0 && notice("warn", "copy", h("strong", null, fill(t.again, { n: outcome.duplicates })), earlierLink(outcome), repeat), auto);
    const verb = /** @type {HTMLButtonElement} */ (fields.querySelector(".actions button"));
    const count = () => {
      show(verb, fill(t.import, { n: wanted() }));
      verb.disabled = auto.hidden = wanted() === 0;
    };
    fields.onchange = count;
    count();
    return fields;
  }

  async function read() {
    try {
      const outcome = await send({ dry_run: "true" }, { signal: AbortSignal.any([signal, asking.signal]) });
      if (!mapping) show(element, summary, (mapping = mappingSection(outcome, isLost(outcome), readAgain)).element, details);
      mapping.update(outcome.columns);
      redraw(summary, section({ title: name, text: t.preview }, isLost(outcome) ? notice("warn", "alert", causes.no_address_column) : [counts(outcome), decision(outcome)]));
      show(details, notes(outcome), firstOrders(outcome.orders));
    } catch (error) {
      if (!(error instanceof Problem)) return complain(error);
      const retry = (error.status === 0 || error.status >= 429) && h("p", null, button(common.retry, read, { kind: "small" }));
      show(mapping ? summary : element, h("div", { role: "alert" }, notice("bad", "alert", h("strong", null, fill(t.unread, { name })), whyUnread(error), retry)));
      show(details);
    }
    element.ariaBusy = null;
  }

  function stop() {
    clearTimeout(timer);
    asking.abort();
    asking = new AbortController();
    element.ariaBusy = null;
  }

  function readAgain() {
    stop();
    element.ariaBusy = "true";
    timer = window.setTimeout(read, CHOOSING_MS);
  }

  signal.addEventListener("abort", stop);
  show(element, h("p", { class: "loading", role: "status" }, t.reading));
  read();
}

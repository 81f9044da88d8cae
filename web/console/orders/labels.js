// The dialog that leads to a PDF of labels.
import { all } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { field, input, select } from "../../assets/form.js";
import { icon } from "../../assets/icons.js";
import { fill, language, words } from "../../assets/language.js";
import { button, dialog, toast } from "../../assets/ui.js";

export const t = words({
  print: ["Print labels", "Imprimir etiquetas", "In nhãn"],
  about: ["One label for each parcel of {n} order.|One label for each parcel of {n} orders.", "Una etiqueta por bulto, de {n} pedido.|Una etiqueta por bulto, de {n} pedidos.", "Mỗi kiện một nhãn, cho {n} đơn."],
  paper: ["Paper", "Papel", "Khổ giấy"],
  scale: ["Print at actual size, not fitted to the page.", "Imprime a tamaño real, sin ajustar a la página.", "Hãy in đúng kích thước thật, không co theo trang."],
  skip: ["Labels already used on the first sheet", "Etiquetas ya usadas en la primera hoja", "Số nhãn đã dùng trên tờ đầu"],
  open: ["Open the PDF", "Abrir el PDF", "Mở tệp PDF"],
  labels: ["Labels {from}–{to}", "Etiquetas {from}–{to}", "Nhãn {from}–{to}"],
  none: ["All of these orders are cancelled.", "Todos estos pedidos están anulados.", "Tất cả các đơn này đã bị hủy."],
  orders: ["Orders {from}–{to}", "Pedidos {from}–{to}", "Đơn {from}–{to}"],
});

const papers = words({
  a4: ["A4 sheets", "Hojas A4", "Giấy A4"],
  thermal: ["10 × 15 cm, for a thermal printer", "10 × 15 cm, para impresora térmica", "10 × 15 cm, cho máy in nhiệt"],
});

/** As many as the API takes by their ids. */
const ORDERS_PER_FILE = 200;
const LABELS_PER_FILE = 4000;
const LABELS_PER_SHEET = 8;

/** @typedef {{text: string, query: Record<string, string>}} File */

/**
 * @param {number} orders
 * @param {File[]} files
 */
function labelsDialog(orders, files) {
  const paper = select("format", papers, localStorage.getItem("labels") === "thermal" ? "thermal" : "a4");
  const skip = input("skip", { type: "number", min: 0, max: LABELS_PER_SHEET - 1, value: 0 });
  const [skipField, links] = [field(t.skip, skip), h("div", { class: "actions" })];
  const draw = () => {
    skipField.hidden = paper.value !== "a4";
    const link = (/** @type {File} */ { text, query }, /** @type {number} */ i) => {
      const used = i === 0 && !skipField.hidden && skip.validity.valid ? Number(skip.value) : 0;
      const href = `/v1/labels?${new URLSearchParams({ format: paper.value, language, skip: String(used), ...query })}`;
      return h("a", { class: `button ${files.length === 1 ? "primary" : ""}`, href, target: "_blank" }, icon("print"), text);
    };
    show(links, files.map(link));
  };
  paper.onchange = () => (localStorage.setItem("labels", paper.value), draw());
  skip.oninput = () => (skip.reportValidity(), draw());
  draw();
  dialog(t.print, () => [h("p", null, fill(t.about, { n: orders })), field(t.paper, paper, t.scale), skipField, links]);
}

/**
 * @param {number} total
 * @param {number} most In one file.
 * @param {string} name Of a file that is one of several.
 * @param {(from: number, to: number) => File["query"]} query Counted from 1.
 */
function split(total, most, name, query) {
  return Array.from({ length: Math.ceil(total / most) }, (_, i) => {
    const [from, to] = [i * most + 1, Math.min(total, (i + 1) * most)];
    return { text: total > most ? fill(name, { from, to }) : t.open, query: query(from, to) };
  });
}

/** @param {string[]} ids Of orders. */
export function printLabels(ids) {
  labelsDialog(ids.length, split(ids.length, ORDERS_PER_FILE, t.orders, (from, to) => ({ order_ids: ids.slice(from - 1, to).join() })));
}

/**
 * @param {string} id Of an import.
 * @param {string} kind Of the button.
 */
export function importLabels(id, kind) {
  const print = async () => {
    /** @type {import("../../assets/types.js").Order[]} They may have been edited since. */
    const orders = (await all(`/orders?import_id=${id}`)).filter(({ state }) => state !== "cancelled");
    const total = orders.reduce((sum, { parcels }) => sum + parcels, 0);
    if (total === 0) return toast(t.none, "bad");
    labelsDialog(orders.length, split(total, LABELS_PER_FILE, t.labels, (from, to) => ({ import_id: id, first: String(from), count: String(to - from + 1) })));
  };
  return button(t.print, print, { icon: "print", kind });
}

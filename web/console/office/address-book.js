// The pins that people have corrected, which win over the map.
import { all, call } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { date, placeLine } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { button, confirmed, empty, table } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { isStaff } from "../context.js";
import { redraw, searchBox, section, stacking, twoLines } from "./parts.js";

/** @typedef {{id: string, address: string, lat: number, lon: number, merchant_id?: string, pinned_at: string}} Entry */

const t = words({
  title: ["Address book", "Libreta de direcciones", "Sổ địa chỉ"],
  about: ["When someone corrects an order's pin, later orders to that address get the same one.", "Cuando alguien corrige la ubicación de un pedido, los siguientes a esa dirección usan la misma.", "Khi ai đó sửa ghim của một đơn, các đơn sau đến địa chỉ đó sẽ dùng đúng ghim ấy."],
  search: ["Search the addresses", "Buscar direcciones", "Tìm địa chỉ"],
  none: ["No corrected pins yet", "Aún no hay ubicaciones corregidas", "Chưa có ghim nào được sửa"],
  how: ["Edit an order and drag its pin to the door, and it will be remembered here.", "Edita un pedido y arrastra la chincheta hasta la puerta: quedará guardada aquí.", "Hãy sửa một đơn và kéo ghim đến đúng cửa, ghim đó sẽ được lưu ở đây."],
  noMatch: ["No address matches", "Ninguna dirección coincide", "Không có địa chỉ nào khớp"],
  holds: ["Holds for", "Vale para", "Áp dụng cho"],
  everyone: ["Everyone", "Todos", "Tất cả"],
  merchant: ["One merchant", "Un comercio", "Một cửa hàng"],
  own: ["Your shop", "Tu tienda", "Cửa hàng của bạn"],
  pinned: ["Pinned", "Fecha", "Ngày ghim"],
  forget: ["Forget", "Olvidar", "Xóa"],
  forgetTitle: ["Forget this pin?", "¿Olvidar esta ubicación?", "Xóa ghim này?"],
  forgetText: ["New orders to {address} will be looked up on the map again.", "Los nuevos pedidos a {address} se volverán a buscar en el mapa.", "Các đơn mới đến {address} sẽ lại được tìm trên bản đồ."],
  more: ["{n} more. Search to narrow the list.", "Hay {n} más. Busca para acotar la lista.", "Còn {n} địa chỉ nữa. Hãy tìm để thu hẹp danh sách."],
});

const ROWS = 100;

/** @param {AbortSignal} signal */
export async function addressBook(signal) {
  /** @type {Entry[]} */
  let entries = (await all("/addresses", { signal })).sort((a, b) => Date.parse(b.pinned_at) - Date.parse(a.pinned_at));
  const [list, search] = [h("div", { class: "stack" }), searchBox(t.search, draw)];

  /** @param {Entry} entry */
  async function forget(entry) {
    if (!(await confirmed(t.forgetTitle, fill(t.forgetText, { address: entry.address }), t.forget))) return;
    await call("DELETE", `/addresses/${entry.id}`);
    entries = entries.filter((other) => other !== entry);
    draw();
  }

  /** @param {Entry} entry */
  const row = (entry) => [
    twoLines(h("strong", null, entry.address), placeLine({ lat: entry.lat, lon: entry.lon })),
    !entry.merchant_id ? t.everyone : isStaff ? t.merchant : t.own,
    date(entry.pinned_at),
    h("div", { class: "actions" }, (isStaff || entry.merchant_id) && button(t.forget, () => forget(entry), { kind: "small" })),
  ];

  function draw() {
    const found = entries.filter((entry) => search.matches(entry.address));
    search.element.hidden = entries.length === 0;
    if (found.length === 0) return redraw(list, h("div", { class: "card" }, entries.length ? empty("search", t.noMatch) : empty("pin", t.none, t.how)));
    redraw(list, stacking(table(t.title, [common.address, t.holds, t.pinned, ""], found.slice(0, ROWS).map(row))), found.length > ROWS && h("p", { class: "hint" }, fill(t.more, { n: found.length - ROWS })));
  }

  draw();
  return section({ title: t.title, text: t.about, actions: search.element, card: false }, list);
}

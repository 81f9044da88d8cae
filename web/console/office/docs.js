// The API's reference, drawn from the server's own description of it.
import { Problem } from "../../assets/api.js";
import { h } from "../../assets/dom.js";
import { icon } from "../../assets/icons.js";
import { words } from "../../assets/language.js";
import { button, empty } from "../../assets/ui.js";
import { isAdmin, isStaff } from "../context.js";
import { page } from "../router.js";
import { operationItem } from "./docs-operation.js";
import { searchBox, section } from "./parts.js";

/** @import { Operation } from "./docs-operation.js" */

const t = words({
  title: ["API reference", "Referencia de la API", "Tài liệu API"],
  search: ["Search the API", "Buscar en la API", "Tìm trong API"],
  noMatch: ["No operation matches", "Ninguna operación coincide", "Không có thao tác nào khớp"],
  basics: ["Before you start", "Antes de empezar", "Trước khi bắt đầu"],
  about: [
    "Whatever this console does, a program can do too. Bodies are JSON, times are RFC 3339, and money is a whole number of the currency's smallest unit.",
    "Todo lo que hace esta consola puede hacerlo un programa. Los cuerpos son JSON, las horas RFC 3339 y los importes un entero en la unidad menor de la moneda. Las descripciones están en inglés.",
    "Mọi việc bảng điều phối làm được thì chương trình cũng làm được. Nội dung là JSON, thời gian theo RFC 3339, số tiền là số nguyên theo đơn vị nhỏ nhất. Phần mô tả viết bằng tiếng Anh.",
  ],
  keys: ["Keys", "Claves", "Khóa"],
  keysText: ["Send `Authorization: Bearer KEY`. A key's role decides what it may call.", "Envía `Authorization: Bearer KEY`. El rol de la clave decide a qué puede llamar.", "Gửi `Authorization: Bearer KEY`. Vai trò của khóa quyết định được gọi những gì."],
  makeKey: ["Create a key", "Crear una clave", "Tạo khóa"],
  retries: ["Retries", "Reintentos", "Thử lại"],
  retriesText: [
    "Retry a lost connection, a 429, a 5xx and a 409 `in_progress`. Give each POST an `Idempotency-Key`, and a repeat gets the first answer.",
    "Reintenta tras un corte, un 429, un 5xx o un 409 `in_progress`. Pon a cada POST una `Idempotency-Key` y al repetirlo recibirás la primera respuesta.",
    "Thử lại khi mất kết nối, gặp 429, 5xx hoặc 409 `in_progress`. Gắn `Idempotency-Key` cho mỗi POST để lần gửi lại nhận đúng phản hồi đầu.",
  ],
  errors: ["Errors", "Errores", "Lỗi"],
  errorsText: [
    "An error is `application/problem+json`. Act on its `code`. Bad input is a 422, whose `errors` name the field.",
    "Los errores son `application/problem+json`. Guíate por su `code`. Un dato incorrecto da un 422, cuyo `errors` indica el campo.",
    "Lỗi có dạng `application/problem+json`. Hãy xử lý theo `code`. Dữ liệu sai trả về 422, và `errors` cho biết trường nào.",
  ],
  lists: ["Lists", "Listas", "Danh sách"],
  listsText: ["A list has `items`. Pass its `next_cursor` back as `cursor` until there is none.", "Una lista trae `items`. Devuelve su `next_cursor` como `cursor` hasta que no haya más.", "Danh sách có `items`. Gửi lại `next_cursor` làm `cursor` cho đến khi hết."],
});

const titles = words({
  orders: ["Orders", "Pedidos", "Đơn hàng"],
  parcels: ["Merchants, imports and labels", "Comercios, importación y etiquetas", "Cửa hàng, nhập đơn và nhãn"],
  offers: ["Offers", "Ofertas", "Lời mời"],
  drivers: ["Drivers", "Repartidores", "Tài xế"],
  positions: ["Positions", "Posiciones", "Vị trí"],
  photos: ["Photos", "Fotos", "Ảnh"],
  maps: ["Maps and addresses", "Mapas y direcciones", "Bản đồ và địa chỉ"],
  company: ["Company", "Empresa", "Công ty"],
  access: ["Staff and keys", "Personal y claves", "Nhân viên và khóa"],
  other: ["Other", "Otros", "Khác"],
});

/** @type {Record<keyof typeof titles, string[]>} The tags in each group. Any other tag goes in the last. */
const GROUPS = {
  orders: ["orders", "tracking"],
  parcels: ["merchants", "imports", "labels", "scans"],
  offers: ["offers"],
  drivers: ["drivers", "enrol", "push"],
  positions: ["positions", "track"],
  photos: ["photos", "queues"],
  maps: ["geocode", "addresses", "route", "matrix", "map", "tiles", "tiles.json"],
  company: ["company", "settings", "reports", "board"],
  access: ["keys", "staff", "sessions", "password", "setup"],
  other: [],
};

/** @param {AbortSignal} signal */
async function readDescription(signal) {
  const response = await fetch("/openapi.json", { signal }).catch((error) => Promise.reject(signal.aborted ? error : new Problem(0, { code: "offline" })));
  if (!response.ok) throw new Problem(response.status, {});
  return response.json();
}

function introduction() {
  const prose = (/** @type {string} */ text) => text.split("`").map((part, i) => (i % 2 ? h("code", null, part) : part));
  /** @type {(title: string, text: string, link?: Node | false) => HTMLElement} */
  const topic = (title, text, link) => h("div", { class: "stack tight" }, h("h3", null, title), h("p", null, prose(text), " ", link));
  const makeKey = (isAdmin || !isStaff) && h("a", { href: isAdmin ? "/console/settings/keys" : "/console/shop" }, t.makeKey);
  return section({ title: t.basics, text: t.about }, h("div", { class: "office-split" }, topic(t.keys, t.keysText, makeKey), topic(t.retries, t.retriesText), topic(t.errors, t.errorsText), topic(t.lists, t.listsText)));
}

/** @param {import("../router.js").Visit} visit */
export default async function docsPage({ signal }) {
  const { paths, components } = await readDescription(signal);
  /** @type {Operation[]} */
  const operations = Object.entries(paths).flatMap(([path, methods]) => Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })));
  const names = /** @type {(keyof typeof titles)[]} */ (Object.keys(GROUPS));
  const byGroup = Object.groupBy(operations, ({ tags = [] }) => names.find((name) => GROUPS[name].includes(tags[0])) ?? "other");

  const groups = names.map((name) => {
    const items = (byGroup[name] ?? []).map((operation) => ({ text: `${operation.method} ${operation.path} ${operation.summary} ${titles[name]}`, element: operationItem(components.schemas, operation) }));
    const element = section({ title: titles[name], card: false }, h("div", { class: "office-operations" }, items.map((item) => item.element)));
    const count = h("span", { class: "muted" });
    const jump = () => (element.scrollIntoView(), element.querySelector("details:not([hidden])")?.querySelector("summary")?.focus());
    return { items, element, count, link: h("li", null, button([titles[name], count], jump, { kind: "quiet small" })) };
  });
  const [intro, nothing, search] = [introduction(), empty("search", t.noMatch), searchBox(t.search, filter)];

  function filter() {
    for (const { items, element, count, link } of groups) {
      for (const item of items) item.element.hidden = !search.matches(item.text);
      const found = items.filter((item) => !item.element.hidden).length;
      count.textContent = String(found);
      element.hidden = link.hidden = found === 0;
    }
    intro.hidden = search.field.value.trim() !== "";
    nothing.hidden = groups.some((group) => !group.element.hidden);
  }

  filter();
  const linked = groups.flatMap((group) => group.items).find((item) => `#${item.element.id}` === location.hash)?.element;
  if (linked) requestAnimationFrame(() => ((linked.open = true), linked.scrollIntoView()));
  return page(
    t.title,
    h("a", { class: "button", href: "/openapi.json", download: "reparto-openapi.json" }, icon("download"), "OpenAPI"),
    h(
      "div",
      { class: "office-docs" },
      h("aside", { class: "stack" }, search.element, h("ul", null, groups.map((group) => group.link))),
      h("div", { class: "stack office-pages" }, intro, groups.map((group) => group.element), nothing),
    ),
  );
}

// The console's frame, and which page each path shows.
import { call, session } from "../assets/api.js";
import { h } from "../assets/dom.js";
import { icon } from "../assets/icons.js";
import { words } from "../assets/language.js";
import { empty, load } from "../assets/ui.js";
import { company, isAdmin, isStaff, member } from "./context.js";
import { page } from "./router.js";

const t = words({
  board: ["Board", "Tablero", "Điều phối"],
  orders: ["Orders", "Pedidos", "Đơn hàng"],
  import: ["Import", "Importar", "Nhập đơn"],
  rounds: ["Rounds", "Rutas", "Tuyến"],
  scan: ["Scan", "Escanear", "Quét mã"],
  close: ["Day close", "Cierre", "Chốt ngày"],
  cash: ["Cash", "Caja", "Thu hộ"],
  reports: ["Reports", "Informes", "Báo cáo"],
  merchants: ["Merchants", "Comercios", "Cửa hàng"],
  shop: ["Shop", "Tienda", "Cửa hàng"],
  menu: ["Menu", "Menú", "Menu"],
  drivers: ["Drivers", "Equipo", "Tài xế"],
  photos: ["Photos", "Fotos", "Ảnh"],
  settings: ["Settings", "Ajustes", "Cài đặt"],
  rules: ["Rules", "Reglas", "Quy tắc"],
  docs: ["API", "API", "API"],
  account: ["Account", "Cuenta", "Tài khoản"],
  sections: ["Sections", "Secciones", "Các mục"],
  skip: ["Skip to the content", "Saltar al contenido", "Chuyển đến nội dung"],
  missing: ["There is no such page", "Esta página no existe", "Không có trang này"],
});

/** @typedef {() => Promise<{default: (visit: import("./router.js").Visit) => Promise<import("../assets/dom.js").Child>}>} Page */

/** @type {Record<string, Page | undefined>} By the path after /console/, where * is an id. */
const PAGES = {
  orders: () => import("./orders/pages/list.js"),
  "orders/*": () => import("./orders/pages/order.js"),
  import: () => import("./imports/import.js"),
  cash: () => import("./cash/cash.js"),
  reports: () => import("./reports/reports.js"),
  "reports/*": () => import("./reports/reports.js"),
  docs: () => import("./office/docs.js"),
  account: () => import("./office/account.js"),
  ...(isStaff
    ? {
        "": () => import("./board/board.js"),
        rounds: () => import("./rounds/start.js"),
        "rounds/*": () => import("./rounds/plan.js"),
        "sheets/*": () => import("./rounds/sheets.js"),
        scan: () => import("./depot/scan.js"),
        close: () => import("./cash/close.js"),
        merchants: () => import("./merchants/list.js"),
        "merchants/*": () => import("./merchants/merchant.js"),
        drivers: () => import("./office/drivers.js"),
        "drivers/*": () => import("./office/driver.js"),
        photos: () => import("./office/photos.js"),
        settings: () => import("./office/settings.js"),
        "settings/*": () => import("./office/settings.js"),
        rules: () => import("./office/policy.js"),
      }
    : { shop: () => import("./merchants/merchant.js") }),
};

/** @type {[path: string, label: string, icon: import("../assets/icons.js").IconName][]} The first that the reader has is their home. */
const ALL_SECTIONS = [
  ["", t.board, "board"],
  ["orders", t.orders, "box"],
  ["rounds", t.rounds, "route"],
  ["scan", t.scan, "scan"],
  ["drivers", t.drivers, "people"],
  ["import", t.import, "upload"],
  ["close", t.close, "moon"],
  ["cash", t.cash, "cash"],
  ["reports", t.reports, "chart"],
  ["merchants", t.merchants, "shop"],
  ["shop", t.shop, "shop"],
  ["photos", t.photos, "camera"],
  ["settings", t.settings, "settings"],
  ["rules", t.rules, "scales"],
  ["docs", t.docs, "book"],
  ["account", t.account, "person"],
];
const SECTIONS = ALL_SECTIONS.filter(([path]) => PAGES[path] && (isAdmin || path !== "settings"));

/** How many fit in a phone's bar, beside the button for the rest. */
const IN_BAR = 5;

const address = () => location.pathname.split("/").slice(2);

/**
 * A module fails to load without a connection, which the call then reports, or after an upgrade has replaced it.
 * @param {Page} found
 */
function fetchPage(found) {
  return found().catch(async (error) => {
    if (!(error instanceof TypeError)) throw error;
    await call("GET", "/company");
    if (performance.now() < 5000) throw error; // it has only just been loaded, so that would not help
    location.reload();
    return /** @type {never} */ (await new Promise(() => {}));
  });
}

function navigation() {
  const link = (/** @type {(typeof SECTIONS)[0]} */ [path, label, name]) => h("a", { href: `/console/${path}`, "data-section": path }, icon(name), h("span", null, label));
  const logo = h("img", { src: new URL("../assets/logo.svg", import.meta.url), alt: "Reparto", width: 32, height: 32 });
  const rest = h("div", { class: "rest", popover: "auto", onclick: () => rest.togglePopover(false) }, SECTIONS.slice(IN_BAR).map(link));
  const more = h("button", { type: "button" }, icon("menu"), h("span", null, t.menu));
  more.popoverTargetElement = rest;
  return h("nav", { "aria-label": t.sections }, logo, SECTIONS.slice(0, IN_BAR).map(link), SECTIONS.length > IN_BAR && [more, rest]);
}

function showConsole() {
  const nav = navigation();
  let main = h("main");
  let leaving = new AbortController();
  document.body.append(h("div", { class: "frame" }, h("button", { class: "skip button", onclick: () => main.focus() }, t.skip), nav, main));

  const visit = async () => {
    const [section, id] = [address()[0] || SECTIONS[0][0], address()[1] ?? ""];
    const found = PAGES[id ? `${section}/*` : section];
    leaving.abort();
    const { signal } = (leaving = new AbortController());
    for (const open of document.querySelectorAll("dialog")) open.close();
    for (const link of nav.querySelectorAll("a")) link.ariaCurrent = link.dataset.section === section ? "page" : null;
    // A page that is slow to load then fills an element that is no longer shown.
    const fresh = h("main", { tabindex: -1 });
    main.replaceWith(fresh);
    main = fresh;
    await load(fresh, async () => (found ? (await fetchPage(found)).default({ id, query: new URLSearchParams(location.search), signal }) : page(t.missing, null, empty("search", t.missing))));
    if (!signal.aborted) document.title = `${fresh.querySelector("h1")?.textContent ?? ""} · ${company.name || "Reparto"}`;
  };
  addEventListener("pagechange", () => visit().then(() => document.activeElement === document.body && main.focus()));
  session.addEventListener("signedout", () => location.reload());
  return visit();
}

const [first] = address();
if (member && !["setup", "password", "sign-in"].includes(first)) await showConsole();
else (await import("./entry/entry.js")).default(first);

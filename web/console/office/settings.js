// The settings, a tab at a time.
import { h } from "../../assets/dom.js";
import { form } from "../../assets/form.js";
import { words } from "../../assets/language.js";
import { empty, load, toast } from "../../assets/ui.js";
import { common, problems } from "../../assets/vocabulary.js";
import { companyFields, saveCompany } from "../company-form.js";
import { isAdmin } from "../context.js";
import { page } from "../router.js";
import { webhooksTab } from "../webhooks/webhooks.js";
import { addressBook } from "./address-book.js";
import { keysTab } from "./keys.js";
import { mapTab } from "./map-settings.js";
import messagesTab from "./messages.js";
import { section } from "./parts.js";
import { pricesTab } from "./prices.js";
import { dispatchTab, privacyTab } from "./rules.js";
import { staffTab } from "./staff.js";

const t = words({
  title: ["Settings", "Ajustes", "Cài đặt"],
  company: ["Company", "Empresa", "Công ty"],
  dispatch: ["Dispatch", "Asignación", "Điều phối"],
  prices: ["Prices", "Precios", "Giá cước"],
  messages: ["Messages", "Mensajes", "Tin nhắn"],
  privacy: ["Privacy", "Privacidad", "Quyền riêng tư"],
  map: ["Map", "Mapa", "Bản đồ"],
  addresses: ["Address book", "Direcciones", "Sổ địa chỉ"],
  staff: ["Staff", "Personal", "Nhân viên"],
  keys: ["API keys", "Claves de API", "Khóa API"],
  webhooks: ["Webhooks", "Webhooks", "Webhook"],
  about: ["Drivers and recipients see the name. The time zone sets the working day.", "Los repartidores y los destinatarios ven el nombre. La zona horaria marca la jornada.", "Tài xế và người nhận sẽ thấy tên này. Múi giờ quyết định ngày làm việc."],
});

/** @param {AbortSignal} signal */
async function companyTab(signal) {
  const submit = (/** @type {Record<string, string>} */ values) => saveCompany(values).then(() => toast(common.saved));
  return h("div", { class: "office-narrow" }, section({ title: t.company, text: t.about }, form({ verb: common.save, submit }, companyFields(signal))));
}

const TABS = { company: companyTab, dispatch: dispatchTab, prices: pricesTab, messages: messagesTab, privacy: privacyTab, map: mapTab, addresses: addressBook, staff: staffTab, keys: keysTab, webhooks: webhooksTab };

/** @param {import("../router.js").Visit} visit */
export default async function settingsPage({ id, signal }) {
  if (!isAdmin) return page(t.title, null, empty("key", problems.forbidden));
  const names = /** @type {(keyof typeof TABS)[]} */ (Object.keys(TABS));
  const current = names.find((name) => name === id) ?? "company";
  const links = names.map((name) => h("a", { href: `/console/settings/${name}`, "aria-current": name === current ? "page" : null }, t[name]));
  const content = h("div", { class: "stack office-pages" });
  load(content, () => TABS[current](signal));
  // On a phone the tabs run past the edge.
  requestAnimationFrame(() => links[names.indexOf(current)].scrollIntoView({ block: "nearest", inline: "center" }));
  return page(t.title, null, h("nav", { class: "tabs", "aria-label": t.title }, links), content);
}

// One merchant, as staff see it and as it sees itself.
import { call } from "../../assets/api.js";
import { h, show } from "../../assets/dom.js";
import { form } from "../../assets/form.js";
import { icon } from "../../assets/icons.js";
import { words } from "../../assets/language.js";
import { toast } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { isAdmin, isStaff } from "../context.js";
import { addressBook } from "../office/address-book.js";
import { keysTab } from "../office/keys.js";
import { section } from "../office/parts.js";
import { staffTab } from "../office/staff.js";
import { page } from "../router.js";
import { webhookList } from "../webhooks/webhooks.js";
import { merchantFields, readMerchant } from "./form.js";
import merchantRates from "./rates.js";

const t = words({
  back: ["All merchants", "Todos los comercios", "Tất cả cửa hàng"],
  orders: ["Orders", "Pedidos", "Đơn hàng"],
  cash: ["Cash", "Caja", "Thu hộ"],
  import: ["Import orders", "Importar pedidos", "Nhập đơn"],
  details: ["Pickup and proof", "Recogida y prueba de entrega", "Lấy hàng và bằng chứng"],
  about: ["Orders that name no pickup start here. With no address, they start at the depot.", "Los pedidos sin recogida propia salen de aquí. Si no hay dirección, salen del almacén.", "Đơn không ghi nơi lấy hàng sẽ bắt đầu từ đây. Nếu không có địa chỉ, đơn bắt đầu từ kho."],
  admins: ["An admin manages this merchant's logins and keys.", "Los accesos y las claves de este comercio los gestiona un administrador.", "Quản trị viên quản lý tài khoản và khóa của cửa hàng này."],
});

/** @param {import("../router.js").Visit} visit */
export default async function merchantPage({ id, signal }) {
  /** @type {import("../../assets/types.js").Merchant} */
  let merchant = await call("GET", `/merchants/${isStaff ? id : "me"}`, undefined, { signal });
  const submit = async (/** @type {Record<string, string>} */ values) => {
    merchant = await call("PATCH", `/merchants/${merchant.id}`, readMerchant(values, merchant));
    show(/** @type {Element} */ (element.querySelector("h1")), merchant.name);
    toast(common.saved);
  };
  const access = await Promise.all(isAdmin ? [staffTab(signal, merchant.id), keysTab(signal, merchant.id)] : isStaff ? [] : [keysTab(signal, merchant.id), webhookList(signal), addressBook(signal)]);
  /** @type {(path: string, name: import("../../assets/icons.js").IconName, text: string) => HTMLElement} */
  const link = (path, name, text) => h("a", { class: "button", href: `/console/${path}?merchant_id=${merchant.id}` }, icon(name), text);
  const details = section({ title: t.details, text: t.about }, form({ verb: common.save, submit }, merchantFields(merchant, signal)));
  const element = page(
    merchant.name,
    isStaff && h("div", { class: "row wrap" }, link("orders", "box", t.orders), link("cash", "cash", t.cash), link("import", "upload", t.import)),
    h("div", { class: "stack office-pages" }, details, isAdmin && merchantRates(merchant, signal), access.length ? access : h("p", { class: "muted" }, t.admins)),
  );
  element.classList.add("reading");
  if (isStaff) element.prepend(h("a", { class: "button quiet small office-back", href: "/console/merchants" }, icon("back"), t.back));
  return element;
}

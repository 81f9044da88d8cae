// The deliveries made lately from this phone: the cash that they brought in, and a way to add a photo afterwards.
import { h } from "../../assets/dom.js";
import { form } from "../../assets/form.js";
import { money, time } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { button } from "../../assets/ui.js";
import { common } from "../../assets/vocabulary.js";
import { addPhoto, recentlyDelivered } from "../outbox.js";
import { camera } from "./camera.js";
import { sheet } from "./parts.js";

/** @import { Delivered } from "../state.js" */

const t = words({
  title: ["{n} delivered", "{n} entregado|{n} entregados", "Đã giao {n} đơn"],
  cash: ["{amount} in cash", "{amount} en efectivo", "{amount} tiền mặt"],
  add: ["Add a photo to {name}", "Añadir una foto a {name}", "Thêm ảnh cho {name}"],
  noPhoto: ["no photo", "sin foto", "chưa có ảnh"],
  refused: ["for the office to check", "pendiente de la oficina", "chờ văn phòng kiểm tra"],
});

/** @param {Delivered} delivery */
function openCamera(delivery) {
  const proof = camera();
  sheet(fill(t.add, { name: delivery.name }), (close) => {
    const submit = async () => {
      const photo = await proof.photo();
      if (photo) await addPhoto(delivery, photo).then(close);
      else proof.open();
    };
    return form({ verb: common.save, submit }, proof.element);
  });
}

/** @param {Delivered} delivery */
function row(delivery) {
  const { name, at, cash, photo, refused } = delivery;
  const details = [time(at), cash > 0 && money(cash), !photo && t.noPhoto, refused && t.refused].filter(Boolean).join(" · ");
  return h("li", { class: `row ${refused ? "warn" : "good"}` },
    icon(refused ? "alert" : "check"),
    h("span", { class: "grow" }, h("strong", { class: "clip" }, name), h("span", { class: "hint" }, details)),
    button("", () => openCamera(delivery), { icon: "camera", title: fill(t.add, { name }), kind: photo ? "quiet" : "" }));
}

export function deliveredList() {
  const deliveries = recentlyDelivered();
  const total = deliveries.reduce((sum, { cash }) => sum + cash, 0);
  const title = [fill(t.title, { n: deliveries.length }), total > 0 && ` · ${fill(t.cash, { amount: money(total) })}`];
  return deliveries.length > 0 && h("section", { class: "stops" }, h("h2", null, title), h("ol", { class: "card rows" }, deliveries.map(row)));
}

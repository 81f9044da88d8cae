// Advice to a driver with nothing to do: where orders outnumber drivers.
import { h } from "../../assets/dom.js";
import { distance } from "../../assets/format.js";
import { icon } from "../../assets/icons.js";
import { fill, words } from "../../assets/language.js";
import { request, tolerate } from "../phone.js";
import { state, update } from "../state.js";
import { navigationLink } from "./navigate.js";
import { notice } from "./parts.js";

const t = words({
  near: ["It is busier near {place}", "Hay más trabajo cerca de {place}", "Gần {place} đang nhiều đơn hơn"],
  elsewhere: ["It is busier in another area", "Hay más trabajo en otra zona", "Khu vực khác đang nhiều đơn hơn"],
  advice: [
    "{distance} from you. You may get an offer sooner there. Going is up to you.",
    "A {distance} de ti. Allí quizá recibas antes una oferta. Tú decides si vas.",
    "Cách bạn {distance}. Ở đó bạn có thể được mời sớm hơn. Đi hay không là tùy bạn.",
  ],
  navigate: ["Navigate there", "Cómo llegar", "Chỉ đường đến đó"],
});

const ASK_EVERY_MS = 60_000;

/** @type {{lat: number, lon: number, label?: string, distance_m: number} | undefined} */
let hint;
let nextAsk = 0;

async function ask() {
  nextAsk = performance.now() + ASK_EVERY_MS;
  hint = (await request("GET", "/drivers/me/hint").catch(tolerate))?.hint;
  update();
}

/**
 * Called at every redraw. It asks the server only while the driver is idle.
 * @param {boolean} idle
 */
export function demandHint(idle) {
  if (!idle || state.line !== "online") {
    hint = undefined;
    return null;
  }
  if (state.agenda?.on_shift && !document.hidden && performance.now() >= nextAsk) ask();
  if (!hint) return null;
  return notice("", "flame", [
    h("p", null, h("strong", null, hint.label ? fill(t.near, { place: hint.label.split(",")[0] }) : t.elsewhere)),
    h("p", null, fill(t.advice, { distance: distance(hint.distance_m) })),
    h("a", { class: "button", href: navigationLink(hint), target: "_blank", rel: "noreferrer" }, icon("navigate"), t.navigate),
  ]);
}

// Links into the driver's own navigation app. Nothing is sent to it until one is tapped.
import { field, select } from "../../assets/form.js";
import { words } from "../../assets/language.js";
import { isApple, recall, remember } from "../phone.js";
import { update } from "../state.js";

const t = words({
  label: ["Navigate with", "Navegar con", "Chỉ đường bằng"],
  phone: ["The phone's choice", "La app del teléfono", "Ứng dụng mặc định"],
});

const isAndroid = navigator.userAgent.includes("Android");
const chosen = () => recall("navigator") ?? (isAndroid ? "phone" : isApple ? "apple" : "google");

/** @param {import("../../assets/types.js").Place} place With no pin, the app searches for the address. */
export function navigationLink({ lat, lon, address = "" }) {
  const target = lat === undefined ? encodeURIComponent(address) : `${lat},${lon}`;
  switch (chosen()) {
    case "phone":
      return `geo:0,0?q=${target}`;
    case "apple":
      return `https://maps.apple.com/?daddr=${target}`;
    case "waze":
      return `https://waze.com/ul?${lat === undefined ? "q" : "ll"}=${target}&navigate=yes`;
    default:
      return `https://www.google.com/maps/dir/?api=1&destination=${target}`;
  }
}

export function navigatorField() {
  const control = select("navigator", { ...(isAndroid && { phone: t.phone }), ...(isApple && { apple: "Apple Maps" }), google: "Google Maps", waze: "Waze" }, chosen());
  control.onchange = () => (remember("navigator", control.value), update());
  return field(t.label, control);
}

// Web Push, for offers that come while the page is closed. It goes through the browser maker's service, so only if the driver agrees.
import { Problem } from "../assets/api.js";
import { language, words } from "../assets/language.js";
import { recall, remember, request } from "./phone.js";
import { update } from "./state.js";

const t = words({
  offer: ["New offer", "Nueva oferta", "Có lời mời mới"],
  offerText: ["Open it before it runs out.", "Ábrela antes de que caduque.", "Hãy mở trước khi hết hạn."],
  assigned: ["New order", "Nuevo pedido", "Có đơn mới"],
  assignedText: ["The office has added to your stops.", "La oficina te ha añadido paradas.", "Văn phòng vừa thêm điểm dừng cho bạn."],
  failed: [
    "This browser could not turn notifications on. Check the connection and try again",
    "Este navegador no ha podido activar las notificaciones. Revisa la conexión e inténtalo de nuevo",
    "Trình duyệt không bật được thông báo. Hãy kiểm tra kết nối rồi thử lại",
  ],
});

const manager = async () => (await navigator.serviceWorker.ready).pushManager;

async function subscribe() {
  const { public_key: key } = await request("GET", "/push");
  const applicationServerKey = Uint8Array.from(atob(key.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
  const pushes = await manager();
  const old = await pushes.getSubscription();
  if (old && String(new Uint8Array(old.options.applicationServerKey ?? new ArrayBuffer())) !== String(applicationServerKey)) await old.unsubscribe();
  const { endpoint, keys } = (await pushes.subscribe({ userVisibleOnly: true, applicationServerKey })).toJSON();
  await request("PUT", "/drivers/me/push", { endpoint, keys: { p256dh: keys?.p256dh, auth: keys?.auth } });
}

const unsubscribe = async () => (await (await manager()).getSubscription())?.unsubscribe();

export async function enablePush() {
  const permission = await Notification.requestPermission();
  if (permission !== "granted") return update({ push: permission === "denied" ? "denied" : "off" });
  await subscribe().catch((error) => Promise.reject(error instanceof Problem ? error : new Problem(0, { code: "no_push", detail: t.failed })));
  remember("push", true);
  update({ push: "on" });
}

export async function disablePush() {
  await request("DELETE", "/drivers/me/push");
  remember("push", false);
  update({ push: "off" });
  await unsubscribe().catch(() => {});
}

async function clearNotifications() {
  if (!document.hidden) for (const shown of await (await navigator.serviceWorker.ready).getNotifications()) shown.close();
}

export async function startPush() {
  if (!navigator.serviceWorker || !("PushManager" in window && "Notification" in window)) return;
  const agreed = recall("push") && Notification.permission === "granted";
  update({ push: agreed ? "on" : Notification.permission === "denied" ? "denied" : "off" });
  const wording = { offer: { title: t.offer, body: t.offerText, lang: language }, assigned: { title: t.assigned, body: t.assignedText, lang: language } };
  document.addEventListener("visibilitychange", clearNotifications);
  await Promise.allSettled([
    caches.open("driver.words").then((cache) => cache.put("/driver/notifications", new Response(JSON.stringify(wording)))),
    clearNotifications(),
    // Browsers replace subscriptions unasked; and one that this driver did not agree to is the last owner's.
    agreed ? subscribe() : unsubscribe(),
  ]);
}

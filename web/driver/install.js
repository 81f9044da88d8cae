// The service worker, its new versions, and putting the page on the home screen.
import { plan } from "./plan.js";
import { update } from "./state.js";

/** @type {(Event & {prompt(): Promise<unknown>}) | undefined} Present while the browser is willing to install the page. */
export let installer;

addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault(); // its banner would cover the main button
  installer = /** @type {typeof installer} */ (event);
});

export async function install() {
  await installer?.prompt();
  installer = undefined;
  update();
}

export function startWorker() {
  const workers = navigator.serviceWorker;
  if (!workers) return; // over plain HTTP
  const register = () => workers.register("/driver/worker.js").then((registration) => (registration.installing ? registration : registration.update())).catch(() => {});
  let [controlled, outdated] = [Boolean(workers.controller), false];
  // A reload loses a half-filled form, and silences offers until the next tap, so it waits for a quiet moment.
  const reloadIfIdle = () => outdated && !document.querySelector("dialog, form") && (document.hidden || !plan().onShift) && location.reload();
  workers.oncontrollerchange = () => {
    [outdated, controlled] = [controlled, true];
    reloadIfIdle();
  };
  document.addEventListener("visibilitychange", () => (document.hidden ? reloadIfIdle() : register()));
  addEventListener("online", register);
  register();
  // One dropped request fails a whole installation, and a worker that starts while the page is still loading can miss it.
  const insist = setInterval(async () => {
    if (workers.controller) return clearInterval(insist);
    const active = (await workers.getRegistration())?.active;
    return active ? active.postMessage("claim") : register();
  }, 2000);
}

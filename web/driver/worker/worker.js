// Opens the page with no signal, and shows pushes. The server puts `self.shell` before this text.
const worker = /** @type {ServiceWorkerGlobalScope & {shell: {base: string, files: string[]}}} */ (/** @type {unknown} */ (self));
const { base, files } = worker.shell;
const PAGE = "/driver/";

async function keepShell() {
  const page = await fetch(PAGE);
  if (!(await page.clone().text()).includes(base)) throw new Error("the server has changed version meanwhile");
  const cache = await caches.open(base);
  await cache.addAll(files);
  await cache.put(PAGE, page);
  await worker.skipWaiting();
}

/** The version before this one stays, since a page of it may be loading right now. */
async function dropOldShells() {
  const others = (await caches.keys()).filter((name) => name.startsWith("/static/") && name !== base);
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

worker.addEventListener("install", (event) => event.waitUntil(keepShell()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOldShells()));
worker.addEventListener("message", (event) => event.waitUntil(worker.clients.claim()));

// The cache comes first, because a weak signal hangs rather than fails. The API is never cached.
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (event.request.method !== "GET" || origin !== location.origin || !(pathname === PAGE || pathname.startsWith("/static/"))) return;
  const kept = caches.match(pathname, { cacheName: pathname === PAGE ? base : undefined, ignoreVary: true });
  event.respondWith(kept.then((response) => response ?? fetch(event.request)));
});

/** @param {PushMessageData | null} data */
async function notify(data) {
  const type = data?.json().type === "assigned" ? "assigned" : "offer";
  // A worker cannot read the driver's choice of language, so the page leaves it the words.
  const wording = await (await caches.match(`${PAGE}notifications`))?.json();
  const { title = "Reparto", body = "", lang = "en" } = wording?.[type] ?? {};
  const options = { body, lang, tag: type, renotify: true, vibrate: [300, 120, 300], icon: `${base}driver/icons/192.png`, badge: `${base}driver/icons/badge.png` };
  await worker.registration.showNotification(title, options);
}

async function openPage() {
  const windows = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const open = windows.find(({ url }) => new URL(url).pathname === PAGE);
  await (open ? open.focus() : worker.clients.openWindow(PAGE));
}

// Every push is shown, even over the open page: browsers end the subscription of a site that hides one.
worker.addEventListener("push", (event) => event.waitUntil(notify(event.data)));
worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPage());
});

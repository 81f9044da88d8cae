import assert from "node:assert/strict";
import { test } from "node:test";
import { CENTRE, eventually, HOSTILE, inspect, startCompany } from "./harness.js";

/** @import { Page } from "playwright-core" */

const { api, open } = await startCompany({ map: false });
await api("PATCH", "/settings", { company_name: "Mensajeros del Sur", depot: { ...CENTRE, address: "Calle Arjona 4" } });

const SHOP = { lat: CENTRE.lat + 0.004, lon: CENTRE.lon, address: "Calle Feria 27", name: "Horno San Juan", phone: "+34954000111" };
const DOOR = { lat: CENTRE.lat, lon: CENTRE.lon + 0.015, address: "Avenida de Menéndez Pelayo 42, 3º B", name: "Lucía Romero", phone: "+34600111222", notes: "Timbre roto: llamar al llegar" };
const HOUR = 3600_000;

/** @type {(reference: string, more?: object) => Promise<any>} */
const newOrder = (reference, more) => api("POST", "/orders", { reference, dispatch: "manual", pickup: SHOP, dropoff: DOOR, ...more });
const read = (/** @type {{id: string}} */ { id }) => api("GET", `/orders/${id}`);
/** @type {(order: {id: string}, type: string) => Promise<any[]>} */
const events = async ({ id }, type) => (await api("GET", `/orders/${id}/events`)).items.filter((/** @type {any} */ event) => event.type === type);
/** @type {(order: {id: string}, state: string) => Promise<unknown>} */
const reaches = (order, state) => eventually(`the order is ${state}`, async () => (await read(order)).state === state);
const codeFor = async (/** @type {{id: string}} */ { id }) => (await api("POST", `/drivers/${id}/enrolment`)).code;
/** @type {(page: Page, name: string | RegExp) => Promise<void>} New buttons are deaf for a moment, which Playwright would wait out more slowly. */
const tap = (page, name) => page.waitForFunction(() => !document.querySelector("[aria-disabled]")).then(() => page.getByRole("button", { name, exact: true }).click());
/** @type {(page: Page, text: string | RegExp) => Promise<void>} */
const sees = (page, text) => page.getByText(text).first().waitFor();
const cached = (/** @type {Page} */ page) => page.waitForFunction(() => navigator.serviceWorker.controller);

/**
 * Enrols a new driver's phone by link, already holding some orders.
 * @param {Parameters<typeof open>[0]} options
 * @param {{name?: string, onShift?: boolean, carrying?: any[], toCollect?: any[], clockError?: number}} [start]
 */
async function phoneOf(options, { name = "Andrés Vega", onShift = true, carrying = [], toCollect = [], clockError = 0 } = {}) {
  const driver = await api("POST", "/drivers", { name, on_shift: onShift, capacity: 9 });
  for (const { id } of [...carrying, ...toCollect]) await api("POST", `/orders/${id}/assign`, { driver_id: driver.id });
  for (const { id } of carrying) await api("POST", `/orders/${id}/pickup`);
  const phone = await open({ phone: true, permissions: ["geolocation", "notifications"], geolocation: { latitude: CENTRE.lat, longitude: CENTRE.lon, accuracy: 8 }, ...options });
  if (clockError) await phone.page.context().clock.setSystemTime(Date.now() + clockError);
  await phone.page.goto(`/driver/#code=${await codeFor(driver)}`, { waitUntil: "commit" });
  await phone.page.locator(".bar button").first().waitFor();
  return { ...phone, driver };
}

/**
 * Gives the open sheet a photo as a camera would: large, and on its side with an EXIF tag that says so.
 * @param {Page} page
 * @param {number} height Of the upright picture, whose width is 1000.
 */
async function photograph(page, height) {
  const url = await page.evaluate((width) => {
    const canvas = Object.assign(document.createElement("canvas"), { width, height: 1000 });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.fillStyle = "peru";
    context.fillRect(0, 0, width, 1000);
    return canvas.toDataURL("image/jpeg");
  }, height);
  const jpeg = Buffer.from(url.split(",")[1], "base64");
  const turned = Buffer.from("ffe100224578696600004d4d002a00000008000101120003000000010006000000000000", "hex");
  await page.locator("dialog input[type=file]").setInputFiles({ name: "door.jpg", mimeType: "image/jpeg", buffer: Buffer.concat([jpeg.subarray(0, 2), turned, jpeg.subarray(2)]) });
  return page.locator(".camera img").evaluate((/** @type {HTMLImageElement} */ image) => [image.naturalWidth, image.naturalHeight]);
}

test("a shift, on a phone whose clock is three hours fast", async () => {
  const { page, driver, connect } = await phoneOf({}, { onShift: false, clockError: 3 * HOUR });
  await sees(page, "It is kept for 60 days");
  await inspect(page, "driver-off-shift");
  assert.equal((await api("GET", `/drivers/${driver.id}`)).position, undefined);
  await tap(page, "Start shift");
  const { recorded_at: at } = await eventually("a fix arrives", async () => (await api("GET", `/drivers/${driver.id}`)).position);
  assert(Math.abs(Date.parse(at) - Date.now()) < 60_000);
  await inspect(page, "driver-waiting");

  const order = await newOrder("A-1042", { cash_due: 2350, dropoff: { ...DOOR, before: new Date(Date.now() + HOUR) } });
  await api("POST", "/offers", { order_ids: [order.id], driver_id: driver.id, ttl_s: 119 });
  assert.match(await page.getByRole("timer").innerText(), /^1:\d\d$/);
  await inspect(page, "driver-offer");
  await connect(false, false);
  await tap(page, "Accept");
  await sees(page, "Accepting needs a connection");
  await inspect(page, "driver-offer-offline");
  await connect(true);
  await sees(page, "Everything sent");
  assert.equal((await read(order)).state, "offered", "an accept never waits in the outbox");
  await tap(page, "Accept");
  await sees(page, "2 stops");
  await inspect(page, "driver-pickup");

  await page.getByRole("button", { name: "Picked up" }).dblclick();
  await sees(page, "Collect €23.50");
  assert.equal(await page.getByRole("link", { name: "Call" }).getAttribute("href"), `tel:${DOOR.phone}`);
  await inspect(page, "driver-dropoff");
  await tap(page, "Deliver");
  await page.getByLabel("Cash collected").fill("20");
  await sees(page, "€3.50 short");
  assert.deepEqual(await photograph(page, 2000), [800, 1600]);
  await inspect(page, "driver-deliver");

  // The photo's request hangs, and holds up neither the delivery nor what follows it.
  const upload = new Promise((resolve) => page.context().route("**/photos", resolve));
  await tap(page, "Confirm delivery");
  await tap(page, "End shift");
  await eventually("the shift ends", async () => !(await api("GET", `/drivers/${driver.id}`)).on_shift);
  await (await upload).continue();
  await sees(page, "Everything sent");
  const done = await read(order);
  assert.deepEqual([done.state, done.cash_collected, done.photos.length], ["delivered", 2000, 1]);
  assert(Math.abs(Date.parse((await events(order, "order.delivered"))[0].occurred_at) - Date.now()) < 60_000);
  assert.equal(await page.locator(".notices .notice").count(), 0, "the driver's own doings are not news");
});

test("orders finished offline survive a reload and sync once, though one was given away", async () => {
  const [a, b, given] = [await newOrder("B-1"), await newOrder("B-2"), await newOrder("B-3", { cash_due: 900 })];
  const { page, driver, connect, allow } = await phoneOf({ locale: "es-ES", colorScheme: "dark" }, { carrying: [given, a], toCollect: [b] });
  allow(/status of 409/);
  await cached(page);
  await connect(false);
  const other = await api("POST", "/drivers", { name: "Rosa", on_shift: true });
  await api("POST", `/orders/${given.id}/assign`, { driver_id: other.id });
  await page.context().setGeolocation({ latitude: 37.39, longitude: CENTRE.lon });
  await inspect(page, "driver-offline");
  for (const [i, receiver] of ["Vecino", "Ana", "Berta"].entries()) {
    if (i === 2) await tap(page, "Recogido");
    await tap(page, "Entregar");
    await page.getByLabel("Recibido por").fill(receiver);
    if (i === 0) await inspect(page, "driver-deliver-no-photo");
    await photograph(page, 1100 + i);
    await tap(page, "Confirmar entrega");
  }
  await sees(page, "Sin conexión · 7 por enviar");
  await page.evaluate(async () => {
    const { rows } = await import(document.querySelector("[href$='/store.js']")?.getAttribute("href") ?? "");
    while (!JSON.stringify(await rows("fixes")).includes('"lat":37.39,')) await new Promise((resolve) => setTimeout(resolve, 50));
  });
  const finished = Date.now();
  await page.reload();
  await sees(page, "3 entregados");
  await tap(page, "Sin conexión · 7 por enviar");
  await inspect(page, "driver-outbox");
  await tap(page, "Cerrar");

  const second = await page.context().newPage();
  await second.goto("/driver/");
  await sees(second, "7 por enviar");
  const sent = new Map();
  page.context().on("request", (request) => request.url().endsWith("/photos") && sent.set(request.url(), (sent.get(request.url()) ?? new Set()).add(request.headers()["idempotency-key"])));
  await connect(true);
  await Promise.all([page, second].map((tab) => sees(tab, "Todo enviado")));
  for (const [order, receiver] of [[a, "Ana"], [b, "Berta"]]) {
    const [done, delivered] = [await read(order), await events(order, "order.delivered")];
    assert.deepEqual([done.state, done.receiver_name, done.photos.length, delivered.length], ["delivered", receiver, 1, 1]);
    assert(Date.parse(delivered[0].occurred_at) <= finished && Date.parse(delivered[0].at) > finished, "both times are kept");
  }
  assert.deepEqual([...sent.values()].map((keys) => keys.size), [1, 1, 1]);
  const buffered = (/** @type {any} */ fix) => fix.lat === 37.39 && Date.parse(fix.recorded_at) < finished;
  await eventually("the fix taken offline arrives", async () => (await api("GET", `/drivers/${driver.id}/track`)).items.some(buffered));
  const late = await read(given);
  assert.deepEqual([late.state, late.driver_id, late.photos.length, late.attention.includes("late_report")], ["picked_up", other.id, 1, true]);
  assert.equal((await events(given, "order.reported_late"))[0].data.cash_collected, 900);
  await page.bringToFront();
  await sees(page, "B-3: Este pedido ya no es tuyo");
  assert.equal(await page.locator(".notices .notice").count(), 1);
  await inspect(page, "driver-refused");
});

test("nobody home, then delivered after all; another is tried again, and handed in", async () => {
  const [first, second] = [await newOrder("C-1"), await newOrder("C-2")];
  const { page } = await phoneOf({ locale: "vi-VN" }, { name: "Nguyễn Văn Minh", carrying: [first, second] });
  const fail = async (/** @type {string} */ reason) => {
    await tap(page, "Sự cố");
    await page.getByLabel(reason).check();
    if (reason === "Không có ai ở nhà") await inspect(page, "driver-problem");
    await tap(page, "Báo sự cố");
  };
  await fail("Không có ai ở nhà");
  await tap(page, /Chưa giao được/);
  await inspect(page, "driver-failed");
  await tap(page, "Vẫn giao được");
  await tap(page, "Giao không cần ảnh");
  await tap(page, "Thêm ảnh cho C-1");
  await photograph(page, 1200);
  await tap(page, "Lưu");
  await eventually("the photo follows", async () => (await read(first)).photos.length);
  await reaches(first, "delivered");
  assert.equal((await events(first, "order.failed"))[0].data.reason, "nobody_home");

  await fail("Không vào được");
  await tap(page, "Tùy chọn");
  await inspect(page, "driver-after-failure");
  await tap(page, /Giao lại sau/);
  await fail("Sai địa chỉ");
  await tap(page, "Tùy chọn");
  await tap(page, /Đã nộp về kho/);
  await tap(page, "Xác nhận");
  await reaches(second, "pending");
  const { custody, attempts } = await read(second);
  assert.deepEqual([custody, attempts], ["depot", 2]);
});

test("the office's changes are explained, and hostile text stays text", async () => {
  const place = { address: HOSTILE, name: HOSTILE, notes: HOSTILE };
  const hostile = await newOrder(HOSTILE, { pickup: { ...SHOP, ...place }, dropoff: place });
  const [cancelled, released] = [await newOrder("D-2"), await newOrder("D-3")];
  const { page, driver, connect } = await phoneOf({ phone: false, permissions: [] }, { name: HOSTILE, toCollect: [hostile, cancelled] });
  await sees(page, "Location is blocked");
  await connect(false, false); // the page must catch up on what it missed
  await api("POST", `/orders/${cancelled.id}/cancel`);
  await connect(true, false);
  await sees(page, "D-2 is off your list");
  await api("PATCH", `/orders/${hostile.id}`, { version: (await read(hostile)).version, cash_due: 500 });
  await sees(page, `The office changed ${HOSTILE}: cash to collect.`);
  assert.equal(await page.locator(".stop").count(), 2);
  await inspect(page, "driver-desktop");

  await tap(page, "Picked up");
  await sees(page, "No pin on the map");
  assert((await page.getByRole("link", { name: "Navigate" }).getAttribute("href"))?.endsWith(encodeURIComponent(HOSTILE)));
  await tap(page, "Deliver");
  await page.getByLabel("Received by").fill(HOSTILE);
  await inspect(page, "driver-desktop-deliver");
  await tap(page, "Deliver without a photo");
  await reaches(hostile, "delivered");

  const offer = await api("POST", "/offers", { order_ids: [released.id], driver_id: driver.id });
  await tap(page, "Decline");
  await eventually("it is declined", async () => (await api("GET", `/offers/${offer.id}`)).state === "declined");
  await api("POST", `/orders/${released.id}/assign`, { driver_id: driver.id });
  await sees(page, "The office has given you D-3.");
  await tap(page, "Problem");
  await tap(page, /Release the order/);
  await tap(page, "Confirm");
  await reaches(released, "pending");
});

test("a revoked phone keeps its outbox for its own driver", async () => {
  const order = await newOrder("E-1");
  const { page, driver, connect, allow } = await phoneOf({ colorScheme: "dark" }, { toCollect: [order] });
  allow(/status of 4(01|22)/);
  await connect(false);
  await tap(page, "Picked up");
  await sees(page, "1 waiting to send");
  await api("DELETE", `/drivers/${driver.id}/devices`);
  await connect(true);
  await sees(page, "1 unsent item is safe here");
  await page.getByLabel("Code").fill("WRONG");
  await tap(page, "Connect");
  await sees(page, "This code is wrong");
  await inspect(page, "driver-enrol");

  await page.getByLabel("Code").fill((await codeFor(await api("POST", "/drivers", { name: "Rosa" }))).toLowerCase());
  await tap(page, "Connect");
  await sees(page, "Everything sent");
  assert.equal((await read(order)).state, "accepted");
  await page.goto(`/driver/#code=${await codeFor(driver)}`, { waitUntil: "commit" });
  await sees(page, "Rosa uses this phone now");
  await tap(page, "Connect");
  await reaches(order, "picked_up");
});

test("the tracker guide works, and a push is shown in the driver's language", async () => {
  const { page, driver } = await phoneOf({ locale: "es-ES", permissions: ["notifications"] });
  await tap(page, "Menú");
  await inspect(page, "driver-menu");
  await page.getByRole("dialog").getByRole("button", { name: /app de seguimiento/ }).click();
  const address = await page.getByLabel("Dirección para la app").inputValue();
  await inspect(page, "driver-tracker");
  assert((await fetch(`${address}?lat=37.4&lon=-6`)).ok);
  assert.equal((await api("GET", `/drivers/${driver.id}`)).position.lat, 37.4);

  await cached(page);
  // The browser's push service is an outside host, so a stand-in subscribes, and the server never hears of it.
  const subscription = { endpoint: "https://push.invalid/1", keys: { p256dh: "key", auth: "secret" } };
  await page.evaluate((made) => Object.assign(PushManager.prototype, { subscribe: async () => ({ toJSON: () => ({ ...made, expirationTime: null }) }) }), subscription);
  const saved = new Promise((resolve) => page.context().route("**/me/push", (route) => (resolve(route.request().postDataJSON()), route.fulfill({ json: {} }))));
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").getByRole("button", { name: /Activar notificaciones/ }).click();
  assert.deepEqual(await saved, subscription);

  const devtools = await page.context().newCDPSession(page);
  const registered = new Promise((resolve) => devtools.on("ServiceWorker.workerRegistrationUpdated", ({ registrations }) => registrations[0] && resolve(registrations[0])));
  await devtools.send("ServiceWorker.enable");
  const { registrationId } = await registered;
  assert.deepEqual((await devtools.send("Page.getAppManifest")).errors, []);
  const [worker] = page.context().serviceWorkers();
  // A headless browser has nowhere to put a notification.
  await worker.evaluate("registration.showNotification = async (title, { tag }) => { self.shown = [title, tag]; }");
  await devtools.send("ServiceWorker.deliverPushMessage", { origin: new URL(page.url()).origin, registrationId, data: JSON.stringify({ type: "offer", ttl_s: 30 }) });
  assert.deepEqual(await eventually("it is shown", () => worker.evaluate("self.shown")), ["Nueva oferta", "offer"]);
});

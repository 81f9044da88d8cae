import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { prepareZXingModule, writeBarcode } from "zxing-wasm/writer";
import { CENTRE, eventually, HOSTILE, inspect, startCompany } from "./harness.js";

/** @import { Page } from "playwright-core" */

const { api, open } = await startCompany({ map: false });
const DEPOT = { ...CENTRE, address: "Calle Arjona 4" };
await api("PATCH", "/settings", { company_name: "Mensajeros del Sur", depot: DEPOT, photo_expected: false });
prepareZXingModule({ overrides: { wasmBinary: new Uint8Array(readFileSync(new URL(import.meta.resolve("zxing-wasm/writer/zxing_writer.wasm")))).buffer } });

const DAY = new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10);

/** @type {(name: string, parcels?: number, more?: object) => Promise<any>} */
const newOrder = (name, parcels = 1, more = {}) =>
  api("POST", "/orders", { dispatch: "manual", parcels, pickup: DEPOT, dropoff: { lat: CENTRE.lat, lon: CENTRE.lon + 0.01, address: "Calle Feria 27, 3º B", name }, ...more });
/** @type {(order: any, parcel?: number) => string} */
const label = (order, parcel = 1) => order.labels[parcel - 1].barcode;
const read = (/** @type {{id: string}} */ { id }) => api("GET", `/orders/${id}`);
/** @type {(page: Page, name: string | RegExp) => Promise<void>} */
const tap = (page, name) => page.waitForFunction(() => !document.querySelector("[aria-disabled]")).then(() => page.getByRole("button", { name, exact: true }).last().click());
/** @type {(page: Page, text: string | RegExp) => Promise<void>} */
const sees = (page, text) => page.getByText(text).first().waitFor();
/** @type {(page: Page, kind: string, text: string | RegExp) => Promise<void>} */
const verdict = (page, kind, hasText) => page.locator(`.verdict.${kind}`, { hasText }).waitFor();
/** @type {(page: Page, ...barcodes: string[]) => Promise<void>} A hand scanner types wherever the focus is. */
const beep = (page, ...barcodes) => page.keyboard.type(barcodes.map((barcode) => `${barcode}\n`).join(""));
const recipientPath = async (/** @type {any} */ order) => new URL((await read(order)).tracking_url).pathname;

/**
 * @param {string} name
 * @param {any[]} orders
 * @param {boolean} [carrying]
 */
async function driverWith(name, orders, carrying = false) {
  const driver = await api("POST", "/drivers", { name, on_shift: true, capacity: 60 });
  for (const { id } of orders) {
    await api("POST", `/orders/${id}/assign`, { driver_id: driver.id });
    if (carrying) await api("POST", `/orders/${id}/pickup`);
  }
  return driver;
}

/**
 * @param {{id: string}} driver
 * @param {Parameters<typeof open>[0]} [options]
 */
async function phoneOf({ id }, options) {
  const phone = await open({ phone: true, permissions: ["geolocation"], geolocation: { latitude: CENTRE.lat, longitude: CENTRE.lon, accuracy: 8 }, ...options });
  await phone.page.goto(`/driver/#code=${(await api("POST", `/drivers/${id}/enrolment`)).code}`, { waitUntil: "commit" });
  await phone.page.locator(".bar button").first().waitFor();
  return phone;
}

/**
 * Makes the camera a canvas that shows a barcode, a little askew.
 * @param {Page} page
 * @param {string} barcode
 */
async function holdUp(page, barcode) {
  const { svg } = await writeBarcode(barcode, { format: "Code128" });
  await page.evaluate(async (source) => {
    const [bars, canvas] = [Object.assign(new Image(), { src: source }), Object.assign(document.createElement("canvas"), { width: 640, height: 360 })];
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    await bars.decode();
    context.fillStyle = "peru";
    context.fillRect(0, 0, 640, 360);
    context.rotate(0.05);
    setInterval(() => context.drawImage(bars, 120, 100, 420, 130), 100);
    navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();
  }, `data:image/svg+xml,${encodeURIComponent(svg)}`);
}

test("a van is loaded offline by hand scanner and camera, and wrong and missing parcels are caught", async () => {
  const [whole, filmed, short, absent, foreign] = [await newOrder("Lucía Romero", 3, { proof: ["scan"] }), await newOrder("Ana Ruiz"), await newOrder(HOSTILE, 2), await newOrder("Berta Sanz"), await newOrder("Nadie")];
  const { page, connect } = await phoneOf(await driverWith("Andrés Vega", [whole, filmed, short, absent]));
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await connect(false);
  await tap(page, "Scan parcels");
  await beep(page, label(foreign));
  await verdict(page, "wrong", "Not your parcel");
  await beep(page, label(whole, 3), label(short, 2), label(whole, 1), label(whole, 1));
  await verdict(page, "repeat", "1 of 3");
  await page.getByLabel("Barcode", { exact: true }).fill(label(whole, 2).replace(/\d{4}/g, "$& "));
  await tap(page, "Enter the barcode");
  await verdict(page, "right", /Lucía Romero.*3º B2 of 3$/);

  await page.reload();
  await holdUp(page, label(filmed));
  await sees(page, "3 parcels are still to load");
  await tap(page, "Scan");
  await sees(page, "4 of 7 parcels loaded");
  await tap(page, "Camera");
  await verdict(page, "right", "Ana Ruiz");
  await sees(page, "Missing: parcel 1 of 2");
  await inspect(page, "scan-load");
  await tap(page, "Camera");
  await tap(page, "Finish with 2 missing");
  await tap(page, /Leave without them/);
  await tap(page, "Confirm");

  await tap(page, "Deliver");
  await tap(page, "Confirm delivery");
  await sees(page, "The sender needs a scan");
  await page.getByLabel("Received by").fill("Portero");
  await beep(page, label(filmed));
  await verdict(page, "wrong", "It is for Ana Ruiz");
  await beep(page, label(whole, 1), label(whole, 2), label(whole, 3));
  await verdict(page, "right", "3 of 3");
  await tap(page, "Confirm delivery");
  await connect(true);
  await sees(page, "Everything sent");
  const ends = await Promise.all([whole, filmed, short, absent].map(read));
  assert.deepEqual(ends.map(({ state, attention }) => [state, ...attention]), [["delivered"], ["picked_up"], ["picked_up", "parcel_missing"], ["failed"]]);
  assert.equal(ends[0].receiver_name, "Portero", "the hand scanner leaves nothing in the field that had the focus");
  assert.equal(await page.locator(".notices .notice").count(), 0, "nothing was refused");
});

test("a wrong PIN and then the right one; a signature and a failed attempt made offline arrive", async () => {
  const [guarded, signed, away] = [await newOrder("Lucía Romero", 1, { proof: ["pin"] }), await newOrder("Ana Ruiz", 1, { proof: ["signature", "name", "pin"] }), await newOrder("Berta Sanz")];
  const { page, connect } = await phoneOf(await driverWith("Rosa Marín", [guarded, signed, away], true), { locale: "es-ES", colorScheme: "dark" });
  const { page: recipient } = await open({ phone: true, locale: "es-ES" });
  const pinOf = async (/** @type {any} */ order) => (await recipient.goto(await recipientPath(order)), recipient.locator(".pin strong").innerText());
  const other = (/** @type {string} */ pin) => (pin === "0000" ? "0001" : "0000");
  const [signedPIN, pin] = [await pinOf(signed), await pinOf(guarded)];
  await inspect(recipient, "scan-recipient-pin");

  await tap(page, "Entregar");
  await page.getByLabel("PIN del destinatario").fill(other(pin));
  await tap(page, "Confirmar entrega");
  await sees(page, "PIN incorrecto.");
  await sees(page, "Quedan 4 intentos");
  await page.getByLabel("PIN del destinatario").fill(pin);
  await tap(page, "Confirmar entrega");
  await eventually("it is delivered", async () => (await read(guarded)).state === "delivered");
  assert.deepEqual((await read(guarded)).attention, []);

  await connect(false);
  await tap(page, "Entregar");
  await sees(page, "el PIN se comprobará después");
  await page.getByLabel("PIN del destinatario").fill(other(signedPIN));
  await page.getByLabel("Recibido por").fill("Ana Ruiz");
  await tap(page, "Confirmar entrega");
  await sees(page, "El remitente necesita una firma");
  const pad = page.getByRole("img", { name: "Firma aquí" });
  await pad.scrollIntoViewIfNeeded();
  const box = (await pad.boundingBox()) ?? assert.fail("no pad");
  for (const [i, [x, y]] of [[0.1, 0.7], [0.3, 0.2], [0.5, 0.7], [0.9, 0.4]].entries()) {
    await page.mouse.move(box.x + x * box.width, box.y + y * box.height);
    if (i === 0) await page.mouse.down();
  }
  await page.mouse.up();
  await inspect(page, "scan-proof");
  await tap(page, "Confirmar entrega");
  await tap(page, "Incidencia");
  await page.getByLabel("Ausente").check();
  await page.getByLabel("Intentarlo otro día").check();
  await page.getByLabel("Día del próximo intento").fill(DAY);
  await tap(page, "Registrar incidencia");
  await sees(page, "Nuevo intento el");

  await connect(true);
  await sees(page, "Todo enviado");
  await sees(page, /El PIN de .* era incorrecto/);
  const { items } = await api("GET", `/orders/${signed.id}/events`);
  assert.deepEqual(items.find((/** @type {any} */ { type }) => type === "order.delivered").data.signature, [[100, 350, 300, 100, 500, 350, 900, 200]]);
  assert.deepEqual([(await read(signed)).attention, (await read(away)).next_attempt_on], [["pin_mismatch"], DAY]);
  await recipient.goto(await recipientPath(away));
  assert.match(await recipient.locator(".window").innerText(), new RegExp(`Próximo intento\\s+\\S+ ${Number(DAY.slice(8))}/${Number(DAY.slice(5, 7))}$`));
});

test("the depot scans in and loads, and loses no scan to a lost signal", async () => {
  const [whole, short, back, taken] = [await newOrder("Lucía Romero", 3), await newOrder(HOSTILE, 2), await newOrder("Berta Sanz"), await newOrder("Ana Ruiz")];
  const [driver] = [await driverWith("Pablo Cano", [back], true), await driverWith("Irene Mora", [taken])];
  await api("POST", `/orders/${back.id}/fail`, { reason: "refused" });
  await api("POST", `/orders/${back.id}/follow-up`, { return: true });
  const { page, connect, allow } = await open({ signIn: true });
  allow(/status of 409/);
  await page.goto("/console/scan");
  await sees(page, "Scan a label");
  await beep(page, label(back));
  await verdict(page, "aside", "Goes back to the sender");

  await connect(false, false);
  await beep(page, label(whole, 3), label(short, 1), label(whole, 1), label(whole, 2));
  await sees(page, "4 scans are kept");
  await connect(true, false);
  await verdict(page, "right", /Lucía Romero.*3º B2 of 3$/);
  const { items } = await api("GET", `/orders/${whole.id}/events`);
  assert.deepEqual(items.flatMap((/** @type {any} */ { type, data }) => (type === "parcel.scanned" ? data.parcel : [])), [3, 1, 2]);

  await page.reload();
  await tap(page, "Load a van");
  await page.getByLabel("Driver", { exact: true }).selectOption(driver.id);
  await beep(page, label(whole, 1), label(whole, 2), label(whole, 3), label(taken));
  await verdict(page, "wrong", "It goes with Irene Mora");
  const rows = (/** @type {string} */ name) => page.getByRole("region", { name }).getByRole("listitem");
  assert.match(await rows("Still lacking a parcel").innerText(), /Missing: parcel 2 of 2/);
  assert.equal(await rows("Put aside").count(), 2);
  await inspect(page, "scan-depot");
  const loaded = await read(whole);
  assert.deepEqual([loaded.state, loaded.driver_id, (await read(back)).state], ["picked_up", driver.id, "pending"]);
});

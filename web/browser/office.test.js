import assert from "node:assert/strict";
import { test } from "node:test";
import { CENTRE, eventually, HOSTILE, inspect, OWNER, startCompany, townFile } from "./harness.js";

/** @import { Locator, Page } from "playwright-core" */

const company = await startCompany({ map: false });
const { api } = company;

/** @type {(within: Page | Locator, name: string) => Promise<void>} */
const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

/** @param {string} token */
const statusFor = async (token) => (await fetch(`${company.url}/v1/company`, { headers: { Authorization: `Bearer ${token}` } })).status;

const newOrder = () => api("POST", "/orders", { reference: HOSTILE, dispatch: "manual", pickup: CENTRE, dropoff: { ...CENTRE, address: HOSTILE } });

test("a driver is added, enrolled, replayed, corrected and revoked", async () => {
  const { page } = await company.open({ signIn: true });
  const dialog = page.getByRole("dialog");
  await page.goto("/console/drivers");
  await page.getByText("No drivers yet").waitFor();
  await press(page, "Add a driver");
  await page.getByLabel("Name", { exact: true }).fill(HOSTILE);
  await dialog.getByLabel("Vehicle").selectOption("bicycle");
  await inspect(page, "office-add-driver");
  await press(page, "Add and set up the phone");
  const link = await page.getByLabel("Link").inputValue();
  await inspect(page, "office-enrol");
  const { id, token, vehicle } = await api("POST", "/enrol", { code: new URL(link).hash.split(/[#=]/).pop() });
  assert.equal(vehicle, "bicycle");
  await press(page, "Done");
  await page.getByRole("searchbox").fill("van");
  await page.getByText("No driver matches").waitFor();
  await page.getByRole("searchbox").fill("IMG bícycle");
  await inspect(page, "office-drivers");

  await page.getByRole("link", { name: HOSTILE }).click();
  await page.getByText("No positions on this day").waitFor();
  await press(page, "Start the shift");
  await press(page, "Correct");
  const day = new Date(Date.now() - 2 * 86_400_000).toLocaleDateString("sv-SE", { timeZone: "Europe/Madrid" });
  await api("PATCH", "/settings", { shift_max_s: 604800 });
  await dialog.getByLabel("Start").fill(`${day}T09:00`);
  await dialog.getByLabel("Reason").fill(HOSTILE);
  await inspect(page, "office-correct-shift");
  await press(dialog, "Save");
  await page.getByRole("cell", { name: HOSTILE }).waitFor();
  const start = Date.parse((await api("GET", `/drivers/${id}/shifts`)).items[0].started_at);
  assert.equal(new Date(start).toLocaleTimeString("en-GB", { timeZone: "Europe/Madrid" }), "09:00:00");

  const positions = Array.from({ length: 21 }, (_, i) => ({ lat: CENTRE.lat + i * 0.0009, lon: CENTRE.lon, recorded_at: new Date(start + i * 60_000).toISOString() }));
  assert.equal((await api("POST", "/positions", { positions }, token)).accepted, 21);
  const order = await newOrder();
  await api("POST", `/orders/${order.id}/assign`, { driver_id: id });
  await press(page, "Replay");
  await page.getByText("2 km from 09:00 to 09:20").waitFor();
  const slider = page.getByRole("slider");
  await slider.fill("60");
  assert.equal(await slider.getAttribute("aria-valuetext"), "09:10");
  await press(page, "Play");
  await eventually("the replay moves", async () => Number(await slider.inputValue()) > 60);
  await slider.press("End");
  const gpx = await page.request.get((await page.getByRole("link", { name: "Download GPX" }).getAttribute("href")) ?? "");
  assert.equal((await gpx.text()).match(/<trkpt/g)?.length, 21);

  await press(page, "Edit");
  await page.getByLabel("Orders at once").fill("5");
  await press(dialog, "Save");
  await page.getByText("1 of 5").waitFor();
  assert.equal(await page.getByRole("link", { name: HOSTILE }).getAttribute("href"), `/console/orders/${order.id}`);
  await inspect(page, "office-driver");

  await press(page, "Set one up");
  await press(page, "OwnTracks");
  assert.match(await dialog.getByLabel("Link").inputValue(), /\/track\/owntracks\/rk_/);
  await inspect(page, "office-tracker");
  await page.keyboard.press("Escape");
  await press(page, "Revoke");
  await press(dialog, "Revoke");
  await page.getByText("The phones have been revoked").waitFor();
  assert.equal(await statusFor(token), 401);
  await press(page, "End the shift");
  await press(dialog, "End the shift");
  await page.getByText("Off shift").waitFor();
});

test("the photo queue pauses, and shows a failure that can be retried", async () => {
  const { page } = await company.open({ signIn: true, phone: true, colorScheme: "dark" });
  await page.goto("/console/photos");
  await press(page, "Pause");
  await page.getByText("The queue is paused").waitFor();
  await page.getByRole("button", { name: /worker/ }).click();
  await page.getByLabel("Photos processed at once").fill("3");
  await press(page, "Save");
  await page.getByRole("button", { name: "3 workers" }).waitFor();

  // A JPEG whose header is whole and whose picture is cut off.
  const jpeg = await page.screenshot({ type: "jpeg" });
  const photo = await api("POST", `/orders/${(await newOrder()).id}/photos`, new Blob([new Uint8Array(jpeg.subarray(0, 1500))]));
  const { paused, workers, pending } = await api("GET", "/queues/photos");
  assert.deepEqual({ paused, workers, pending }, { paused: true, workers: 3, pending: 1 });
  await press(page, "Resume");
  await page.getByRole("link", { name: HOSTILE }).waitFor();
  await press(page, "24 hours");
  assert.match((await page.getByRole("slider").getAttribute("aria-valuetext")) ?? "", /Arrived 1 /);
  await inspect(page, "office-photos");

  await press(page, "Pause");
  await page.getByText("The queue is paused").waitFor();
  await press(page, "Try again");
  await page.getByText("No photo has failed").waitFor();
  assert.equal((await api("GET", `/photos/${photo.id}`)).state, "pending");
});

test("settings are changed in human units, and a key is made and revoked", async () => {
  const { page } = await company.open({ signIn: true });
  const dialog = page.getByRole("dialog");
  const saved = (/** @type {string} */ name, /** @type {unknown} */ value) => eventually(`${name} is saved`, async () => (await api("GET", "/settings"))[name] === value);
  await page.goto("/console/settings");
  await page.getByLabel("Company name").fill(HOSTILE);
  await page.keyboard.press("Enter");
  await saved("company_name", HOSTILE);
  await inspect(page, "office-company");

  await page.getByRole("link", { name: "Dispatch" }).click();
  await page.getByLabel("Farthest driver").fill("7.5");
  await api("PATCH", "/settings", { offer_ttl_s: 41 });
  await page.keyboard.press("Enter");
  await saved("offer_radius_m", 7500);
  await saved("offer_ttl_s", 41);
  await inspect(page, "office-dispatch");
  const fields = () => page.locator("main input").evaluateAll((inputs) => inputs.map((input) => input.getAttribute("name")));
  const reachable = [...(await fields()), "company_name", "timezone", "country", "currency", "tile_url", "tile_attribution"];

  await page.getByRole("link", { name: "Prices" }).click();
  await page.getByLabel("Base price").fill("four");
  await page.keyboard.press("Enter");
  await page.getByText("Write an amount such as 12.50").waitFor();
  await page.getByLabel("Base price").fill("4,5");
  await page.getByLabel("Distance included").fill("2.5");
  await page.keyboard.press("Enter");
  await saved("price_base", 450);
  await saved("price_included_m", 2500);
  await inspect(page, "office-prices");
  reachable.push(...(await fields()));

  await page.getByRole("link", { name: "Privacy" }).click();
  await page.getByLabel("Keep photos for").fill("365");
  await page.getByLabel("Ask for a photo").uncheck();
  reachable.push(...(await fields()));
  await press(page, "Save");
  await press(dialog, "Save and delete");
  await saved("photo_retention_days", 365);
  await saved("photo_expected", false);
  await inspect(page, "office-privacy");
  await page.getByRole("link", { name: "Webhooks" }).click();
  await page.getByLabel("Allow private addresses").waitFor();
  reachable.push(...(await fields()));
  assert.deepEqual(Object.keys(await api("GET", "/settings")).filter((name) => !reachable.includes(name)), [], "every setting has a field");

  const order = await newOrder();
  await api("PATCH", `/orders/${order.id}`, { version: order.version, dropoff: { address: HOSTILE, lat: 37.39, lon: -5.99 } });
  await page.getByRole("link", { name: "Address book" }).click();
  await page.getByRole("cell", { name: HOSTILE }).waitFor();
  await inspect(page, "office-addresses");
  await press(page, "Forget");
  await press(dialog, "Forget");
  await page.getByText("No corrected pins yet").waitFor();
  assert.deepEqual((await api("GET", "/addresses")).items, []);

  await page.getByRole("link", { name: "API keys" }).click();
  await press(page, "Create a key");
  await dialog.getByLabel("Name").fill(HOSTILE);
  await dialog.getByLabel("Merchant (optional)").fill(HOSTILE);
  await inspect(page, "office-new-key");
  await press(dialog, "Create");
  const key = await page.getByRole("textbox", { name: "Key", exact: true }).inputValue();
  assert.equal(await statusFor(key), 200);
  await press(page, "Done");
  await press(page.getByRole("row", { name: HOSTILE }), "Revoke");
  await press(dialog, "Revoke");
  await page.getByText("Revoked").waitFor();
  await inspect(page, "office-keys");
  assert.equal(await statusFor(key), 401);
});

test("a dispatcher is invited, changes their password, and has their session revoked", async () => {
  const { page } = await company.open({ signIn: true });
  const dialog = page.getByRole("dialog");
  await page.goto("/console/settings/staff");
  await press(page, "Invite someone");
  await dialog.getByLabel("Name").fill(HOSTILE);
  await dialog.getByLabel("Email").fill("ana@example.com");
  await page.keyboard.press("Enter");
  const link = await dialog.getByRole("textbox", { name: "Link" }).inputValue();
  await inspect(page, "office-invitation");
  await press(page, "Done");

  const ana = await company.open({ phone: true, locale: "es-ES" });
  ana.allow(/status of 422/);
  assert((await ana.page.request.post("/v1/password", { data: { token: new URL(link).hash.slice(1), password: OWNER.password } })).ok());
  await ana.page.goto("/console/settings/keys");
  await ana.page.getByText("Solo un administrador puede hacerlo.").waitFor();
  await ana.page.getByRole("button", { name: "Menú" }).click();
  await ana.page.getByRole("link", { name: "Cuenta" }).click();
  await ana.page.getByLabel("Contraseña actual").fill(HOSTILE);
  await ana.page.getByLabel("Contraseña nueva").fill(HOSTILE);
  await ana.page.keyboard.press("Enter");
  await ana.page.getByText("Esta no es tu contraseña actual.").waitFor();
  await inspect(ana.page, "office-account");
  await ana.page.getByLabel("Contraseña actual").fill(OWNER.password);
  await ana.page.keyboard.press("Enter");
  await ana.page.getByText("Contraseña cambiada").waitFor();

  const row = page.getByRole("row", { name: "ana@example.com" });
  await press(row, "Sessions");
  await press(dialog, "Revoke");
  await page.getByText("Not signed in anywhere.").waitFor();
  assert.equal((await ana.page.request.get("/v1/company")).status(), 401);
  await page.keyboard.press("Escape");
  await press(row, "Edit");
  await dialog.getByLabel("Disabled").check();
  await press(dialog, "Save");
  await row.getByText("Disabled").waitFor();
  await inspect(page, "office-staff");

  await page.getByRole("link", { name: "Account" }).click();
  await press(page, "Sign out");
  await page.getByRole("button", { name: "Sign in" }).waitFor();
});

test("the API's docs show every operation, with an example that works", async () => {
  const { page } = await company.open({ signIn: true, locale: "vi-VN" });
  await page.goto("/console/docs#create-order");
  const command = await page.locator("#create-order pre").innerText();
  await api("POST", "/orders", JSON.parse(/-d '(.*)'/s.exec(command)?.[1] ?? ""));
  await page.getByRole("searchbox").fill("post create order");
  await page.locator("#create-order summary", { hasText: "pickup" }).first().click();
  await page.getByText("such as a door code").waitFor();
  await inspect(page, "office-docs");

  const { paths } = await (await page.request.get("/openapi.json")).json();
  await page.locator(".office-operation").evaluateAll((all) => all.forEach((operation) => operation.setAttribute("open", "")));
  await eventually("each has its example", async () => (await page.locator("pre").count()) === Object.values(paths).flatMap(Object.keys).length);
});

test("a map is uploaded, after a file that is no map", async () => {
  const { page, allow } = await company.open({ signIn: true });
  allow(/status of 422/);
  await page.goto("/console/settings/map");
  await page.getByText("Or use a tile service").click();
  await page.getByLabel("Tile URL").fill(`${company.url}/no-placeholders.png`);
  await page.getByLabel("Attribution").fill(HOSTILE);
  await press(page, "Use these tiles");
  await page.getByText("Give a URL such as").waitFor();

  const file = page.getByLabel("Choose or drop a map file");
  await file.setInputFiles({ name: `${HOSTILE}.osm`, mimeType: "text/xml", buffer: Buffer.from("<html></html>") });
  await page.getByLabel("Cut to your city").fill(HOSTILE);
  await press(page, "Import the map");
  await page.getByText("Write four numbers").waitFor();
  await page.getByLabel("Cut to your city").fill("-6.1, 37.3, -5.9, 37.5");
  await press(page, "Import the map");
  await page.getByText("The last import failed").waitFor();
  await inspect(page, "office-map-failed");

  await file.setInputFiles(townFile);
  await press(page, "Import the map");
  await page.getByRole("heading", { name: "The map in use" }).waitFor();
  assert((await api("GET", "/map")).addresses > 0);
  await inspect(page, "office-map");

  await page.getByText("Or use a tile service").click();
  await page.getByLabel("Tile URL").fill(`${company.url}/{z}/{x}/{y}.png`);
  await page.getByLabel("Attribution").fill(HOSTILE);
  await press(page, "Use these tiles");
  await page.getByRole("button", { name: "Stop using them" }).waitFor();
  assert.equal((await api("GET", "/settings")).tile_attribution, HOSTILE);

  // The town imports too fast to be caught under way.
  const job = { id: "slow", state: "pending", progress: { stage: "building", share: 0.7 } };
  await page.route("**/v1/map/imports", (route) => route.fulfill({ json: { items: [job] } }));
  await page.route("**/v1/map/imports/slow", (route) => route.fulfill({ json: job }));
  await press(page, "Stop using them");
  await page.getByText("70%").waitFor();
  await inspect(page, "office-map-importing");
  assert.equal((await api("GET", "/settings")).tile_url, "");
});

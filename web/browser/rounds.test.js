import assert from "node:assert/strict";
import { test } from "node:test";
import { CENTRE, eventually, HOSTILE, inspect, startCompany } from "./harness.js";

/** @import { Page } from "playwright-core" */

const { api, open } = await startCompany({ map: false, morning: true });
const DEPOT = { ...CENTRE, address: "Calle Arjona 4" };
await api("PATCH", "/settings", { company_name: "Mensajeros del Sur", depot: DEPOT });
const ana = await api("POST", "/drivers", { name: "Ana Ruiz", vehicle: "van", on_shift: true });
const luis = await api("POST", "/drivers", { name: "Luis Vega", vehicle: "van", on_shift: true });

const inMinutes = (/** @type {number} */ minutes) => new Date(Date.now() + minutes * 60_000).toISOString();
/** @type {(page: Page, name: string | RegExp) => import("playwright-core").Locator} */
const button = (page, name) => page.getByRole("button", { name, exact: true });
/** @type {(page: Page, text: string | RegExp) => Promise<void>} */
const sees = (page, text) => page.getByText(text).first().waitFor();
const planOn = (/** @type {Page} */ page) => api("GET", `/plans/${page.url().split("/").at(-1)}`);
const dropoffs = (/** @type {{stops: any[]}} */ { stops }) => stops.filter(({ kind }) => kind === "dropoff").map(({ order_id: id }) => id);

/**
 * An order from the depot, to a door on a ring round it.
 * @param {number} n
 * @param {object} [door]
 * @param {object} [more]
 */
function newOrder(n, door, more) {
  const dropoff = { lat: CENTRE.lat + 0.006 * Math.sin(n / 2.3), lon: CENTRE.lon + 0.008 * Math.cos(n / 2.3), address: `Calle Sol ${n}`, name: `Vecina ${n}`, ...door };
  return api("POST", "/orders", { reference: `P-${n}`, dispatch: "manual", weight_g: 1500, pickup: DEPOT, dropoff, ...more });
}

/** @param {{id: string}} driver */
async function phoneOf({ id }) {
  const { page } = await open({ phone: true, permissions: ["geolocation"], geolocation: { latitude: CENTRE.lat, longitude: CENTRE.lon, accuracy: 8 } });
  await page.goto(`/driver/#code=${(await api("POST", `/drivers/${id}/enrolment`)).code}`);
  await page.locator(".bar button").first().waitFor();
  return page;
}

test("the morning is planned, adjusted by hand, published and printed, and the driver's page follows", async () => {
  // Whoever serves the slow door first is late at the urgent one.
  const urgent = await newOrder(0, { before: inMinutes(90), phone: "+34600111222", notes: HOSTILE }, { cash_due: 1250 });
  const slow = await newOrder(1, { extra_time_s: 7200 });
  const [moved] = await Promise.all(Array.from({ length: 10 }, (_, i) => newOrder(i + 2)));
  await newOrder(12, {}, { reference: "PIANO", weight_g: 400_000 });

  const { page } = await open({ signIn: true });
  await page.goto("/console/rounds");
  await sees(page, "13 orders wait for a round");
  for (const { name } of [ana, luis]) {
    await page.getByLabel(`Most parcels for ${name}`).fill("8");
    await page.getByLabel(`Most kilograms for ${name}`).fill("100");
  }
  await page.getByLabel("Share the parcels evenly").check();
  await inspect(page, "rounds-start");
  await button(page, "Plan the rounds").click();
  await button(page, /^Unplanned/).click();
  assert.match(await page.locator(".plan-stops li").innerText(), /PIANO[^]*more than any of the vehicles can carry/);

  /** @type {any[]} */
  const rounds = (await planOn(page)).rounds;
  const [theirs, other] = dropoffs(rounds[0]).includes(urgent.id) ? rounds : rounds.toReversed();
  const card = (/** @type {{driver_id: string}} */ round) => page.locator(`.plan-rounds [data-round="${round.driver_id}"]`);
  const row = (/** @type {{id: string}} */ { id }) => page.locator(`.plan-stops .dropoff[data-order="${id}"]`);
  const listed = () => page.locator(".plan-stops .dropoff").evaluateAll((rows) => rows.map((one) => one.getAttribute("data-order")));

  // The slow door leaves the plan, goes to the other round, and from there to just ahead of the urgent one.
  await card(dropoffs(theirs).includes(slow.id) ? theirs : other).click();
  await button(page, "Move P-1 to another round").click();
  await page.getByRole("dialog").getByLabel("Round").selectOption("Unplanned");
  await button(page, "Move").click();
  await button(page, /^Unplanned\s*2 orders/).click();
  await sees(page, "It was taken out by hand.");
  await page.locator(`.plan-stops [data-order="${slow.id}"]`).dragTo(card(other));
  await sees(page, `P-1 is now with ${other.name}`);
  await card(theirs).click();
  const timeBefore = await row(urgent).locator("time").innerText();
  assert.equal(await page.locator(".plan .badge.bad", { hasText: "late" }).count(), 0);

  await card(other).click();
  await row(slow).hover();
  await page.mouse.down();
  await card(theirs).hover();
  await card(theirs).hover({ position: { x: 40, y: 20 } });
  for (const y of [8, 6]) await row(urgent).hover({ position: { x: 60, y } }); // once the round has opened
  await page.mouse.up();
  await row(urgent).getByText(/late$/).waitFor();
  assert.notEqual(await row(urgent).locator("time").innerText(), timeBefore);
  assert.match(await card(theirs).innerText(), /1 late/);
  const order = await listed();
  assert.equal(order[order.indexOf(slow.id) + 1], urgent.id);
  await inspect(page, "rounds-draft");

  await button(page, "Move P-0 up").press("Enter");
  await row(urgent).getByText(/late$/).waitFor({ state: "detached" });
  assert.equal(await page.locator(":focus").getAttribute("aria-label"), "Move P-0 up");
  const planned = (await listed()).filter((id) => id !== moved.id);

  const phone = await phoneOf({ id: theirs.driver_id });
  await api("PATCH", `/orders/${moved.id}`, { version: moved.version, dropoff: { lat: CENTRE.lat, lon: CENTRE.lon + 0.002 } });
  await button(page, "Publish").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("will be left out: P-2").waitFor();
  await inspect(page, "rounds-publish");
  await dialog.getByRole("button", { name: "Publish" }).click();
  await sees(page, "and left out: P-2");
  assert.equal((await api("GET", `/orders/${moved.id}`)).state, "pending");
  assert.deepEqual(dropoffs(await api("GET", `/drivers/${theirs.driver_id}/agenda`)), planned);

  await sees(phone, `The office has given you ${planned.length} orders.`);
  const { details } = await planOn(page);
  const addresses = planned.map((id) => details[String(id)].dropoff.address);
  assert.deepEqual(await phone.locator(".stop.dropoff strong").allInnerTexts(), addresses);
  await inspect(phone, "rounds-driver");

  await page.getByRole("link", { name: "Run sheets" }).click();
  const sheet = page.getByRole("region", { name: theirs.name });
  await sheet.waitFor();
  await page.emulateMedia({ media: "print" });
  assert.deepEqual((await sheet.innerText()).match(/Calle Sol \d+/g), addresses);
  const line = await sheet.getByRole("row", { name: "P-0" }).innerText();
  for (const part of ["by ", "Vecina 0", "+34600111222", HOSTILE, "€12.50"]) assert(line.includes(part), `${part} in ${line}`);
  assert.equal((await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g)?.length, 2);
  await inspect(page, "rounds-sheets");

  // The order that was left out is put into a running round, from its own page.
  await page.emulateMedia({ media: "screen" });
  await page.goto(`/console/orders/${moved.id}`);
  await button(page, "Add to a round").click();
  await button(page, "Find the best place").click();
  await button(page, "Publish").click();
  await dialog.getByRole("button", { name: "Publish" }).click();
  await sees(page, "The rounds have been assigned");
  assert.equal((await api("GET", `/orders/${moved.id}`)).state, "accepted");
  assert.deepEqual(dropoffs(await api("GET", `/drivers/${theirs.driver_id}/agenda`)).filter((id) => id !== moved.id), planned);
});

test("a round is offered whole, and after a breakdown a colleague collects from the vehicle", async () => {
  const [eva, ivan] = await Promise.all(["Eva Gil", "Iván Soto"].map((name) => api("POST", "/drivers", { name, vehicle: "van", on_shift: true })));
  const orders = await Promise.all(Array.from({ length: 8 }, (_, i) => newOrder(20 + i)));
  const { id } = await api("POST", "/plans", { order_ids: orders.map((order) => order.id), drivers: [{ driver_id: eva.id }], break: { starts_at: inMinutes(20), ends_at: inMinutes(50) }, steps: 100 });
  const { version } = await eventually("the plan is a draft", () => api("GET", `/plans/${id}`).then((plan) => plan.state === "draft" && plan));
  await api("POST", `/plans/${id}/publish`, { version, offer: true });

  const { page: phone } = await open({ phone: true }); // which gives no position
  await phone.goto(`/driver/#code=${(await api("POST", `/drivers/${eva.id}/enrolment`)).code}`);
  assert.match(await phone.getByRole("dialog", { name: "A round for you" }).innerText(), /8 orders[^]*Calle Arjona 4[^]*8 drop-offs/);
  await inspect(phone, "rounds-offer");
  await button(phone, "Accept").click();
  await sees(phone, "7 more orders to collect here");
  await sees(phone, /^Break: /);
  for (const order of orders) await api("POST", `/orders/${order.id}/pickup`);

  const { page, allow } = await open({ signIn: true, phone: true, colorScheme: "dark" });
  allow(/status of 422/);
  await page.goto(`/console/drivers/${eva.id}`);
  await page.getByText("8 orders", { exact: true }).waitFor();
  await button(page, "Broken down").click();
  for (const { name } of [ana, luis]) await page.getByLabel(name).uncheck();
  await button(page, "Share out the stops").click();
  await sees(page, "Place the pin where the vehicle is.");
  await page.getByLabel("Coordinates").fill(`${CENTRE.lat + 0.003}, ${CENTRE.lon}`);
  await inspect(page, "rounds-rescue");
  await button(page, "Share out the stops").click();
  await sees(page, "Collect 8 orders from Eva Gil's vehicle");
  await inspect(page, "rounds-draft-phone");
  await button(page, "Publish").click();
  await page.getByRole("dialog").getByRole("button", { name: "Publish" }).click();
  await sees(phone, "The office has closed or handed over 8 orders.");

  const helper = await phoneOf(ivan);
  await helper.getByRole("heading", { name: "Eva Gil's vehicle" }).waitFor();
  await inspect(helper, "rounds-collect");
  await page.goto(`/console/orders/${orders[0].id}`);
  await sees(page, "Left in Eva Gil's vehicle, to be collected");
  await page.goto(`/console/sheets/${ivan.id}?of=driver`);
  await sees(page, "Collect 8 orders from Eva Gil's vehicle");
});

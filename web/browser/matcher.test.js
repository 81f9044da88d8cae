import assert from "node:assert/strict";
import { test } from "node:test";
import { CENTRE, eventually, HOSTILE, inspect, startCompany } from "./harness.js";

/** @import { Page } from "playwright-core" */

const { api, open } = await startCompany({ map: false });
await api("PATCH", "/settings", { company_name: "Mensajeros del Sur", offer_ttl_s: 330, offer_radius_m: 4200, position_max_age_s: 600, price_base: 350, price_large: 200 });

const near = (/** @type {number} */ north, /** @type {number} */ east) => ({ lat: CENTRE.lat + north / 111_000, lon: CENTRE.lon + east / 88_000 });
const SHOP = { ...near(130, 130), address: "Calle Feria 27", name: "Horno La Espiga" };
const DOOR = { ...near(-400, 300), address: "Calle Arjona 4", name: "Carmen Ruiz" };

/**
 * @param {string} name
 * @param {{lat: number, lon: number}} at
 * @param {string} [vehicle]
 */
async function hire(name, at, vehicle = "moped") {
  const driver = await api("POST", "/drivers", { name, vehicle, capacity: 3, on_shift: true });
  await api("POST", "/positions", { positions: [{ ...at, recorded_at: new Date().toISOString() }] }, driver.token);
  return driver;
}

/** @type {(reference: string, more?: object) => Promise<any>} */
const order = (reference, more) => api("POST", "/orders", { reference, pickup: SHOP, dropoff: DOOR, ...more });
/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
const row = (page, name) => page.locator(".opener").filter({ has: page.getByText(name, { exact: true }) });
/** @type {(page: Page, text: string | RegExp) => Promise<void>} */
const sees = (page, text) => page.getByText(text).first().waitFor();

test("the console says why orders wait, why a driver was chosen, and where drivers are short", async () => {
  const drivers = [await hire("Ana Soler", near(100, 100)), await hire("Luis Peña", near(-500, -500)), await hire(HOSTILE, near(600, -600), "bicycle")];
  const offered = await order("M-1", { vehicles: ["moped", "car"] });
  await eventually("it is offered", async () => (await api("GET", `/orders/${offered.id}`)).state === "offered");
  for (const name of ["V-1", "V-2", "V-3"]) await order(name, { vehicles: ["van"], pickup: { ...SHOP, ...near(-600, 700) } });
  await order("L-1", { pickup: { ...SHOP, after: new Date(Date.now() + 30 * 60_000) } });
  const pair = [await order("P-1", { dispatch: "manual" }), await order("P-2", { dispatch: "manual" })];
  await api("POST", "/offers", { driver_id: drivers[2].id, order_ids: pair.map(({ id }) => id) });

  const { page } = await open({ signIn: true });
  await page.goto("/console/");
  await row(page, "V-1").getByText("No suitable driver").waitFor();
  await row(page, "L-1").getByText(/Planned for .* offer at/).waitFor();
  await page.locator(".get-map").getByRole("button", { name: "Close" }).click();
  await page.getByRole("button", { name: "Show demand" }).click();
  await sees(page, "More orders than idle drivers");
  await row(page, "L-1").click();
  await sees(page, /is pencilled in, and need not leave yet\. It will be offered at about/);
  await sees(page, "Price €3.50");
  await inspect(page, "matcher-board");
  assert.equal(await page.evaluate(() => localStorage.getItem("board.heat")), "on");

  await row(page, "P-1").getByText("2 together").click();
  await sees(page, /Offered together with\s*P-2/);
  await page.getByRole("button", { name: "Why this driver?" }).click();
  await sees(page, "Staff chose this driver");
  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();

  await row(page, "M-1").click();
  await page.getByRole("button", { name: "Why this driver?" }).click();
  await sees(page, "Ana Soler had the best mix");
  await inspect(page, "matcher-why");
  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
  await page.getByRole("link", { name: "M-1" }).click();
  await page.getByText("Why?", { exact: true }).click();
  await page.getByRole("row").filter({ hasText: HOSTILE }).getByText("Wrong vehicle").waitFor();
  await sees(page, "Moped or car");

  await page.getByRole("link", { name: "How orders are offered" }).click();
  await sees(page, "within 4.2 km of the pickup");
  await sees(page, /has 5 mins? 30 secs? to answer/);
  await inspect(page, "matcher-rules");
  for (const { id } of drivers) await api("PUT", `/drivers/${id}/shift`, { on: false });
});

test("a new order is priced as it is typed, keeps that price, and is created even if its quote has run out", async () => {
  const { page, allow } = await open({ signIn: true });
  await page.goto("/console/orders");
  const type = async (/** @type {string} */ reference) => {
    await page.getByRole("button", { name: "New order" }).click();
    await page.getByLabel("Reference", { exact: true }).fill(reference);
    await page.getByLabel("Size").selectOption("large");
    await page.getByLabel("Vehicle").selectOption("Van only");
    for (const [i, { lat, lon }] of [SHOP, DOOR].entries()) await page.getByLabel("Coordinates").nth(i).fill(`${lat}, ${lon}`);
    await page.locator(".quote strong").waitFor();
  };
  const create = async (/** @type {string} */ reference) => {
    await page.getByRole("button", { name: "Create the order" }).click();
    return eventually("it is created", async () => (await api("GET", `/orders?reference=${reference}`)).items[0]);
  };
  await type("Q-1");
  await sees(page, "€5.50");
  await inspect(page, "matcher-quote");
  await api("PATCH", "/settings", { price_base: 900, quote_ttl_s: 1 });
  const quoted = await create("Q-1");
  assert.deepEqual([quoted.price, quoted.size, quoted.vehicles], [550, "large", ["van"]]);

  await page.goto(`/console/orders/${quoted.id}`);
  await sees(page, "€5.50");
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Vehicle").selectOption("Any");
  await page.getByRole("button", { name: "Save" }).click();
  await sees(page, "was Van");
  assert.equal((await api("GET", `/orders/${quoted.id}`)).vehicles?.length ?? 0, 0);
  await api("POST", `/orders/${quoted.id}/cancel`, {});

  await page.getByRole("link", { name: "Orders", exact: true }).click();
  const answer = page.waitForResponse("**/v1/quotes");
  await type("Q-2");
  const expiry = Date.parse((await (await answer).json()).expires_at);
  await eventually("the quote runs out", () => Date.now() > expiry);
  allow(/status of 409/);
  assert.equal((await create("Q-2")).price, 1100);
});

test("a driver is advised where it is busier, reads the rules, and sees a bundle as one pickup", async () => {
  const at = near(900, -900);
  const driver = await hire("Lucía Romero", at, "bicycle");
  for (const name of ["H-1", "H-2", "H-3"]) await order(name, { vehicles: ["van"] });
  await eventually("there is a hint", async () => (await api("GET", `/drivers/${driver.id}/hint`)).hint);
  const { code } = await api("POST", `/drivers/${driver.id}/enrolment`);
  const { page } = await open({ phone: true, locale: "es-ES", colorScheme: "dark", permissions: ["geolocation"], geolocation: { latitude: at.lat, longitude: at.lon, accuracy: 8 } });
  await page.goto(`/driver/#code=${code}`, { waitUntil: "commit" });
  assert.match((await page.getByRole("link", { name: "Cómo llegar" }).getAttribute("href")) ?? "", /destination=37\.\d+,-5\.\d+/);
  await inspect(page, "matcher-hint");

  await page.getByRole("button", { name: "Menú" }).click();
  await page.getByRole("button", { name: "Cómo se ofrecen los pedidos" }).click();
  await sees(page, "Está a 4,2 km o menos");
  await page.getByRole("table").scrollIntoViewIfNeeded();
  await inspect(page, "matcher-driver-rules");

  const bundle = await Promise.all([1, 2, 3].map((n) => order(`B-${n}`, { dispatch: "manual", dropoff: { ...near(-400, 200 * n), address: `Calle Arjona ${n}` } })));
  await api("POST", "/offers", { driver_id: driver.id, order_ids: bundle.map(({ id }) => id) });
  await sees(page, "Recogida · 3 pedidos");
  assert.equal(await page.locator(".route li").count(), 4);
  await inspect(page, "matcher-bundle");
});

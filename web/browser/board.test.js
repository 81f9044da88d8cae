import assert from "node:assert/strict";
import { test } from "node:test";
import { CENTRE, eventually, HOSTILE, inspect, startCompany } from "./harness.js";

/** @import { Page } from "playwright-core" */

const company = await startCompany();
const { api } = company;
const near = (/** @type {number} */ north, /** @type {number} */ east) => ({ lat: CENTRE.lat + north / 111_000, lon: CENTRE.lon + east / 88_000 });
const houseAt = async (/** @type {{lat: number, lon: number}} */ { lat, lon }) => (await api("GET", `/geocode/reverse?lat=${lat}&lon=${lon}`)).items[0];
const [shop, door] = [await houseAt(near(130, 130)), await houseAt(near(-400, 300))];

/**
 * @param {string} name
 * @param {number} capacity
 */
async function hire(name, capacity) {
  const driver = await api("POST", "/drivers", { name, capacity, on_shift: true });
  await api("POST", "/positions", { positions: [{ ...near(capacity * 20, -100), heading: 60, recorded_at: new Date().toISOString() }] }, driver.token);
  return driver;
}

/**
 * @param {string} reference
 * @param {object} [more]
 */
const order = (reference, more) => api("POST", "/orders", { reference, dispatch: "manual", pickup: { address: shop.label, name: "Horno La Espiga" }, dropoff: { address: door.label, name: "Carmen Ruiz" }, ...more });

/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
const row = (page, name) => page.locator(".opener:visible").filter({ has: page.getByText(name, { exact: true }) });

/** @type {(page: Page, list: string, name: string) => Promise<void>} */
async function isListed(page, list, name) {
  await page.getByRole("region", { name: list, exact: true }).getByText(name, { exact: true }).waitFor();
  assert.equal(await row(page, name).count(), 1, `${name} is in one list`);
}

test("an order is typed with the keyboard, its doubtful address is pinned, and the pin is remembered", async () => {
  const { page } = await company.open({ signIn: true });
  await page.goto("/console/");
  await page.getByText("No open orders").waitFor();
  await inspect(page, "board-empty");
  await page.keyboard.press("n");
  const [pickup, dropoff] = ["Pickup", "Drop-off"].map((name) => page.getByRole("group", { name }));
  await page.keyboard.type(shop.label.split(",")[0].toLowerCase());
  await pickup.getByRole("option").first().waitFor();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  const unknown = door.label.replace(/\d+.*/, "999, 2º B");
  await dropoff.getByLabel("Address", { exact: true }).fill(unknown);
  await dropoff.getByText("street only").first().waitFor();
  await inspect(page, "order-form");
  await page.getByLabel("Reference").fill("K-1");
  await page.getByLabel("Cash to collect").fill("12,5,0");
  await page.keyboard.press("Enter");
  await page.getByText("Write an amount such as 12.50.").waitFor();
  await page.getByLabel("Cash to collect").fill("12,50");
  await page.getByLabel("Offer it to drivers automatically").uncheck();
  await pickup.getByText("Times and notes").click();
  await pickup.getByLabel("Ready at").fill("2031-07-01T14:30");
  await page.keyboard.press("Enter");
  await isListed(page, "Needs a person", "K-1");

  await row(page, "K-1").click();
  await page.getByRole("button", { name: "Place the pin" }).click();
  await dropoff.locator(".marker").waitFor({ state: "attached" });
  await dropoff.locator("canvas").click();
  const clicked = await dropoff.getByLabel("Coordinates").inputValue();
  await dropoff.locator(".marker").dragTo(dropoff.locator("canvas"), { targetPosition: { x: 60, y: 60 }, steps: 3 });
  const dragged = await dropoff.getByLabel("Coordinates").inputValue();
  assert.notEqual(dragged, clicked);
  await page.getByRole("button", { name: "Save" }).click();
  await isListed(page, "Waiting", "K-1");

  const [saved] = (await api("GET", "/orders?reference=K-1")).items;
  assert.deepEqual([saved.cash_due, saved.pickup.after, saved.pickup.located_by, saved.dropoff.address], [1250, "2031-07-01T12:30:00.000Z", "map", unknown]);
  const next = await order("K-2", { dropoff: { address: unknown } });
  assert.equal(`${next.dropoff.lat}, ${next.dropoff.lon}`, dragged);

  await isListed(page, "Waiting", "K-2");
  await page.getByRole("button", { name: "New order" }).click();
  await pickup.getByLabel("Coordinates").fill("37.39, −5.99");
  await pickup.getByLabel("Address", { exact: true }).fill(door.label);
  await eventually("another address takes the pin with it", async () => (await pickup.getByLabel("Coordinates").inputValue()) === `${door.lat}, ${door.lon}`);
  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
  await page.getByLabel("Select all: Waiting").check();
  await page.getByRole("button", { name: "Cancel orders" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Cancel 2 orders" }).click();
  await isListed(page, "Finished", "K-2");
});

test("two dispatchers reassign while one is reconnecting, and each order is in one list on both screens and one agenda", async () => {
  const [ana, luis] = [await hire("Ana Soler", 5), await hire("Luis Peña", 1)];
  const orders = [await order("R-1"), await order("R-2"), await order("R-3")];
  const [first, second] = [await company.open({ signIn: true }), await company.open({ signIn: true, locale: "es-ES", colorScheme: "dark" })];
  for (const { page } of [first, second]) await page.goto("/console/");
  await isListed(second.page, "En espera", "R-3");

  await second.page.locator(".legend").waitFor();
  await second.connect(false, false);
  await second.page.getByText("Reconectando…").waitFor();
  for (const name of ["R-2", "R-1"]) await first.page.getByLabel(`Select ${name}`).check();
  await first.page.getByRole("button", { name: "Assign", exact: true }).click();
  await first.page.getByLabel("Find a driver").fill("pena");
  await first.page.getByText("This takes Luis Peña past their capacity").waitFor();
  await inspect(first.page, "assign");
  await first.page.keyboard.press("Enter");
  await isListed(first.page, "To collect", "R-1");
  await api("POST", `/orders/${orders[1].id}/pickup`, {}, luis.token);
  await api("POST", "/offers", { driver_id: ana.id, order_ids: [orders[2].id], ttl_s: 300 });

  await second.connect(true, false);
  await isListed(second.page, "En camino", "R-2");
  const left = async () => Number(/(\d+) s/.exec(await row(second.page, "R-3").innerText())?.[1]);
  const seconds = await left();
  await eventually("the offer counts down", async () => (await left()) < seconds);
  await second.page.getByRole("button", { name: "Repartidores" }).click();
  await row(second.page, "Luis Peña").click();
  await inspect(second.page, "board-drivers");
  await second.page.getByRole("button", { name: "Traspasar todos los pedidos" }).click();
  await second.page.getByRole("radio", { name: "Ana Soler" }).check();
  await second.page.getByRole("dialog").getByRole("button", { name: "Asignar" }).click();
  await second.page.getByRole("button", { name: /^Pedidos/ }).click();

  for (const { page } of [first, second]) for (const name of ["R-1", "R-2", "R-3"]) await row(page, name).getByText("Ana Soler").waitFor();
  const stopsOf = async (/** @type {string} */ token) => (await api("GET", "/drivers/me/agenda", undefined, token)).stops.map((/** @type {any} */ stop) => stop.order_id);
  assert.deepEqual([await stopsOf(luis.token), await stopsOf(ana.token)], [[], [orders[1].id, orders[0].id, orders[0].id]]);
  await row(first.page, "R-2").click();
  await inspect(first.page, "board");
});

test("hostile text stays text on the board, in the search, on the order's page and for the recipient", async () => {
  await api("PATCH", "/settings", { company_name: HOSTILE });
  const driver = await hire(HOSTILE.replaceAll(" ", "/"), 2);
  const place = { name: HOSTILE, address: HOSTILE, phone: HOSTILE.slice(0, 40), notes: HOSTILE };
  const { id, tracking_url: link } = await order(HOSTILE, { cash_due: 2350, pickup: { ...place, ...near(0, 0) }, dropoff: { ...place, ...near(300, 300) } });
  await api("POST", `/orders/${id}/assign`, { driver_id: driver.id });
  await api("POST", `/orders/${id}/pickup`, {}, driver.token);
  await api("POST", `/orders/${id}/fail`, { reason: HOSTILE, note: HOSTILE }, driver.token);

  const { page } = await company.open({ signIn: true, phone: true, locale: "vi-VN" });
  await page.goto("/console/");
  await page.getByLabel("Tìm trên bảng").fill("ONERROR");
  await isListed(page, "Cần xử lý", HOSTILE);
  assert.equal(await page.locator(".opener:visible").count(), 1);
  await inspect(page, "board-phone");
  await row(page, HOSTILE).click();
  await page.getByRole("button", { name: "Thêm", exact: true }).click();
  await inspect(page, "board-phone-detail");
  await page.getByRole("button", { name: "Đánh dấu đã giao" }).click();
  await page.getByLabel("Tiền đã thu").fill("20");
  await page.getByLabel("Người nhận hàng").fill(HOSTILE);
  await page.keyboard.press("Enter");
  await page.getByText("Số tiền đã thu không khớp").waitFor();
  await page.locator("dialog").waitFor({ state: "detached" });
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Tìm cả đơn cũ" }).click();
  await page.getByRole("link", { name: HOSTILE }).waitFor();
  await inspect(page, "orders-phone");
  await page.getByRole("link", { name: HOSTILE }).click();
  await page.getByRole("button", { name: "Đã xử lý" }).click();
  await page.getByText("bởi Marta Gil").nth(1).waitFor();
  await inspect(page, "order-phone");
  await page.goto(link);
  await page.getByRole("heading", { name: "Đã giao hàng" }).waitFor();
  await inspect(page, "recipient-hostile");
});

test("the recipient's page reads without JavaScript, and a wrong link says so", async () => {
  const driver = await hire("Lucía Romero", 3);
  const { id, tracking_url: link } = await order("J-1", { cash_due: 123450 });
  await api("POST", `/orders/${id}/assign`, { driver_id: driver.id });
  const { page, allow } = await company.open({ javaScriptEnabled: false, locale: "es-ES", phone: true });
  await page.goto(link);
  const text = await page.locator("body").innerText();
  assert.match(text, /Lucía va a recoger tu pedido.*\d\d:\d\d – .*1\.234,50\s€/s);
  assert.doesNotMatch(text, /Romero|Carmen/);
  await page.getByRole("link", { name: "English" }).click();
  await page.getByText("Lucía will collect your order").waitFor();
  allow(/status of 404/);
  await page.goto("/t/wrong");
  await page.getByText("Este enlace ha caducado").waitFor();
});

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { CENTRE, eventually, HOSTILE, inspect, startCompany } from "./harness.js";

/** @import { Locator, Page } from "playwright-core" */

const { api, open } = await startCompany({ map: false, morning: true });
await api("PATCH", "/settings", { company_name: "Mensajeros del Sur", photo_expected: false, depot: { ...CENTRE, address: "Calle Arjona 4" } });
const shop = await api("POST", "/merchants", { name: "Farmacia Sol" });
const door = { lat: CENTRE.lat + 0.004, lon: CENTRE.lon, address: "Calle Feria 12", name: "Carmen Ruiz" };

/** @type {(reference: string, more?: object) => Promise<any>} */
const newOrder = (reference, more) => api("POST", "/orders", { reference, merchant_id: shop.id, dispatch: "manual", pickup: CENTRE, dropoff: door, ...more });
/** @type {(within: Page | Locator, name: string) => Promise<void>} */
const press = (within, name) => within.getByRole("button", { name, exact: true }).click();
/** @type {(within: Page | Locator, text: string | RegExp) => Promise<void>} */
const sees = (within, text) => within.getByText(text).first().waitFor();
/** @type {(page: Page, table: string, text: string) => Locator} */
const row = (page, table, text) => page.getByRole("region", { name: table }).getByRole("row").filter({ hasText: text });

/** @type {(page: Page, verb: string) => Promise<void>} */
async function confirm(page, verb) {
  await press(page.getByRole("dialog"), verb);
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

test("23.50 is due and 20.00 is handed over: the shortfall reaches the close, and the merchant is paid what was collected", async () => {
  const driver = await api("POST", "/drivers", { name: "Luis Vega", capacity: 9, on_shift: true });
  const [paid, kept] = [await newOrder("A-1", { cash_due: 2350 }), await newOrder("A-2", { parcels: 2, dropoff: { ...door, name: HOSTILE } })];
  for (const { id } of [paid, kept]) await api("POST", `/orders/${id}/assign`, { driver_id: driver.id }).then(() => api("POST", `/orders/${id}/pickup`));
  await api("POST", `/orders/${kept.id}/fail`, { reason: "nobody_home" });

  const phone = await open({ phone: true, serviceWorkers: "block", permissions: ["geolocation"], geolocation: { latitude: CENTRE.lat, longitude: CENTRE.lon } });
  const tap = (/** @type {string} */ name) => phone.page.waitForFunction(() => !document.querySelector("[aria-disabled]")).then(() => press(phone.page, name));
  const held = phone.page.locator(".held-cash");
  await phone.page.goto(`/driver/#code=${(await api("POST", `/drivers/${driver.id}/enrolment`)).code}`, { waitUntil: "commit" });
  await sees(phone.page, "€23.50");
  await phone.connect(false);
  await tap("Deliver");
  await phone.page.getByLabel("Cash collected").fill("20");
  await tap("Confirm delivery");
  await sees(held, "Includes €20.00 not yet sent");
  await held.scrollIntoViewIfNeeded();
  await inspect(phone.page, "driver-cash");
  await phone.connect(true);
  await eventually("the delivery is in", async () => (await api("GET", "/cash")).drivers.length);

  const { page, allow } = await open({ signIn: true });
  await page.goto("/console/close");
  assert.match(await row(page, "Doors where the cash differed", "A-1").innerText(), /Luis Vega\s+€23.50\s+€20.00\s+€3.50 short/);
  assert.equal(await held.locator("strong").innerText(), "€20.00", "counted once, now that it is synced");
  assert(await page.getByRole("navigation").evaluate((nav) => nav.scrollHeight <= nav.clientHeight), "every section fits");
  await press(row(page, "Drivers", "Luis Vega"), "Take in cash");
  assert.equal(await page.getByLabel("Amount").inputValue(), "20.00");
  await page.getByLabel("Amount").fill("15");
  await sees(page, "€5.00 short. It stays under their name.");
  await confirm(page, "Take in cash");
  await sees(row(page, "Drivers", "Luis Vega"), /^€5.00$/);
  await phone.page.reload();
  await sees(held, /^€5.00$/);
  await phone.page.close();

  await press(page, "Close the day");
  await sees(page.getByRole("dialog"), "Luis Vega: owes €5.00, holds 2 parcels");
  await page.getByLabel("Note").fill("He brings the rest tomorrow");
  await confirm(page, "Close the day");
  await sees(page, "Closed by Marta Gil");
  await inspect(page, "close");
  const { date, closed } = await api("GET", "/days/today");
  assert.deepEqual([closed.note, closed.carried[0].owes, closed.carried[0].holds[0].reference], ["He brings the rest tomorrow", 500, "A-2"]);
  await press(page, "Hand in");
  await confirm(page, "Hand in");
  await page.getByText("Still with Luis Vega").waitFor({ state: "detached" });
  assert.equal((await api("GET", `/orders/${kept.id}`)).custody, "depot");

  await page.getByRole("link", { name: "A-1" }).click();
  await press(page, "Correct the cash");
  await page.getByLabel("Cash really collected").fill("21");
  await page.getByLabel("Reason").fill("A coin in the van");
  await confirm(page, "Save");
  await sees(page, "Cash taken by Luis Vega corrected to €21.00");
  await page.goto(`/console/close?date=${date}`);
  await sees(page, "Collected: was €20.00, now €21.00");

  await page.getByRole("link", { name: "Cash", exact: true }).click();
  await press(row(page, "With drivers", "Luis Vega"), "Write off");
  await page.getByLabel("Reason").fill("Lost");
  await confirm(page, "Write off");
  await press(row(page, "Ledger", "Written off"), "Reverse");
  await page.getByLabel("Reason").fill("Found");
  await confirm(page, "Reverse");
  await sees(row(page, "With drivers", "Luis Vega"), "€6.00");
  await press(row(page, "Owed to merchants", shop.name), "Pay");
  allow(/status of 409/);
  await page.getByLabel("Amount").fill("23.50");
  await page.keyboard.press("Enter");
  await sees(page, "That is more than is owed.");
  await page.getByLabel("Amount").fill("21");
  await confirm(page, "Pay");
  await sees(row(page, "Ledger", "Paid out"), "€21.00");
  await inspect(page, "cash");
  const { merchants, office, written_off: lost } = await api("GET", "/cash");
  assert.deepEqual([merchants, office, lost], [[], -600, 0]);
});

test("a webhook's failure shows in its log, and its event is sent again under the same id", async (t) => {
  let status = 503;
  /** @type {unknown[]} */
  const taken = [];
  const receiver = createServer((request, response) => {
    if (status === 200) taken.push(request.headers["webhook-id"]);
    response.writeHead(status).end();
  });
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  t.after(() => receiver.close().closeAllConnections());

  const { page } = await open({ signIn: true });
  await page.goto("/console/settings/webhooks");
  await page.getByLabel("Allow private addresses").check();
  await press(page, "Save");
  await sees(page, "Saved");
  await press(page, "Add a webhook");
  await page.getByLabel("URL").fill(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (receiver.address()).port}/events`);
  await page.getByLabel("Events of").selectOption({ label: shop.name });
  await press(page, "Add");
  assert.match(await page.getByRole("textbox", { name: "Secret" }).inputValue(), /^whsec_/);
  await newOrder("W-1");
  await confirm(page, "Done");
  const [hook] = (await api("GET", "/webhooks")).items;
  const logged = async () => (await api("GET", `/webhooks/${hook.id}/deliveries`)).items[0];
  await eventually("it has failed", async () => (await logged()).outcome);
  await sees(page, "1 pending");
  await press(page, "Log");
  await page.getByText(/W-1 · .* · HTTP 503/).click();
  await sees(page, '"reference": "W-1"');
  await inspect(page, "webhook-log");

  // The server's own retry may come first, so only a second arrival proves a replay.
  status = 200;
  await press(page, "Resend all not taken");
  const { event_id: id } = await eventually("it is taken", () => logged().then((delivery) => delivery.state === "delivered" && delivery));
  const before = taken.length;
  await press(page, "Send again");
  await eventually("it comes again", () => taken.length > before);
  assert.deepEqual([...new Set(taken)], [id]);
  await page.keyboard.press("Escape");
  await press(page, "Delete");
  await confirm(page, "Delete");
  await sees(page, "No webhooks yet");
});

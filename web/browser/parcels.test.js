import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { CENTRE, eventually, HOSTILE, inspect, startCompany } from "./harness.js";

/** @import { Page } from "playwright-core" */

const company = await startCompany({ map: false });
const { api } = company;
const door = { lat: CENTRE.lat + 0.004, lon: CENTRE.lon, address: "Calle Feria 12", name: "Carmen Ruiz" };
const books = await api("POST", "/merchants", { name: "Librería Sur", pickup: { ...CENTRE, address: "Calle Cuna 3" }, proof: ["signature", "pin"] });
const driver = await api("POST", "/drivers", { name: "Luis Vega", capacity: 9, on_shift: true });

/** @type {(page: Page, name: string, text: string | Buffer) => Promise<void>} */
const choose = (page, name, text) => page.locator("[type=file]").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });

/** @type {(page: Page, name: string) => import("playwright-core").Locator} */
const button = (page, name) => page.getByRole("button", { name, exact: true });

/**
 * Opens the PDF that the labels' dialog leads to, and returns its query.
 * @param {Page} page
 */
async function fetchLabels(page) {
  const href = (await page.getByRole("link", { name: "Open the PDF" }).getAttribute("href")) ?? "";
  assert.equal((await (await page.request.get(href)).body()).toString("latin1", 0, 5), "%PDF-");
  await page.keyboard.press("Escape");
  return new URL(href, company.url).searchParams;
}

/**
 * @param {string} reference
 * @param {string} merchant
 */
async function collected(reference, merchant) {
  const order = await api("POST", "/orders", { reference, merchant_id: merchant, dispatch: "manual", parcels: 2, pickup: CENTRE, dropoff: door });
  for (const { barcode } of order.labels) await api("POST", "/scans", { barcode, step: "load", driver_id: driver.id });
  return order;
}

test("a sheet is previewed, mapped by hand and imported once, unless it is repeated on purpose", async () => {
  const sheet = ["Referencia;Destinatario;Sitio;Bultos", "007;Ana Peña;Calle Sol 1;2", `008;${HOSTILE};Calle Sol 2;1`, "009;Eva Gil;Calle Sol 3;muchos"].join("\n");
  const imported = async () => (await api("GET", `/orders?merchant_id=${books.id}`)).items;
  const { page } = await company.open({ signIn: true });
  await page.goto("/console/import");
  await page.getByLabel("Merchant").selectOption({ label: books.name });
  await choose(page, "lunes.csv", sheet);
  await page.getByText("No column gives the address").waitFor();
  await page.getByLabel("Sitio").selectOption({ label: "Address" });
  await button(page, "Import 2 orders").waitFor();
  const bad = await page.getByRole("region", { name: "Bad rows" }).getByRole("cell").allInnerTexts();
  assert.deepEqual([bad.length, bad[0], bad[1]], [3, "4", "Bultos"]);
  assert.match(await page.locator(".office-figures").innerText(), /Bad rows\s+1\s+Need a pin\s+2/);
  assert.deepEqual(await imported(), []);
  await inspect(page, "import-preview");

  await button(page, "Import 2 orders").click();
  await page.getByRole("heading", { name: "2 orders imported" }).waitFor();
  const [first, ...others] = await imported();
  assert.deepEqual([first.reference, first.dispatch, first.pickup.address, others.length], ["007", "manual", "Calle Cuna 3", 1]);
  await button(page, "Print labels").first().click();
  await page.getByLabel("Paper").selectOption("thermal");
  const asked = await fetchLabels(page);
  assert.deepEqual([asked.get("format"), asked.get("import_id")], ["thermal", first.import_id]);

  await choose(page, "lunes.csv", sheet); // and its columns are remembered
  await page.getByText("2 of these orders have already been imported.").waitFor();
  assert(await button(page, "Import 0 orders").isDisabled());
  await page.getByLabel("Create them again, on purpose").check();
  await button(page, "Import 2 orders").click();
  await page.getByRole("link", { name: "See the orders" }).click();
  await page.getByLabel("Select all that are shown").check();
  await page.getByText("2 selected").waitFor();
  await button(page, "Print labels").click();
  assert.deepEqual((await fetchLabels(page)).get("order_ids")?.split(",").sort(), (await imported()).slice(2).map((/** @type {{id: string}} */ { id }) => id));

  await page.goto("/console/import");
  await button(page, "Cancel orders").first().click();
  await page.getByRole("dialog").getByRole("button", { name: "Cancel orders" }).click();
  await page.getByText("Cancelled: 2. Already under way: 0.").waitFor();
});

test("every column of the template is recognised, in English and in Spanish", async () => {
  for (const locale of ["en-GB", "es-ES"]) {
    const { page } = await company.open({ signIn: true, locale });
    await page.goto("/console/import");
    const [download] = await Promise.all([page.waitForEvent("download"), page.locator("a[download]").click()]);
    const { columns } = await api("POST", "/imports?dry_run=true", new Blob([readFileSync(await download.path())]));
    assert.equal(columns.map((/** @type {{field: string}} */ { field }) => field).join(), "reference,name,phone,address,postcode,city,cash_due,date,after,before,parcels,weight_kg,notes");
  }
});

test("a new merchant signs in, sees only its own orders, and has a failed one returned", async () => {
  const { page: office } = await company.open({ signIn: true });
  await office.goto("/console/merchants");
  await button(office, "Add a merchant").click();
  await office.getByLabel("Name", { exact: true }).fill("Flores Triana");
  await office.getByLabel("Pickup address").fill("Calle Pureza 8");
  await office.getByLabel("Coordinates").fill(`${CENTRE.lat}, ${CENTRE.lon}`);
  await office.getByLabel("Receiver's name").check();
  await button(office, "Add").click();
  await button(office, "Invite someone").click();
  await office.getByRole("dialog").getByLabel("Name").fill("Rosa");
  await office.getByLabel("Email").fill("rosa@example.com");
  await office.keyboard.press("Enter");
  const link = new URL(await office.getByRole("textbox", { name: "Link" }).inputValue());
  const [own, foreign] = [await collected("F-1", office.url().split("/").at(-1) ?? ""), await collected("L-1", books.id)];
  await api("POST", `/orders/${own.id}/fail`, { reason: "nobody_home" });

  // Any request that a merchant may not make would fail the test, as an error in the console.
  const { page, allow } = await company.open({ phone: true, colorScheme: "dark" });
  await page.goto(link.pathname + link.hash);
  await page.getByLabel("Password").fill("rosas y claveles");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "F-1" }).waitFor();
  assert.deepEqual(await page.getByRole("table").getByRole("link").allInnerTexts(), ["F-1"]);
  assert.deepEqual(await page.getByRole("navigation").getByRole("link").allInnerTexts(), ["Orders", "Import", "Cash", "Reports", "Shop"]);
  await page.getByRole("link", { name: "F-1" }).click();
  await button(page, "Return to sender").click();
  await page.getByRole("dialog").getByRole("button", { name: "Return to sender" }).click();
  await page.getByText("To be returned").waitFor();
  await page.getByText("Collected by a driver").waitFor();
  await inspect(page, "merchant-order");

  for (const [section, heading] of [["Import", "Recent imports"], ["Account", "Sessions"], ["Shop", "API keys"], ["Orders", "Orders"]]) {
    if (section === "Account") await button(page, "Menu").click();
    await page.getByRole("navigation").getByRole("link", { name: section }).click();
    await page.getByRole("heading", { name: heading }).waitFor();
  }
  await button(page, "New order").click();
  await page.getByRole("group", { name: "Drop-off" }).getByLabel("Coordinates").fill(`${door.lat}, ${door.lon}`);
  await page.getByLabel("Reference", { exact: true }).fill("F-2");
  await page.getByLabel("Weight").fill("1,25");
  await button(page, "Create the order").click();
  await page.getByRole("heading", { name: "F-2" }).waitFor();
  const [made] = (await api("GET", "/orders?reference=F-2")).items;
  assert.deepEqual([made.pickup.address, made.proof, made.weight_g], ["Calle Pureza 8", ["name"], 1250]);

  allow(/status of 404/);
  await page.goto(`/console/orders/${foreign.id}`);
  await page.getByText("This does not exist").waitFor();
});

test("staff see a delivery's proof and its wrong PIN, take it back, and choose another day", async () => {
  const order = await collected("L-2", books.id);
  const { pin } = await api("GET", `/tracking/${order.tracking_url.split("/").at(-1)}`);
  const report = { pin: pin === "0000" ? "1111" : "0000", receiver_name: HOSTILE, signature: [[100, 400, 300, 100, 500, 400, 900, 200]], occurred_at: new Date().toISOString() };
  await api("POST", `/orders/${order.id}/deliver`, report, driver.token);
  const { page } = await company.open({ signIn: true });
  await page.goto(`/console/orders/${order.id}`);
  await page.getByText("Did not match").waitFor();
  await page.getByAltText("The receiver's signature").evaluate((image) => /** @type {HTMLImageElement} */ (image).decode());
  assert.match(await page.locator(".parcels").innerText(), new RegExp(`2 of 2\\s+${order.labels[1].barcode}\\s+Loaded`));
  await inspect(page, "order-proof");
  await button(page, "Dealt with").click();
  await page.locator(".notice.bad").waitFor({ state: "detached" });

  await button(page, "More").click();
  await button(page, "Correct a mis-tap").click();
  await page.getByLabel("The order is really").selectOption("failed");
  await page.getByLabel("Reason").fill("Left next door");
  await page.keyboard.press("Enter");
  await page.getByText("Failed · Left next door · by Marta Gil").waitFor();
  await button(page, "Try on another day").click();
  const day = new Date(Date.now() + 5 * 86_400_000).toISOString().slice(0, 10);
  await page.getByLabel("Day of the next attempt").fill(day);
  await page.keyboard.press("Enter");
  await eventually("the day is set", async () => (await api("GET", `/orders/${order.id}`)).next_attempt_on === day);
  await page.getByRole("link", { name: "Board" }).click();
  await page.getByRole("region", { name: "Failed, next step decided" }).getByText("Next attempt").waitFor();
});

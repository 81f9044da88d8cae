import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { CENTRE, HOSTILE, inspect, startCompany } from "./harness.js";

const company = await startCompany({ map: false, morning: true });
const { api } = company;
const books = await api("POST", "/merchants", { name: "Librería Sur" });
const other = await api("POST", "/merchants", { name: HOSTILE });
await api("PUT", `/merchants/${other.id}/rates`, { base: 300 });
const [luis, ana] = (await api("POST", "/drivers/batch", { items: ["Luis Vega", "Ana Peña"].map((name) => ({ name, on_shift: true })) })).items;

for (const [reference, merchant, driver, hours] of [["00417", books, luis, 1], ["00418", books, luis, -1], ["X-1", other, ana, 1]]) {
  const dropoff = { ...CENTRE, before: new Date(Date.now() + hours * 3600_000) };
  const { id } = await api("POST", "/orders", { reference, merchant_id: merchant.id, dispatch: "manual", cash_due: 2350, pickup: CENTRE, dropoff });
  await api("POST", `/orders/${id}/assign`, { driver_id: driver.id });
  await api("POST", `/orders/${id}/pickup`);
  await api("POST", `/orders/${id}/deliver`, { cash_collected: 2350 });
}

test("staff give a merchant its card, price its month and download it", async () => {
  const { page } = await company.open({ signIn: true });
  await page.goto(`/console/merchants/${books.id}`);
  await page.getByRole("button", { name: "Give it its own card" }).click();
  await page.getByLabel("Base price").fill("4,50");
  await page.getByRole("button", { name: "Save the card" }).click();
  await page.getByText("has a card of its own").waitFor();

  await page.getByRole("link", { name: "Reports" }).click();
  await page.getByText("2 orders have no price").waitFor();
  await page.getByRole("button", { name: "Price from the rate card" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Price from the rate card" }).click();
  await page.getByRole("img", { name: /Librería Sur, €9\.00/ }).waitFor();
  await inspect(page, "reports-summary");

  await page.getByRole("link", { name: "Librería Sur" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Orders: download as CSV", exact: true }).click()]);
  assert.match(readFileSync(await download.path(), "utf8"), /;Librería Sur;'00417;Delivered;1;4,50;23,50;23,50;/);

  await page.getByRole("navigation", { name: "Reports" }).getByRole("link", { name: "Drivers" }).click();
  await page.getByRole("row", { name: /Luis Vega.*Unknown/ }).waitFor();
  await page.getByLabel("Month").selectOption({ index: 2 });
  await page.getByText("Nothing in this month").waitFor();
});

test("a merchant sees only its own statement and rates", async () => {
  const login = { email: "sur@example.com", password: "three other words" };
  const { link } = await api("POST", "/staff", { name: "Eva", email: login.email, role: "merchant", merchant_id: books.id });
  await api("POST", "/password", { token: new URL(link).hash.slice(1), password: login.password });
  const { page } = await company.open({ signIn: login, phone: true, locale: "es-ES", colorScheme: "dark" });
  await page.goto("/console/reports");
  await page.getByRole("heading", { name: "Tu tarifa" }).waitFor();
  assert.deepEqual(await page.locator("tbody a").allTextContents(), ["00417", "00418"]);
  assert.deepEqual(await page.locator(".tabs a").allTextContents(), ["Liquidaciones", "Servicio"]);
  await page.getByRole("link", { name: "Servicio" }).click();
  await page.getByText("1 de 2").first().waitFor();
  await inspect(page, "reports-service");
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { CENTRE, eventually, inspect, OWNER, startCompany } from "./harness.js";

const { api, open, setupLink } = await startCompany({ owner: false });
const houseAt = async (/** @type {number} */ north) => (await api("GET", `/geocode/reverse?lat=${CENTRE.lat + north}&lon=${CENTRE.lon + 0.002}`)).items[0];
const [depot, door] = [await houseAt(0.001), await houseAt(-0.004)];

test("from the set-up link to the recipient seeing a delivery that was made offline", async () => {
  const { page: office } = await open();
  await office.goto(setupLink);
  await office.getByLabel("Name").fill(OWNER.name);
  await office.getByLabel("Email").fill(OWNER.email);
  await office.getByLabel("Password").fill(OWNER.password);
  await inspect(office, "setup-owner");
  await office.getByRole("button", { name: "Continue" }).click();
  await office.getByLabel("Company name").fill("Mensajeros del Sur");
  await office.getByLabel("Time zone").selectOption("Atlantic/Canary");
  await office.getByLabel("Depot address").fill(depot.label);
  await office.getByRole("option", { name: depot.label }).click();
  await inspect(office, "setup-company");
  await office.getByRole("button", { name: "Open the board" }).click();

  await office.getByRole("link", { name: "Drivers" }).click();
  await office.getByRole("button", { name: "Add a driver" }).first().click();
  await office.getByRole("dialog").getByLabel("Name").fill("Lucía Romero");
  await office.keyboard.press("Enter");
  const enrolment = await office.getByRole("dialog").locator("input[readonly]").first().inputValue();
  await office.keyboard.press("Escape");

  const { page: phone, connect } = await open({ phone: true, permissions: ["geolocation"], geolocation: { latitude: CENTRE.lat, longitude: CENTRE.lon, accuracy: 8 } });
  const tap = (/** @type {string} */ name) => phone.getByRole("button", { name, exact: true }).click();
  await phone.addInitScript(() => {
    // The page's first try at keeping itself for offline use fails, as on a weak signal.
    const { register } = ServiceWorkerContainer.prototype;
    ServiceWorkerContainer.prototype.register = () => ((ServiceWorkerContainer.prototype.register = register), Promise.reject(new TypeError("no signal")));
  });
  await phone.goto(`/driver/${new URL(enrolment).hash}`);
  await tap("Start shift");
  await phone.waitForFunction(() => navigator.serviceWorker.controller);

  await office.getByRole("link", { name: "Board" }).click();
  await office.getByRole("button", { name: "New order" }).click();
  await office.getByRole("group", { name: "Drop-off" }).getByLabel("Address", { exact: true }).fill(`${door.label.split(",")[0]}, 3º B`);
  await office.getByLabel("Recipient").fill("Carmen Ruiz");
  await office.getByLabel("Reference").fill("A-1");
  await office.keyboard.press("Enter");
  await office.getByRole("region", { name: "Offered" }).getByText("Lucía Romero").waitFor();

  await tap("Accept");
  await office.getByRole("region", { name: "To collect" }).getByText("A-1").click();
  await office.getByRole("link", { name: "A-1" }).click();
  const { page: recipient } = await open({ phone: true, locale: "vi-VN", colorScheme: "dark" });
  await recipient.goto(await office.getByRole("textbox", { name: "Recipient's link" }).inputValue());
  await recipient.getByText("Lucía sẽ đến lấy đơn của bạn").waitFor();
  assert(await recipient.locator("#map").isHidden());
  await tap("Picked up");
  await recipient.getByRole("img", { name: "Tài xế" }).waitFor();
  await inspect(recipient, "recipient-on-the-way");

  await connect(false);
  await tap("Deliver");
  await phone.getByLabel("Received by").fill("Carmen");
  await phone.locator("dialog input[type=file]").setInputFiles({ name: "door.jpg", mimeType: "image/jpeg", buffer: await recipient.screenshot({ type: "jpeg", scale: "css" }) });
  await tap("Confirm delivery");
  await phone.getByText("2 waiting to send").waitFor();
  const doneAt = Date.now();
  await phone.reload();
  await phone.getByText("2 waiting to send").waitFor();
  const read = async () => (await api("GET", "/orders?reference=A-1")).items[0];
  assert.equal((await read()).state, "picked_up");

  await connect(true);
  await recipient.getByRole("heading", { name: "Đã giao hàng" }).waitFor();
  const proof = recipient.getByRole("img", { name: "Ảnh chụp lúc giao hàng" });
  await eventually("the recipient has the photo", () => proof.evaluate((/** @type {HTMLImageElement} */ image) => image.naturalWidth === 390));
  assert(await recipient.locator("#map").isHidden());
  await inspect(recipient, "recipient-delivered");
  const order = await read();
  assert.deepEqual([order.photos.length, order.receiver_name, order.pickup.address], [1, "Carmen", depot.label]);
  assert(Date.parse(order.ended_at) <= doneAt + 1000, "it has the time of the tap");

  await office.getByRole("img", { name: "Photo received" }).waitFor();
  await inspect(office, "order");
  await office.emulateMedia({ media: "print" });
  const printed = await office.locator("body").innerText();
  const clock = new Date(order.ended_at).toLocaleTimeString("en-GB", { timeZone: "Atlantic/Canary" });
  for (const text of ["Mensajeros del Sur · Proof of delivery", "Delivered by Lucía Romero", clock, order.photos[0].sha256]) assert(printed.includes(text), text);
  assert.doesNotMatch(printed, /Recipient's link|Settings/);
});

// The browser's side of the board's benchmark. It prints its samples, in nanoseconds.
//
//   node time-board.js CHROMIUM URL PASSWORD_TOKEN
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const [executablePath, baseURL, token] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-component-update", "--disable-sync"] });
const context = await browser.newContext({ baseURL, locale: "en-GB", viewport: { width: 1360, height: 820 } });
await context.request.post("/v1/password", { data: { token, password: "three plain words" } });

/** Gives the page `painted`, which tells its clock at the end of the first frame in which a condition holds. */
await context.addInitScript(() => {
  /** @type {(holds: () => unknown) => Promise<number>} */
  const painted = (holds) =>
    new Promise((resolve) => {
      const check = () => (holds() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(check));
      requestAnimationFrame(check);
    });
  Object.assign(window, { painted, usable: painted(() => document.querySelector(".opener")), mapped: painted(() => document.querySelector(".legend")) });
});
const page = await context.newPage();
/** @type {Record<string, number[]>} */
const samples = { FirstVisit: [], Usable: [], Map: [], Change: [], Click: [] };
const add = (/** @type {string} */ name, /** @type {unknown} */ ms) => samples[name].push(Math.round(Number(ms) * 1e6));

for (let visit = 0; visit < 6; visit++) {
  await page.goto("about:blank");
  await sleep(1000);
  await page.goto("/console/", { waitUntil: "commit" });
  add(visit ? "Usable" : "FirstVisit", await page.evaluate("usable"));
  const mapped = await page.evaluate("mapped");
  if (visit) add("Map", mapped);
}

await sleep(3000);
for (let n = 0; n < 30; n++) {
  // From before the request, so the time includes the server's commit.
  const [change, click] = await page.evaluate(async () => {
    const { painted } = /** @type {any} */ (window);
    const id = /** @type {HTMLElement} */ (document.querySelector(".group.pending .opener")).dataset.id;
    const sent = performance.now();
    fetch(`/v1/orders/${id}/cancel`, { method: "POST" });
    const shown = await painted(() => document.querySelector(`.group.finished [data-id="${id}"]`));
    /** @type {HTMLElement} */ (document.querySelector(".group.accepted h2 button")).click();
    return [shown - sent, (await painted(() => true)) - shown];
  });
  add("Change", change);
  add("Click", click);
  await sleep(200 + 37 * (n % 9));
}
if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/busy-board.png` });
await browser.close();
console.log(JSON.stringify(samples));

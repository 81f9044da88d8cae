// Runs the built server and a real Chromium for a test file. browser_test.go supplies the binary, a database and a town.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

/** @import { AxeResults } from "axe-core" */
/** @import { Page, BrowserContextOptions } from "playwright-core" */

const { REPARTO_TEST_BINARY: binary = "", REPARTO_TEST_TOWN: town = "", REPARTO_TEST_CHROMIUM: executablePath, SCREENSHOTS: screenshots } = process.env;
assert(binary, "run the browser tests with `go test ./web -run TestBrowser`");

const axeScript = readFileSync(new URL(import.meta.resolve("axe-core/axe.min.js")), "utf8");

/** Markup, a script and a template, for every field that takes text. */
export const HOSTILE = `<img src=x onerror=alert(1)>"'{{7*7}}{n}`;

/** The middle of the generated town. */
export const CENTRE = { lat: 37.3891, lon: -5.9945 };

export const OWNER = { name: "Marta Gil", email: "marta@example.com", password: "three plain words" };

/** @param {...string} args */
export const run = (...args) => execFileSync(binary, args, { encoding: "utf8" }).trim();

export const townFile = town;

/**
 * Waits until check returns something true, and returns that.
 * @template T
 * @param {string} what
 * @param {() => T | Promise<T>} check
 * @returns {Promise<NonNullable<T>>}
 */
export async function eventually(what, check) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(25)) {
    const value = await check();
    if (value) return value;
  }
  assert.fail(`gave up waiting until ${what}`);
}

/**
 * Stands between a browser and the server, so that the signal can really be lost, for service workers and open streams too.
 * @param {number} port
 */
async function startLine(port) {
  /** @type {Set<import("node:net").Socket>} */
  const sockets = new Set();
  let up = true;
  const server = createServer((near) => {
    if (!up) return void near.destroy();
    const far = connect(port, "127.0.0.1");
    for (const [from, to] of [[near, far], [far, near]]) {
      sockets.add(from.on("error", () => {}).on("close", () => (sockets.delete(from), to.destroy())));
      from.pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    url: `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`,
    set(/** @type {boolean} */ connected) {
      up = connected;
      if (!up) for (const socket of sockets) socket.destroy();
    },
  };
}

/**
 * Starts the file's one server. Every test then fails on a console error, a dialog or a request to another host.
 * @param {{map?: boolean, owner?: boolean, morning?: boolean}} [options] Whether to begin with the town imported, with the owner created, and in a time zone where midnight is far off.
 */
export async function startCompany({ map = true, owner = true, morning = false } = {}) {
  const key = run("key", "create", "--role", "admin", "--name", "tests");
  if (map) run("map", "import", town);
  const server = spawn(binary, ["serve", "--listen", "127.0.0.1:0", "--log-level", "warn"], { stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => server.kill("SIGKILL"));
  const [printed] = await once(server.stdout, "data");
  const setupLink = /http\S+/.exec(String(printed))?.[0] ?? assert.fail(`no set-up link in: ${printed}`);
  const { origin: url, port, hash } = new URL(setupLink);
  const browser = await chromium.launch({ executablePath, args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing", "--disable-component-update", "--disable-sync"] });

  /** @type {string[]} */
  const faults = [];
  /** @type {import("playwright-core").BrowserContext[]} */
  const contexts = [];
  afterEach(async () => {
    await Promise.all(contexts.splice(0).map((context) => context.close()));
    assert.deepEqual(faults.splice(0), []);
  });
  after(async () => {
    await browser.close();
    server.kill();
    await once(server, "exit");
  });

  /**
   * Calls the API, as an admin unless given a token, and demands a success.
   * @param {string} method
   * @param {string} path From after /v1.
   * @param {unknown} [body]
   * @param {string} [token]
   * @returns {Promise<any>}
   */
  async function api(method, path, body, token = key) {
    const response = await fetch(`${url}/v1${path}`, { method, headers: { Authorization: `Bearer ${token}` }, body: body instanceof Blob ? body : JSON.stringify(body) });
    const text = await response.text();
    assert(response.ok, `${method} ${path}: ${text}`);
    return JSON.parse(text);
  }
  if (owner) await api("POST", "/setup", { ...OWNER, token: hash.slice(1) });
  const hoursBehind = ((new Date().getUTCHours() + 3) % 24) - 12; // which makes it nine o'clock
  if (morning) await api("PATCH", "/settings", { timezone: `Etc/GMT${hoursBehind < 0 ? "" : "+"}${hoursBehind}` });

  /**
   * Opens a browser of its own, until the test ends. Paths given to page.goto go through its line.
   * @param {BrowserContextOptions & {phone?: boolean, signIn?: boolean | {email: string, password: string}}} [options]
   */
  async function open({ phone = false, signIn = false, ...options } = {}) {
    const line = await startLine(Number(port));
    const device = phone ? { viewport: { width: 390, height: 800 }, isMobile: true, hasTouch: true } : { viewport: { width: 1360, height: 820 } };
    const deviceScaleFactor = screenshots ? 1 : 0.5; // the maps are drawn in software, pixel by pixel
    const context = await browser.newContext({ baseURL: line.url, deviceScaleFactor, locale: "en-GB", timezoneId: "Asia/Tokyo", reducedMotion: "reduce", ...device, ...options });
    contexts.push(context);
    context.setDefaultTimeout(60_000);
    /** @type {RegExp[]} */
    const expected = [/GL Driver Message|software WebGL/];
    const fault = (/** @type {string} */ text) => expected.some((pattern) => pattern.test(text)) || faults.push(text);
    context.on("console", (message) => message.type() === "error" && fault(`${message.text()} at ${message.location().url}`));
    context.on("weberror", (error) => fault(`${error.error().message} ${error.error().stack}`));
    context.on("dialog", (dialog) => (fault(`dialog: ${dialog.message()}`), dialog.dismiss()));
    context.on("request", (request) => /^(data|blob):/.test(request.url()) || [url, line.url].includes(new URL(request.url()).origin) || faults.push(`request to ${request.url()}`));
    if (signIn) {
      const { email, password } = signIn === true ? OWNER : signIn;
      assert((await context.request.post("/v1/sessions", { data: { email, password } })).ok());
    }
    const page = await context.newPage();
    return {
      page,
      /** Lets the console log a failure that the test causes on purpose, such as /status of 409/. */
      allow: (/** @type {RegExp} */ pattern) => void expected.push(pattern),
      /** Loses or regains the signal. The device is told only if `noticed`, as it is not in a tunnel. */
      async connect(/** @type {boolean} */ connected, noticed = true) {
        expected.push(/net::ERR_|WebSocket connection to|Failed to fetch|fetching the script/);
        line.set(connected);
        if (noticed) await context.setOffline(!connected);
      },
    };
  }
  return { url, setupLink, api, open };
}

/**
 * Demands that the page has no serious accessibility fault, has not been widened past the window, and holds no element made of hostile text.
 * With SCREENSHOTS set to a folder, it also saves a picture there.
 * @param {Page} page
 * @param {string} name
 */
export async function inspect(page, name) {
  if (screenshots) {
    mkdirSync(screenshots, { recursive: true });
    await sleep(1200); // for the map's tiles
    await page.screenshot({ path: join(screenshots, `${name}.png`) });
  }
  if (!(await page.evaluate("Boolean(window.axe)"))) await page.evaluate(axeScript);
  const { violations } = /** @type {AxeResults} */ (await page.evaluate("axe.run({resultTypes: ['violations'], preload: false})"));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${name}: ${id}: ${node.html.slice(0, 150)} ${node.failureSummary}`)), []);
  assert.equal(await page.locator('img[src="x"]').count(), 0, `${name}: text became markup`);
  const overflow = await page.evaluate(() => Math.max(...[...document.querySelectorAll("html, main, dialog")].map((element) => element.scrollWidth - element.clientWidth)));
  assert(overflow <= 1, `${name}: ${overflow} px too wide`);
}

// One tab's sitting at the depot. Scans wait here in order until the server has answered each, through a lost signal or a reload.
import { call, Problem, randomKey, isFinal } from "../../assets/api.js";
import { unscanned } from "../../assets/scan-labels.js";
import { member } from "../context.js";
import { judge, refusalOf } from "./verdicts.js";

/** @import { Verdict } from "../../assets/scan.js" */
/** @import { Order, Scan, ScanStep } from "../../assets/types.js" */

/** @typedef {{barcode: string, step: ScanStep, driver_id?: string, force?: boolean}} Request */
/** @typedef {{request: Request, verdict: Verdict, orderID?: string, code?: string}} Entry */

const STORED = `depot.${member?.id}`;
const MOST_RECENT = 12;
const [PATIENCE_MS, LONGEST_PAUSE_MS] = [10_000, 5000];

const fresh = () => ({
  /** @type {{key: string, request: Request}[]} */
  queue: [],
  /** @type {Entry[]} The newest first. */
  recent: [],
  /** @type {Entry[]} Parcels that were refused or must be kept apart, until someone ticks them off. */
  aside: [],
  /** @type {Record<string, {order: Order, step: ScanStep}>} By the order's id. */
  incomplete: {},
  counted: 0,
  stalled: false,
});

/** @type {ReturnType<typeof fresh>} */
export const sitting = { ...fresh(), ...JSON.parse(sessionStorage.getItem(STORED) ?? "{}") };

/** Fires `change`, whose detail is the verdict if a scan has just been answered. */
export const changes = new EventTarget();

/** @param {Verdict} [verdict] */
function changed(verdict) {
  changes.dispatchEvent(new CustomEvent("change", { detail: verdict }));
  try {
    sessionStorage.setItem(STORED, JSON.stringify(sitting));
  } catch {
    // With no room to keep it, the sitting still lasts as long as the page.
  }
}

/**
 * @param {Order} order
 * @param {ScanStep} step
 */
function track(order, step) {
  if (unscanned(order, step).length && order.labels.some(({ scan }) => scan === step) && !order.ended_at) sitting.incomplete[order.id] = { order, step };
  else delete sitting.incomplete[order.id];
}

/**
 * @param {(typeof sitting.queue)[0]} next
 * @returns {Promise<Entry | undefined>} Nothing if it must be sent again.
 */
async function send({ key, request }) {
  try {
    /** @type {Scan} */
    const scan = await call("POST", "/scans", request, { once: key, signal: AbortSignal.timeout(PATIENCE_MS) });
    if (!scan.order) return; // a Wi-Fi's sign-in page
    track(scan.order, request.step);
    if (!scan.repeat) sitting.counted++;
    return { request, verdict: judge(scan, request.step), orderID: scan.order.id };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (isFinal(error)) return { request, code: error.code, ...(await refusalOf(error, request)) };
  }
}

let sending = false;

async function sendAll() {
  if (sending) return;
  sending = true;
  try {
    for (let failures = 0; sitting.queue.length; ) {
      const entry = await send(sitting.queue[0]);
      sitting.stalled = !entry;
      if (!entry) {
        changed();
        await new Promise((resolve) => setTimeout(resolve, Math.min(LONGEST_PAUSE_MS, 250 * 2 ** failures++)));
        continue;
      }
      failures = 0;
      sitting.queue.shift();
      sitting.recent = [entry, ...sitting.recent].slice(0, MOST_RECENT);
      sitting.aside = sitting.aside.filter(({ request }) => request.barcode !== entry.request.barcode);
      if (["wrong", "aside"].includes(entry.verdict.kind)) sitting.aside.unshift(entry);
      changed(entry.verdict);
    }
  } finally {
    sending = false;
  }
}

/** @param {Request} request */
export function enqueue(request) {
  sitting.queue.push({ key: randomKey(), request });
  changed();
  sendAll();
}

/** @param {Entry} entry */
export function tickOff(entry) {
  sitting.aside = sitting.aside.filter((other) => other !== entry);
  changed();
}

/** Reads the incomplete orders again, as someone else may have scanned what they lacked. */
export async function recheck() {
  for (const [id, before] of Object.entries(sitting.incomplete)) {
    const order = await call("GET", `/orders/${id}`);
    if (sitting.incomplete[id] === before) track(order, before.step);
  }
  changed();
}

/** Clears the lists. Scans that are waiting are still sent. */
export function startAgain() {
  Object.assign(sitting, fresh(), { queue: sitting.queue, stalled: sitting.stalled });
  changed();
}

addEventListener("beforeunload", (event) => sitting.queue.length && event.preventDefault());
sendAll();

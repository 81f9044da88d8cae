// Empties the outbox. Actions go strictly in order; photos go beside them, so that a slow one holds nothing up.
import { Problem, isFinal } from "../assets/api.js";
import { hasCash, readCash } from "./cash.js";
import { refresh } from "./line.js";
import { tell } from "./news.js";
import { markAnswered, remove } from "./outbox.js";
import { request, tolerate } from "./phone.js";
import { keep, state, watch } from "./state.js";
import { image, rows } from "./store.js";

/** @import { Item } from "./outbox.js" */

const LONGEST_PAUSE_MS = 30_000;
const SLOWEST_BYTES_PER_S = 4000;

/** @param {Item} item */
async function post({ action, target, body, key: once, at }) {
  const timed = { ...body, occurred_at: new Date(at), sent_at: new Date() };
  if (action === "shift") return request("PUT", "/drivers/me/shift", timed);
  if (action === "decline") return request("POST", `/offers/${target}/decline`, undefined, { once });
  if (action === "scan") return (await request("POST", "/scans", timed, { once })).order ?? {};
  if (action !== "photo") return request("POST", `/orders/${target}/${action}`, timed, { once });
  const bytes = await image(once);
  if (!bytes) return { id: "sent by another tab" };
  return request("POST", `/orders/${target}/photos`, new Blob([bytes]), { once, seconds: Math.min(300, 30 + bytes.byteLength / SLOWEST_BYTES_PER_S) });
}

/**
 * Returns once the server has had its last word on an item, and else throws.
 * @param {Item} item
 */
async function send(item) {
  try {
    const answer = await post(item);
    if (!answer.id) throw new Problem(0, { code: "offline" }); // a Wi-Fi's sign-in page says 200 too
    if (item.body.pin && answer.attention.includes("pin_mismatch")) tell([{ id: `pin ${item.target}`, kind: "wrongPIN", name: item.name }]);
  } catch (error) {
    if (!(error instanceof Problem && isFinal(error))) throw error;
    if (item.action === "decline" || (item.action === "unassign" && error.code === "not_holder")) return; // the driver has their wish either way
    const refusal = { name: item.name, details: [error.code, error.message] };
    tell([item.action === "photo" ? { id: item.key, kind: "photoRefused", ...refusal } : { id: `refused ${item.target}`, kind: "refused", ...refusal }]);
    if (item.action === "deliver") keep({ delivered: state.delivered.map((done) => (done.id === item.target ? { ...done, refused: true } : done)) });
  }
}

/** @type {(photos: boolean) => Promise<Item[]>} */
const queued = async (photos) => (await rows("outbox")).filter((item) => (item.action === "photo") === photos);

async function sendActions() {
  for (let item; (item = (await queued(false)).find(({ answered }) => !answered)); ) {
    await send(item);
    await markAnswered(item);
  }
  // They stay laid over the agenda until it is known to be newer, or a finished stop would flash back.
  const answered = (await queued(false)).filter((item) => item.answered);
  if (!answered.length) return;
  await Promise.all([refresh(), answered.some(hasCash) && readCash(answered)]);
  await remove(answered);
}

async function sendPhotos() {
  let trouble;
  for (const item of await queued(true)) {
    try {
      await send(item);
      await remove([item]);
    } catch (error) {
      if (!(error instanceof Problem && error.status)) throw error;
      trouble = error; // the next photo may fare better
    }
  }
  if (trouble) throw trouble;
}

/**
 * Keeps tabs from sending the same thing at once. Idempotency keys make that harmless,
 * so the work goes ahead where there are no locks, or if a frozen tab holds this one.
 * @param {string} name
 * @param {() => Promise<void>} work
 */
async function inTurn(name, work) {
  let begun = false;
  try {
    await navigator.locks?.request(name, { signal: AbortSignal.timeout(20_000) }, () => ((begun = true), work()));
  } catch (error) {
    if (begun) throw error;
  }
  if (!begun) await work();
}

/**
 * @param {string} name
 * @param {() => Promise<void>} work
 * @returns {() => Promise<void>} Runs the work, never twice at once, and again later for as long as it fails.
 */
function lane(name, work) {
  let [running, again, failures] = [false, false, 0];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  return async function run() {
    again = running;
    if (running) return;
    running = true;
    clearTimeout(timer);
    try {
      await inTurn(name, work);
      failures = 0;
    } catch (error) {
      timer = setTimeout(run, Math.min(LONGEST_PAUSE_MS, 1000 * 2 ** failures++));
      tolerate(error);
    } finally {
      running = false;
      if (again) run();
    }
  };
}

const lanes = [lane("driver.actions", sendActions), lane("driver.photos", sendPhotos)];

export const syncNow = () => Promise.all(lanes.map((run) => run()));

export function startSync() {
  let [newest, line] = [0, state.line];
  watch(() => {
    const last = state.outbox.at(-1)?.seq ?? 0;
    const due = last > newest || (last && state.line === "online" && line !== "online");
    [newest, line] = [Math.max(newest, last), state.line];
    if (due) syncNow();
  });
}

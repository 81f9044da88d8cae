// Takes fixes while the driver is on shift, and at no other time. They wait on the phone until the server has them.
import { sendBatch } from "./line.js";
import { waiting } from "./outbox.js";
import { owner } from "./phone.js";
import { plan } from "./plan.js";
import { state, update, watch } from "./state.js";
import { rows, write } from "./store.js";

const FIX_EVERY_MS = 3000;
const HEARTBEAT_EVERY_MS = 20_000;
/** Small enough to get through a weak signal before the socket is given up on. */
const BATCH = 200;
/** The server does not move a driver for a fix that is vaguer than this. */
const VAGUE_M = 250;

let tracking = false;
let watchID = 0;
let lastSaved = 0;
let flushing = false;
/** @type {object | undefined} The newest fix, until its turn comes. */
let held;
/** @type {WakeLockSentinel | undefined} */
let wakeLock;

/** @type {{lat: number, lon: number} | undefined} */
export let here;

async function flush() {
  // Sent before the start of their shift is, fixes would be rejected.
  if (flushing || state.line !== "online" || waiting().some(({ action, body }) => action === "shift" && body.on)) return;
  flushing = true;
  try {
    for (let batch; (batch = await rows("fixes", BATCH)).length; ) {
      if (!(await sendBatch({ positions: batch.map(({ fix }) => fix) }))) return;
      await write(["fixes"], (fixes) => batch.forEach(({ seq }) => fixes.delete(seq)));
    }
  } finally {
    flushing = false;
  }
}

async function save() {
  const fix = held;
  [held, lastSaved] = [undefined, performance.now()];
  if (!fix || !tracking) return;
  await write(["fixes"], (fixes) => fixes.add({ driver: owner?.id, fix })).then(flush, () => sendBatch({ positions: [fix] })); // a full phone still reports
}

/** @param {typeof state.location} location */
const become = (location) => location !== state.location && update({ location });

/** @param {GeolocationPosition} position */
function found({ coords }) {
  if (!held) setTimeout(save, lastSaved && lastSaved + FIX_EVERY_MS - performance.now());
  here = { lat: coords.latitude, lon: coords.longitude };
  // A position's own timestamp may be the satellites', but the server corrects for the phone's clock.
  held = { ...here, recorded_at: new Date().toISOString(), accuracy_m: coords.accuracy, speed_mps: coords.speed, heading: coords.heading };
  become(coords.accuracy > VAGUE_M ? "vague" : "on");
}

/** Starting afresh brings a fix even from a phone that has not moved. */
export function locate() {
  if (!tracking) return;
  if (!isSecureContext) return void become("insecure");
  navigator.geolocation.clearWatch(watchID);
  watchID = navigator.geolocation.watchPosition(found, (error) => become(error.code === error.PERMISSION_DENIED ? "denied" : "lost"), { enableHighAccuracy: true });
  if (state.location === "off") become("searching");
}

/** A page gets no fixes once the screen is off. */
async function stayAwake() {
  if (tracking && !document.hidden && (!wakeLock || wakeLock.released)) wakeLock = await navigator.wakeLock?.request("screen").catch(() => undefined);
  if (!tracking) wakeLock?.release();
}

function heartbeat() {
  flush();
  // A hidden page is not told of movement, so it cannot vouch for the last fix.
  if (!tracking || document.hidden) return;
  if (state.location === "lost" || state.location === "vague") locate();
  else if (state.location === "on" && state.line === "online" && performance.now() - lastSaved > HEARTBEAT_EVERY_MS / 2) sendBatch({ positions: [], heartbeat_at: new Date().toISOString() });
}

export function startTracking() {
  let wasLive = false;
  watch(() => {
    const { onShift } = plan();
    const live = state.line === "online" && Boolean(state.agenda?.on_shift);
    const [switched, back] = [onShift !== tracking, live && !wasLive];
    [tracking, wasLive] = [onShift, live];
    if (switched) stayAwake();
    if (switched && !onShift) {
      navigator.geolocation?.clearWatch(watchID);
      become("off");
    }
    if (switched || back) locate();
    flush();
  });
  setInterval(heartbeat, HEARTBEAT_EVERY_MS);
  document.addEventListener("visibilitychange", () => document.hidden || (locate(), stayAwake()));
  navigator.permissions?.query({ name: "geolocation" }).then((permission) => (permission.onchange = locate), () => {});
}

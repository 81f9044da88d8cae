// The cash that the driver holds: the office's last word on it, and what has been collected since.
import { Problem } from "../assets/api.js";
import { now } from "../assets/format.js";
import { request, tolerate } from "./phone.js";
import { keep, state, watch } from "./state.js";

/** @import { Item } from "./outbox.js" */

const READ_EVERY_MS = 60_000;

let turn = 0;

/** @param {Item} item */
export const hasCash = ({ action, body }) => action === "deliver" && body.cash_collected > 0;

/** The deliveries in the outbox whose cash the office's figure does not include. */
const uncounted = () => state.outbox.filter((item) => hasCash(item) && !state.cash?.counted.includes(item.key));

export function cashHeld() {
  const unsent = uncounted().reduce((sum, { body }) => sum + body.cash_collected, 0);
  return { amount: (state.cash?.amount ?? 0) + unsent, unsent, readAt: state.cash?.at };
}

/** @param {Item[]} [answered] What the server has just dealt with, while nothing else is being sent. */
export async function readCash(answered) {
  const mine = answered ? ++turn : turn;
  const { drivers } = await request("GET", "/cash");
  if (!drivers) throw new Problem(0, { code: "offline" }); // a Wi-Fi's sign-in page
  // With a delivery on its way, there is no telling whether the figure includes it.
  if (!answered && (mine !== turn || state.outbox.some(hasCash))) return;
  keep({ cash: { amount: drivers[0]?.amount ?? 0, at: now(), counted: (answered ?? []).map(({ key }) => key) } });
}

/** The office takes cash in without the phone being told. */
export function followCash() {
  const read = () => document.hidden || state.line !== "online" || readCash().catch(tolerate);
  let line = "";
  watch(() => line !== (line = state.line) && read());
  setInterval(read, READ_EVERY_MS);
  document.addEventListener("visibilitychange", read);
}

// Everything that the driver does, but accepting, is written here first. sync.js sends it.
import { Problem, randomKey } from "../assets/api.js";
import { now, orderName } from "../assets/format.js";
import { words } from "../assets/language.js";
import { owner } from "./phone.js";
import { keep, state, update } from "./state.js";
import { rows, write } from "./store.js";

/** @import { Order } from "../assets/types.js" */

/** @typedef {"pickup" | "deliver" | "fail" | "retry" | "return" | "unassign" | "scan" | "follow-up"} OrderAction */

/**
 * @typedef {object} Item
 * @property {number} seq Its place in the queue.
 * @property {string} key Its idempotency key.
 * @property {OrderAction | "photo" | "shift" | "decline"} action
 * @property {string} target The id of its order or offer.
 * @property {string} name What the driver calls the order.
 * @property {Record<string, any>} body
 * @property {number} at When it was done, by the phone's clock.
 * @property {boolean} [answered] The server has dealt with it, but the agenda on the phone may not show that yet.
 */

/** @typedef {Pick<Item, "action" | "target" | "name" | "body"> & {bytes?: ArrayBuffer}} Draft */

const t = words({
  full: [
    "The phone could not save this. Free some space and try again",
    "El teléfono no ha podido guardarlo. Libera espacio e inténtalo de nuevo",
    "Điện thoại không lưu được. Hãy giải phóng bộ nhớ rồi thử lại",
  ],
});

const SHOW_DELIVERED_MS = 14 * 3600_000;

const tabs = new BroadcastChannel("driver.outbox");
tabs.onmessage = () => readOutbox();

export async function readOutbox() {
  update({ outbox: await rows("outbox") });
}

async function changed() {
  tabs.postMessage(null);
  await readOutbox();
}

export const waiting = () => state.outbox.filter((item) => !item.answered);

export const recentlyDelivered = () => state.delivered.filter(({ at }) => at > now() - SHOW_DELIVERED_MS);

/** @param {Draft[]} drafts */
async function add(...drafts) {
  const at = Date.now();
  try {
    await write(["outbox", "images"], (outbox, images) => {
      for (const { bytes, ...draft } of drafts) {
        const key = randomKey();
        outbox.add({ ...draft, key, at, driver: owner?.id });
        if (bytes) images.add(bytes, key);
      }
    });
  } catch {
    throw new Problem(0, { code: "phone_full", detail: t.full });
  }
  await changed();
}

/** @type {(target: string, name: string, photo: Blob) => Promise<Draft>} Safari loses stored Blobs, so the bytes are kept. */
const photoDraft = async (target, name, photo) => ({ action: "photo", target, name, body: {}, bytes: await photo.arrayBuffer() });

/** @typedef {{order: Order, action: OrderAction, body?: Record<string, any>, photo?: Blob}} Report */

/** @param {Report[]} reports Saved in their order, all or none. */
export async function reportAll(reports) {
  /** @type {Draft[]} */
  const drafts = [];
  for (const { order, action, body = {}, photo } of reports) {
    drafts.push({ action, target: order.id, name: orderName(order), body });
    if (photo) drafts.push(await photoDraft(order.id, orderName(order), photo));
  }
  await add(...drafts);
  keep({ news: state.news.filter(({ id, kind }) => kind !== "assigned" || !drafts.some(({ target }) => target === id)) }); // acting on it shows that it was read
}

/**
 * @param {Order} order
 * @param {OrderAction} action
 * @param {Record<string, any>} [body]
 * @param {Blob} [photo]
 */
export async function report(order, action, body = {}, photo) {
  await reportAll([{ order, action, body, photo }]);
  if (action !== "deliver") return;
  const delivery = { id: order.id, name: orderName(order), at: now(), cash: body.cash_collected ?? 0, photo: Boolean(photo) };
  keep({ delivered: [delivery, ...recentlyDelivered().filter(({ id }) => id !== order.id)] });
}

/**
 * @param {{id: string, name: string}} order
 * @param {Blob} photo
 */
export async function addPhoto({ id, name }, photo) {
  await add(await photoDraft(id, name, photo));
  keep({ delivered: state.delivered.map((delivery) => (delivery.id === id ? { ...delivery, photo: true } : delivery)) });
}

/** @param {boolean} on */
export const switchShift = (on) => add({ action: "shift", target: "", name: "", body: { on } });

/** @param {string} offer */
export const decline = (offer) => add({ action: "decline", target: offer, name: "", body: {} });

/** @param {Item} item */
export async function markAnswered({ seq }) {
  await write(["outbox"], (outbox) => {
    const stored = outbox.get(seq); // another tab may have removed it
    stored.onsuccess = () => stored.result && outbox.put({ ...stored.result, answered: true });
  });
  await changed();
}

/** @param {Item[]} items */
export async function remove(items) {
  await write(["outbox", "images"], (outbox, images) => {
    for (const { seq, key } of items) {
      outbox.delete(seq);
      images.delete(key);
    }
  });
  await changed();
}

// The phone's database: what waits to be sent. Every row names its driver.
import { owner } from "./phone.js";

/** @typedef {"outbox" | "images" | "fixes"} Table */

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function open() {
  const request = indexedDB.open("driver", 1);
  request.onupgradeneeded = () => {
    for (const name of ["outbox", "fixes"]) request.result.createObjectStore(name, { keyPath: "seq", autoIncrement: true }).createIndex("driver", "driver");
    request.result.createObjectStore("images"); // apart, so that listing the outbox stays cheap
  };
  return result(request);
}

/**
 * @param {Table[]} tables
 * @param {IDBTransactionMode} mode
 */
async function begin(tables, mode) {
  /** @type {IDBTransactionOptions} */
  const options = { durability: tables.includes("outbox") ? "strict" : "relaxed" };
  try {
    return (await (opened ??= open())).transaction(tables, mode, options);
  } catch {
    // Safari closes the database of a page that has been in the background.
    return (await (opened = open())).transaction(tables, mode, options);
  }
}

/**
 * Makes changes, all or none.
 * @param {Table[]} tables
 * @param {(...stores: IDBObjectStore[]) => void} change
 */
export async function write(tables, change) {
  const transaction = await begin(tables, "readwrite");
  change(...tables.map((name) => transaction.objectStore(name)));
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

/**
 * This driver's rows, oldest first.
 * @param {"outbox" | "fixes"} table
 * @param {number} [limit]
 */
export async function rows(table, limit) {
  return result((await begin([table], "readonly")).objectStore(table).index("driver").getAll(owner?.id ?? "", limit));
}

/**
 * @param {string} key
 * @returns {Promise<ArrayBuffer | undefined>}
 */
export async function image(key) {
  return result((await begin(["images"], "readonly")).objectStore("images").get(key));
}

// What the depot is told of each scan.
import { call } from "../../assets/api.js";
import { orderName, placeLine } from "../../assets/format.js";
import { fill, words } from "../../assets/language.js";
import { destiny, lacking, parcelOf, recipientOf } from "../../assets/scan-labels.js";
import { states } from "../../assets/vocabulary.js";

/** @import { Problem } from "../../assets/api.js" */
/** @import { Verdict } from "../../assets/scan.js" */
/** @import { Order, Scan, ScanStep } from "../../assets/types.js" */

const t = words({
  repeat: ["Already scanned", "Ya escaneado", "Đã quét rồi"],
  notIn: ["Not taken in", "No se ha dado entrada", "Chưa nhập kho"],
  notLoaded: ["Do not load it", "No lo cargues", "Đừng xếp lên xe"],
  goesWith: ["It goes with {name}.", "Va con {name}.", "Kiện này đi với {name}."],
  state: ["Its order is: {state}.", "Estado de su pedido: {state}.", "Trạng thái đơn: {state}."],
  failed: ["Its delivery failed, and nothing is decided yet", "Su entrega falló y aún no se ha decidido nada", "Giao không thành và chưa có quyết định"],
});

/** @param {Order} order */
const whereTo = (order) => [order.dropoff.name && orderName(order), placeLine(order.dropoff)].filter(Boolean).join(" · ");

/**
 * @param {Scan} scan
 * @param {ScanStep} step
 * @returns {Verdict}
 */
export function judge({ order, parcel, repeat, missing }, step) {
  const [name, count, short] = [recipientOf(order), parcelOf(order, parcel), missing.length > 0 && lacking(order, missing)];
  // An order that is loaded for its next attempt has nothing left to call out.
  const apart = (step === "in" || order.state === "failed") && (destiny(order) || (order.state === "failed" && t.failed));
  if (apart) return { kind: "aside", title: apart, count, lines: [name, whereTo(order), short] };
  return repeat ? { kind: "repeat", title: t.repeat, count, lines: [name, short] } : { kind: "right", title: name, count, lines: [whereTo(order), short] };
}

/** @type {(path: string) => Promise<any>} A refusal stands whether or not more can be found out about it. */
const lookUp = (path) => call("GET", path, undefined, { signal: AbortSignal.timeout(3000) }).catch(() => undefined);

/**
 * A refusal's code does not say whose parcel it is or where it should be, so its order is read.
 * @param {Problem} problem
 * @param {import("./sitting.js").Request} request
 * @returns {Promise<{verdict: Verdict, orderID?: string}>}
 */
export async function refusalOf({ status, code, message }, { barcode, step, driver_id: driver }) {
  const title = step === "in" ? t.notIn : t.notLoaded;
  const isIt = (/** @type {{barcode: string}} */ label) => label.barcode === barcode;
  /** @type {Order | undefined} */
  const order = status === 409 ? (await lookUp(`/orders?q=${barcode}`))?.items?.find((/** @type {Order} */ { labels }) => labels.some(isIt)) : undefined;
  if (!order) return { verdict: { kind: "wrong", title, lines: [message, barcode] } };
  let why = message;
  if (code === "invalid_state") why = fill(t.state, { state: states[order.state] });
  if (code === "wrong_parcel") {
    const holder = order.driver_id && order.driver_id !== driver && order.state !== "offered" ? await lookUp(`/drivers/${order.driver_id}`) : undefined;
    why = holder?.name ? fill(t.goesWith, holder) : destiny(order) || message;
  }
  return { orderID: order.id, verdict: { kind: "wrong", title, count: parcelOf(order, order.labels.findIndex(isIt) + 1), lines: [why, `${recipientOf(order)} · ${whereTo(order)}`] } };
}

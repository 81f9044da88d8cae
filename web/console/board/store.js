// The board's state, kept current by the server's stream.
import { call } from "../../assets/api.js";
import { now, setClock } from "../../assets/format.js";
import { company } from "../context.js";

/** @import { Driver, Order, Position, Time } from "../../assets/types.js" */
/** @typedef {Position & {driver_id: string, last_seen: Time}} Marker */
/** @typedef {{id: string, driver_id: string, order_ids: string[], created_at: Time, expires_at: Time}} Lease */
/** @typedef {{order_id: string, eta?: Order["eta"], waiting?: Order["waiting"], concerns?: string[]}} Outlook */
/** @typedef {{server_time: Time, drivers: Marker[], gone: string[], truncated: boolean, records?: Driver[], orders?: Order[], outlooks?: Outlook[], dropped?: string[], offers?: Lease[]}} Change */

/** The server sends something at least every 10 s, so a longer silence is a dead line. */
const SILENCE = 25_000;

/** Fires `work` when orders, offers or records change, `moved` when drivers do, and `line` when the connection does. */
export class Store extends EventTarget {
  /** @type {Map<string, Order>} */
  orders = new Map();
  /** @type {Map<string, Outlook>} */
  outlooks = new Map();
  /** @type {Map<string, Lease>} By order. */
  leases = new Map();
  /** @type {Map<string, Driver>} */
  drivers = new Map();
  /** @type {Map<string, Marker>} */
  markers = new Map();
  loaded = false;
  live = false;
  truncated = false;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    super();
    this.#connect(signal);
  }

  /** @param {AbortSignal} signal */
  #connect(signal) {
    if (signal.aborted) return;
    const source = new EventSource("/v1/board");
    let first = true;
    const hangUp = () => (clearTimeout(watchdog), source.close(), signal.removeEventListener("abort", hangUp));
    const reconnect = () => {
      // A stream does not say why it was refused, so a request finds out whether the session has ended.
      if (source.readyState === EventSource.CLOSED) call("GET", "/company").catch(() => {});
      hangUp();
      this.live = false;
      this.dispatchEvent(new Event("line"));
      setTimeout(() => this.#connect(signal), 1000);
    };
    let watchdog = setTimeout(reconnect, SILENCE);
    signal.addEventListener("abort", hangUp);
    source.onerror = reconnect;
    source.onmessage = ({ data }) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(reconnect, SILENCE);
      this.#apply(JSON.parse(data), first);
      first = false;
    };
  }

  /**
   * @param {Change} change
   * @param {boolean} whole A connection's first message holds everything, so nothing is kept from before it.
   */
  #apply({ records = [], orders = [], outlooks = [], dropped = [], offers, ...change }, whole) {
    if (whole) for (const known of [this.orders, this.outlooks, this.drivers, this.markers]) known.clear();
    setClock(change.server_time);
    for (const driver of records) this.drivers.set(driver.id, driver);
    for (const order of orders) this.orders.set(order.id, order);
    for (const outlook of outlooks) this.outlooks.set(outlook.order_id, outlook);
    for (const id of dropped) for (const known of [this.orders, this.outlooks]) known.delete(id);
    if (offers) this.leases = new Map(offers.flatMap((lease) => lease.order_ids.map((id) => [id, lease])));
    for (const marker of change.drivers) this.markers.set(marker.driver_id, { ...marker, heading: marker.heading ?? headingOf(this.markers.get(marker.driver_id), marker) });
    for (const id of change.gone) this.markers.delete(id);
    this.truncated = change.truncated;
    this.loaded = this.live = true;
    if (whole) this.dispatchEvent(new Event("line"));
    if (whole || offers || records.length + orders.length + outlooks.length + dropped.length) this.dispatchEvent(new Event("work"));
    if (whole || change.drivers.length + change.gone.length) this.dispatchEvent(new Event("moved"));
  }

  /** @param {Order} order */
  concernsOf(order) {
    return this.outlooks.get(order.id)?.concerns ?? [];
  }

  /**
   * Why a pending order waits, and the name of whoever is pencilled in.
   * @param {Order} order
   */
  waitOf(order) {
    const wait = order.state === "pending" ? this.outlooks.get(order.id)?.waiting : undefined;
    return { wait, planned: this.drivers.get(wait?.driver_id ?? "")?.name };
  }

  /**
   * The order's holder, or whoever it is offered to.
   * @param {Order} order
   */
  driverOf(order) {
    return this.drivers.get(order.driver_id ?? this.leases.get(order.id)?.driver_id ?? "");
  }

  /** @param {Driver} driver */
  lastSeen(driver) {
    return this.markers.get(driver.id)?.last_seen;
  }

  /**
   * @param {Driver} driver
   * @returns {"off" | "silent" | "busy" | "free"}
   */
  statusOf(driver) {
    const silence = now() - Date.parse(this.lastSeen(driver) ?? "");
    return !driver.on_shift ? "off" : !(silence <= (company.position_max_age_s ?? 0) * 1000) ? "silent" : driver.held ? "busy" : "free";
  }
}

/**
 * For a phone that gives no heading.
 * @param {Marker | undefined} from
 * @param {Marker} to
 */
function headingOf(from, to) {
  if (!from) return undefined;
  const [north, east] = [to.lat - from.lat, (to.lon - from.lon) * Math.cos((to.lat * Math.PI) / 180)];
  return Math.hypot(north, east) * 111_195 < 5 ? from.heading : (Math.atan2(east, north) * 180) / Math.PI;
}

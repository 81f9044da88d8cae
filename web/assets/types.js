// The shapes of the API, as far as the pages read them. /openapi.json has the whole of each.

/** @typedef {string} Time RFC 3339. */
/** @typedef {{lat: number, lon: number}} Point */
/** @typedef {'foot'|'bicycle'|'moped'|'car'|'van'} Vehicle */
/** @typedef {'pending'|'offered'|'accepted'|'picked_up'|'delivered'|'failed'|'returned'|'cancelled'} State */
/** @typedef {{lat?: number, lon?: number, address?: string, located_by?: string, name?: string, phone?: string, email?: string, language?: string, notes?: string, after?: Time, before?: Time, extra_time_s?: number}} Place */
/** @typedef {{starts_at: Time, ends_at: Time}} Break */
/** @typedef {Place & {order_id: string, kind: 'pickup'|'dropoff'}} Stop */
/** @typedef {{earliest: Time, expected: Time, latest: Time, source: 'roads'|'straight_line'}} Arrival */
/** @typedef {{id: string, order_id: string, state: 'pending'|'ready'|'failed'|'expired', received_at: Time, processed_at?: Time, taken_at?: Time, cause?: string, sha256: string}} Photo */
/** @typedef {Point & {recorded_at: Time, heading?: number, speed_mps?: number, accuracy_m?: number}} Position */
/** @typedef {'photo'|'signature'|'name'|'pin'|'scan'} Proof */
/** @typedef {'in'|'load'|'deliver'} ScanStep */
/** @typedef {{barcode: string, scan?: ScanStep}} Label */
/** @typedef {{cause: string, driver_id?: string, offer_at?: Time}} Wait */

/**
 * @typedef {object} Order
 * @property {string} id
 * @property {string} reference
 * @property {State} state
 * @property {number} version
 * @property {'auto'|'manual'} dispatch
 * @property {string} [driver_id]
 * @property {'sender'|'driver'|'other_driver'|'depot'|'recipient'} custody
 * @property {Place} pickup
 * @property {Place} dropoff
 * @property {Place} [handed_in_at] The depot, or the vehicle of the driver whom it was left with.
 * @property {string} [left_with]
 * @property {string} [merchant_id]
 * @property {string} [import_id]
 * @property {number} parcels
 * @property {Label[]} labels One for each parcel.
 * @property {number} [weight_g]
 * @property {'small'|'medium'|'large'} [size]
 * @property {number} [price] Not on the board's stream.
 * @property {Vehicle[]} [vehicles]
 * @property {number} attempts
 * @property {number} cash_due
 * @property {number} [cash_collected]
 * @property {string} [receiver_name]
 * @property {Proof[]} proof What a delivery needs.
 * @property {boolean} [signed]
 * @property {number} [pin_tries_left]
 * @property {string} [next_attempt_on] A day, as YYYY-MM-DD.
 * @property {boolean} [returning]
 * @property {string[]} attention
 * @property {{pickup?: Arrival, dropoff?: Arrival}} [eta]
 * @property {Wait} [waiting]
 * @property {Photo[]} photos
 * @property {string} [tracking_url]
 * @property {Time} created_at
 * @property {Time} updated_at
 * @property {Time} [ended_at]
 */

/** @typedef {{id: string, version: number, state: string, driver_id: string, order_ids: string[], stops: Stop[], round?: boolean, created_at: Time, expires_at: Time}} Offer */
/** @typedef {{seq: number, type: string, at: Time, occurred_at: Time, actor?: string, actor_name?: string, driver_id?: string, offer_id?: string, data?: Record<string, any>}} OrderEvent */
/** @typedef {{id: string, name: string, vehicle: Vehicle, capacity: number, max_parcels: number, max_weight_g: number, held: number, on_shift: boolean, created_at: Time, last_seen?: Time, position?: Position, token?: string}} Driver */
/** @typedef {{server_time: Time, driver_id: string, on_shift: boolean, offers: Offer[], orders: Order[], stops: Stop[], break?: Break}} Agenda */
/** @typedef {{id: string, name: string, email: string, role: 'admin'|'dispatcher'|'merchant', merchant_id?: string, disabled: boolean, invited: boolean, created_at: Time, link?: string}} Member */
/** @typedef {{id: string, name: string, pickup?: Place, proof: Proof[]}} Merchant */
/** @typedef {{order: Order, parcel: number, repeat: boolean, missing: number[]}} Scan */
/** @typedef {{imported: boolean, id?: string, imported_at?: Time, bounds?: [number, number, number, number], centre?: Point, street_km?: Record<Vehicle, number>, addresses?: number}} MapInfo */
/** @typedef {Point & {label: string, precision: 'house'|'street'|'area', sure: boolean}} Candidate */

/**
 * @typedef {object} Company
 * @property {string} name
 * @property {string} timezone
 * @property {string} country
 * @property {string} currency
 * @property {number} currency_decimals
 * @property {boolean} photo_expected
 * @property {number} position_retention_days
 * @property {Place} [depot]
 * @property {number} [position_max_age_s]
 * @property {string} [tile_url]
 * @property {string} [tile_attribution]
 * @property {MapInfo} [map]
 */

export {};

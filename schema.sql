-- The whole schema, for SQLite and Postgres alike. River adds its own tables.
--
-- Only types that mean the same on both are used. Ids are made in Go. A time is
-- Unix milliseconds, and 0 means "none", because the two sort NULL differently.
-- A column marked JSON holds a value that no query looks into.

-- internal/db ----------------------------------------------------------------

CREATE TABLE identity (
    id     TEXT PRIMARY KEY,
    format BIGINT NOT NULL
);

CREATE TABLE counters (
    name  TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);

-- The installation's own keys.
CREATE TABLE secrets (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- internal/settings ----------------------------------------------------------

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
);

-- internal/once --------------------------------------------------------------

CREATE TABLE answers (
    caller      TEXT NOT NULL,
    key         TEXT NOT NULL,
    fingerprint BYTEA NOT NULL,
    answer      TEXT NOT NULL, -- JSON
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (caller, key)
);
CREATE INDEX answers_by_age ON answers (created_at);

-- dispatch/fleet -------------------------------------------------------------

CREATE TABLE drivers (
    id           TEXT PRIMARY KEY,
    slot         BIGINT NOT NULL UNIQUE, -- the driver's number in the index and in history
    version      BIGINT NOT NULL,
    name         TEXT NOT NULL,
    vehicle      TEXT NOT NULL,
    capacity     BIGINT NOT NULL,
    held         BIGINT NOT NULL CHECK (held >= 0), -- orders
    stops        TEXT NOT NULL, -- JSON, in driving order
    on_shift     BOOLEAN NOT NULL,
    shift_start  BIGINT NOT NULL, -- of the latest shift
    shift_end    BIGINT NOT NULL, -- planned, while it is open
    max_parcels  BIGINT NOT NULL, -- on a round
    max_weight_g BIGINT NOT NULL,
    schedule     TEXT NOT NULL, -- JSON
    created_at   BIGINT NOT NULL
);

CREATE TABLE shifts (
    id           TEXT PRIMARY KEY,
    driver_id    TEXT NOT NULL REFERENCES drivers (id),
    started_at   BIGINT NOT NULL,
    ends_at      BIGINT NOT NULL, -- planned
    ended_at     BIGINT NOT NULL,
    forgotten    BOOLEAN NOT NULL,
    corrections  TEXT NOT NULL -- JSON
);
CREATE INDEX shifts_by_driver ON shifts (driver_id, started_at);
CREATE INDEX shifts_by_start ON shifts (started_at);
CREATE UNIQUE INDEX one_open_shift ON shifts (driver_id) WHERE ended_at = 0;
CREATE INDEX open_shifts_by_end ON shifts (ends_at, started_at) WHERE ended_at = 0;

CREATE TABLE enrolments (
    id         TEXT PRIMARY KEY,
    hash       BYTEA NOT NULL UNIQUE,
    driver_id  TEXT NOT NULL REFERENCES drivers (id),
    expires_at BIGINT NOT NULL,
    used_at    BIGINT NOT NULL
);
CREATE INDEX enrolments_by_driver ON enrolments (driver_id);

-- internal/auth --------------------------------------------------------------

CREATE TABLE merchants (
    id   TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    fold TEXT NOT NULL UNIQUE -- the name in lower case
);

CREATE TABLE staff (
    id              TEXT PRIMARY KEY,
    name            TEXT NOT NULL,
    email           TEXT NOT NULL UNIQUE, -- in lower case
    role            TEXT NOT NULL,
    merchant_id     TEXT REFERENCES merchants (id), -- for a merchant's login
    disabled        BOOLEAN NOT NULL,
    password_hash   TEXT NOT NULL, -- empty until one is chosen
    link_hash       BYTEA UNIQUE,
    link_expires_at BIGINT NOT NULL,
    created_at      BIGINT NOT NULL
);

CREATE TABLE keys (
    id          TEXT PRIMARY KEY,
    hash        BYTEA NOT NULL UNIQUE,
    role        TEXT NOT NULL,
    name        TEXT NOT NULL,
    merchant_id TEXT REFERENCES merchants (id),
    driver_id   TEXT REFERENCES drivers (id),
    member_id   TEXT REFERENCES staff (id), -- for a session
    created_at  BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL,
    revoked_at  BIGINT NOT NULL
);
CREATE INDEX keys_by_member ON keys (member_id, id) WHERE member_id IS NOT NULL;
CREATE INDEX keys_by_driver ON keys (driver_id, id);

-- dispatch -------------------------------------------------------------------

CREATE TABLE merchant_terms (
    merchant_id TEXT PRIMARY KEY REFERENCES merchants (id),
    pickup      TEXT NOT NULL, -- JSON
    proof       TEXT NOT NULL, -- JSON
    rates       TEXT NOT NULL DEFAULT 'null' -- JSON
);

CREATE TABLE orders (
    id             TEXT PRIMARY KEY,
    code           TEXT NOT NULL UNIQUE, -- how its barcodes begin
    import_id      TEXT NOT NULL,
    version        BIGINT NOT NULL,
    reference      TEXT NOT NULL,
    merchant_id    TEXT REFERENCES merchants (id),
    state          TEXT NOT NULL,
    dispatch       TEXT NOT NULL,
    driver_id      TEXT REFERENCES drivers (id),
    custody        TEXT NOT NULL,
    pickup         TEXT NOT NULL, -- JSON
    dropoff        TEXT NOT NULL, -- JSON
    handed_in_at   TEXT NOT NULL, -- JSON
    parcels        BIGINT NOT NULL,
    vehicles       TEXT NOT NULL, -- JSON
    attempts       BIGINT NOT NULL,
    cash_due       BIGINT NOT NULL,
    cash_collected BIGINT,
    receiver_name  TEXT NOT NULL,
    attention      TEXT NOT NULL, -- JSON
    refusals       TEXT NOT NULL, -- JSON
    ready_at       BIGINT NOT NULL,
    events         BIGINT NOT NULL, -- how many it has
    photo_settled  BOOLEAN NOT NULL, -- it has a photo, or staff have said that it needs none
    created_at     BIGINT NOT NULL,
    updated_at     BIGINT NOT NULL,
    ended_at       BIGINT NOT NULL,
    size           TEXT NOT NULL DEFAULT '',
    price          BIGINT,
    weight_g       BIGINT NOT NULL,
    proof          TEXT NOT NULL, -- JSON
    labels         TEXT NOT NULL, -- JSON
    signed         BOOLEAN NOT NULL,
    pin_tries_left BIGINT,
    next_attempt   TEXT NOT NULL, -- a date, or empty
    going_back     BOOLEAN NOT NULL,
    left_with      TEXT NOT NULL, -- the driver whose vehicle handed_in_at is, if any
    CHECK ((driver_id IS NULL) = (state IN ('pending', 'offered', 'cancelled')) OR state = 'returned')
);
CREATE INDEX orders_by_state ON orders (state, id);
CREATE INDEX orders_by_reference ON orders (reference, id);
CREATE INDEX orders_by_update ON orders (updated_at, id);
CREATE INDEX orders_by_merchant ON orders (merchant_id, id) WHERE merchant_id IS NOT NULL;
CREATE INDEX orders_by_import ON orders (import_id, id) WHERE import_id <> '';
CREATE INDEX orders_by_driver ON orders (driver_id, state) WHERE driver_id IS NOT NULL;
CREATE INDEX orders_waiting ON orders (dispatch, state, ready_at) WHERE state = 'pending';
CREATE INDEX orders_flagged ON orders (id) WHERE attention <> '[]';
CREATE INDEX orders_by_end ON orders (ended_at, id) WHERE ended_at > 0;
CREATE INDEX orders_in_custody ON orders (id) WHERE custody IN ('driver', 'depot', 'other_driver');

CREATE TABLE order_texts (
    order_id TEXT PRIMARY KEY REFERENCES orders (id),
    words    TEXT NOT NULL -- what it is searched by, without case or accents
);

-- Orders that get their price once they have their pins.
CREATE TABLE unpriced_orders (
    order_id TEXT PRIMARY KEY REFERENCES orders (id)
);

-- Orders made by another process, until the server has noticed them.
CREATE TABLE unnoticed_orders (
    order_id TEXT PRIMARY KEY REFERENCES orders (id)
);

CREATE TABLE quotes (
    id         TEXT PRIMARY KEY,
    terms      TEXT NOT NULL, -- JSON
    expires_at BIGINT NOT NULL,
    order_id   TEXT NOT NULL -- empty until it is used
);
CREATE INDEX quotes_by_expiry ON quotes (expires_at);

CREATE TABLE offers (
    id         TEXT PRIMARY KEY,
    version    BIGINT NOT NULL,
    state      TEXT NOT NULL,
    driver_id  TEXT NOT NULL REFERENCES drivers (id),
    order_ids  TEXT NOT NULL, -- JSON
    stops      TEXT NOT NULL, -- JSON
    round      BOOLEAN NOT NULL,
    planned    TEXT NOT NULL, -- JSON: the round, if it is one
    reasons    TEXT NOT NULL, -- JSON
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE UNIQUE INDEX one_open_offer_per_driver ON offers (driver_id) WHERE state = 'offered';

-- A row exists while its offer is open, so the key allows one open offer per order.
CREATE TABLE leases (
    order_id  TEXT PRIMARY KEY REFERENCES orders (id),
    offer_id  TEXT NOT NULL REFERENCES offers (id)
);

CREATE TABLE events (
    order_id    TEXT NOT NULL REFERENCES orders (id),
    seq         BIGINT NOT NULL,
    type        TEXT NOT NULL,
    at          BIGINT NOT NULL,
    occurred_at BIGINT NOT NULL,
    actor       TEXT NOT NULL,
    driver_id   TEXT NOT NULL,
    offer_id    TEXT NOT NULL,
    data        TEXT NOT NULL, -- JSON
    PRIMARY KEY (order_id, seq)
);

-- dispatch/intake ------------------------------------------------------------

CREATE TABLE imports (
    id          TEXT PRIMARY KEY,
    merchant_id TEXT NOT NULL, -- empty for the company's own
    name        TEXT NOT NULL,
    file        TEXT NOT NULL, -- its hash
    created     BIGINT NOT NULL, -- how many orders
    created_at  BIGINT NOT NULL
);
CREATE INDEX imports_by_file ON imports (file);

-- The rows that were imported lately, by which a repeat is known.
CREATE TABLE imported_rows (
    import_id   TEXT NOT NULL REFERENCES imports (id),
    number      BIGINT NOT NULL,
    origin      TEXT NOT NULL, -- the import that made its order
    fingerprint TEXT NOT NULL,
    until BIGINT NOT NULL, -- the same row in another file is a repeat until then
    PRIMARY KEY (import_id, number)
);
CREATE INDEX imported_rows_by_content ON imported_rows (fingerprint);

CREATE TABLE import_columns (
    merchant_id TEXT PRIMARY KEY, -- empty for the company's own
    mapping     TEXT NOT NULL -- JSON
);

-- dispatch/rounds ------------------------------------------------------------

CREATE TABLE plans (
    id         TEXT PRIMARY KEY,
    version    BIGINT NOT NULL,
    state      TEXT NOT NULL,
    cause      TEXT NOT NULL,
    orders     BIGINT NOT NULL,
    drivers    BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    draft      TEXT NOT NULL -- JSON
);

-- dispatch/ledger ------------------------------------------------------------

-- No row is ever changed or deleted. An id that does not apply is empty.
CREATE TABLE ledger (
    id          TEXT PRIMARY KEY,
    kind        TEXT NOT NULL,
    amount      BIGINT NOT NULL,
    driver_id   TEXT NOT NULL,
    merchant_id TEXT NOT NULL,
    order_id    TEXT NOT NULL,
    reverses    TEXT NOT NULL,
    at          BIGINT NOT NULL,
    occurred_at BIGINT NOT NULL,
    actor       TEXT NOT NULL,
    note        TEXT NOT NULL
);
CREATE INDEX ledger_by_time ON ledger (occurred_at, id);
CREATE INDEX ledger_by_driver ON ledger (driver_id, occurred_at, id);
CREATE INDEX ledger_by_merchant ON ledger (merchant_id, occurred_at, id);
CREATE INDEX ledger_by_order ON ledger (order_id) WHERE order_id <> '';
CREATE UNIQUE INDEX one_reversal ON ledger (reverses) WHERE reverses <> '';

-- The ledger's sums, which add up to zero.
CREATE TABLE balances (
    account TEXT PRIMARY KEY,
    amount  BIGINT NOT NULL
);

-- dispatch/closing -----------------------------------------------------------

CREATE TABLE closes (
    id     TEXT PRIMARY KEY,
    day    TEXT NOT NULL,
    record TEXT NOT NULL -- JSON
);
CREATE INDEX closes_by_day ON closes (day, id);

-- dispatch/webhooks ----------------------------------------------------------

CREATE TABLE webhooks (
    id          TEXT PRIMARY KEY,
    url         TEXT NOT NULL,
    merchant_id TEXT NOT NULL, -- empty for the company's own
    secret      TEXT NOT NULL, -- in the clear, since it signs
    created_at  BIGINT NOT NULL
);

CREATE TABLE deliveries (
    id         TEXT PRIMARY KEY,
    webhook_id TEXT NOT NULL,
    event_id   TEXT NOT NULL,
    type       TEXT NOT NULL,
    order_id   TEXT NOT NULL,
    state      TEXT NOT NULL,
    attempts   BIGINT NOT NULL,
    outcome    TEXT NOT NULL,
    tried_at   BIGINT NOT NULL,
    due_at     BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    body       TEXT NOT NULL -- JSON
);
CREATE INDEX deliveries_by_webhook ON deliveries (webhook_id, id);
CREATE INDEX deliveries_due ON deliveries (webhook_id, due_at, id) WHERE state = 'pending';
CREATE INDEX deliveries_failed ON deliveries (webhook_id) WHERE state = 'failed';
CREATE INDEX deliveries_by_expiry ON deliveries (expires_at);

-- dispatch/messages ----------------------------------------------------------

-- How messages are sent, and what the owner was last told.
CREATE TABLE messaging (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
);

CREATE TABLE messages (
    id         TEXT PRIMARY KEY,
    order_id   TEXT NOT NULL, -- empty for an alert or a trial
    channel    TEXT NOT NULL,
    kind       TEXT NOT NULL,
    state      TEXT NOT NULL,
    cause      TEXT NOT NULL,
    content    TEXT NOT NULL, -- JSON
    created_at BIGINT NOT NULL,
    tried_at   BIGINT NOT NULL
);
CREATE INDEX messages_by_order ON messages (order_id, id);
CREATE INDEX messages_by_state ON messages (state, id);

-- dispatch/reports -----------------------------------------------------------

-- How far a driver went in a shift, which is wanted for longer than the fixes are kept.
CREATE TABLE shift_distances (
    shift_id    TEXT PRIMARY KEY REFERENCES shifts (id),
    started_at  BIGINT NOT NULL, -- as it was measured, so that a corrected shift is measured again
    ended_at    BIGINT NOT NULL,
    metres      BIGINT NOT NULL,
    measured_at BIGINT NOT NULL
);

-- dispatch/eta ---------------------------------------------------------------

-- One leg of a driver's day, from setting out to finishing at the door.
CREATE TABLE trips (
    id         TEXT PRIMARY KEY,
    vehicle    TEXT NOT NULL,
    source     TEXT NOT NULL,
    hour       BIGINT NOT NULL,
    ended_at   BIGINT NOT NULL,
    modelled_s DOUBLE PRECISION NOT NULL,
    door_s     DOUBLE PRECISION NOT NULL,
    expected_s DOUBLE PRECISION NOT NULL,
    actual_s   DOUBLE PRECISION NOT NULL,
    in_range   BOOLEAN NOT NULL
);
CREATE INDEX trips_by_end ON trips (ended_at);

-- dispatch/notify ------------------------------------------------------------

CREATE TABLE push_subscriptions (
    key_id    TEXT PRIMARY KEY REFERENCES keys (id), -- the phone's token
    driver_id TEXT NOT NULL REFERENCES drivers (id),
    endpoint  TEXT NOT NULL,
    p256dh    TEXT NOT NULL,
    auth      TEXT NOT NULL
);
CREATE INDEX push_subscriptions_by_driver ON push_subscriptions (driver_id);

-- geo/addresses --------------------------------------------------------------

CREATE TABLE address_book (
    id          TEXT PRIMARY KEY, -- new with each correction, so the latest sorts last
    key         TEXT NOT NULL, -- the address, spelt one way
    merchant_id TEXT NOT NULL, -- empty for the company's own
    address     TEXT NOT NULL,
    lat         DOUBLE PRECISION NOT NULL,
    lon         DOUBLE PRECISION NOT NULL,
    pinned_at   BIGINT NOT NULL,
    UNIQUE (key, merchant_id)
);

-- geo/atlas ------------------------------------------------------------------

CREATE TABLE map_uploads (
    id          TEXT PRIMARY KEY,
    state       TEXT NOT NULL,
    cause       TEXT NOT NULL,
    bytes       BIGINT NOT NULL,
    received_at BIGINT NOT NULL,
    finished_at BIGINT NOT NULL
);

-- photos ---------------------------------------------------------------------

CREATE TABLE photos (
    id           TEXT PRIMARY KEY,
    order_id     TEXT NOT NULL,
    sha256       TEXT NOT NULL,
    state        TEXT NOT NULL,
    cause        TEXT NOT NULL,
    received_at  BIGINT NOT NULL,
    processed_at BIGINT NOT NULL,
    taken_at     BIGINT NOT NULL DEFAULT 0,
    work_ms      BIGINT NOT NULL DEFAULT 0, -- how long a worker spent on it
    UNIQUE (order_id, sha256)
);
CREATE INDEX photos_by_arrival ON photos (received_at);
CREATE INDEX photos_by_completion ON photos (processed_at, work_ms);
CREATE INDEX photos_unfinished ON photos (state, received_at) WHERE state = 'pending' OR state = 'failed';
CREATE INDEX photos_kept ON photos (received_at) WHERE state <> 'expired';

-- Where the files are. It has one row.
CREATE TABLE photo_store (
    id       BIGINT PRIMARY KEY,
    location TEXT NOT NULL
);

-- queue ----------------------------------------------------------------------

CREATE TABLE queues (
    name    TEXT PRIMARY KEY,
    workers BIGINT NOT NULL, -- 0 means the feature's default
    paused  BOOLEAN NOT NULL
);

-- One row per process that works jobs. A beat that stops while it holds one marks a crash.
CREATE TABLE processes (
    id   TEXT PRIMARY KEY,
    beat BIGINT NOT NULL
);

-- Jobs that were started alone, after several crashes, and have not returned.
CREATE TABLE suspects (
    job_id BIGINT PRIMARY KEY,
    starts BIGINT NOT NULL
);

-- geo/track ------------------------------------------------------------------

-- One row per group commit, until it is compacted into a segment.
CREATE TABLE track_log (
    id   BIGINT PRIMARY KEY,
    data BYTEA NOT NULL
);

CREATE TABLE track_segments (
    id       BIGINT PRIMARY KEY, -- the segment's number, shifted left to make room for a slot
    first_at BIGINT NOT NULL,
    last_at  BIGINT NOT NULL
);
CREATE INDEX track_segments_by_time ON track_segments (last_at, first_at, id);

-- One driver's fixes in one segment. Ids only grow, so compaction only appends.
CREATE TABLE track_chunks (
    id   BIGINT PRIMARY KEY, -- the segment's id plus the driver's slot
    data BYTEA NOT NULL
);

-- Every live position as of a row of the log; a restart replays the log after it.
CREATE TABLE track_snapshot (
    part   BIGINT PRIMARY KEY,
    log_id BIGINT NOT NULL,
    data   BYTEA NOT NULL
);

-- Fixes that are already hidden and are about to be erased.
CREATE TABLE track_erasures (
    id      TEXT PRIMARY KEY,
    slot    BIGINT NOT NULL,
    from_at BIGINT NOT NULL,
    to_at   BIGINT NOT NULL
);

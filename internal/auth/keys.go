package auth

import (
	"cmp"
	"context"
	"strings"

	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/once"
	"reparto/internal/page"
)

// KeyID identifies a key without giving it away.
type KeyID string

// Key is the record of a key.
type Key struct {
	ID        KeyID        `json:"id"`
	Role      Role         `json:"role"`
	Name      string       `json:"name"`
	Merchant  ids.Merchant `json:"merchant_id,omitempty"`
	Driver    ids.Driver   `json:"-"`
	CreatedAt clock.Time   `json:"created_at"`
	RevokedAt clock.Time   `json:"revoked_at,omitempty"`
	Secret    string       `json:"key,omitempty" doc:"Shown only when the key is created"`

	member    MemberID
	expiresAt clock.Time
}

const keyColumns = `id, role, name, merchant_id, driver_id, created_at, revoked_at, member_id, expires_at`

func (k *Key) fields() []any {
	return []any{&k.ID, &k.Role, &k.Name, db.Null(&k.Merchant), db.Null(&k.Driver), &k.CreatedAt, &k.RevokedAt, db.Null(&k.member), &k.expiresAt}
}

// NewKey asks for a key. Drivers get theirs with their record, or by enrolling a phone.
type NewKey struct {
	Role     Role   `json:"role" enum:"admin,dispatcher,merchant,gateway"`
	Name     string `json:"name" minLength:"1" maxLength:"200" doc:"Who or what holds the key"`
	Merchant string `json:"merchant,omitempty" maxLength:"200" doc:"The name or id of the merchant that the key belongs to, created if new; by default the key's name"`
}

func (n NewKey) check() error {
	switch {
	case n.Role == Driver:
		return fault.Invalid("role", "a driver's token comes from POST /v1/drivers, or from enrolling a phone")
	case n.Role != Admin && n.Role != Dispatcher && n.Role != Merchant && n.Role != Gateway:
		return fault.Invalid("role", "choose admin, dispatcher, merchant or gateway")
	case strings.TrimSpace(n.Name) == "":
		return fault.Invalid("name", "say who or what holds the key")
	case n.Merchant != "" && n.Role != Merchant:
		return fault.Invalid("merchant", "only a key with the role merchant belongs to a merchant")
	}
	return nil
}

// Create makes a key and returns it with its secret.
func (k *Keys) Create(ctx context.Context, n NewKey) (Key, error) {
	if err := n.check(); err != nil {
		return Key{}, err
	}
	var secret string
	return once.WriteSecret(ctx, k.db, func(tx *db.Tx) (key Key, err error) {
		key = Key{Role: n.Role, Name: strings.TrimSpace(n.Name)}
		if n.Role == Merchant {
			if key.Merchant, err = merchantNamed(tx, cmp.Or(strings.TrimSpace(n.Merchant), key.Name)); err != nil {
				return key, err
			}
		}
		secret, err = k.Issue(tx, &key)
		return key, err
	}, func(tx *db.Tx, key *Key, repeat bool) (err error) {
		if repeat {
			secret, err = k.Replace(tx, key.ID)
		}
		key.Secret = secret
		return err
	})
}

// Issue stores key, giving it an id, and returns its secret.
func (k *Keys) Issue(tx *db.Tx, key *Key) (string, error) {
	key.ID, key.CreatedAt = ids.New[KeyID]("key"), k.clock()
	secret, hash := NewSecret("rk_")
	args := append(key.fields(), hash)
	return secret, tx.Exec(`INSERT INTO keys (`+keyColumns+`, hash) VALUES (`+db.Marks(len(args))+`)`, args...)
}

// Replace gives a key a new secret; the old one stops working. A revoked key stays revoked.
func (k *Keys) Replace(tx *db.Tx, id KeyID) (string, error) {
	secret, hash := NewSecret("rk_")
	replaced, err := tx.Count(`UPDATE keys SET hash = $2 WHERE id = $1 AND revoked_at = 0`, id, hash)
	if err != nil {
		return "", err
	}
	if replaced == 0 {
		return "", fault.Conflict("key_revoked", "the key that this request made has since been revoked; ask for a new one")
	}
	return secret, k.revoked(tx)
}

// List returns the keys that are neither drivers' nor sessions, oldest first.
func (k *Keys) List(ctx context.Context, r page.Request) (page.Of[Key], error) {
	return k.list(ctx, "", r)
}

func (k *Keys) list(ctx context.Context, only ids.Merchant, r page.Request) (page.Of[Key], error) {
	after, err := page.After[KeyID](r)
	if err != nil {
		return page.Of[Key]{}, err
	}
	keys, err := db.All(k.db.Reader(ctx), (*Key).fields,
		`SELECT `+keyColumns+` FROM keys WHERE driver_id IS NULL AND member_id IS NULL AND $3 IN ('', merchant_id) AND id > $1 ORDER BY id LIMIT $2`, after, r.Limit+1, only)
	if err != nil {
		return page.Of[Key]{}, err
	}
	return page.Cut(r, keys, func(key Key) KeyID { return key.ID })
}

// Revoke ends a key for good. A merchant's people can end that merchant's.
func (k *Keys) Revoke(ctx context.Context, caller Caller, id KeyID) (key Key, err error) {
	if caller.Merchant != "" && caller.Member == "" {
		return key, fault.NotFound("key")
	}
	err = k.db.Write(ctx, func(tx *db.Tx) error {
		key, err = db.One(tx, (*Key).fields, `UPDATE keys SET revoked_at = coalesce(nullif(revoked_at, 0), $2)
			WHERE id = $1 AND ($3 = '' OR merchant_id = $3 AND member_id IS NULL) RETURNING `+keyColumns, id, k.clock(), caller.Merchant)
		if err != nil {
			return db.Found(err, "key")
		}
		return k.revoked(tx)
	})
	return key, err
}

// RevokeDriver ends every key of a driver and returns how many there were.
func (k *Keys) RevokeDriver(tx *db.Tx, driver ids.Driver) (int64, error) {
	n, err := tx.Count(`UPDATE keys SET revoked_at = $2 WHERE driver_id = $1 AND revoked_at = 0`, driver, k.clock())
	if err != nil || n == 0 {
		return 0, err
	}
	return n, k.revoked(tx)
}

package auth

import (
	"context"
	"strings"

	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/page"
)

const merchantPrefix = "mer"

// ResolveMerchant reads "me" as the caller's merchant, and hides other merchants from one.
func (c Caller) ResolveMerchant(id ids.Merchant) (ids.Merchant, error) {
	switch {
	case c.Staff():
		return id, nil
	case c.Merchant != "" && (id == "me" || id == c.Merchant):
		return c.Merchant, nil
	default:
		return "", fault.NotFound("merchant")
	}
}

// FindMerchant finds a merchant by id, or by name in any letter case.
func FindMerchant(tx *db.Tx, name string) (ids.Merchant, error) {
	id, err := db.Value[ids.Merchant](tx, `SELECT id FROM merchants WHERE id = $1 OR fold = $2 ORDER BY id = $1 DESC LIMIT 1`, name, strings.ToLower(name))
	return id, db.Found(err, "merchant")
}

// merchantNamed is FindMerchant, but creates one that is new.
func merchantNamed(tx *db.Tx, name string) (ids.Merchant, error) {
	if id, err := FindMerchant(tx, name); fault.As(err) == nil {
		return id, err
	}
	return db.Value[ids.Merchant](tx, `
		INSERT INTO merchants (id, name, fold) VALUES ($1, $2, $3)
		ON CONFLICT (fold) DO UPDATE SET fold = $3 RETURNING id`, ids.New[ids.Merchant](merchantPrefix), name, strings.ToLower(name))
}

// NameMerchant renames a merchant, or with no id creates one.
func NameMerchant(tx *db.Tx, id ids.Merchant, name string) (ids.Merchant, error) {
	if name = strings.TrimSpace(name); name == "" {
		return id, fault.Invalid("name", "give the merchant's name")
	}
	query := `UPDATE merchants SET name = $2, fold = $3 WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM merchants WHERE fold = $3 AND id <> $1)`
	if id == "" {
		id, query = ids.New[ids.Merchant](merchantPrefix), `INSERT INTO merchants (id, name, fold) VALUES ($1, $2, $3) ON CONFLICT (fold) DO NOTHING`
	}
	changed, err := tx.Count(query, id, name, strings.ToLower(name))
	if err == nil && changed == 0 {
		err = fault.Invalid("name", "another merchant has this name").WithCode("name_taken")
	}
	return id, err
}

// MerchantExists fails with a fault unless the merchant exists.
func MerchantExists(tx *db.Tx, id ids.Merchant) error {
	_, err := db.Value[string](tx, `SELECT id FROM merchants WHERE id = $1`, id)
	return db.Found(err, "merchant")
}

// keeperOf lets admins and a merchant's people at its keys. A key cannot make keys, or revoking a stolen one would not be enough.
func (k *Keys) keeperOf(ctx context.Context, caller Caller, id ids.Merchant) (ids.Merchant, error) {
	id, err := caller.ResolveMerchant(id)
	if err != nil {
		return id, err
	}
	if !caller.Staff() && caller.Member == "" {
		return id, fault.New(fault.KindForbidden, "sign in to the console to manage keys")
	}
	return id, MerchantExists(k.db.Reader(ctx), id)
}

// MerchantKeys lists a merchant's keys, oldest first.
func (k *Keys) MerchantKeys(ctx context.Context, caller Caller, id ids.Merchant, r page.Request) (page.Of[Key], error) {
	id, err := k.keeperOf(ctx, caller, id)
	if err != nil {
		return page.Of[Key]{}, err
	}
	return k.list(ctx, id, r)
}

// NewMerchantKey asks for a key of a merchant's.
type NewMerchantKey struct {
	Name string `json:"name" minLength:"1" maxLength:"200" doc:"Who or what holds the key"`
}

// CreateMerchantKey makes a key and returns it with its secret.
func (k *Keys) CreateMerchantKey(ctx context.Context, caller Caller, id ids.Merchant, n NewMerchantKey) (Key, error) {
	id, err := k.keeperOf(ctx, caller, id)
	if err != nil {
		return Key{}, err
	}
	return k.Create(ctx, NewKey{Role: Merchant, Name: n.Name, Merchant: string(id)})
}

package fleet

import (
	"context"
	"errors"
	"strings"
	"time"

	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/once"
)

const enrolmentLifetime = 24 * time.Hour

// Enrolment lets one phone become a driver's.
type Enrolment struct {
	ID        string     `json:"id"`
	Driver    ids.Driver `json:"driver_id"`
	Code      string     `json:"code" doc:"Works once"`
	ExpiresAt clock.Time `json:"expires_at"`
}

// Invite makes a one-time code for a driver's phone.
func (f *Fleet) Invite(ctx context.Context, id ids.Driver) (Enrolment, error) {
	code, hash := auth.NewSecret("")
	return once.WriteSecret(ctx, f.db, func(tx *db.Tx) (Enrolment, error) {
		e := Enrolment{ID: ids.New[string]("enr"), Driver: id, ExpiresAt: f.clock().Add(enrolmentLifetime)}
		if _, err := Lock(tx, id); err != nil {
			return e, err
		}
		return e, tx.Exec(`INSERT INTO enrolments (id, hash, driver_id, expires_at, used_at) VALUES ($1, $2, $3, $4, 0)`, e.ID, hash, id, e.ExpiresAt)
	}, func(tx *db.Tx, e *Enrolment, repeat bool) error {
		e.Code = code
		if !repeat {
			return nil
		}
		replaced, err := tx.Count(`UPDATE enrolments SET hash = $2 WHERE id = $1 AND used_at = 0`, e.ID, hash)
		if err == nil && replaced == 0 {
			err = fault.Conflict("code_used", "the code that this request made has been used or revoked; ask for a new one")
		}
		return err
	})
}

// Enrol exchanges a code for the driver's record and a token.
func (f *Fleet) Enrol(ctx context.Context, code string) (Driver, error) {
	refusal := fault.Invalid("code", "this code is wrong, used or expired; ask the office for a new one").WithCode("invalid_code")
	// Anyone may call this, so nothing is written until the code is known to be real.
	var enrolment string
	var id ids.Driver
	hash := auth.Hash(strings.ToUpper(strings.TrimSpace(code)))
	err := f.db.Reader(ctx).Scan([]any{&enrolment, &id}, `SELECT id, driver_id FROM enrolments WHERE hash = $1 AND expires_at > $2`, hash, f.clock())
	if errors.Is(err, db.ErrNoRow) {
		return Driver{}, refusal
	}
	if err != nil {
		return Driver{}, err
	}
	ctx = once.Amend(ctx, func(r *once.Request) { r.Caller = enrolment })
	drivers, err := f.withPhones(ctx, func(tx *db.Tx) ([]Driver, error) {
		d, err := Lock(tx, id)
		if err != nil {
			return nil, err
		}
		used, err := tx.Count(`UPDATE enrolments SET used_at = $2 WHERE id = $1 AND used_at = 0`, enrolment, f.clock())
		if err == nil && used == 0 {
			err = refusal
		}
		return []Driver{*d}, err
	})
	if err != nil {
		return Driver{}, err
	}
	return drivers[0], nil
}

// Revocation says how many tokens stopped working.
type Revocation struct {
	Revoked int64 `json:"revoked"`
}

// RevokeDevices ends every token and code of a driver. Orders and the shift stay as they are.
func (f *Fleet) RevokeDevices(ctx context.Context, caller auth.Caller, id ids.Driver) (r Revocation, err error) {
	if id, err = caller.Resolve(id); err != nil {
		return r, err
	}
	err = f.db.Write(ctx, func(tx *db.Tx) error {
		if _, err := Lock(tx, id); err != nil {
			return err
		}
		if r.Revoked, err = f.keys.RevokeDriver(tx, id); err != nil {
			return err
		}
		tx.AfterCommit(func() { f.Changes.Changed(id) }) // open connections check their token again
		return tx.Exec(`DELETE FROM enrolments WHERE driver_id = $1`, id)
	})
	return r, err
}

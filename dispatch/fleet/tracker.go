package fleet

import (
	"context"

	"reparto/internal/auth"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/once"
)

// Tracker is the key of a tracker app on a driver's phone.
type Tracker struct {
	Key    auth.KeyID `json:"id"`
	Driver ids.Driver `json:"driver_id"`
	Secret string     `json:"secret" doc:"Can only report this driver's positions; shown once"`
}

// AddTracker issues a secret for a tracker app. The driver's earlier ones stay valid.
func (f *Fleet) AddTracker(ctx context.Context, caller auth.Caller, id ids.Driver) (Tracker, error) {
	id, err := caller.Resolve(id)
	if err != nil {
		return Tracker{}, err
	}
	var secret string
	return once.WriteSecret(ctx, f.db, func(tx *db.Tx) (_ Tracker, err error) {
		if _, err := Lock(tx, id); err != nil {
			return Tracker{}, err
		}
		key := auth.Key{Role: auth.Tracker, Name: "tracker", Driver: id}
		secret, err = f.keys.Issue(tx, &key)
		return Tracker{Key: key.ID, Driver: id}, err
	}, func(tx *db.Tx, t *Tracker, repeat bool) (err error) {
		if repeat {
			secret, err = f.keys.Replace(tx, t.Key)
		}
		t.Secret = secret
		return err
	})
}

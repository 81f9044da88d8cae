// Package once owns idempotency keys: a request that carries one takes effect
// once, and every repeat gets the first answer. The answer is stored in the
// transaction of the effect, so neither can exist without the other.
package once

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"time"

	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
)

// Lifetime is how long an answer is kept.
const Lifetime = 7 * 24 * time.Hour

// Request is a request that carries a key.
type Request struct {
	Caller  string // keys of different callers never meet
	Key     string
	Content []byte // what must be the same in a repeat
	At      clock.Time
}

type contextKey struct{}

// With marks ctx as belonging to r.
func With(ctx context.Context, r Request) context.Context {
	return context.WithValue(ctx, contextKey{}, r)
}

// Without takes the key off ctx, for a request that makes several writes and is harmless to repeat.
func Without(ctx context.Context) context.Context { return context.WithValue(ctx, contextKey{}, nil) }

// Amend changes the request in ctx, if any, with what is learnt while serving it.
func Amend(ctx context.Context, change func(*Request)) context.Context {
	r, ok := ctx.Value(contextKey{}).(Request)
	if !ok {
		return ctx
	}
	change(&r)
	return With(ctx, r)
}

// Keep wraps a refusal whose transaction must commit all the same.
func Keep(refusal *fault.Error) error { return kept{refusal} }

type kept struct{ refusal *fault.Error }

func (k kept) Error() string { return k.refusal.Error() }

type answer[T any] struct {
	Value   T            `json:"value,omitzero"`
	Refusal *fault.Error `json:"refusal,omitempty"`
}

// Write is db.Write for a request that may carry a key. T must survive JSON.
func Write[T any](ctx context.Context, d *db.DB, effect func(*db.Tx) (T, error)) (T, error) {
	return WriteSecret(ctx, d, effect, func(*db.Tx, *T, bool) error { return nil })
}

// WriteSecret is Write for an answer with a secret in it. effect leaves the
// secret out. reveal puts it in after the answer is stored, and on a repeat
// must issue a replacement.
func WriteSecret[T any](ctx context.Context, d *db.DB, effect func(*db.Tx) (T, error), reveal func(tx *db.Tx, value *T, repeat bool) error) (T, error) {
	request, keyed := ctx.Value(contextKey{}).(Request)
	var a answer[T]
	var undone *fault.Error // a refusal that was rolled back, and is still to be stored

	write := func(tx *db.Tx) (err error) {
		a = answer[T]{}
		repeat := false
		if keyed {
			if repeat, err = claim(tx, request, &a); err != nil {
				return err
			}
		}
		switch {
		case repeat:
		case undone != nil:
			a.Refusal = undone
		default:
			a.Value, err = effect(tx)
			if k, ok := errors.AsType[kept](err); ok {
				a = answer[T]{Refusal: k.refusal}
			} else if err != nil {
				undone = fault.As(err)
				return err
			}
		}
		if keyed && !repeat {
			if err := tx.Exec(`UPDATE answers SET answer = $3 WHERE caller = $1 AND key = $2`, request.Caller, request.Key, db.JSON(&a)); err != nil {
				return err
			}
		}
		if a.Refusal == nil {
			return reveal(tx, &a.Value, repeat)
		}
		return nil
	}

	err := d.Write(ctx, write)
	if keyed && undone != nil && undone.Final() {
		err = d.Write(ctx, write)
	}
	if err == nil && a.Refusal != nil {
		err = a.Refusal
	}
	return a.Value, err
}

// claim takes the key, or reads its stored answer into a. A repeat that comes
// while the first request is still running waits here for it to end.
func claim(tx *db.Tx, r Request, a any) (repeat bool, err error) {
	fingerprint := sha256.Sum256(r.Content)
	claimed, err := tx.Count(`
		INSERT INTO answers (caller, key, fingerprint, answer, created_at) VALUES ($1, $2, $3, '', $4)
		ON CONFLICT (caller, key) DO UPDATE SET fingerprint = $3, created_at = $4 WHERE answers.created_at < $5`,
		r.Caller, r.Key, fingerprint[:], r.At, r.At.Add(-Lifetime))
	if err != nil || claimed == 1 {
		return false, err
	}
	var stored []byte
	var text string
	if err := tx.Scan([]any{&stored, &text}, `SELECT fingerprint, answer FROM answers WHERE caller = $1 AND key = $2`, r.Caller, r.Key); err != nil {
		return false, err
	}
	if !bytes.Equal(stored, fingerprint[:]) {
		return false, fault.Invalid("Idempotency-Key", "this key was used for a different request; use a new key").WithCode("idempotency_key_reused")
	}
	return true, db.JSON(a).Scan(text)
}

// Prune deletes answers past their lifetime.
func Prune(ctx context.Context, d *db.DB, now clock.Time) error {
	return d.Drain(ctx, `
		DELETE FROM answers WHERE created_at < $1
		AND (caller, key) IN (SELECT caller, key FROM answers WHERE created_at < $1 LIMIT 500)`, now.Add(-Lifetime))
}

package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"sync"

	"golang.org/x/sync/semaphore"

	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
)

// revocations counts them in the database, so that a server notices those made by another process.
const revocations = "revocations"

// Keys checks, issues and revokes keys.
type Keys struct {
	db    *db.DB
	clock clock.Clock

	setupSecret string
	throttle    *throttle
	hashing     *semaphore.Weighted // each hash takes a core and 46 MB

	mu      sync.RWMutex
	callers map[[sha256.Size]byte]Caller
	epoch   int64 // the count of revocations that callers reflects
}

// New returns the keys of a database.
func New(d *db.DB, now clock.Clock) *Keys {
	return &Keys{db: d, clock: now, setupSecret: rand.Text(), throttle: newThrottle(), hashing: semaphore.NewWeighted(1), callers: map[[sha256.Size]byte]Caller{}}
}

// NewSecret returns a secret and what to store of it. With 130 random bits, a fast hash is enough.
func NewSecret(prefix string) (secret string, hash []byte) {
	secret = prefix + rand.Text()
	return secret, Hash(secret)
}

// Hash is the stored form of a secret.
func Hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// Authenticate finds who holds a secret.
func (k *Keys) Authenticate(ctx context.Context, secret string) (Caller, error) {
	hash := [sha256.Size]byte(Hash(secret))
	k.mu.RLock()
	caller, known := k.callers[hash]
	epoch := k.epoch
	k.mu.RUnlock()
	if known && (caller.until == 0 || caller.until > k.clock()) {
		return caller, nil
	}
	return k.lookUp(ctx, hash, epoch)
}

func (k *Keys) lookUp(ctx context.Context, hash [sha256.Size]byte, epoch int64) (Caller, error) {
	var c Caller
	err := k.db.Reader(ctx).Scan([]any{&c.Key, &c.Role, db.Null(&c.Merchant), db.Null(&c.Driver), db.Null(&c.Member), &c.until},
		`SELECT id, role, merchant_id, driver_id, member_id, expires_at FROM keys
		WHERE hash = $1 AND revoked_at = 0 AND (expires_at = 0 OR expires_at > $2)`, hash[:], k.clock())
	if errors.Is(err, db.ErrNoRow) {
		return Caller{}, fault.New(fault.KindUnauthenticated, "this key is unknown or revoked; `reparto key create` makes a new one")
	}
	if err != nil {
		return c, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.epoch == epoch { // otherwise the key may have been revoked since it was read
		k.callers[hash] = c
	}
	return c, nil
}

// Refresh notices revocations made by other processes.
func (k *Keys) Refresh(ctx context.Context) error {
	epoch, err := k.db.Reader(ctx).Counter(revocations)
	k.forget(epoch)
	return err
}

// revoked makes every process drop the keys that it remembers.
func (k *Keys) revoked(tx *db.Tx) error {
	epoch, err := tx.Advance(revocations, 1)
	tx.AfterCommit(func() { k.forget(epoch) })
	return err
}

func (k *Keys) forget(epoch int64) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if epoch > k.epoch {
		k.epoch = epoch
		clear(k.callers)
	}
}

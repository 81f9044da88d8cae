// Package auth owns keys, their roles, and the staff and merchants that hold them.
// A session is a key too. Only the hash of a key or a password is stored.
package auth

import (
	"cmp"
	"slices"

	"reparto/internal/clock"
	"reparto/internal/fault"
	"reparto/internal/ids"
)

// Role says what a key may do.
type Role string

// The roles.
const (
	Admin      Role = "admin"
	Dispatcher Role = "dispatcher"
	Merchant   Role = "merchant"
	Driver     Role = "driver"
	Gateway    Role = "gateway"
	Tracker    Role = "tracker" // a tracker app on a driver's phone
)

// Caller is who makes a request. The zero Caller is Reparto itself.
type Caller struct {
	Key      KeyID
	Role     Role
	Merchant ids.Merchant
	Driver   ids.Driver
	Member   MemberID // if the key is a session

	until clock.Time // when a session ends
}

// Staff reports whether the caller runs the company, and so sees every record.
func (c Caller) Staff() bool { return c.Role == Admin || c.Role == Dispatcher }

// Owner names who is behind the key. It stays the same when a phone or a merchant's key is replaced.
func (c Caller) Owner() string {
	return cmp.Or(string(c.Driver), string(c.Merchant), string(c.Member), string(c.Key), "system")
}

// Require fails unless the caller has one of the roles.
func (c Caller) Require(roles ...Role) error {
	if slices.Contains(roles, c.Role) {
		return nil
	}
	return fault.New(fault.KindForbidden, "a key with the role %s may not do this; it needs one of %v", c.Role, roles)
}

// Resolve reads "me" as the caller, and hides other drivers from a driver.
func (c Caller) Resolve(id ids.Driver) (ids.Driver, error) {
	switch {
	case c.Staff():
		return id, nil
	case c.Driver != "" && (id == "me" || id == c.Driver):
		return c.Driver, nil
	default:
		return "", fault.NotFound("driver")
	}
}

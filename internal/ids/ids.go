// Package ids makes the identifiers of records.
package ids

import (
	"strings"

	"github.com/oklog/ulid/v2"
)

// The identifiers that several packages share.
type (
	// Driver identifies a driver.
	Driver string
	// Import identifies a file or a batch of orders.
	Import string
	// Merchant identifies a merchant.
	Merchant string
	// Order identifies an order.
	Order string
)

// New returns an id that sorts after those made before it. It is in lower case
// so that it is a safe file name on any system.
func New[ID ~string](prefix string) ID {
	return ID(prefix + "_" + strings.ToLower(ulid.Make().String()))
}

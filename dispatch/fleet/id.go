package fleet

import (
	"crypto/rand"
	"fmt"
	"strings"

	"reparto/geo"
	"reparto/internal/ids"
)

// A driver's id is a prefix, the slot in hexadecimal, and random letters. Reading
// the slot from it spares each fix a look-up in a table of the whole fleet, which
// would be two cache misses and an eighth of the fix's cost.
const (
	idPrefix = "drv_"
	idSlot   = 6
	idRandom = 16
	idLength = len(idPrefix) + idSlot + idRandom
)

func newID(slot geo.Slot) ids.Driver {
	return ids.Driver(fmt.Sprintf("%s%0*x%s", idPrefix, idSlot, slot, strings.ToLower(rand.Text()[:idRandom])))
}

// slotIn returns the slot that an id would have. For any other text it returns some number.
func slotIn[ID ~string | ~[]byte](id ID) (slot geo.Slot) {
	if len(id) != idLength {
		return 0
	}
	for i := range idSlot {
		digit := id[len(idPrefix)+i]
		slot = slot<<4 | geo.Slot(digit&0xf+digit>>6*9)
	}
	return slot
}

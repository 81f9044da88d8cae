package prices

import (
	"sync"

	"reparto/internal/ids"
)

// Cards holds merchants' own cards, so that a transaction can ask for one. It is safe for concurrent use.
type Cards struct{ own sync.Map }

// Note records a merchant's card, or that it has none.
func (c *Cards) Note(id ids.Merchant, own *Card) { c.own.Store(id, own) }

// Own is nil for a merchant that pays by the company's card.
func (c *Cards) Own(id ids.Merchant) *Card {
	noted, _ := c.own.Load(id)
	own, _ := noted.(*Card)
	return own
}

package dispatch_test

import (
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
)

type JSON = company.JSON

const lease = 30 * time.Second

func start(t *testing.T) *company.Company {
	t.Parallel()
	return company.Start(t)
}

func stops(d company.Driver) (list []fleet.Stop) {
	for _, visit := range d.Agenda().Stops {
		list = append(list, visit.Stop)
	}
	return list
}

func pickup(id ids.Order) fleet.Stop  { return fleet.Stop{Order: id, Kind: fleet.Pickup} }
func dropoff(id ids.Order) fleet.Stop { return fleet.Stop{Order: id, Kind: fleet.Dropoff} }

func TestAcceptInTheLeasesLastMillisecondWins(t *testing.T) {
	c := start(t)
	d, order := c.Hire(), c.ManualOrder()
	offer := c.OfferTo(d, order)
	assert.Equal(t, c.Now().Add(lease), offer.ExpiresAt)
	c.Wait(lease - time.Millisecond)

	d.Post("/v1/offers/"+string(offer.ID)+"/accept", JSON{"version": offer.Version + 1}).Conflict("version_mismatch")
	c.Hire().Answer(offer, "accept").Refused(http.StatusNotFound, "not_found")
	assert.Equal(t, dispatch.Taken, company.Read[dispatch.Offer](d.Answer(offer, "accept")).State)
	assert.Equal(t, d.ID, c.Order(order).Driver)
	assert.Equal(t, []fleet.Stop{pickup(order), dropoff(order)}, stops(d))
}

func TestLateAcceptLosesToNewOffer(t *testing.T) {
	c := start(t)
	slow, next := c.HireAt(company.Near(100, 0)), c.HireAt(company.Near(500, 0))
	order := c.NewOrder()
	first := slow.Offer()
	c.Clock.Advance(lease)
	slow.Answer(first, "accept").Conflict("offer_expired")

	second := next.Offer()
	slow.Answer(first, "accept").Conflict("offer_expired")
	next.Answer(second, "accept").OK()
	slow.Answer(first, "accept").Conflict("offer_expired")
	slow.Answer(first, "decline").Conflict("offer_expired")
	assert.Equal(t, next.ID, c.Order(order).Driver)
	assert.Equal(t, []string{"order.created", "order.offered", "offer.expired", "order.offered", "order.accepted"}, c.Story(order))
}

func TestAcceptThatWaitedOnALockPastTheLeaseLoses(t *testing.T) {
	for table, id := range map[string]func(dispatch.Offer) any{
		"orders":  func(o dispatch.Offer) any { return o.Orders[0] },
		"drivers": func(o dispatch.Offer) any { return o.Driver },
	} {
		t.Run(table, func(t *testing.T) {
			c := start(t)
			d, order := c.Hire(), c.ManualOrder()
			offer := c.OfferTo(d, order)

			var accepting sync.WaitGroup
			require.NoError(t, c.Server.DB.Write(t.Context(), func(tx *db.Tx) error {
				waits := c.Server.DB.Pool().Stats().WaitCount
				require.NoError(t, tx.Exec(`UPDATE `+table+` SET version = version WHERE id = $1`, id(offer)))
				accepting.Go(func() { d.Answer(offer, "accept").Conflict("offer_expired") })
				testkit.Eventually(t, "the accept waits", func() bool { return waitsForLock(t, c, waits) })
				c.Clock.Advance(lease)
				return nil
			}))
			accepting.Wait()
			assert.Empty(t, c.Order(order).Driver)
		})
	}
}

func waitsForLock(t *testing.T, c *company.Company, waits int64) bool {
	if !c.Server.DB.Postgres() {
		return c.Server.DB.Pool().Stats().WaitCount > waits
	}
	waiting, err := db.Value[bool](c.Server.DB.Reader(t.Context()),
		`SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`)
	require.NoError(t, err)
	return waiting
}

func TestRetriedAcceptGetsTheFirstAnswer(t *testing.T) {
	c := start(t)
	d, order := c.Hire(), c.ManualOrder()
	offer := c.OfferTo(d, order)
	answers := make([]string, 8)
	var racing sync.WaitGroup
	for i := range answers {
		racing.Go(func() { answers[i] = string(d.Once([]string{"", "tap"}[i%2]).Answer(offer, "accept").OK().Body) })
	}
	racing.Wait()
	accepted := c.Order(order)

	c.Wait(2 * lease)
	c.Restart()
	for _, answer := range append(answers, string(d.Answer(offer, "accept").OK().Body)) {
		assert.Equal(t, answers[0], answer)
	}
	accepted.TrackingURL = c.Order(order).TrackingURL // the port has changed
	assert.Equal(t, accepted, c.Order(order))
	assert.Equal(t, 1, d.Record().Held)

	c.Act(order, "assign", JSON{"driver_id": c.Hire().ID}).OK()
	d.Answer(offer, "accept").Conflict("offer_withdrawn")
	assert.Equal(t, answers[0], string(d.Once("tap").Answer(offer, "accept").OK().Body))
	assert.Empty(t, d.Agenda().Orders)
}

func TestDeclinedOfferCannotBeAcceptedNorAnAcceptedOneDeclined(t *testing.T) {
	c := start(t)
	d, order := c.Hire(), c.ManualOrder()
	declined := c.OfferTo(d, order)
	first := d.Answer(declined, "decline").OK()
	assert.Equal(t, first.Body, d.Answer(declined, "decline").OK().Body)
	d.Answer(declined, "accept").Conflict("offer_withdrawn")

	withdrawn := c.OfferTo(d, order)
	c.Answer(withdrawn, "withdraw").OK()
	d.Answer(withdrawn, "decline").Conflict("offer_withdrawn")

	accepted := c.OfferTo(d, order)
	d.Answer(accepted, "accept").OK()
	d.Answer(accepted, "decline").Conflict("offer_accepted")
}

func TestOfferOfSeveralOrdersIsAllOrNone(t *testing.T) {
	c := start(t)
	d, other := c.Hire(), c.Hire()
	for action, change := range map[string]func(ids.Order){
		"cancel": func(id ids.Order) { c.Act(id, "cancel", nil).OK() },
		"assign": func(id ids.Order) { c.Act(id, "assign", JSON{"driver_id": other.ID}).OK() },
		"edit":   func(id ids.Order) { c.Patch(company.OrderPath(id, ""), JSON{"version": 2, "cash_due": 100}).OK() },
	} {
		a, b := c.ManualOrder(), c.ManualOrder()
		offer := c.OfferTo(d, a, b)
		change(b)
		d.Answer(offer, "accept").Conflict("offer_withdrawn")
		assert.Equal(t, dispatch.Pending, c.Order(a).State, action)
	}

	a, b := c.ManualOrder(), c.ManualOrder()
	d.Answer(c.OfferTo(d, b, a), "accept").OK()
	assert.Equal(t, []fleet.Stop{pickup(b), pickup(a), dropoff(b), dropoff(a)}, stops(d))
	assert.Equal(t, 2, d.Record().Held)
}

func TestStaffOfferIsRefusedUnlessItCanBeTaken(t *testing.T) {
	c := start(t)
	d, a, b := c.Hire(JSON{"capacity": 1}), c.ManualOrder(), c.ManualOrder()
	offer := func(to company.Driver, orders ...ids.Order) company.Answer {
		return c.Post("/v1/offers", JSON{"driver_id": to.ID, "order_ids": orders, "ttl_s": 5})
	}
	offer(c.Hire(JSON{"on_shift": false}), a).Conflict("off_shift")
	offer(d, a, b).Conflict("over_capacity")
	offer(d, a, a).Blames("order_ids")
	offer(d, a, "ord_nothing").Is(http.StatusNotFound)
	offer(c.Hire(), a, c.OrderFor(c.Hire())).Conflict("invalid_state")
	assert.Equal(t, []string{"order.created"}, c.Story(a), "nothing half-written")

	open := company.Read[dispatch.Offer](offer(d, a))
	offer(d, b).Conflict("driver_busy")
	offer(c.Hire(), a).Conflict("already_offered")
	assert.Equal(t, []dispatch.Offer{open}, company.List[dispatch.Offer](c.Caller, "/v1/offers"))
	assert.Empty(t, company.List[dispatch.Offer](c.Hire().Caller, "/v1/offers"))

	c.Clock.Advance(5 * time.Second)
	assert.Empty(t, company.List[dispatch.Offer](d.Caller, "/v1/offers"))
	offer(d, b).Is(http.StatusCreated)
}

func TestOfferSaysNothingOfTheRecipient(t *testing.T) {
	c := start(t)
	d, order := c.Hire(), c.ManualOrder()
	c.OfferTo(d, order)
	for _, path := range []string{"/v1/offers", "/v1/drivers/me/agenda"} {
		body := string(d.Get(path).OK().Body)
		assert.Contains(t, body, "Calle Sol")
		assert.NotContains(t, body, "Carmen")
		assert.NotContains(t, body, "+34")
	}
	d.Get(company.OrderPath(order, "")).Is(http.StatusNotFound)
}

func TestOfferThatNoLongerFitsIsWithdrawn(t *testing.T) {
	c := start(t)
	d := c.Hire(JSON{"capacity": 2})
	offer := c.OfferTo(d, c.ManualOrder(), c.ManualOrder())
	c.OrderFor(d)
	d.Answer(offer, "accept").Conflict("offer_withdrawn")

	offer = c.OfferTo(d, c.ManualOrder())
	c.Patch(d.Path(""), JSON{"capacity": 1}).OK()
	d.Answer(offer, "accept").Conflict("offer_withdrawn")
	assert.Equal(t, 1, d.Record().Held)
}

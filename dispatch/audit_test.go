package dispatch_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/testkit/company"
)

// auditTables checks, as of one moment, that orders, offers and drivers tell the same story.
func auditTables(t *testing.T, s *simulation) {
	assert.NoError(t, s.Server.DB.Read(t.Context(), func(tx *db.Tx) error {
		for fault, query := range map[string]string{
			"an order is offered without an open offer, or the reverse": `SELECT o.id FROM orders o LEFT JOIN leases l ON l.order_id = o.id
				LEFT JOIN offers f ON f.id = l.offer_id WHERE (o.state = 'offered') <> (coalesce(f.state, '') = 'offered')`,
			"an open offer has no orders":     `SELECT id FROM offers WHERE state = 'offered' AND id NOT IN (SELECT offer_id FROM leases)`,
			"a driver off shift has an offer": `SELECT f.id FROM offers f JOIN drivers d ON d.id = f.driver_id WHERE f.state = 'offered' AND NOT d.on_shift`,
		} {
			found, err := db.Values[string](tx, query)
			assert.NoError(t, err)
			assert.Empty(t, found, fault)
		}
		for i, hired := range s.drivers {
			d, err := fleet.Read(tx, hired.ID)
			if err != nil {
				return err
			}
			var id ids.Order
			var state dispatch.State
			var held int
			var due []fleet.Stop
			err = tx.Each([]any{&id, &state}, func() error {
				held++
				due = append(due, map[dispatch.State][]fleet.Stop{dispatch.Accepted: {pickup(id), dropoff(id)}, dispatch.PickedUp: {dropoff(id)}}[state]...)
				return nil
			}, `SELECT id, state FROM orders WHERE driver_id = $1 AND state IN ('accepted', 'picked_up', 'failed')`, d.ID)
			assert.NoError(t, err)
			assert.Equal(t, held, d.Held)
			assert.ElementsMatch(t, due, d.Stops)
			assert.True(t, held <= capacity || i < forcedDrivers, "a driver holds %d orders unforced", held)
		}
		return nil
	}))
}

// auditEvents replays every order's history, and checks it against what the drivers were told.
func auditEvents(t *testing.T, s *simulation) {
	orders := company.List[dispatch.Order](s.Caller, "/v1/orders")
	require.Len(t, orders, simulatedOrders)
	taken := map[dispatch.OfferID][]ids.Order{}
	for _, o := range orders {
		var holder ids.Driver
		var open dispatch.OfferID
		for _, e := range s.Events(o.ID) {
			switch e.Type {
			case dispatch.OrderOffered:
				require.Empty(t, string(holder)+string(open), "%s was offered while held or on offer", o.ID)
				open = e.Offer
			case dispatch.OfferExpired, dispatch.OfferDeclined, dispatch.OfferWithdrawn:
				require.Equal(t, open, e.Offer)
				open = ""
			case dispatch.OrderAccepted:
				require.Equal(t, open, e.Offer, "%s went to an offer that was not its open one", o.ID)
				require.Less(t, e.At, s.accepted[e.Offer].ExpiresAt, "%s was accepted after the lease, or its driver was never told", o.ID)
				holder, open, taken[e.Offer] = e.Driver, "", append(taken[e.Offer], o.ID)
			case dispatch.OrderAssigned, dispatch.OrderHandedOver:
				require.Empty(t, open)
				holder = e.Driver
			case dispatch.OrderUnassigned, dispatch.OrderCancelled:
				holder = ""
			case dispatch.OrderPickedUp, dispatch.OrderDelivered, dispatch.OrderFailed:
				require.EqualValues(t, holder, e.Actor, "%s had two holders", o.ID)
			case dispatch.OrderRetried:
				if e.Data["state"] == string(dispatch.Pending) {
					holder = ""
				}
			default:
			}
		}
		require.Equal(t, holder, o.Driver)
	}
	for id, offer := range s.accepted {
		require.Equal(t, slices.Sorted(slices.Values(offer.Orders)), taken[id], "an accepted offer gives all of its orders, once")
	}
}

package dispatch_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/internal/auth"
	"reparto/internal/ids"
	"reparto/internal/page"
	"reparto/internal/testkit/company"
)

// act does an action as staff, with the least body that it needs.
func act(c *company.Company, order ids.Order, action string, to company.Driver) company.Answer {
	switch action {
	case "offer":
		return c.Post("/v1/offers", JSON{"driver_id": to.ID, "order_ids": []ids.Order{order}})
	case "assign":
		return c.Act(order, action, JSON{"driver_id": to.ID})
	case "fail":
		return c.Act(order, action, JSON{"reason": "nobody_home"})
	default:
		return c.Act(order, action, nil)
	}
}

func TestEveryActionFromEveryState(t *testing.T) {
	c := start(t)
	for way, allowed := range map[string]map[string]string{
		"":                          {"offer": "offered sender", "assign": "accepted sender", "cancel": "cancelled sender"},
		"offer":                     {"assign": "accepted sender", "cancel": "cancelled sender"},
		"assign":                    {"assign": "accepted sender", "unassign": "pending sender", "cancel": "cancelled sender", "pickup": "picked_up driver", "fail": "failed sender"},
		"assign pickup":             {"assign": "picked_up driver", "deliver": "delivered recipient", "fail": "failed driver"},
		"assign fail":               {"retry": "pending sender", "return": "returned sender"},
		"assign pickup fail":        {"retry": "picked_up driver", "return": "returned sender", "deliver": "delivered recipient"},
		"assign pickup deliver":     {},
		"assign pickup fail return": {},
		"assign cancel":             {},
	} {
		for action := range strings.FieldsSeq("offer assign unassign cancel pickup deliver fail retry return") {
			order, first, second := c.ManualOrder(), c.Hire(), c.Hire()
			for step := range strings.FieldsSeq(way) {
				act(c, order, step, first).OK()
			}
			before, answer := c.Order(order), act(c, order, action, second)
			after := c.Order(order)
			want, ok := allowed[action]
			if !ok {
				answer.Is(http.StatusConflict)
				require.Equal(t, before, after, "%s, then %s", way, action)
				continue
			}
			answer.OK()
			require.Equal(t, want, string(after.State)+" "+string(after.Custody), "%s, then %s", way, action)
			require.Equal(t, before.Version+1, after.Version)
			for _, d := range []company.Driver{first, second} {
				holds := after.Driver == d.ID && slices.Contains([]dispatch.State{dispatch.Accepted, dispatch.PickedUp, dispatch.Failed}, after.State)
				require.Equal(t, holds, d.Record().Held == 1 && len(d.Agenda().Orders) == 1, "%s, then %s", way, action)
				require.Equal(t, holds && after.State != dispatch.Failed, len(stops(d)) > 0, "%s, then %s", way, action)
			}
		}
	}
}

func TestCancelledOrderIsRefusedToAllAndLeavesTheDriversScreen(t *testing.T) {
	c := start(t)
	d, order := c.Hire(), c.ManualOrder()
	offer := c.OfferTo(d, order)
	d.Answer(offer, "accept").OK()
	c.Act(order, "cancel", JSON{"reason": "ordered twice"}).OK()

	c.Act(order, "assign", JSON{"driver_id": d.ID}).Conflict("invalid_state")
	d.Answer(offer, "accept").Conflict("offer_withdrawn")
	d.Act(order, "deliver", nil).Conflict("not_holder")
	assert.Empty(t, d.Agenda().Orders)
	assert.Empty(t, stops(d))
	assert.Equal(t, dispatch.Cancelled, c.Order(order).State)
}

func TestAssignPastCapacityNeedsForceAndIsLogged(t *testing.T) {
	c := start(t)
	d := c.Hire(JSON{"capacity": 1})
	held, extra := c.OrderFor(d), c.ManualOrder()
	offer := c.OfferTo(c.Hire(), extra)
	c.Act(held, "assign", JSON{"driver_id": d.ID}).OK()
	c.Act(extra, "assign", JSON{"driver_id": d.ID}).Conflict("over_capacity")
	assert.Equal(t, []dispatch.Offer{offer}, company.List[dispatch.Offer](c.Caller, "/v1/offers"), "a refusal changes nothing")

	c.Act(extra, "assign", JSON{"driver_id": d.ID, "force": true}).OK()
	assert.Equal(t, dispatch.Details{"forced": true}, c.Events(extra)[3].Data)
	assert.Equal(t, 2, d.Record().Held)
}

func TestParcelHandedInIsOfferedFromTheDepot(t *testing.T) {
	c := start(t)
	depot, first := company.Near(5000, 0), c.HireAt(company.Near(0, 0))
	shop := c.NewKey(auth.Merchant, "Bar Estrella")
	order := shop.NewOrder()
	first.Answer(first.Offer(), "accept").OK()
	first.Act(order, "pickup", nil).OK()
	first.Act(order, "fail", JSON{"reason": "nobody_home"}).OK()
	first.Act(order, "retry", JSON{"handed_in": "depot"}).Conflict("no_depot")

	c.Patch("/v1/settings", JSON{"depot": JSON{"lat": depot.Lat, "lon": depot.Lon, "notes": "alarm 1234"}}).OK()
	second := c.HireAt(company.Near(4900, 0))
	waiting := company.Read[dispatch.Order](first.Act(order, "retry", JSON{"handed_in": "depot"}))
	assert.Equal(t, dispatch.AtDepot, waiting.Custody)
	assert.Equal(t, 1, waiting.Attempts)
	assert.InDelta(t, depot.Lat, *second.Offer().Stops[0].Lat, 0)
	assert.Empty(t, shop.Order(order).HandedInAt.Notes)

	shop.Act(order, "cancel", nil).Conflict("invalid_state")
	assert.Equal(t, dispatch.WithSender, company.Read[dispatch.Order](c.Act(order, "return", nil)).Custody)
	assert.Empty(t, second.Agenda().Offers)
	c.Act(order, "correct", JSON{"state": "failed", "reason": "wrong parcel"}).Conflict("invalid_state")
	assert.Equal(t, dispatch.AtDepot, company.Read[dispatch.Order](c.Act(order, "correct", JSON{"state": "pending", "reason": "wrong parcel"})).Custody)
}

func TestCorrectionTakesBackAMisTapAndErasesNothing(t *testing.T) {
	c := start(t)
	d := c.Hire(JSON{"capacity": 2})
	order := c.OrderFor(d, JSON{"cash_due": 900})
	correct := func(state string, more ...any) company.Answer {
		return c.Act(order, "correct", JSON{"state": state, "reason": "wrong button", "force": len(more) > 0})
	}
	d.Act(order, "pickup", nil).OK()
	other := c.OrderFor(d)
	correct("pending").Conflict("invalid_state")
	correct("accepted").OK()
	assert.Equal(t, []fleet.Stop{pickup(order), dropoff(order), pickup(other), dropoff(other)}, stops(d))

	d.Act(order, "pickup", nil).OK()
	d.Act(order, "deliver", JSON{"cash_collected": 500, "receiver_name": "Pepe"}).OK()
	c.OrderFor(d)
	correct("picked_up").Conflict("over_capacity")
	back := company.Read[dispatch.Order](correct("picked_up", "force"))
	assert.Equal(t, dispatch.WithDriver, back.Custody)
	assert.Nil(t, back.CashCollected)
	assert.Empty(t, back.Attention)
	events := c.Events(order)
	assert.Equal(t, JSON{"state": "delivered", "cash_collected": 500.0, "receiver_name": "Pepe"}, events[len(events)-1].Data["was"])
	assert.Contains(t, c.Story(order), "order.delivered")

	d.Act(order, "fail", JSON{"reason": "refused"}).OK()
	d.Act(order, "return", nil).OK()
	assert.Equal(t, dispatch.WithDriver, company.Read[dispatch.Order](correct("failed", "force")).Custody)
}

func TestEditChangesOnlyWhatItNamesAndLogsTheOldValues(t *testing.T) {
	c := start(t)
	shop, d := c.NewKey(auth.Merchant, "Bar Estrella"), c.Hire()
	order := shop.ManualOrder(JSON{"cash_due": 1200})
	path := company.OrderPath(order, "")
	c.Act(order, "assign", JSON{"driver_id": d.ID}).OK()
	change := JSON{"version": 2, "cash_due": 0, "dropoff": JSON{"phone": "+34699000111", "name": nil}}

	edited := company.Read[dispatch.Order](shop.Patch(path, change))
	shop.Patch(path, change).Conflict("version_mismatch")
	shop.Patch(path, JSON{"version": 3, "dropoff": JSON{"lat": nil}}).Blames("dropoff.lat")
	edited.TrackingURL = "" // which no driver gets
	assert.Equal(t, &edited, d.Agenda().Orders[0])
	assert.Equal(t, []any{"+34699000111", "", "Calle Sol 12", dispatch.Money(0)}, []any{edited.Dropoff.Phone, edited.Dropoff.Name, edited.Dropoff.Address, edited.CashDue})
	assert.Equal(t, JSON{"cash_due": 1200.0, "dropoff": company.OrderBody()["dropoff"]}, c.Events(order)[2].Data["was"])

	d.Act(order, "pickup", nil).OK()
	shop.Patch(path, JSON{"version": 4, "cash_due": 1}).Conflict("invalid_state")
	c.Patch(path, JSON{"version": 4, "cash_due": 1}).OK()
	d.Act(order, "deliver", nil).OK()
	c.Patch(path, JSON{"version": 6, "cash_due": 2}).Conflict("invalid_state")
}

func TestStopsCanBeReorderedButNotLostOrReversed(t *testing.T) {
	c := start(t)
	d := c.Hire()
	a, b := c.OrderFor(d), c.OrderFor(d)
	put := func(stops ...fleet.Stop) company.Answer { return d.Put("/v1/drivers/me/stops", JSON{"stops": stops}) }
	put(pickup(a), dropoff(a)).Conflict("stops_changed")
	put(pickup(a), pickup(a), dropoff(a), pickup(b)).Conflict("stops_changed")
	put(dropoff(a), pickup(a), pickup(b), dropoff(b)).Blames("stops")
	put(pickup(b), pickup(a), dropoff(a), dropoff(b)).OK()
	d.Act(a, "pickup", nil).OK()
	assert.Equal(t, []fleet.Stop{pickup(b), dropoff(a), dropoff(b)}, stops(d))
}

func TestListsFilterAndPage(t *testing.T) {
	c := start(t)
	d := c.Hire()
	a, b, e := c.ManualOrder(JSON{"reference": "A-1"}), c.ManualOrder(JSON{"reference": "a-1"}), c.ManualOrder(JSON{"reference": "%"})
	c.Wait(time.Second)
	c.Act(e, "cancel", nil).OK()
	since := c.Now().String()
	c.Wait(time.Second)
	c.Act(a, "assign", JSON{"driver_id": d.ID}).OK()
	for query, want := range map[string][]ids.Order{
		"": {a, b, e}, "state=pending": {b}, "reference=A-1": {a}, "reference=%25": {e}, "driver_id=" + string(d.ID): {a},
		"updated_since=" + since: {e, a}, "updated_since=2020-01-01T00:00:00Z": {b, e, a}, "state=delivered": nil,
	} {
		var got []ids.Order
		for next := (page.Of[dispatch.Order]{}); ; {
			next = company.Read[page.Of[dispatch.Order]](c.Get("/v1/orders?limit=1&cursor=" + next.NextCursor + "&" + query))
			for _, o := range next.Items {
				got = append(got, o.ID)
			}
			if next.NextCursor == "" {
				break
			}
		}
		assert.Equal(t, want, got, query)
	}
}

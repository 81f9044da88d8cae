package match_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/match"
	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/ids"
)

const now clock.Time = 1e9

func in(minutes float64) clock.Time { return now + clock.Time(minutes*60_000) }

// at is a point so many minutes' ride along one long street.
func at(minutes float64) geo.Point { return geo.Point{Lat: 40}.Moved(0, minutes*300) }

// street is ridden at 5 m/s, and walked at a quarter of that.
type street struct{}

func (street) Between(v geo.Vehicle, from, to geo.Point) float64 {
	if v == geo.Foot {
		return geo.Distance(from, to) / 1.25
	}
	return geo.Distance(from, to) / 5
}

func (s street) ToOne(v geo.Vehicle, from []geo.Point, to geo.Point) (seconds []float64) {
	for _, p := range from {
		seconds = append(seconds, s.Between(v, p, to))
	}
	return seconds
}

type (
	orders  = []match.Order
	drivers = []match.Driver
)

func order(id ids.Order, from, to float64, changes ...func(*match.Order)) match.Order {
	o := match.Order{ID: id, Pickup: at(from), Dropoff: at(to), Ready: now}
	for _, change := range changes {
		change(&o)
	}
	return o
}

func ready(minutes float64) func(*match.Order) { return func(o *match.Order) { o.Ready = in(minutes) } }

func driver(id ids.Driver, where float64, changes ...func(*match.Driver)) match.Driver {
	d := match.Driver{ID: id, Vehicle: geo.Moped, At: at(where), Capacity: 3, IdleSince: now}
	for _, change := range changes {
		change(&d)
	}
	return d
}

func full(minutes float64) func(*match.Driver) {
	return func(d *match.Driver) { d.Free, d.Held = in(minutes), d.Capacity }
}

func single(d *match.Driver) { d.Capacity = 1 }

func decide(os orders, ds drivers) match.Plan {
	return match.Decide(match.Round{Now: now, Orders: os, Drivers: ds, Travel: street{}, Weights: match.DefaultWeights(), Rules: match.Rules{
		Radius: 25_000, Lead: time.Minute, Pause: 30 * time.Second, PickupTime: 2 * time.Minute, DropoffTime: 2 * time.Minute,
	}})
}

// told is a plan in words, such as "ana:[a b] c:too_early/luis".
func told(p match.Plan) string {
	var parts []string
	for _, offer := range p.Offers {
		parts = append(parts, fmt.Sprintf("%s:%v", offer.Driver, offer.Orders))
	}
	for id, wait := range p.Waiting {
		parts = append(parts, strings.TrimSuffix(fmt.Sprintf("%s:%s/%s", id, wait.Cause, wait.Driver), "/"))
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

func TestPlans(t *testing.T) {
	refusedBy := func(id ids.Driver, minutesAgo float64) func(*match.Order) {
		return func(o *match.Order) { o.Refused, o.LastRefusal = []ids.Driver{id}, in(-minutesAgo) }
	}
	for name, c := range map[string]struct {
		orders  orders
		drivers drivers
		want    string
	}{
		"the total counts, not the first order's nearest": {
			orders{order("a", 0, 5), order("b", 6, 12)}, drivers{driver("ana", 2), driver("luis", -3)}, "ana:[b] luis:[a]"},
		"a driver who is about to be free beats a far one": {
			orders{order("a", 0, 5)}, drivers{driver("ana", 0, full(2)), driver("luis", 12)}, "a:driver_finishing/ana"},
		"but one who never finishes does not hold it for ever": {
			orders{order("a", 0, 5, ready(-120))}, drivers{driver("ana", 0, full(2)), driver("luis", 12)}, "luis:[a]"},
		"a ready order goes to a busy driver with room": {
			orders{order("a", 0, 5)}, drivers{driver("ana", 0, func(d *match.Driver) { d.Free, d.Held = in(9), 1 })}, "ana:[a]"},
		"but not behind hours of work": {
			orders{order("a", 0, 5)}, drivers{driver("ana", 0, func(d *match.Driver) { d.Free, d.Held = in(600), 1 })}, "a:all_taken"},
		"no offer before the driver needs to leave": {orders{order("a", 0, 5, ready(12.1))}, drivers{driver("ana", 10)}, "a:too_early/ana"},
		"an offer when they do":                     {orders{order("a", 0, 5, ready(11.9))}, drivers{driver("ana", 10)}, "ana:[a]"},
		"tomorrow's order is not planned":           {orders{order("a", 0, 5, ready(900))}, drivers{driver("ana", 0)}, "a:not_due"},
		"nor one whose door opens in the evening": {
			orders{order("a", 0, 5, func(o *match.Order) { o.DropAfter = in(300) })}, drivers{driver("ana", 0)}, "a:not_due"},
		"the vehicle's speed counts, to the last door": {
			orders{order("a", 0, 10)}, drivers{driver("ana", 0, func(d *match.Driver) { d.Vehicle = geo.Foot }), driver("luis", 9)}, "luis:[a]"},
		"an order that needs a van gets none other": {
			orders{order("a", 0, 5, func(o *match.Order) { o.Vehicles = []geo.Vehicle{geo.Van} })}, drivers{driver("ana", 0)}, "a:none_suitable"},
		"the delivery must end within the shift": {
			orders{order("a", 0, 10)}, drivers{driver("ana", 0, func(d *match.Driver) { d.ShiftEnd = in(8) }), driver("luis", 15)}, "luis:[a]"},
		"the only driver goes to the window that is closing": {
			orders{order("a", 0, 5), order("b", 8, 12, func(o *match.Order) { o.DropBy = in(17) })}, drivers{driver("ana", 0)}, "a:all_taken ana:[b]"},
		"or to the order that has waited long, however far": {
			orders{order("a", 0, 5), order("b", 60, 65, ready(-300))}, drivers{driver("ana", 0)}, "a:all_taken ana:[b]"},
		"scarce drivers bundle, nearest door first": {
			orders{order("a", 0, 9), order("b", 0, 5), order("c", 0, 7)}, drivers{driver("ana", 1)}, "ana:[b c a]"},
		"idle ones do not":         {orders{order("a", 0, 9), order("b", 0, -9)}, drivers{driver("ana", 1), driver("luis", 2, full(1))}, "ana:[a] b:driver_finishing/luis"},
		"a bundle fits its driver": {orders{order("a", 0, 5), order("b", 0, 6)}, drivers{driver("ana", 1, single)}, "ana:[a] b:all_taken"},
		"and breaks no window": {
			orders{order("a", 0, 5, func(o *match.Order) { o.DropBy = in(9) }), order("b", 0, -5, func(o *match.Order) { o.DropBy = in(12) })}, drivers{driver("ana", 0)}, "ana:[a] b:all_taken"},
		"a declined order goes to someone else": {orders{order("a", 0, 5, refusedBy("ana", 9))}, drivers{driver("ana", 0), driver("luis", 20)}, "luis:[a]"},
		"or waits out the pause":                {orders{order("a", 0, 5, refusedBy("ana", 0.4))}, drivers{driver("ana", 0)}, "a:all_declined"},
		"and then comes again, if the others are busy for long": {
			orders{order("a", 0, 5, refusedBy("ana", 0.5))}, drivers{driver("ana", 0), driver("luis", 0, full(40))}, "ana:[a]"},
		"nobody beyond the radius": {orders{order("a", 0, 5)}, drivers{driver("ana", 90)}, "a:no_driver"},
	} {
		assert.Equal(t, c.want, told(decide(c.orders, c.drivers)), name)
	}
}

func TestReasonsSayWhyEachCandidateLost(t *testing.T) {
	verdicts := func(p match.Plan) (all []string) {
		for _, c := range p.Offers[0].Reasons.Candidates {
			all = append(all, fmt.Sprint(c.Driver, " ", c.Verdict))
		}
		return all
	}
	plan := decide(orders{order("a", 0, 5, func(o *match.Order) { o.Refused = []ids.Driver{"eva"} }), order("b", 6, 12)},
		drivers{driver("ana", 2), driver("luis", -3), driver("eva", -0.5, full(1)), driver("far", -20), driver("leaving", -1, func(d *match.Driver) { d.ShiftEnd = in(1) })})
	assert.Equal(t, []string{"luis best_overall", "leaving shift_ends", "eva declined", "ana needed_elsewhere", "far slower"}, verdicts(plan))
	assert.Equal(t, 180, plan.Offers[0].Reasons.Candidates[0].Approach)
	assert.InDelta(t, int64(in(4)), int64(plan.Offers[0].Reasons.Candidates[0].PickupAt), 1000)

	rested := func(d *match.Driver) { d.IdleSince = in(-20) }
	assert.Equal(t, []string{"luis longest_idle", "ana worked_later"}, verdicts(decide(orders{order("a", 0, 5)}, drivers{driver("ana", 1), driver("luis", 1.05, rested)})))
	assert.Equal(t, []string{"ana best", "luis slower"}, verdicts(decide(orders{order("a", 0, 5)}, drivers{driver("ana", 1), driver("luis", 2, rested)})))
}

func TestCrowdAtAMallIsServedAndDelaysNobodyElse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	os, ds := orders{order("far", 70, 75, ready(0.5))}, drivers{driver("local", 71)}
	for i := range 300 {
		os = append(os, order(ids.Order(fmt.Sprint(i)), 0, 5, func(o *match.Order) { o.Pickup = o.Pickup.Moved(float64(i/20)*30, float64(i%20)*30) }))
		ds = append(ds, driver(ids.Driver(fmt.Sprint(i)), random.Float64()*10, single))
	}
	plan := decide(os, ds)
	assert.Empty(t, plan.Waiting)
	assert.Contains(t, told(match.Plan{Offers: plan.Offers[:10]}), "local:[far]")
}

func TestRandomRoundsBreakNoRuleAndLoseNoOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		var os orders
		var ds drivers
		for i := range random.IntN(8) {
			ds = append(ds, driver(ids.Driver(fmt.Sprint(i)), random.Float64()*20, func(d *match.Driver) {
				d.Vehicle, d.Capacity, d.ShiftEnd = geo.Vehicles()[random.IntN(5)], 1+random.IntN(3), in(random.Float64()*120)
				d.Held = random.IntN(d.Capacity + 1)
				d.Free = in(float64(d.Held) * 5)
			}))
		}
		for i := range random.IntN(40) {
			os = append(os, order(ids.Order(fmt.Sprint(i)), float64(random.IntN(2)*9), random.Float64()*20, ready(random.Float64()*40-20), func(o *match.Order) {
				vehicles := geo.Vehicles()
				o.Vehicles, o.Refused, o.LastRefusal = vehicles[random.IntN(6):], []ids.Driver{ids.Driver(fmt.Sprint(random.IntN(12)))}, now
			}))
		}
		plan := decide(os, ds)
		require.Equal(t, plan, decide(os, ds))
		seen, asked := len(plan.Waiting), map[ids.Driver]bool{}
		for _, offer := range plan.Offers {
			d := ds[slices.IndexFunc(ds, func(d match.Driver) bool { return d.ID == offer.Driver })]
			require.False(t, asked[d.ID])
			require.LessOrEqual(t, d.Held+len(offer.Orders), d.Capacity)
			require.LessOrEqual(t, offer.Reasons.Candidates[0].DoneAt, d.ShiftEnd)
			for _, id := range offer.Orders {
				o := os[slices.IndexFunc(os, func(o match.Order) bool { return o.ID == id })]
				require.NotContains(t, plan.Waiting, id)
				require.NotContains(t, o.Refused, d.ID)
				require.True(t, len(o.Vehicles) == 0 || slices.Contains(o.Vehicles, d.Vehicle))
			}
			seen, asked[d.ID] = seen+len(offer.Orders), true
		}
		require.Len(t, os, seen)
	}
}

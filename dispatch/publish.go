package dispatch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"reparto/dispatch/fleet"
	"reparto/dispatch/match"
	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/place"
)

// Visits lists the stops that an order still needs, whether or not anyone holds it.
func (o *Order) Visits() (visits []Visit) {
	if o.State == Pending || o.State == Offered {
		return []Visit{o.visit(fleet.Pickup), o.visit(fleet.Dropoff)}
	}
	for _, kind := range o.stopsLeft() {
		visits = append(visits, o.visit(kind))
	}
	return visits
}

// Parked returns orders that wait for a round and are ready by some time, soonest first.
func (d *Desk) Parked(ctx context.Context, by clock.Time, limit int) ([]*Order, error) {
	return readOrders(d.db.Reader(ctx), `orders WHERE dispatch = 'manual' AND state = 'pending' AND ready_at <= $1 AND NOT going_back ORDER BY ready_at, id LIMIT $2`, by, limit)
}

// Footing is what a plan took an order to be.
type Footing struct {
	Version int64
	Gist    string // all that its place in a round depends on
}

// Footing returns the order's, as it is now.
func (o *Order) Footing() Footing {
	gist := fmt.Appendln(nil, o.holder(), o.Parcels, o.Weight, o.Vehicles, o.Returning, o.Dropoff.After, o.Pickup.After)
	for _, v := range o.Visits() {
		if v.Pinned() {
			gist = fmt.Appendln(gist, pointOf(v.Place), v.Before, v.ExtraTime)
		}
	}
	return Footing{o.Version, fmt.Sprintf("%.8x", sha256.Sum256(gist))}
}

// Changed is an order that is no longer as a plan found it.
type Changed struct {
	Order     ids.Order `json:"order_id"`
	Reference string    `json:"reference"`
	LeftOut   bool      `json:"left_out" doc:"The change bears on its round, so it is not published"`
}

// Changes lists those of some orders that are no longer as they were seen. takers says who is to have each.
func (d *Desk) Changes(ctx context.Context, seen map[ids.Order]Footing, takers map[ids.Order]ids.Driver) ([]Changed, error) {
	tx, args, changed := d.db.Reader(ctx), db.Args{}, []Changed{}
	where := db.In(tx, "id", &args, slices.Collect(maps.Keys(takers)))
	versions, err := db.All(tx, func(o *Order) []any { return []any{&o.ID, &o.Version} }, `SELECT id, version FROM orders WHERE `+where+` ORDER BY id`, args...)
	for i := 0; i < len(versions) && err == nil; i++ {
		if o := &versions[i]; o.Version != seen[o.ID].Version {
			if o, err = readAnyOrder(tx, o.ID); err == nil {
				changed = append(changed, *o.changedSince(seen[o.ID], takers[o.ID]))
			}
		}
	}
	return changed, err
}

// changedSince is nil if the order is as it was. driver is who was to have it.
func (o *Order) changedSince(seen Footing, driver ids.Driver) *Changed {
	if o.Version == seen.Version {
		return nil
	}
	return &Changed{o.ID, o.Reference, o.holder() != driver && o.Footing().Gist != seen.Gist}
}

// Round is a driver's stops, in order.
type Round struct {
	Driver   ids.Driver
	Stops    []fleet.Stop
	Limit    fleet.Load
	Schedule fleet.Schedule
}

// Publication gives drivers their rounds.
type Publication struct {
	Plan     string
	Rounds   []Round
	Seen     map[ids.Order]Footing
	RescueAt geo.Point     // where the goods are, of orders that another driver has on board
	Offer    clock.Seconds // the lease; 0 assigns
	Force    bool
	// Claim runs first, in the same transaction, and may refuse it all.
	Claim func(*db.Tx, []Changed) error
}

// Publish gives out all of the rounds or none, without the orders that have changed too much. It returns those that have changed at all.
func (d *Desk) Publish(ctx context.Context, caller auth.Caller, p Publication) ([]Changed, error) {
	s := scope{orders: slices.Collect(maps.Keys(p.Seen)), held: true}
	for _, r := range p.Rounds {
		s.others = append(s.others, r.Driver)
	}
	return transact(ctx, d, caller, s, func(c *change) ([]Changed, error) {
		changed, given := []Changed{}, make([][]ids.Order, len(p.Rounds))
		for i, r := range p.Rounds {
			for _, stop := range r.Stops {
				if stop.Kind != fleet.Dropoff {
					continue
				}
				o := c.orders[stop.Order]
				change := o.changedSince(p.Seen[o.ID], r.Driver)
				if change != nil {
					changed = append(changed, *change)
				}
				if o.holder() != r.Driver && (change == nil || !change.LeftOut) {
					given[i] = append(given[i], o.ID)
				}
			}
		}
		if err := p.Claim(c.tx, changed); err != nil {
			return nil, err
		}
		for _, id := range slices.Concat(given...) {
			if err := c.free(c.orders[id], p); err != nil {
				return nil, err
			}
		}
		for i, r := range p.Rounds {
			if err := c.giveRound(r, given[i], p); err != nil {
				if f := fault.As(err); f != nil {
					f.Message = c.drivers[r.Driver].Name + ": " + f.Message
				}
				return nil, err
			}
		}
		return changed, nil
	})
}

// free makes an order wait. What a driver has on board stays in their name until its new holder collects it.
func (c *change) free(o *Order, p Publication) error {
	e := Event{Type: OrderUnassigned, Driver: o.Driver, Data: Details{"plan_id": p.Plan}}
	switch o.State {
	case PickedUp:
		e.Type, o.LeftWith = OrderStranded, o.Driver
		o.HandedInAt = &place.Place{Lat: &p.RescueAt.Lat, Lon: &p.RescueAt.Lon, Name: c.drivers[o.Driver].Name}
		return c.move(o, Pending, "", e)
	case Accepted:
		return c.move(o, Pending, "", e)
	default:
		return c.withdrawOfferOf(o, "order_assigned")
	}
}

func (c *change) giveRound(r Round, given []ids.Order, p Publication) error {
	if len(r.Stops) == 0 {
		return nil
	}
	driver := c.changeDriver(r.Driver)
	stops := slices.Clone(driver.Stops)
	for _, id := range given {
		stops = append(stops, fleet.Stop{Order: id, Kind: fleet.Pickup}, fleet.Stop{Order: id, Kind: fleet.Dropoff})
	}
	stops = c.arranged(stops, &r)
	peak := PeakLoad(stops, func(id ids.Order) fleet.Load {
		return fleet.Load{Parcels: c.orders[id].Parcels, Weight: c.orders[id].Weight}
	})
	over := len(given) > 0 && !peak.Within(r.Limit)
	if over && !p.Force || driver.Held+len(given) > maxHeld {
		return fault.Conflict("over_capacity", "the round has %d orders, and at its fullest %d parcels of %d g, against room for %d of %d g",
			driver.Held+len(given), peak.Parcels, peak.Weight, r.Limit.Parcels, r.Limit.Weight)
	}
	data := with(Details{"plan_id": p.Plan}, "forced", over)
	if p.Offer != 0 && len(given) > 0 {
		r.Stops = stops
		_, err := c.offer(NewOffer{Orders: given, Driver: r.Driver, TTL: p.Offer, round: &r, data: data}, match.Reasons{})
		return err
	}
	for _, id := range given {
		if err := c.move(c.orders[id], Accepted, r.Driver, Event{Type: OrderAssigned, Data: data}); err != nil {
			return err
		}
	}
	driver.Stops, driver.Schedule = stops, r.Schedule
	return c.review(driver)
}

// arranged puts stops in the order of a round, if there is one. Any that it lacks were taken on since, and keep their lead, unless they cannot be driven to yet.
func (c *change) arranged(stops []fleet.Stop, r *Round) []fleet.Stop {
	if r == nil {
		return stops
	}
	sequence := r.Stops
	rank := make(map[fleet.Stop]int, len(sequence))
	for i, stop := range sequence {
		rank[stop] = i + 1
	}
	for _, stop := range stops {
		if o := c.orders[stop.Order]; o != nil && o.lacksPin() && rank[fleet.Stop{Order: o.ID, Kind: fleet.Dropoff}] == 0 {
			rank[stop] = len(sequence) + 1
		}
	}
	slices.SortStableFunc(stops, func(a, b fleet.Stop) int { return cmp.Compare(rank[a], rank[b]) })
	return stops
}

// PeakLoad is the most that is on board along some stops. An order with no pickup among them is on board from the start.
func PeakLoad(stops []fleet.Stop, load func(ids.Order) fleet.Load) (peak fleet.Load) {
	var aboard fleet.Load
	for _, stop := range slices.Backward(stops) {
		sign, l := 1, load(stop.Order)
		if stop.Kind == fleet.Pickup {
			sign = -1
		}
		aboard = fleet.Load{Parcels: aboard.Parcels + sign*l.Parcels, Weight: aboard.Weight + sign*l.Weight}
		peak = fleet.Load{Parcels: max(peak.Parcels, aboard.Parcels), Weight: max(peak.Weight, aboard.Weight)}
	}
	return peak
}

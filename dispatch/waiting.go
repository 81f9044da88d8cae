package dispatch

import (
	"context"
	"slices"

	"reparto/dispatch/match"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
)

// The causes of waiting that keep an order from the matcher.
const (
	ByHand   match.Cause = "manual"
	Unpinned match.Cause = "no_pin"
)

// whyWaiting is as of the latest round. It is nil for an order that is not pending, or that no round has seen yet.
func (d *Desk) whyWaiting(o *Order) *match.Wait {
	switch {
	case o.State != Pending:
		return nil
	case slices.Contains(o.Attention, NoPin):
		return &match.Wait{Cause: Unpinned}
	case o.Dispatch == Manual || o.Returning:
		return &match.Wait{Cause: ByHand}
	}
	if waiting := d.waiting.Load(); waiting != nil {
		if wait, seen := (*waiting)[o.ID]; seen {
			return &wait
		}
	}
	return nil
}

func (d *Desk) addWaits(caller auth.Caller, orders ...*Order) {
	for _, o := range orders {
		if o.Waiting = d.whyWaiting(o); o.Waiting != nil && !caller.Staff() {
			o.Waiting.Driver = ""
		}
	}
}

// Reasons returns why an offer went to its driver, who is shown only their own part. One that staff made has no candidates.
func (d *Desk) Reasons(ctx context.Context, caller auth.Caller, id OfferID) (r match.Reasons, err error) {
	if _, err := d.GetOffer(ctx, caller, id); err != nil {
		return r, err
	}
	if err := d.db.Reader(ctx).Scan([]any{db.JSON(&r)}, `SELECT reasons FROM offers WHERE id = $1`, id); err != nil {
		return r, err
	}
	if !caller.Staff() {
		r.Candidates = r.Candidates[:min(1, len(r.Candidates))]
	}
	r.Candidates = append([]match.Candidate{}, r.Candidates...)
	return r, nil
}

// Policy is all that decides who is offered what.
type Policy struct {
	OfferTTL       clock.Seconds `json:"offer_ttl_s"`
	OfferLead      clock.Seconds `json:"offer_lead_s"`
	OfferPause     clock.Seconds `json:"offer_pause_s"`
	OfferRadius    float64       `json:"offer_radius_m"`
	PositionMaxAge clock.Seconds `json:"position_max_age_s"`
	PickupTime     clock.Seconds `json:"pickup_time_s"`
	DropoffTime    clock.Seconds `json:"dropoff_time_s"`
	PositionDays   int           `json:"position_retention_days"`
	Weights        match.Weights `json:"weights"`
}

// Policy returns the one in force.
func (d *Desk) Policy() Policy {
	s := d.settings.Get()
	return Policy{s.OfferTTL, s.OfferLead, s.OfferPause, s.OfferRadius, s.PositionMaxAge, s.PickupTime, s.DropoffTime, s.PositionDays, match.DefaultWeights()}
}

package demo

import (
	"context"
	"errors"
	"net/http"

	"reparto/dispatch"
	"reparto/internal/client"
)

// consider answers the driver's offer as their habit has it.
func (d *driver) consider(ctx context.Context, agenda dispatch.Agenda) error {
	if late := d.ignored; late != nil {
		// A tick's grace lets the order reach the next driver first.
		if agenda.ServerTime < late.ExpiresAt.Add(tick) {
			return nil
		}
		d.ignored = nil
		return d.answer(ctx, *late, "accept")
	}
	if len(agenda.Offers) == 0 {
		return nil
	}
	offer := agenda.Offers[0]
	switch d.offers++; {
	case d.habit == choosy && d.offers%2 == 1:
		return d.answer(ctx, offer, "decline")
	case d.habit == distracted && d.offers%5 == 1:
		d.ignored = &offer
		what, err := d.company.titleOf(ctx, offer)
		if err == nil {
			d.company.say("%s is offered %s, but is not looking at the phone.", d.name, what)
		}
		return err
	default:
		return d.answer(ctx, offer, "accept")
	}
}

func (d *driver) answer(ctx context.Context, offer dispatch.Offer, action string) error {
	what, err := d.company.titleOf(ctx, offer)
	if err != nil {
		return err
	}
	answered, err := client.Call[dispatch.Offer](ctx, d.phone, http.MethodPost, "/v1/offers/"+string(offer.ID)+"/"+action, dispatch.Acceptance{Version: offer.Version})
	if refusal, ok := errors.AsType[*client.Refusal](err); ok && refusal.Code == "offer_expired" {
		d.company.say("%s answers too late for %s. The server refuses: %v.", d.name, what, refusal)
		return nil
	}
	if err == nil {
		d.company.say("%s is offered %s, and has %s it.", d.name, what, answered.State)
	}
	return err
}

package demo

import (
	"context"
	"net/http"

	"reparto/dispatch/fleet"
	"reparto/internal/client"
	"reparto/internal/clock"
)

// A phone with a poor signal delays its fix number firstDelay, and then one in every delayEvery.
const (
	firstDelay = 6
	delayEvery = 45
)

// report takes a fix and sends it, unless the signal holds it up.
func (d *driver) report(ctx context.Context) error {
	fix := fleet.Position{Point: d.at, RecordedAt: clock.System()}
	if d.fixes++; d.habit == poorSignal && d.fixes%delayEvery == firstDelay {
		d.delayed = &fix
		return nil
	}
	if _, err := d.send(ctx, fix); err != nil || d.delayed == nil {
		return err
	}
	late := *d.delayed
	d.delayed = nil
	if stored, err := d.send(ctx, late); err != nil || !stored {
		return err
	}
	record, err := client.Call[fleet.Driver](ctx, d.phone, http.MethodGet, "/v1/drivers/me", nil)
	if err == nil && record.Position != nil {
		d.company.say("A fix from %s arrives out of order. The server stores it, and the live position is still one %.1f s newer.",
			d.name, record.Position.RecordedAt.Sub(late.RecordedAt).Seconds())
	}
	return err
}

func (d *driver) send(ctx context.Context, fix fleet.Position) (stored bool, err error) {
	receipt, err := client.Call[fleet.Receipt](ctx, d.phone, http.MethodPost, "/v1/positions", map[string]any{"positions": []fleet.Position{fix}})
	for _, rejection := range receipt.Rejected {
		d.company.say("A fix from %s is rejected: %s.", d.name, rejection.Message)
	}
	return receipt.Accepted > 0, err
}

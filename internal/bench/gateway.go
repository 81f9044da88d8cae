package main

import (
	"context"
	"errors"
	"flag"
	"strconv"
)

const (
	fullFleet          = 200_000
	batchSize          = 100
	gatewayConnections = 20
)

// fleetFlag declares -drivers for a fleet that fills whole batches.
func fleetFlag(flags *flag.FlagSet) *int {
	drivers := fullFleet
	flags.Func("drivers", "the `number` of drivers, each with a fix every 4 s (default 200000)", func(text string) (err error) {
		if drivers, err = strconv.Atoi(text); err != nil || drivers <= 0 || drivers%batchSize != 0 {
			return errors.New("give a multiple of 100")
		}
		return nil
	})
	return &drivers
}

// gateway relays a model's fixes to a system, in numbered batches.
type gateway struct {
	sessions
	model   *model
	buffers [gatewayConnections][batchSize]fix
	next    int // the first batch not yet sent
}

func openGateway(ctx context.Context, s system, m *model) (*gateway, error) {
	all, err := openSessions(ctx, s.connect, gatewayConnections)
	return &gateway{sessions: all, model: m}, err
}

// live has each batch due as its last fix is taken.
func (g *gateway) live() schedule {
	return schedule{g.model.taken(batchSize - 1), batchSize * g.model.spacing()}
}

// sent counts the fixes of the batches before next.
func (g *gateway) sent() int { return g.next * batchSize }

// relay sends the next batches for as long as more says to.
func (g *gateway) relay(ctx context.Context, s schedule, more func(batch int) bool, acks *latencies) (err error) {
	g.next, err = load{s, len(g.sessions), g.next, more, acks}.run(ctx, func(worker, batch int) error { return g.send(ctx, worker, batch) })
	return err
}

func (g *gateway) send(ctx context.Context, worker, batch int) error {
	fixes := g.buffers[worker][:]
	for i := range fixes {
		fixes[i] = g.model.fix(batch*batchSize + i)
	}
	return g.sessions[worker].store(ctx, fixes)
}

// batchesOf is how many batches hold so many fixes from every driver.
func (g *gateway) batchesOf(rounds int) int { return rounds * g.model.drivers() / batchSize }

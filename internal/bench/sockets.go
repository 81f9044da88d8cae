package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"time"

	"github.com/coder/websocket"
)

// maxUnanswered bounds the fixes in flight: 400 ms of them at 10,000 sockets.
const maxUnanswered = 1000

func sockets(flags *flag.FlagSet) measurement {
	count := flags.Int("sockets", 10_000, "one for each driver, with a fix every 4 s")
	duration := flags.Duration("duration", time.Minute, "of the load")
	database := flags.String("database", "sqlite", "sqlite, postgres or both")
	return func(ctx context.Context, r rig) error {
		if *count < 1 {
			return errors.New("give at least one socket")
		}
		return onEachDatabase(ctx, r, *database, *count, func(s *reparto) error { return measureSockets(ctx, s, *duration) })
	}
}

func measureSockets(ctx context.Context, s *reparto, duration time.Duration) error {
	ctx, hangUp := context.WithTimeout(ctx, duration+2*patience)
	defer hangUp()
	count := len(s.ids)
	// Memory left over from hiring would pass for the server's own, and be reused by the sockets unseen.
	if err := s.Restart(ctx); err != nil {
		return err
	}
	idle, err := usageOf(s.PID())
	if err != nil {
		return err
	}
	phones := make([]*phone, count)
	opening, err := costOf(s.pids(), func() error {
		return inParallel(ctx, 16, count, func(_, driver int) (err error) {
			phones[driver], err = dialPhone(ctx, s.URL, s.tokens[driver])
			return err
		})
	})
	if err != nil {
		return err
	}

	m := newModel(count, metro(), time.Now())
	var acks latencies
	var fixes int
	holding, err := costOf(s.pids(), func() (err error) {
		l := load{schedule: schedule{m.epoch, m.spacing()}, workers: min(count, maxUnanswered), more: below(m.fixesIn(duration)), latencies: &acks}
		bodies := make([][]byte, l.workers)
		fixes, err = l.run(ctx, func(worker, number int) error {
			f := m.fix(number)
			bodies[worker] = appendFixes(bodies[worker][:0], []fix{f}, nil)
			return phones[f.driver].report(ctx, bodies[worker])
		})
		return err
	})
	if err != nil {
		return err
	}
	took := time.Since(m.epoch)
	if err := s.checkHistory(ctx, m, fixes, 500); err != nil {
		return err
	}
	t := table{
		{"sockets", fmt.Sprintf("%d for %s, with %s fixes", count, seconds(took), perSecond(fixes, took))},
		{"CPU to open one", micros(opening[:1].cpuPer(count))},
		{"CPU per socket and second", micros(time.Duration(float64(holding[:1].cpuPer(count)) / took.Seconds()))},
		{"CPU per fix", micros(holding[:1].cpuPer(fixes))},
		{"memory", fmt.Sprintf("%s, from %s with no socket", megabytes(holding[0].memory), megabytes(idle.memory))},
		{"memory per socket", fmt.Sprintf("%.1f kB", float64(holding[0].memory-idle.memory)/1e3/float64(count))},
		{"p50 acknowledgement", millis(acks.all().percentile(50))},
		{"p99 acknowledgement", against(acks.all().percentile(99), ackTarget, millis)},
	}
	if len(holding) > 1 {
		t.add("Postgres's own CPU per fix", micros(holding[1:].cpuPer(fixes)))
	}
	return t.print()
}

// phone is a driver's socket. It is always being read, so it answers pings.
type phone struct {
	conn    *websocket.Conn
	answers chan error
}

// dialPhone returns once the agenda has come. The socket closes when ctx ends.
func dialPhone(ctx context.Context, serverURL, token string) (*phone, error) {
	options := websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + token}}}
	conn, _, err := websocket.Dial(ctx, serverURL+"/v1/drivers/me/socket", &options) //nolint:bodyclose // Dial does
	if err != nil {
		return nil, err
	}
	p := &phone{conn, make(chan error, 1)}
	if kind, message, err := p.read(ctx); err != nil || kind != "agenda" {
		return nil, errors.Join(fmt.Errorf("the first message is not an agenda: %q", message), err, conn.CloseNow())
	}
	go p.listen(ctx)
	return p, nil
}

func (p *phone) read(ctx context.Context) (kind string, message []byte, err error) {
	if _, message, err = p.conn.Read(ctx); err != nil {
		return "", nil, err
	}
	var envelope struct{ Type string }
	err = json.Unmarshal(message, &envelope)
	return envelope.Type, message, err
}

func (p *phone) listen(ctx context.Context) {
	for {
		kind, message, err := p.read(ctx)
		switch {
		case err != nil:
		case kind == "agenda":
			continue
		case kind == "receipt":
			err = checkReceipt(message, 1)
		default:
			err = fmt.Errorf("a fix was answered with %s", message)
		}
		select {
		case p.answers <- err:
		case <-ctx.Done():
			return
		}
		if err != nil {
			return
		}
	}
}

// report sends one fix, and waits for its receipt.
func (p *phone) report(ctx context.Context, body []byte) error {
	if err := p.conn.Write(ctx, websocket.MessageText, body); err != nil {
		return err
	}
	select {
	case err := <-p.answers:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

package main

import (
	"context"
	"fmt"

	"github.com/redis/go-redis/v9"

	"reparto/geo"
)

type tile38 struct{ *respServer }

func startTile38(ctx context.Context, _ rig, drivers int) (system, error) {
	server, err := startRESP(ctx, []string{"tile38-server"}, drivers, func(host, port, dir string) []string {
		return []string{"-h", host, "-p", port, "-d", dir}
	})
	return tile38{server}, err
}

func (t tile38) connect(ctx context.Context) (session, error) {
	s := tile38Session{t.dial()}
	return s, s.client.Ping(ctx).Err()
}

type tile38Session struct{ respSession }

func (s tile38Session) store(ctx context.Context, fixes []fix) error {
	_, err := s.client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, f := range fixes {
			pipe.Do(ctx, "SET", "live", s.ids[f.driver], "FIELD", "at", int64(f.at), "FIELD", "seq", f.seq,
				"FIELD", "acc", f.accuracy, "FIELD", "spd", f.speed, "FIELD", "hdg", f.heading, "POINT", f.Lat, f.Lon)
		}
		return nil
	})
	return err
}

func (s tile38Session) nearest(ctx context.Context, p geo.Point, found *[]string) error {
	reply, err := s.client.Do(ctx, "NEARBY", "live", "LIMIT", searchLimit, "NOFIELDS", "DISTANCE", "POINTS", "POINT", p.Lat, p.Lon, searchRadius).Slice()
	if err != nil {
		return err
	}
	if len(reply) != 2 {
		return fmt.Errorf("the answer is not a cursor and a list: %v", reply)
	}
	items, _ := reply[1].([]any)
	return firstOfEach(items, found)
}

func (s tile38Session) withdraw(ctx context.Context, driver int) error {
	return s.client.Do(ctx, "DEL", "live", s.ids[driver]).Err()
}

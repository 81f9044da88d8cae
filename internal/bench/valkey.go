package main

import (
	"context"
	"errors"

	"reparto/geo"
)

// valkeyFunction is the cheapest shape of the work. A stream refuses an id that
// is not its newest, so XADD is also the time guard, and a batch needs one GEOADD.
const valkeyFunction = `#!lua name=positions
redis.register_function('record', function(drivers, a)
  local moved, n, stored = {}, 0, 0
  for d = 1, #drivers do
    local i = d * 7 - 6
    local added = redis.pcall('XADD', drivers[d], a[i], 'lon', a[i+1], 'lat', a[i+2], 'seq', a[i+3], 'acc', a[i+4], 'spd', a[i+5], 'hdg', a[i+6])
    if type(added) == 'string' then
      moved[n+1], moved[n+2], moved[n+3] = a[i+1], a[i+2], drivers[d]
      n = n + 3
    else
      added = redis.call('XADD', drivers[d] .. ':late', '*', 'at', a[i], 'lon', a[i+1], 'lat', a[i+2], 'seq', a[i+3], 'acc', a[i+4], 'spd', a[i+5], 'hdg', a[i+6])
    end
    if added then stored = stored + 1 end
  end
  if n > 0 then redis.call('GEOADD', 'live', unpack(moved)) end
  return stored
end)`

type valkey struct{ *respServer }

func startValkey(ctx context.Context, _ rig, drivers int) (system, error) {
	server, err := startRESP(ctx, []string{"valkey-server", "redis-server"}, drivers, func(host, port, dir string) []string {
		// Snapshots and rewrites are off, which spares it their CPU.
		return []string{
			"--bind", host, "--port", port, "--dir", dir, "--save", "",
			"--appendonly", "yes", "--appendfsync", "everysec", "--auto-aof-rewrite-percentage", "0",
		}
	})
	if err != nil {
		return nil, err
	}
	s := server.dial()
	if err := errors.Join(s.client.FunctionLoad(ctx, valkeyFunction).Err(), s.close()); err != nil {
		return nil, errors.Join(err, server.close())
	}
	return valkey{server}, nil
}

func (v valkey) connect(ctx context.Context) (session, error) {
	s := &valkeySession{respSession: v.dial()}
	return s, s.client.Ping(ctx).Err()
}

type valkeySession struct {
	respSession
	args []any
}

func (s *valkeySession) store(ctx context.Context, fixes []fix) error {
	s.args = append(s.args[:0], "FCALL", "record", len(fixes))
	for _, f := range fixes {
		s.args = append(s.args, s.ids[f.driver])
	}
	for _, f := range fixes {
		s.args = append(s.args, int64(f.at), f.Lon, f.Lat, f.seq, f.accuracy, f.speed, f.heading)
	}
	stored, err := s.client.Do(ctx, s.args...).Int()
	if err != nil {
		return err
	}
	return allAccepted(stored, len(fixes))
}

func (s *valkeySession) nearest(ctx context.Context, p geo.Point, found *[]string) error {
	items, err := s.client.Do(ctx, "GEOSEARCH", "live", "FROMLONLAT", p.Lon, p.Lat, "BYRADIUS", searchRadius, "m",
		"ASC", "COUNT", searchLimit, "WITHCOORD", "WITHDIST").Slice()
	if err != nil {
		return err
	}
	return firstOfEach(items, found)
}

func (s *valkeySession) withdraw(ctx context.Context, driver int) error {
	return s.client.ZRem(ctx, "live", s.ids[driver]).Err()
}

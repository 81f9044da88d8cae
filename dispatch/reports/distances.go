package reports

import (
	"context"
	"time"

	"reparto/dispatch/fleet"
	"reparto/internal/db"
	"reparto/internal/fault"
)

const (
	shiftsAtOnce = 500
	// A phone can upload at any time, but seldom long after. So a shift is measured again once its age has doubled, and this much more.
	settling = 10 * time.Minute
	// unknown is stored for a shift whose fixes give no distance.
	unknown = -1
)

// Measure stores the distances of ended shifts that are new, corrected or due again, while all their fixes are still kept.
func (r *Reports) Measure(ctx context.Context) error {
	now := r.Clock()
	shifts, err := db.All(r.DB.Reader(ctx), func(s *fleet.Shift) []any { return []any{&s.ID, &s.Driver, &s.StartedAt, &s.EndedAt} }, `
		SELECT s.id, s.driver_id, s.started_at, s.ended_at FROM shifts s
		LEFT JOIN shift_distances d ON d.shift_id = s.id AND d.started_at = s.started_at AND d.ended_at = s.ended_at
		WHERE s.started_at >= $1 AND s.ended_at > 0 AND (d.shift_id IS NULL OR 2 * d.measured_at - s.ended_at <= $2)
		ORDER BY coalesce(d.measured_at, 0), s.started_at LIMIT $3`, r.Settings.Get().KeptSince(now), now.Add(-settling), shiftsAtOnce)
	for i := 0; i < len(shifts) && err == nil; i++ {
		began := time.Now()
		err = r.measure(ctx, &shifts[i])
		select { // which leaves two thirds of a core to the requests
		case <-time.After(2 * time.Since(began)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return err
}

func (r *Reports) measure(ctx context.Context, s *fleet.Shift) error {
	now, metres := r.Clock(), unknown
	route, err := r.Fleet.Trace(ctx, []fleet.Leg{{Driver: s.Driver, From: s.StartedAt, To: s.EndedAt}}, 0)
	if err != nil && fault.As(err) == nil { // a refusal, of too many fixes, must not hold up the other shifts
		return err
	}
	if route.Fixes() > 1 {
		metres = int(route.Distance)
	}
	return r.DB.Write(ctx, func(tx *db.Tx) error {
		return tx.Exec(`INSERT INTO shift_distances (shift_id, started_at, ended_at, metres, measured_at) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (shift_id) DO UPDATE SET started_at = $2, ended_at = $3, metres = $4, measured_at = $5`, s.ID, s.StartedAt, s.EndedAt, metres, now)
	})
}

// distances returns the metres of the shifts that were measured with the times that they now have.
func (r *Reports) distances(ctx context.Context, c *fleet.Calendar) (map[fleet.ShiftID]int, error) {
	var id fleet.ShiftID
	var metres int
	measured := map[fleet.ShiftID]int{}
	return measured, r.DB.Reader(ctx).Each([]any{&id, &metres}, func() error { measured[id] = metres; return nil }, `
		SELECT s.id, d.metres FROM shifts s JOIN shift_distances d ON d.shift_id = s.id AND d.started_at = s.started_at AND d.ended_at = s.ended_at
		WHERE s.started_at >= $1 AND s.started_at <= $2 AND d.metres <> $3`, c.From, c.To, unknown)
}

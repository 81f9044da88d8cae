package rounds

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"reparto/dispatch"
	"reparto/dispatch/eta"
	"reparto/dispatch/fleet"
	"reparto/geo/atlas"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/once"
	"reparto/internal/page"
	"reparto/internal/settings"
	"reparto/queue"
)

const (
	maxWaiting  = 10
	longestPlan = 15 * time.Minute
	// A plan holds copies of names and addresses, and what came of it is in the orders' events.
	keptFor = 30 * 24 * time.Hour
)

// Parts are the features that a planner works with.
type Parts struct {
	Settings *settings.Store
	Fleet    *fleet.Fleet
	Desk     *dispatch.Desk
	Atlas    *atlas.Atlas
	ETAs     *eta.Estimator
	Queue    *queue.Queue
}

// Planner solves one plan at a time, oldest first, which leaves a core to the requests once it has its travel times.
type Planner struct {
	db       *db.DB
	clock    clock.Clock
	settings *settings.Store
	fleet    *fleet.Fleet
	desk     *dispatch.Desk
	atlas    *atlas.Atlas
	etas     *eta.Estimator
	jobs     *queue.Jobs[planJob]
	running  sync.Map // ID to *solving
}

type solving struct {
	permille atomic.Int64
	stop     context.CancelFunc
}

type planJob struct {
	Plan ID `json:"plan"`
}

func (planJob) Kind() string { return "plan_rounds" }

// Open registers the queue.
func Open(d *db.DB, now clock.Clock, parts Parts) (p *Planner, err error) {
	p = &Planner{db: d, clock: now, settings: parts.Settings, fleet: parts.Fleet, desk: parts.Desk, atlas: parts.Atlas, etas: parts.ETAs}
	p.jobs, err = queue.Register(parts.Queue, queue.Spec[planJob]{
		Name: "plans", Workers: 1, Timeout: longestPlan + time.Minute, Work: p.work,
		GiveUp: func(ctx context.Context, job planJob, cause string) error { return p.fail(ctx, job.Plan, cause) },
		Tally: func(tx *db.Tx) (queue.Tally, error) {
			count, err := waiting(tx)
			return queue.Tally{Unfinished: count}, err
		},
	})
	return p, err
}

func waiting(tx *db.Tx) (int, error) {
	return db.Value[int](tx, `SELECT count(*) FROM plans WHERE state = 'planning'`)
}

const summaryColumns = `id, version, state, cause, orders, drivers, created_at`

func (s *Summary) fields() []any {
	return []any{&s.ID, &s.Version, &s.State, &s.Cause, &s.Orders, &s.Drivers, &s.CreatedAt}
}

func read(tx *db.Tx, id ID) (*draft, error) {
	d := &draft{}
	// The columns come second, since they are the truth.
	return d, db.Found(tx.Scan(append([]any{db.JSON(d)}, d.fields()...), `SELECT draft, `+summaryColumns+` FROM plans WHERE id = $1`, id), "plan")
}

// save is guarded: the plan must still be in a state, and at the version that both the caller and the server read.
func (d *draft) save(tx *db.Tx, from State, version int64, to State) error {
	saved, err := tx.Count(`UPDATE plans SET state = $4, version = version + 1, draft = $5 WHERE id = $1 AND state = $2 AND version = $3 AND version = $6`,
		d.ID, from, version, to, db.JSON(d), d.Version)
	switch {
	case err != nil || saved == 1:
		return err
	case d.State != from:
		return fault.Conflict("invalid_state", "the plan is %s, and only a draft can be changed or published", d.State)
	default:
		return fault.Conflict("version_mismatch", "someone has changed the plan; read it again")
	}
}

// Create queues a plan.
func (p *Planner) Create(ctx context.Context, caller auth.Caller, r Request) (Plan, error) {
	d, refusal := p.gather(ctx, caller, r)
	if refusal != nil && fault.As(refusal) == nil {
		return Plan{}, refusal
	}
	summary, err := once.Write(ctx, p.db, func(tx *db.Tx) (Summary, error) {
		count, err := waiting(tx)
		if err := cmp.Or(refusal, err); err != nil { // only here, so that a retry gets its first answer
			return Summary{}, err
		}
		if count >= maxWaiting {
			return Summary{}, fault.New(fault.KindThrottled, "%d plans are already waiting; cancel one, or ask again when they are done", count)
		}
		d.ID, d.Version, d.State, d.CreatedAt = ids.New[ID]("pln"), 1, Planning, p.clock()
		return d.Summary, cmp.Or(tx.Exec(`INSERT INTO plans (`+summaryColumns+`, draft) VALUES (`+db.Marks(8)+`)`, append(d.fields(), db.JSON(d))...), p.jobs.Enqueue(tx, planJob{d.ID}))
	})
	return unsolved(summary), err
}

func unsolved(s Summary) Plan {
	return Plan{s, Content{Rounds: []*Round{}, Unplanned: []Unplanned{}, Details: map[ids.Order]Detail{}, Changed: []dispatch.Changed{}}}
}

func (p *Planner) work(ctx context.Context, job planJob) error {
	limited, stop := context.WithTimeout(ctx, longestPlan)
	defer stop()
	s := &solving{stop: stop}
	p.running.Store(job.Plan, s) // before reading its state, so that no cancellation is missed
	defer p.running.Delete(job.Plan)
	d, err := read(p.db.Reader(ctx), job.Plan)
	if fault.As(err) != nil || err == nil && d.State != Planning {
		return nil
	} else if err != nil {
		return err
	}
	a := arrangement{draft: d, streets: p.atlas.Map().Roads, rounds: d.Rounds, orders: d.plannable(), search: d.Search}
	a.bound = func(id ids.Order) ids.Driver { return d.Details[id].HeldBy }
	left, err := a.run(limited, func(share float64) { s.permille.Store(int64(1000 * share)) })
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return p.fail(ctx, d.ID, "it took too long; ask for fewer steps or fewer orders")
	case err != nil:
		return nil // it was cancelled
	}
	d.Unplanned = append(d.Unplanned, left...)
	if err = p.db.Write(ctx, func(tx *db.Tx) error { return d.save(tx, Planning, d.Version, Draft) }); fault.As(err) != nil {
		return nil // at the last moment
	}
	return err
}

func (p *Planner) fail(ctx context.Context, id ID, cause string) error {
	return p.db.Write(ctx, func(tx *db.Tx) error {
		return tx.Exec(`UPDATE plans SET state = 'failed', version = version + 1, cause = $2 WHERE id = $1 AND state = 'planning'`, id, cause)
	})
}

func (p *Planner) addProgress(s *Summary) {
	if s.State == Planning {
		s.Progress = new(0.0)
		if running, found := p.running.Load(s.ID); found {
			*s.Progress = float64(running.(*solving).permille.Load()) / 1000
		}
	}
}

// Plan returns one. A draft says which of its orders have changed since.
func (p *Planner) Plan(ctx context.Context, id ID) (Plan, error) {
	summary, err := db.One(p.db.Reader(ctx), (*Summary).fields, `SELECT `+summaryColumns+` FROM plans WHERE id = $1`, id)
	if err != nil || summary.State != Draft && summary.State != Published {
		p.addProgress(&summary)
		return unsolved(summary), db.Found(err, "plan")
	}
	d, err := read(p.db.Reader(ctx), id)
	if err != nil || d.State != Draft {
		return d.Plan, err
	}
	takers := map[ids.Order]ids.Driver{}
	for _, r := range d.Rounds {
		for _, s := range r.Stops {
			takers[s.Order] = r.Driver
		}
	}
	d.Changed, err = p.desk.Changes(ctx, d.Seen, takers)
	return d.Plan, err
}

// Plans lists them, newest first.
func (p *Planner) Plans(ctx context.Context, r page.Request) (page.Of[Summary], error) {
	before, err := page.After[ID](r)
	if err != nil {
		return page.Of[Summary]{}, err
	}
	plans, err := db.All(p.db.Reader(ctx), (*Summary).fields, `SELECT `+summaryColumns+` FROM plans WHERE id < $1 ORDER BY id DESC LIMIT $2`, cmp.Or(before, "z"), r.Limit+1)
	if err != nil {
		return page.Of[Summary]{}, err
	}
	for i := range plans {
		p.addProgress(&plans[i])
	}
	return page.Cut(r, plans, func(s Summary) ID { return s.ID })
}

// Cancel stops the solver, or discards a draft.
func (p *Planner) Cancel(ctx context.Context, id ID) (Plan, error) {
	summary, err := once.Write(ctx, p.db, func(tx *db.Tx) (Summary, error) {
		if err := tx.Exec(`UPDATE plans SET state = 'cancelled', version = version + 1 WHERE id = $1 AND state IN ('planning', 'draft')`, id); err != nil {
			return Summary{}, err
		}
		s, err := db.One(tx, (*Summary).fields, `SELECT `+summaryColumns+` FROM plans WHERE id = $1`, id)
		if s.State == Published {
			err = fault.Conflict("invalid_state", "the plan is published; change its orders from the board, or make another")
		}
		return s, db.Found(err, "plan")
	})
	if running, found := p.running.Load(id); found && err == nil {
		running.(*solving).stop()
	}
	return unsolved(summary), err
}

// Publishing gives a draft's rounds to their drivers.
type Publishing struct {
	Version int64         `json:"version"`
	Offer   bool          `json:"offer,omitempty" doc:"Offer each round to its driver, in place of assigning it"`
	TTL     clock.Seconds `json:"ttl_s,omitempty" minimum:"1" maximum:"86400" doc:"The offers' lease; by default 600"`
	Force   bool          `json:"force,omitempty" doc:"Go past a driver's parcels or weight; this is logged"`
}

// Publish gives out every round or none.
func (p *Planner) Publish(ctx context.Context, caller auth.Caller, id ID, how Publishing) (Plan, error) {
	d, err := read(p.db.Reader(ctx), id)
	if err != nil {
		return Plan{}, err
	}
	publication := dispatch.Publication{Plan: string(id), Seen: d.Seen, RescueAt: d.RescueAt, Force: how.Force, Claim: func(tx *db.Tx, changed []dispatch.Changed) error {
		d.Changed = changed
		return d.save(tx, Draft, how.Version, Published)
	}}
	if how.Offer {
		publication.Offer = cmp.Or(how.TTL, 600)
	}
	for _, r := range d.Rounds {
		publication.Rounds = append(publication.Rounds, dispatch.Round{
			Driver: r.Driver, Stops: r.sequence(), Limit: r.limit(), Schedule: fleet.Schedule{StartsAt: r.StartsAt, EndsAt: r.EndsAt, End: r.End, Break: r.Break},
		})
	}
	if _, err := p.desk.Publish(ctx, caller, publication); err != nil {
		return Plan{}, err
	}
	return p.Plan(ctx, id)
}

// Prune deletes old plans.
func (p *Planner) Prune(ctx context.Context) error {
	return p.db.Drain(ctx, `DELETE FROM plans WHERE id IN (SELECT id FROM plans WHERE created_at < $1 LIMIT 5)`, p.clock().Add(-keptFor))
}

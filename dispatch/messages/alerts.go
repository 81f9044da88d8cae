package messages

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"reparto/internal/clock"
	"reparto/internal/db"
)

const (
	alertGap    = 30 * time.Minute // between two alerts of a kind, whatever is new
	remindAfter = 6 * time.Hour
	episodeEnds = time.Hour // a trouble that comes back sooner is the same one
	alertRetry  = 5 * time.Minute
)

// trouble is what a watch sees now.
type trouble struct {
	causes []string // none if all is well
	letter letter
}

// watch tells the owner of one kind of trouble. It works from memory and sends
// without the queue, since the trouble may be that the database cannot be written.
type watch struct {
	kind     Kind
	patience time.Duration // how long a cause must last to be worth a mail
	look     func(context.Context) (trouble, error)

	mu      sync.Mutex
	since   map[string]clock.Time // the causes there now, and when each appeared
	retryAt clock.Time
	unsent  map[string]Message // by address, so that a retry keeps its line in the log
	told    told
}

// told is stored, so that a restart repeats nothing.
type told struct {
	At     clock.Time            `json:"at"`
	Causes map[string]clock.Time `json:"causes"` // when each was last seen
}

func (p *Post) resume(ctx context.Context, w *watch) error {
	w.told.Causes, w.unsent = map[string]clock.Time{}, map[string]Message{}
	err := p.load(ctx, string(w.kind), &w.told)
	for cause := range w.told.Causes {
		w.told.Causes[cause] = p.Clock()
	}
	return err
}

func (p *Post) check(ctx context.Context, w *watch) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	setup := p.setup.Load()
	if setup.Email == nil || setup.AlertsOff {
		return nil
	}
	owners := p.owners(ctx, setup)
	seen, err := w.look(ctx)
	if err != nil {
		return err
	}
	now, known := p.Clock(), len(w.told.Causes)
	if !w.due(seen.causes, now) {
		if len(w.told.Causes) == known {
			return nil
		}
		return p.store(ctx, string(w.kind), &w.told)
	}
	if len(owners) == 0 {
		return errors.New("there is an alert and nobody to send it to; add an admin, or an address for alerts")
	}
	var tried []Message
	w.retryAt = now.Add(alertRetry)
	for _, to := range owners {
		m, again := w.unsent[to]
		if !again {
			m = p.newMessage(Email, w.kind, to)
		}
		f := p.send(ctx, setup, m, seen.letter)
		m.conclude(f, now)
		w.unsent[to], tried = m, append(tried, m)
		if f == nil || f.final {
			w.retryAt = 0
		}
	}
	if w.retryAt == 0 {
		clear(w.unsent)
		w.told.At = now
		for _, cause := range seen.causes {
			w.told.Causes[cause] = now
		}
	}
	err = p.store(ctx, string(w.kind), &w.told)
	for _, m := range tried {
		err = errors.Join(err, p.DB.Write(ctx, m.save))
	}
	return err
}

// due notes the causes that are there now, and reports whether they call for a mail.
func (w *watch) due(causes []string, now clock.Time) (due bool) {
	since, quiet := map[string]clock.Time{}, now.Sub(w.told.At)
	for _, cause := range causes {
		if since[cause] = w.since[cause]; since[cause] == 0 {
			since[cause] = now
		}
		wait := alertGap
		if _, known := w.told.Causes[cause]; known {
			w.told.Causes[cause], wait = now, remindAfter
		}
		due = due || quiet >= wait && now.Sub(since[cause]) >= w.patience
	}
	w.since = since
	maps.DeleteFunc(w.told.Causes, func(_ string, last clock.Time) bool { return now.Sub(last) >= episodeEnds })
	return due && now >= w.retryAt
}

// owners are the addresses for alerts. The admins last read will do while the database is away.
func (p *Post) owners(ctx context.Context, setup *Setup) []string {
	if len(setup.AlertsTo) > 0 {
		return slices.Compact(slices.Sorted(slices.Values(setup.AlertsTo)))
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if admins, err := db.Values[string](p.DB.Reader(ctx), `SELECT email FROM staff WHERE role = 'admin' AND NOT disabled ORDER BY id`); err == nil {
		p.admins.Store(&admins)
	}
	if admins := p.admins.Load(); admins != nil {
		return *admins
	}
	return nil
}

package queue

import (
	"context"
	"database/sql"
	"encoding/json"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riversqlite"
)

// sqliteDriver is River's driver, but hears of new jobs from memory. River's own
// listener polls the one writer connection every 50 ms, which is most of what an
// idle server would do. A job from another process waits for the next tick.
type sqliteDriver struct {
	*riversqlite.Driver
	arrivals chan string // the names of queues with a new job
}

func newSQLiteDriver(pool *sql.DB) *sqliteDriver {
	return &sqliteDriver{riversqlite.New(pool), make(chan string, 64)}
}

// announce never blocks. With no room, River is either stopped or about to fetch.
func (d *sqliteDriver) announce(queue string) {
	select {
	case d.arrivals <- queue:
	default:
	}
}

// SupportsListenNotify spares each insert a row that nobody would read.
func (d *sqliteDriver) SupportsListenNotify() bool { return false }

func (d *sqliteDriver) GetListener(params *riverdriver.GetListenenerParams) riverdriver.Listener {
	return memoryListener{d.Driver.GetListener(params), d.arrivals}
}

type memoryListener struct {
	riverdriver.Listener
	arrivals <-chan string
}

func (l memoryListener) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case queue := <-l.arrivals:
		payload, err := json.Marshal(map[string]string{"queue": queue})
		return &riverdriver.Notification{Topic: "river_insert", Payload: string(payload)}, err
	}
}

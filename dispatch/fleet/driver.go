package fleet

import (
	"cmp"
	"context"
	"strings"

	"reparto/geo"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/internal/page"
)

// StopKind says what is done at a stop.
type StopKind string

// The kinds of stop.
const (
	Pickup  StopKind = "pickup"
	Dropoff StopKind = "dropoff"
)

// Stop is one end of an order.
type Stop struct {
	Order ids.Order `json:"order_id"`
	Kind  StopKind  `json:"kind" enum:"pickup,dropoff"`
}

// Driver is the record of a driver.
type Driver struct {
	ID         ids.Driver  `json:"id"`
	Name       string      `json:"name"`
	Vehicle    geo.Vehicle `json:"vehicle" enum:"foot,bicycle,moped,car,van"`
	Capacity   int         `json:"capacity" doc:"How many orders the driver can hold at once"`
	Held       int         `json:"held" doc:"How many orders the driver holds"`
	MaxParcels int         `json:"max_parcels" doc:"On board at once, on a round"`
	MaxWeight  int         `json:"max_weight_g"`
	OnShift    bool        `json:"on_shift"`
	CreatedAt  clock.Time  `json:"created_at"`

	LastSeen clock.Time `json:"last_seen,omitempty" doc:"The newest fix or heartbeat by its own time, never later than its arrival"`
	Position *Position  `json:"position,omitempty"`
	Dropping *Dropping  `json:"dropping,omitempty" doc:"Present while the driver's fixes are being dropped"`
	Token    string     `json:"token,omitempty" doc:"Shown only when the driver is created or a phone is enrolled"`

	Slot       geo.Slot   `json:"-"`
	Version    int64      `json:"-"`
	Stops      []Stop     `json:"-"` // in driving order
	ShiftStart clock.Time `json:"-"` // of the latest shift
	ShiftEnd   clock.Time `json:"-"` // planned, while it is open
	Schedule   Schedule   `json:"-"`
}

const driverColumns = `id, version, name, vehicle, capacity, held, stops, on_shift, shift_start, shift_end, max_parcels, max_weight_g, schedule, slot, created_at`

func (d *Driver) fields() []any {
	return []any{&d.ID, &d.Version, &d.Name, &d.Vehicle, &d.Capacity, &d.Held, db.JSON(&d.Stops), &d.OnShift, &d.ShiftStart, &d.ShiftEnd,
		&d.MaxParcels, &d.MaxWeight, db.JSON(&d.Schedule), &d.Slot, &d.CreatedAt}
}

// Fits reports whether the driver has room for more orders.
func (d *Driver) Fits(orders int) bool { return d.Held+orders <= d.Capacity }

// Read returns a driver's row.
func Read(tx *db.Tx, id ids.Driver) (Driver, error) {
	d, err := db.One(tx, (*Driver).fields, `SELECT `+driverColumns+` FROM drivers WHERE id = $1`, id)
	return d, db.Found(err, "driver")
}

// ReadAll returns the rows of some drivers.
func ReadAll(tx *db.Tx, wanted []ids.Driver) ([]Driver, error) {
	var args db.Args
	return db.All(tx, (*Driver).fields, `SELECT `+driverColumns+` FROM drivers WHERE `+db.In(tx, "id", &args, wanted), args...)
}

// InShift reports whether the driver is on shift, and a fix with this time belongs to that shift.
func (d *Driver) InShift(at clock.Time) bool {
	return d.OnShift && window{d.ShiftStart, d.ShiftEnd}.admits(at)
}

// Lock reads a driver and keeps others from changing the row until tx ends.
func Lock(tx *db.Tx, id ids.Driver) (*Driver, error) {
	d, err := db.One(tx, (*Driver).fields, tx.Locking(`SELECT `+driverColumns+` FROM drivers WHERE id = $1`), id)
	return &d, db.Found(err, "driver")
}

// Save writes a locked driver.
func (f *Fleet) Save(tx *db.Tx, d *Driver) error {
	d.Version++
	tx.AfterCommit(func() { f.roster.mirror(d) })
	return tx.Exec(`
		UPDATE drivers SET version = $2, name = $3, vehicle = $4, capacity = $5, held = $6, stops = $7,
			on_shift = $8, shift_start = $9, shift_end = $10, max_parcels = $11, max_weight_g = $12, schedule = $13
		WHERE id = $1`, d.fields()[:13]...)
}

// Locate adds where the driver is.
func (f *Fleet) Locate(d *Driver) {
	live := f.index.Live(d.Slot)
	d.LastSeen, d.Dropping = live.Seen, f.dropping(d.Slot, &live)
	if live.Fix.At != 0 {
		d.Position = new(positionOf(live.Fix))
	}
}

// Get returns a driver to staff, or to that driver.
func (f *Fleet) Get(ctx context.Context, caller auth.Caller, id ids.Driver) (Driver, error) {
	id, err := caller.Resolve(id)
	if err != nil {
		return Driver{}, err
	}
	d, err := Read(f.db.Reader(ctx), id)
	if err == nil {
		f.Locate(&d)
	}
	return d, err
}

// Filter narrows the list of drivers.
type Filter struct {
	OnShift string `query:"on_shift" enum:"true,false"`
	page.Request
}

// List returns drivers, oldest first.
func (f *Fleet) List(ctx context.Context, filter Filter) (page.Of[Driver], error) {
	after, err := page.After[ids.Driver](filter.Request)
	if err != nil {
		return page.Of[Driver]{}, err
	}
	drivers, err := db.All(f.db.Reader(ctx), (*Driver).fields,
		`SELECT `+driverColumns+` FROM drivers WHERE id > $1 AND on_shift IN ($2, $3) ORDER BY id LIMIT $4`,
		after, filter.OnShift == "true", filter.OnShift != "false", filter.Limit+1)
	if err != nil {
		return page.Of[Driver]{}, err
	}
	for i := range drivers {
		f.Locate(&drivers[i])
	}
	return page.Cut(filter.Request, drivers, func(d Driver) ids.Driver { return d.ID })
}

// DriverChanges corrects a driver's record.
type DriverChanges struct {
	Name     *string      `json:"name,omitempty" minLength:"1" maxLength:"200"`
	Vehicle  *geo.Vehicle `json:"vehicle,omitempty" enum:"foot,bicycle,moped,car,van"`
	Capacity *int         `json:"capacity,omitempty" minimum:"1" maximum:"1000"`
	Limits
}

// Limits are what a driver carries on a round.
type Limits struct {
	MaxParcels *int `json:"max_parcels,omitempty" minimum:"0" maximum:"100000" doc:"On board at once, on a round. By default, or with 0, by the vehicle"`
	MaxWeight  *int `json:"max_weight_g,omitempty" minimum:"0" maximum:"100000000"`
}

// Apply makes the changes to d.
func (c DriverChanges) Apply(d *Driver) error {
	if c.Name != nil {
		if d.Name = strings.TrimSpace(*c.Name); d.Name == "" {
			return fault.Invalid("name", "give the driver's name")
		}
	}
	was := usualLimit(d.Vehicle)
	d.Vehicle = *cmp.Or(c.Vehicle, &d.Vehicle)
	limit := func(given *int, present, was, usual int) int {
		if given == nil && present != was {
			given = &present // one that was set by hand outlasts a change of vehicle
		}
		return cmp.Or(*cmp.Or(given, new(0)), usual)
	}
	usual := usualLimit(d.Vehicle)
	d.MaxParcels, d.MaxWeight = limit(c.MaxParcels, d.MaxParcels, was.Parcels, usual.Parcels), limit(c.MaxWeight, d.MaxWeight, was.Weight, usual.Weight)
	if c.Capacity != nil {
		d.Capacity = *c.Capacity
	}
	return nil
}

package fleet

import (
	"context"
	"fmt"

	"reparto/geo"
	"reparto/geo/track"
	"reparto/internal/auth"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/once"
)

// NewDriver asks for a driver.
type NewDriver struct {
	Name     string       `json:"name" minLength:"1" maxLength:"200"`
	Vehicle  *geo.Vehicle `json:"vehicle,omitempty" enum:"foot,bicycle,moped,car,van" doc:"By default moped"`
	Capacity *int         `json:"capacity,omitempty" minimum:"1" maximum:"1000" doc:"How many orders the driver can hold at once; by default 3"`
	OnShift  bool         `json:"on_shift,omitempty"`
	Limits
}

// Create adds a driver, and returns the record with a token for their phone.
func (f *Fleet) Create(ctx context.Context, n NewDriver) (Driver, error) {
	drivers, err := f.create(ctx, []NewDriver{n}, func(int) string { return "" })
	if err != nil {
		return Driver{}, err
	}
	return drivers[0], nil
}

// CreateBatch adds all of the drivers or none, and returns them in the same order.
func (f *Fleet) CreateBatch(ctx context.Context, batch []NewDriver) ([]Driver, error) {
	return f.create(ctx, batch, func(i int) string { return fmt.Sprintf("items[%d].", i) })
}

func (f *Fleet) create(ctx context.Context, batch []NewDriver, fieldPrefix func(int) string) ([]Driver, error) {
	return f.withPhones(ctx, func(tx *db.Tx) ([]Driver, error) {
		end, err := tx.Advance("slots", int64(len(batch)))
		if err != nil {
			return nil, err
		}
		if end > track.MaxSlots {
			return nil, fault.Conflict("too_many_drivers", "a database holds at most %d drivers", track.MaxSlots)
		}
		drivers := make([]Driver, len(batch))
		for i, n := range batch {
			d, slot := &drivers[i], geo.Slot(int(end)-len(batch)+i)
			*d = Driver{
				ID: newID(slot), Slot: slot, Version: 1,
				Vehicle: geo.Moped, Capacity: 3, CreatedAt: f.clock(),
			}
			if err := (DriverChanges{&n.Name, n.Vehicle, n.Capacity, n.Limits}).Apply(d); err != nil {
				fault.As(err).Field = fieldPrefix(i) + fault.As(err).Field
				return nil, err
			}
			if err := f.insert(tx, d, n.OnShift); err != nil {
				return nil, err
			}
		}
		return drivers, nil
	})
}

func (f *Fleet) insert(tx *db.Tx, d *Driver, onShift bool) error {
	if onShift {
		d.OnShift, d.ShiftStart = true, d.CreatedAt
	}
	tx.AfterCommit(func() { f.roster.mirror(d) })
	fields := d.fields()
	if err := tx.Exec(`INSERT INTO drivers (`+driverColumns+`) VALUES (`+db.Marks(len(fields))+`)`, fields...); err != nil || !onShift {
		return err
	}
	return insertShift(tx, d)
}

// withPhones runs effect once, and gives each driver that it returns a token. A repeat gets new tokens.
func (f *Fleet) withPhones(ctx context.Context, effect func(*db.Tx) ([]Driver, error)) ([]Driver, error) {
	type answer struct {
		Drivers []Driver
		Keys    []auth.KeyID
	}
	var tokens []string
	a, err := once.WriteSecret(ctx, f.db, func(tx *db.Tx) (a answer, err error) {
		if a.Drivers, err = effect(tx); err != nil {
			return a, err
		}
		tokens = make([]string, len(a.Drivers))
		for i, d := range a.Drivers {
			key := auth.Key{Role: auth.Driver, Name: "phone", Driver: d.ID}
			if tokens[i], err = f.keys.Issue(tx, &key); err != nil {
				return a, err
			}
			a.Keys = append(a.Keys, key.ID)
		}
		return a, nil
	}, func(tx *db.Tx, a *answer, repeat bool) (err error) {
		for i := range a.Drivers {
			if !repeat {
				a.Drivers[i].Token = tokens[i]
			} else if a.Drivers[i].Token, err = f.keys.Replace(tx, a.Keys[i]); err != nil {
				return err
			}
		}
		return nil
	})
	return a.Drivers, err
}

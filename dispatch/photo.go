package dispatch

import (
	"context"
	"io"

	"reparto/internal/auth"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/ids"
	"reparto/photos"
)

// AddPhoto stores a photo of an order, from staff or from a driver who holds or held it.
func (d *Desk) AddPhoto(ctx context.Context, caller auth.Caller, id ids.Order, image io.Reader) (photos.Photo, error) {
	// The permission, once true, stays true, so it is checked before a byte is read.
	if err := d.mayHavePhotos(ctx, caller, id); err != nil {
		return photos.Photo{}, err
	}
	return d.photos.Receive(ctx, id, image, func(tx *db.Tx) (func(photos.Photo) error, error) {
		c := d.begin(tx, caller)
		err := c.lockOrders([]ids.Order{id})
		return func(p photos.Photo) error {
			o := c.orders[id]
			c.now, o.photoSettled = d.clock(), true
			c.log(o, Event{Type: PhotoReceived, Driver: caller.Driver, Data: Details{"photo_id": p.ID}})
			if !o.visibleTo(caller) {
				c.flag(o, LateReport, true)
			}
			return c.save()
		}, err
	})
}

// Photo returns the record of a photo to whoever can see its order, or has held it.
func (d *Desk) Photo(ctx context.Context, caller auth.Caller, id photos.ID) (photos.Photo, error) {
	p, err := d.photos.Get(ctx, id)
	if err == nil && !caller.Staff() {
		if err = d.mayHavePhotos(ctx, caller, p.Order); fault.As(err) != nil {
			err = fault.NotFound("photo")
		}
	}
	return p, err
}

// Image opens a photo that is ready.
func (d *Desk) Image(ctx context.Context, caller auth.Caller, id photos.ID, size photos.Size) (io.ReadSeekCloser, error) {
	p, err := d.Photo(ctx, caller, id)
	if err != nil {
		return nil, err
	}
	return d.photos.Read(ctx, p, size)
}

func (d *Desk) mayHavePhotos(ctx context.Context, caller auth.Caller, id ids.Order) error {
	tx := d.db.Reader(ctx)
	o, err := readAnyOrder(tx, id)
	if err != nil || o.visibleTo(caller) {
		return err
	}
	held, err := everHeld(tx, o, caller.Driver)
	if err == nil && !held {
		err = fault.NotFound("order")
	}
	return err
}

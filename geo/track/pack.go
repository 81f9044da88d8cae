package track

import (
	"encoding/binary"
	"errors"
	"math/bits"

	"reparto/geo"
	"reparto/internal/clock"
)

// This file defines every packed value in the database. Changing one changes the database's format.

// coder packs each fix as its difference from the one before: a varint with a
// bit for each field that differs, then a signed varint for each of those. Time
// and seq are expected to advance by as much as they last did.
type coder struct {
	last    geo.Fix
	step    clock.Time
	seqStep int64
}

// The fields, with those that change most in the mask's first byte.
const (
	fieldAt = iota
	fieldLat
	fieldLon
	fieldAccuracy
	fieldSpeed
	fieldHeading
	fieldSeq
	fieldSkew
	fields
)

func (c *coder) pack(data []byte, f *geo.Fix) []byte {
	deltas := [fields]int64{
		fieldAt:       int64(f.At - c.last.At - c.step),
		fieldLat:      int64(f.Lat) - int64(c.last.Lat),
		fieldLon:      int64(f.Lon) - int64(c.last.Lon),
		fieldAccuracy: int64(f.Accuracy) - int64(c.last.Accuracy),
		fieldSpeed:    int64(f.Speed) - int64(c.last.Speed),
		fieldHeading:  int64(f.Heading) - int64(c.last.Heading),
		fieldSeq:      f.Seq - c.last.Seq - c.seqStep,
		fieldSkew:     int64(f.Skew - c.last.Skew),
	}
	var mask uint64
	for i, delta := range &deltas {
		if delta != 0 {
			mask |= 1 << i
		}
	}
	data = binary.AppendUvarint(data, mask)
	for ; mask != 0; mask &= mask - 1 {
		data = binary.AppendVarint(data, deltas[bits.TrailingZeros64(mask)])
	}
	c.advance(f)
	return data
}

func (c *coder) unpack(r *reader, f *geo.Fix) {
	var deltas [fields]int64
	for mask := r.uvarint() & (1<<fields - 1); mask != 0; mask &= mask - 1 {
		deltas[bits.TrailingZeros64(mask)] = r.varint()
	}
	*f = geo.Fix{
		At:       c.last.At + c.step + clock.Time(deltas[fieldAt]),
		Skew:     c.last.Skew + clock.Time(deltas[fieldSkew]),
		Seq:      c.last.Seq + c.seqStep + deltas[fieldSeq],
		Spot:     geo.Spot{Lat: c.last.Lat + int32(deltas[fieldLat]), Lon: c.last.Lon + int32(deltas[fieldLon])},
		Accuracy: c.last.Accuracy + geo.Reading(deltas[fieldAccuracy]),
		Speed:    c.last.Speed + geo.Reading(deltas[fieldSpeed]),
		Heading:  c.last.Heading + geo.Reading(deltas[fieldHeading]),
	}
	c.advance(f)
}

func (c *coder) advance(f *geo.Fix) {
	if c.last.At != 0 {
		c.step, c.seqStep = f.At-c.last.At, f.Seq-c.last.Seq
	}
	c.last = *f
}

var errDamaged = errors.New("a packed row of history is damaged")

// reader reads varints until its data ends or turns out to be damaged.
type reader struct {
	data []byte
	err  error
}

func (r *reader) more() bool { return len(r.data) > 0 }

func (r *reader) uvarint() uint64 {
	value, n := binary.Uvarint(r.data)
	r.skip(n)
	return value
}

func (r *reader) varint() int64 {
	value, n := binary.Varint(r.data)
	r.skip(n)
	return value
}

func (r *reader) skip(n int) {
	if n <= 0 {
		n, r.err = len(r.data), errDamaged
	}
	r.data = r.data[n:]
}

func (r *reader) slot() geo.Slot {
	slot := r.uvarint()
	if slot >= MaxSlots {
		slot, r.data, r.err = 0, nil, errDamaged
	}
	return geo.Slot(slot)
}

// A chunk is one driver's fixes in the order of their arrival.

func packChunk(fixes []geo.Fix) (data []byte) {
	var c coder
	for i := range fixes {
		data = c.pack(data, &fixes[i])
	}
	return data
}

// unpackChunk appends the fixes that keep wants.
func unpackChunk(fixes []geo.Fix, data []byte, keep func(clock.Time) bool) ([]geo.Fix, error) {
	var c coder
	var f geo.Fix
	r := reader{data: data}
	for r.more() {
		if c.unpack(&r, &f); keep(f.At) {
			fixes = append(fixes, f)
		}
	}
	return fixes, r.err
}

// A row of the log is batches end to end. A batch is a count, then for each
// report its slot, its fix, and how far its Seen is from the fix's time.

func packBatch(data []byte, reports []geo.Report) []byte {
	var c coder
	data = binary.AppendUvarint(data, uint64(len(reports)))
	for i := range reports {
		report := &reports[i]
		data = c.pack(binary.AppendUvarint(data, uint64(report.Slot)), &report.Fix)
		data = binary.AppendVarint(data, int64(report.Seen-report.Fix.At))
	}
	return data
}

func unpackBatches(reports []geo.Report, data []byte) ([]geo.Report, error) {
	r := reader{data: data}
	for r.more() {
		var c coder
		for n := r.uvarint(); n > 0 && r.err == nil; n-- {
			reports = append(reports, geo.Report{Slot: r.slot()})
			report := &reports[len(reports)-1]
			c.unpack(&r, &report.Fix)
			report.Seen = report.Fix.At + clock.Time(r.varint())
		}
	}
	return reports, r.err
}

// A part of a snapshot is, for each driver, the slot, the live fix, and how far
// Seen and Vouched are from the fix's time.

func (c *coder) packLive(data []byte, slot geo.Slot, live *geo.Live) []byte {
	data = c.pack(binary.AppendUvarint(data, uint64(slot)), &live.Fix)
	data = binary.AppendVarint(data, int64(live.Seen-live.Fix.At))
	return binary.AppendVarint(data, int64(live.Vouched-live.Fix.At))
}

func unpackLives(data []byte, restore func(geo.Slot, geo.Live)) error {
	var c coder
	r := reader{data: data}
	for r.more() {
		var live geo.Live
		slot := r.slot()
		c.unpack(&r, &live.Fix)
		live.Seen = live.Fix.At + clock.Time(r.varint())
		live.Vouched = live.Fix.At + clock.Time(r.varint())
		restore(slot, live)
	}
	return r.err
}

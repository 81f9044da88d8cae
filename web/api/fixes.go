package api

import (
	"errors"
	"math"
	"strconv"

	"github.com/go-faster/jx"

	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/fault"
)

// decodeBatch reads a fixBatch into batch, whose memory it reuses and which
// then points into body. What is wrong with one fix is noted on that fix alone.
func decodeBatch(body []byte, batch *fleet.Batch) error {
	*batch = fleet.Batch{Fixes: batch.Fixes[:0]}
	d := jx.DecodeBytes(body)
	listed := false
	err := d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		switch {
		case d.Next() == jx.Null:
			return d.Null()
		case string(key) == "sent_at":
			return requireTime(d, "sent_at", &batch.SentAt)
		case string(key) == "heartbeat_at":
			return requireTime(d, "heartbeat_at", &batch.Heartbeat)
		case string(key) == "positions" && d.Next() != jx.Array:
			return fault.Invalid("positions", "give the fixes as an array")
		case string(key) == "positions":
			listed = true
			return d.Arr(func(d *jx.Decoder) error {
				if len(batch.Fixes) == fleet.MaxBatch {
					return fault.Invalid("positions", "send up to %d fixes in one request", fleet.MaxBatch)
				}
				batch.Fixes = append(batch.Fixes, fleet.Incoming{})
				return decodeFix(d, &batch.Fixes[len(batch.Fixes)-1])
			})
		default:
			return d.Skip()
		}
	})
	switch {
	case fault.As(err) != nil:
		return err
	case err != nil || d.Next() != jx.Invalid:
		return fault.Invalid("body", "this is not one JSON object")
	case !listed && batch.Heartbeat == 0:
		return fault.Invalid("positions", "give the fixes as an array")
	default:
		return nil
	}
}

func decodeFix(d *jx.Decoder, in *fleet.Incoming) error {
	if d.Next() != jx.Object {
		in.Fault = fleet.InvalidFix
		return d.Skip()
	}
	point := geo.Point{Lat: math.NaN(), Lon: math.NaN()}
	optional := func(d *jx.Decoder, unknown float64) (float64, error) {
		if d.Next() == jx.Null {
			return unknown, d.Null()
		}
		value, err := decodeNumber(d)
		if math.IsNaN(value) {
			in.Fault, value = fleet.InvalidFix, unknown
		}
		return value, err
	}
	err := d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		var value float64
		switch string(key) {
		case "lat":
			point.Lat, err = decodeNumber(d)
		case "lon":
			point.Lon, err = decodeNumber(d)
		case "recorded_at":
			in.Fix.At, err = decodeTime(d)
		case "driver_id":
			in.Driver, err = decodeDriver(d, in)
		case "seq":
			value, err = optional(d, 0)
			in.Fix.Seq = int64(max(-1<<53, min(value, 1<<53)))
		case "accuracy_m":
			value, err = optional(d, -1)
			in.Fix.Accuracy = geo.ReadingOf(value)
		case "speed_mps":
			value, err = optional(d, -1)
			in.Fix.Speed = geo.ReadingOf(value)
		case "heading":
			value, err = optional(d, -1)
			in.Fix.Heading = geo.HeadingOf(value)
		default:
			err = d.Skip()
		}
		return err
	})
	switch {
	case !point.Valid():
		in.Fault = fleet.InvalidCoordinates
	case in.Fix.At == 0:
		in.Fault = fleet.InvalidTime
	default:
		in.Fix.Spot = point.Spot()
	}
	return err
}

// decodeNumber returns NaN for any other value.
func decodeNumber(d *jx.Decoder) (float64, error) {
	if d.Next() != jx.Number {
		return math.NaN(), d.Skip()
	}
	value, err := d.Float64()
	if errors.Is(err, strconv.ErrRange) {
		return math.NaN(), nil
	}
	return value, err
}

// decodeTime returns zero for any other value.
func decodeTime(d *jx.Decoder) (clock.Time, error) {
	if d.Next() != jx.String {
		return 0, d.Skip()
	}
	text, err := d.StrBytes()
	at, _ := clock.Parse(text)
	return at, err
}

func requireTime(d *jx.Decoder, field string, at *clock.Time) (err error) {
	if *at, err = decodeTime(d); err == nil && *at == 0 {
		err = fault.Invalid(field, "give an RFC 3339 time with its offset")
	}
	return err
}

func decodeDriver(d *jx.Decoder, in *fleet.Incoming) ([]byte, error) {
	if d.Next() == jx.String {
		return d.StrBytes()
	}
	if d.Next() != jx.Null {
		in.Fault = fleet.UnknownDriver
	}
	return nil, d.Skip()
}

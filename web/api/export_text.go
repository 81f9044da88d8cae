package api

import (
	"bytes"
	"strconv"
	"time"

	"reparto/geo"
	"reparto/internal/clock"
)

// Fixes are stored as integers. Writing them as such takes a fraction of the
// time that floats do, and never gives an exponent, which GPX forbids.

// appendDegrees writes one coordinate of a geo.Spot.
func appendDegrees(text []byte, coordinate int32) []byte {
	return appendFraction(text, int64(coordinate), 1e7)
}

// appendReading writes nothing for an unknown reading.
func appendReading(text []byte, r geo.Reading) []byte {
	if value := r.Value(); value != nil {
		return appendFraction(text, int64(*value*10+0.5), 10)
	}
	return text
}

// appendFraction writes n/unit, where unit is a power of ten.
func appendFraction(text []byte, n, unit int64) []byte {
	if n < 0 {
		text, n = append(text, '-'), -n
	}
	text = strconv.AppendInt(text, n/unit, 10)
	if n%unit == 0 {
		return text
	}
	return bytes.TrimRight(appendDecimals(text, n%unit, unit), "0")
}

// appendDecimals writes a point and the digits of n/unit, which is less than one.
func appendDecimals(text []byte, n, unit int64) []byte {
	point := len(text)
	text = strconv.AppendInt(text, unit+n, 10) // the leading 1 keeps the zeros after it
	text[point] = '.'
	return text
}

// appendTime writes what at.String does, by way of the one layout that package time has a fast path for.
func appendTime(text []byte, at clock.Time) []byte {
	text = at.UTC().AppendFormat(text, time.RFC3339)
	return append(appendDecimals(text[:len(text)-len("Z")], int64(at%1000), 1000), 'Z')
}

// textOf is for the encoders that take strings.
func textOf[T any](appendValue func([]byte, T) []byte, value T) string {
	return string(appendValue(make([]byte, 0, 24), value))
}

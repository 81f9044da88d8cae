package api

import (
	"bufio"

	"github.com/go-faster/jx"

	"reparto/dispatch/fleet"
	"reparto/geo"
)

// A route is encoded as it is sent, and without reflection, which would take most of a request's time.

func writeJSON(w *bufio.Writer, r fleet.Route) error {
	e := jx.NewStreamingEncoder(w, -1)
	e.ObjStart()
	e.FieldStart("distance_m")
	e.Float64(r.Distance)
	e.FieldStart("legs")
	encodeEach(e, r.Legs, func(leg *fleet.Leg) {
		e.ObjStart()
		encodeLeg(e, leg)
		e.FieldStart("lines")
		encodeEach(e, leg.Lines, func(line *geo.Line) { encodeFixes(e, *line, appendFix) })
		e.ObjEnd()
	})
	e.ObjEnd()
	return e.Close()
}

// writeGeoJSON gives a feature for each leg. The format has no place for times, so they are a property in the coordinates' shape.
func writeGeoJSON(w *bufio.Writer, r fleet.Route) error {
	e := jx.NewStreamingEncoder(w, -1)
	eachFix := func(leg *fleet.Leg, appendOne func([]byte, *geo.Fix) []byte) {
		encodeEach(e, leg.Lines, func(line *geo.Line) {
			fixes := *line
			if len(fixes) == 1 { // a line string needs two positions
				fixes = geo.Line{fixes[0], fixes[0]}
			}
			encodeFixes(e, fixes, appendOne)
		})
	}
	typed := func(name string, fields func()) {
		e.ObjStart()
		e.FieldStart("type")
		e.Str(name)
		fields()
		e.ObjEnd()
	}
	feature := func(leg *fleet.Leg) {
		e.FieldStart("properties")
		e.ObjStart()
		encodeLeg(e, leg)
		e.FieldStart("times")
		eachFix(leg, appendFixTime)
		e.ObjEnd()
		e.FieldStart("geometry")
		if len(leg.Lines) == 0 {
			e.Null()
			return
		}
		typed("MultiLineString", func() {
			e.FieldStart("coordinates")
			eachFix(leg, appendLonLat)
		})
	}
	typed("FeatureCollection", func() {
		e.FieldStart("features")
		encodeEach(e, r.Legs, func(leg *fleet.Leg) { typed("Feature", func() { feature(leg) }) })
	})
	return e.Close()
}

func encodeEach[T any](e *jx.Encoder, items []T, encode func(*T)) {
	e.ArrStart()
	for i := range items {
		encode(&items[i])
	}
	e.ArrEnd()
}

// encodeLeg writes all of a leg's fields but its lines.
func encodeLeg(e *jx.Encoder, leg *fleet.Leg) {
	e.FieldStart("driver_id")
	e.Str(string(leg.Driver))
	e.FieldStart("driver_name")
	e.Str(leg.Name)
	e.FieldStart("from")
	e.Str(leg.From.String())
	if leg.To != 0 {
		e.FieldStart("to")
		e.Str(leg.To.String())
	}
	e.FieldStart("distance_m")
	e.Float64(leg.Distance)
}

// appendFix writes a fleet.Position.
func appendFix(text []byte, fix *geo.Fix) []byte {
	text = appendDegrees(append(text, `{"lat":`...), fix.Lat)
	text = appendDegrees(append(text, `,"lon":`...), fix.Lon)
	text = appendFixTime(append(text, `,"recorded_at":`...), fix)
	if fix.Accuracy != 0 {
		text = appendReading(append(text, `,"accuracy_m":`...), fix.Accuracy)
	}
	if fix.Speed != 0 {
		text = appendReading(append(text, `,"speed_mps":`...), fix.Speed)
	}
	return append(text, '}')
}

func appendFixTime(text []byte, fix *geo.Fix) []byte {
	return append(appendTime(append(text, '"'), fix.At), '"')
}

func appendLonLat(text []byte, fix *geo.Fix) []byte {
	text = appendDegrees(append(text, '['), fix.Lon)
	return append(appendDegrees(append(text, ','), fix.Lat), ']')
}

// encodeFixes writes an array of what appendOne makes of each fix, which holds no text to escape.
func encodeFixes(e *jx.Encoder, line geo.Line, appendOne func([]byte, *geo.Fix) []byte) {
	var text []byte
	encodeEach(e, line, func(fix *geo.Fix) {
		text = appendOne(text[:0], fix)
		e.Raw(text)
	})
}

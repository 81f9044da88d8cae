package api

import (
	"bufio"
	"encoding/xml"
	"fmt"

	"reparto/dispatch/fleet"
	"reparto/geo"
)

// GPX 1.1, with a track for each leg and a segment for each line.
type (
	gpxFile struct {
		XMLName xml.Name   `xml:"http://www.topografix.com/GPX/1/1 gpx"`
		Version string     `xml:"version,attr"`
		Creator string     `xml:"creator,attr"`
		Tracks  []gpxTrack `xml:"trk"`
	}
	gpxTrack struct {
		Name        string       `xml:"name"`
		Description string       `xml:"desc"`
		Segments    []gpxSegment `xml:"trkseg"`
	}
	gpxSegment struct{ line geo.Line }
)

func writeGPX(w *bufio.Writer, r fleet.Route) error {
	file := gpxFile{Version: "1.1", Creator: "Reparto"}
	for _, leg := range r.Legs {
		track := gpxTrack{Name: leg.Name, Description: fmt.Sprintf("%s, %.0f m", leg.Driver, leg.Distance)}
		for _, line := range leg.Lines {
			track.Segments = append(track.Segments, gpxSegment{line})
		}
		file.Tracks = append(file.Tracks, track)
	}
	if _, err := w.WriteString(xml.Header); err != nil {
		return err
	}
	return xml.NewEncoder(w).Encode(file)
}

// MarshalXML writes the points as tokens, which spares a copy of the line and reflection on each.
func (s gpxSegment) MarshalXML(e *xml.Encoder, segment xml.StartElement) (err error) {
	write := func(tokens ...xml.Token) {
		for _, token := range tokens {
			if err == nil {
				err = e.EncodeToken(token)
			}
		}
	}
	point := xml.StartElement{Name: xml.Name{Local: "trkpt"}, Attr: []xml.Attr{{Name: xml.Name{Local: "lat"}}, {Name: xml.Name{Local: "lon"}}}}
	at := xml.StartElement{Name: xml.Name{Local: "time"}}
	text := make([]byte, 0, 32)
	write(segment)
	for _, fix := range s.line {
		point.Attr[0].Value, point.Attr[1].Value = textOf(appendDegrees, fix.Lat), textOf(appendDegrees, fix.Lon)
		write(point, at, xml.CharData(appendTime(text, fix.At)), at.End(), point.End())
	}
	write(segment.End())
	return err
}

package extract

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"reparto/geo"
)

// Past these the XML is not a map, and the decoder's memory would grow with it.
const (
	maxXMLDepth   = 20
	maxXMLElement = 16 << 20
)

// element is the node, way or relation whose end tag is still to come.
type element struct {
	id      int64
	at      geo.Point
	deleted bool
	tags    Tags
	nodes   []int64
	members []member
}

func decodeXML(r io.Reader, c *collector) error {
	allowance := &io.LimitedReader{R: transform.NewReader(r, unicode.BOMOverride(transform.Nop)), N: maxXMLElement}
	decoder := xml.NewDecoder(allowance)
	decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return r, nil // its byte order mark has had it converted
		}
		return charset.NewReaderLabel(label, r)
	}
	var e element
	for depth := 0; ; {
		token, err := decoder.Token()
		switch t := token.(type) {
		case xml.StartElement:
			if depth++; depth == 1 && t.Name.Local != "osm" || depth > maxXMLDepth {
				return fmt.Errorf("it holds <%.40s> where a map has <osm> and its nodes", t.Name.Local)
			}
			err = e.open(t)
		case xml.EndElement:
			if depth--; depth == 0 {
				return nil
			}
			if depth == 1 {
				allowance.N, err = maxXMLElement, e.close(t.Name.Local, c)
			}
		}
		_, syntax := errors.AsType[*xml.SyntaxError](err)
		switch line, _ := decoder.InputPos(); {
		case depth == 0 && (syntax || errors.Is(err, io.EOF)):
			return errors.New("it is neither PBF nor XML")
		case errors.Is(err, errAttribute):
			return fmt.Errorf("line %d: %w", line, err)
		case err != nil:
			return err
		}
	}
}

var errAttribute = errors.New("is not a number")

func (e *element) open(t xml.StartElement) (err error) {
	text := func(name string) string {
		for _, attribute := range t.Attr {
			if attribute.Name.Local == name {
				return strings.TrimSpace(attribute.Value)
			}
		}
		return ""
	}
	check := func(name string, failure error) {
		if failure != nil {
			err = fmt.Errorf("%s=%.40q in <%s> %w", name, text(name), t.Name.Local, errAttribute)
		}
	}
	id := func(name string) int64 {
		value, failure := strconv.ParseInt(text(name), 10, 64)
		check(name, failure)
		return value
	}
	degrees := func(name string) float64 {
		value, failure := strconv.ParseFloat(strings.Replace(text(name), ",", ".", 1), 64)
		check(name, failure)
		return value
	}
	switch t.Name.Local {
	case "node", "way", "relation":
		// An editor keeps what was deleted in the file, marked, until it is uploaded.
		*e = element{id: id("id"), deleted: text("action") == "delete" || text("visible") == "false", tags: e.tags[:0], nodes: e.nodes[:0], members: e.members[:0]}
		if t.Name.Local == "node" && !e.deleted {
			e.at = geo.Point{Lat: degrees("lat"), Lon: degrees("lon")}
		}
	case "tag":
		e.tags = append(e.tags, Tag{text("k"), text("v")})
	case "nd":
		if text("ref") != "" { // Overpass puts ones without it inside a member
			e.nodes = append(e.nodes, id("ref"))
		}
	case "member":
		if kind := text("type"); kind != "relation" {
			e.members = append(e.members, member{id("ref"), kind == "way", text("role")})
		}
	}
	return err
}

func (e *element) close(name string, c *collector) error {
	switch {
	case e.deleted:
		return nil
	case name == "node":
		return c.node(e.id, e.at, e.tags)
	case name == "way":
		return c.way(e.id, e.nodes, e.tags)
	case name == "relation":
		return c.relation(e.members, e.tags)
	default:
		return nil
	}
}

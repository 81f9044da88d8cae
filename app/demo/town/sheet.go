package town

import (
	"bufio"
	"fmt"

	"reparto/geo"
)

// pass is the kind of element that is being written.
type pass int

const (
	nodes pass = iota
	ways
	relations
)

// sheet writes the elements of one pass, and only counts the others. Tags are
// keys and values in turn; none needs escaping, and an empty value leaves its key out.
type sheet struct {
	out    *bufio.Writer // keeps its first error for Flush
	pass   pass
	lastID int64
}

func (s *sheet) printf(format string, args ...any) { fmt.Fprintf(s.out, format, args...) }

func (s *sheet) newID() int64 {
	s.lastID++
	return s.lastID
}

func (s *sheet) node(p geo.Point, tags ...string) int64 {
	id := s.newID()
	s.nodeAs(id, p, tags...)
	return id
}

func (s *sheet) nodeAs(id int64, p geo.Point, tags ...string) {
	if s.pass == nodes {
		s.printf(`<node id="%d" version="1" lat="%.7f" lon="%.7f"`, id, p.Lat, p.Lon)
		if len(tags) == 0 {
			s.printf("/>\n")
			return
		}
		s.printf(">")
		s.end("node", tags)
	}
}

func (s *sheet) wayAs(id int64, refs []int64, tags ...string) {
	if s.pass == ways {
		s.printf(`<way id="%d" version="1">`, id)
		for _, ref := range refs {
			s.printf(`<nd ref="%d"/>`, ref)
		}
		s.end("way", tags)
	}
}

func (s *sheet) nodesAt(points []geo.Point) (refs []int64) {
	for _, p := range points {
		refs = append(refs, s.node(p))
	}
	return refs
}

func (s *sheet) line(points []geo.Point, tags ...string) {
	refs := s.nodesAt(points)
	s.wayAs(s.newID(), refs, tags...)
}

func (s *sheet) area(corners []geo.Point, tags ...string) {
	refs := s.nodesAt(corners)
	s.wayAs(s.newID(), append(refs, refs[0]), tags...)
}

func (s *sheet) restriction(kind string, from, via, to int64) {
	if s.pass == relations {
		s.printf(`<relation id="%d" version="1"><member type="way" ref="%d" role="from"/>`, via, from)
		s.printf(`<member type="node" ref="%d" role="via"/><member type="way" ref="%d" role="to"/>`, via, to)
		s.end("relation", []string{"type", "restriction", "restriction", kind})
	}
}

func (s *sheet) end(element string, tags []string) {
	for i := 0; i < len(tags); i += 2 {
		if tags[i+1] != "" {
			s.printf(`<tag k="%s" v="%s"/>`, tags[i], tags[i+1])
		}
	}
	s.printf("</%s>\n", element)
}

package extract

import (
	"encoding/binary"

	"reparto/geo"
)

// block decodes the elements of one PBF block after another.
type block struct {
	collector *collector

	strings              []string
	granularity          int64 // nanodegrees
	latOffset, lonOffset int64
	damaged              bool

	tags    Tags
	nodes   []int64
	members []member
}

func (b *block) decode(data []byte) error {
	b.strings, b.granularity, b.latOffset, b.lonOffset = b.strings[:0], 100, 0, 0
	var groups [][]byte
	err := fields(data, func(field int, number uint64, data []byte) error {
		switch field {
		case 1:
			return fields(data, func(_ int, _ uint64, text []byte) error {
				b.strings = append(b.strings, string(text))
				return nil
			})
		case 2:
			groups = append(groups, data)
		case 17:
			b.granularity = int64(number)
		case 19:
			b.latOffset = int64(number)
		case 20:
			b.lonOffset = int64(number)
		}
		return nil
	})
	for i := 0; err == nil && i < len(groups); i++ {
		err = fields(groups[i], b.element)
	}
	if b.damaged {
		return errDamaged
	}
	return err
}

func (b *block) element(kind int, _ uint64, data []byte) error {
	var m message
	if err := m.parse(data); err != nil {
		return err
	}
	if kind == 2 {
		return b.denseNodes(&m)
	}
	b.tags = b.tags[:0]
	for keys, values := m.bytes[2], m.bytes[3]; len(keys) > 0; {
		b.tags = append(b.tags, Tag{b.text(&keys), b.text(&values)})
	}
	switch kind {
	case 1:
		return b.collector.node(signed(m.numbers[1]), b.point(signed(m.numbers[8]), signed(m.numbers[9])), b.tags)
	case 3:
		b.nodes = b.nodes[:0]
		for id, ids := int64(0), m.bytes[8]; len(ids) > 0; {
			id += signed(b.next(&ids))
			b.nodes = append(b.nodes, id)
		}
		return b.collector.way(int64(m.numbers[1]), b.nodes, b.tags)
	case 4:
		const way, relation = 1, 2
		b.members = b.members[:0]
		for id, roles, ids, kinds := int64(0), m.bytes[8], m.bytes[9], m.bytes[10]; len(ids) > 0; {
			id += signed(b.next(&ids))
			if role, kind := b.text(&roles), b.next(&kinds); kind != relation {
				b.members = append(b.members, member{id, kind == way, role})
			}
		}
		return b.collector.relation(b.members, b.tags)
	default:
		return nil
	}
}

func (b *block) denseNodes(m *message) error {
	var id, lat, lon int64
	for ids, lats, lons, tags := m.bytes[1], m.bytes[8], m.bytes[9], m.bytes[10]; len(ids) > 0; {
		id, lat, lon = id+signed(b.next(&ids)), lat+signed(b.next(&lats)), lon+signed(b.next(&lons))
		// Each node's tags end with a zero.
		for b.tags = b.tags[:0]; len(tags) > 0 && tags[0] != 0; {
			b.tags = append(b.tags, Tag{b.text(&tags), b.text(&tags)})
		}
		tags = tags[min(1, len(tags)):]
		if err := b.collector.node(id, b.point(lat, lon), b.tags); err != nil {
			return err
		}
	}
	return nil
}

func (b *block) point(lat, lon int64) geo.Point {
	return geo.Point{Lat: float64(b.latOffset+b.granularity*lat) / 1e9, Lon: float64(b.lonOffset+b.granularity*lon) / 1e9}
}

// next takes the first number off a packed list.
func (b *block) next(list *[]byte) uint64 {
	number, size := binary.Uvarint(*list)
	if size <= 0 {
		b.damaged, size = true, len(*list)
	}
	*list = (*list)[size:]
	return number
}

func (b *block) text(list *[]byte) string {
	if i := b.next(list); i < uint64(len(b.strings)) {
		return b.strings[i]
	}
	b.damaged = true
	return ""
}

func signed(zigzag uint64) int64 { return int64(zigzag>>1) ^ -int64(zigzag&1) }

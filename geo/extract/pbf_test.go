package extract_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"math"
	"slices"
	"strings"
)

func number(field int, value uint64) []byte {
	return binary.AppendUvarint(binary.AppendUvarint(nil, uint64(field<<3)), value)
}

func nested(field int, parts ...[]byte) []byte {
	data := slices.Concat(parts...)
	return append(binary.AppendUvarint(binary.AppendUvarint(nil, uint64(field<<3|2)), uint64(len(data))), data...)
}

func zigzag(n int64) uint64 { return uint64(n<<1 ^ n>>63) }

func deltas(field int, values []int64) []byte {
	var list []byte
	var last int64
	for _, value := range values {
		list, last = binary.AppendVarint(list, value-last), value
	}
	return nested(field, list)
}

func blob(kind string, data []byte, compressed bool) []byte {
	body := nested(1, data)
	if compressed {
		var packed bytes.Buffer
		w := zlib.NewWriter(&packed)
		_, _ = w.Write(data) // a buffer does not fail
		_ = w.Close()
		body = append(number(2, uint64(len(data))), nested(3, packed.Bytes())...)
	}
	header := append(nested(1, []byte(kind)), number(3, uint64(len(body)))...)
	return slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(header))), header, body)
}

// pbf writes elements in one block, whose granularity and offsets are not the usual ones.
func pbf(elements []element, dense, compressed bool) []byte {
	const granularity, offset = 10, 5_000_000_000
	texts := []string{""}
	text := func(list []byte, s string) []byte {
		if !slices.Contains(texts, s) {
			texts = append(texts, s)
		}
		return binary.AppendUvarint(list, uint64(slices.Index(texts, s)))
	}
	units := func(degrees float64) int64 { return (int64(math.Round(degrees*1e9)) - offset) / granularity }
	var ids, lats, lons []int64
	var denseTags, groups []byte
	for _, e := range elements {
		var keys, values, pairs, roles, kinds []byte
		for _, tag := range e.tags {
			key, value, _ := strings.Cut(tag, "=")
			keys, values, pairs = text(keys, key), text(values, value), text(text(pairs, key), value)
		}
		tags, refs := append(nested(2, keys), nested(3, values)...), e.nodes
		for _, m := range e.members {
			refs, roles, kinds = append(refs, m.id), text(roles, m.role), append(kinds, byte(slices.Index([]string{"node", "way", "relation"}, m.kind)))
		}
		switch {
		case e.kind == "node" && dense:
			ids, lats, lons, denseTags = append(ids, e.id), append(lats, units(e.lat)), append(lons, units(e.lon)), append(append(denseTags, pairs...), 0)
		case e.kind == "node":
			groups = append(groups, nested(2, nested(1, number(1, zigzag(e.id)), tags, number(8, zigzag(units(e.lat))), number(9, zigzag(units(e.lon)))))...)
		case e.kind == "way":
			groups = append(groups, nested(2, nested(3, number(1, uint64(e.id)), tags, deltas(8, refs)))...)
		default:
			groups = append(groups, nested(2, nested(4, number(1, uint64(e.id)), tags, nested(8, roles), deltas(9, refs), nested(10, kinds)))...)
		}
	}
	if dense {
		groups = append(nested(2, nested(2, deltas(1, ids), deltas(8, lats), deltas(9, lons), nested(10, denseTags))), groups...)
	}
	var table []byte
	for _, s := range texts {
		table = append(table, nested(1, []byte(s))...)
	}
	block := slices.Concat(nested(1, table), groups, number(17, granularity), number(19, offset), number(20, offset))
	return append(blob("OSMHeader", nested(4, []byte("OsmSchema-V0.6")), compressed), blob("OSMData", block, compressed)...)
}

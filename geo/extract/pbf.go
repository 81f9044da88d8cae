package extract

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zlib"
	"github.com/paulmach/protoscan"
)

// The format is at https://wiki.openstreetmap.org/wiki/PBF_Format, whose field
// numbers appear here. paulmach/osm's reader is not used, because it links a C
// zlib wherever cgo is on, and panics in a goroutine of its own on nodes that
// are not in the dense form.

// The format's own limits.
const (
	maxBlobHeader = 64 << 10
	maxBlob       = 32 << 20
)

var errDamaged = errors.New("a block of it is damaged")

func decodePBF(r io.Reader, c *collector) error {
	var packed, unpacked bytes.Buffer
	b := block{collector: c}
	for {
		var size uint32
		if err := binary.Read(r, binary.BigEndian, &size); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var header, blob message
		if err := header.read(r, &packed, uint64(size), maxBlobHeader); err != nil {
			return err
		}
		kind := string(header.bytes[1])
		if err := blob.read(r, &packed, header.numbers[3], maxBlob); err != nil {
			return err
		}
		data, err := unpack(&blob, &unpacked)
		switch {
		case err != nil:
		case kind == "OSMHeader":
			err = checkFeatures(data)
		case kind == "OSMData":
			err = b.decode(data)
		}
		if err != nil {
			return err
		}
	}
}

func unpack(blob *message, into *bytes.Buffer) ([]byte, error) {
	if raw := blob.bytes[1]; raw != nil {
		return raw, nil
	}
	if blob.bytes[3] == nil {
		return nil, errors.New("its blocks are not compressed with zlib; `osmium cat` converts it")
	}
	r, err := zlib.NewReader(bytes.NewReader(blob.bytes[3]))
	if into.Reset(); err == nil {
		_, err = into.ReadFrom(io.LimitReader(r, maxBlob))
	}
	if err != nil || into.Len() == maxBlob {
		return nil, errDamaged
	}
	return into.Bytes(), nil
}

func checkFeatures(header []byte) error {
	return fields(header, func(field int, _ uint64, data []byte) error {
		if required := string(data); field == 4 && required != "OsmSchema-V0.6" && required != "DenseNodes" {
			return fmt.Errorf("it needs the feature %.40q, which an extract of today's map does not", required)
		}
		return nil
	})
}

// fields calls visit with each field of a protocol buffer: a number, or else data.
func fields(buffer []byte, visit func(field int, number uint64, data []byte) error) error {
	scan := protoscan.New(buffer)
	for scan.Next() {
		var number uint64
		var data []byte
		var err error
		switch scan.WireType() {
		case protoscan.WireTypeVarint:
			number, err = scan.Uint64()
		case protoscan.WireTypeLengthDelimited:
			data, err = scan.MessageData()
		default:
			err = errDamaged
		}
		if err != nil {
			return errDamaged
		}
		if err := visit(scan.FieldNumber(), number, data); err != nil {
			return err
		}
	}
	if scan.Err() != nil {
		return errDamaged
	}
	return nil
}

// message holds the last value of each field, by its number.
type message struct {
	numbers [11]uint64
	bytes   [11][]byte
}

func (m *message) parse(buffer []byte) error {
	*m = message{}
	return fields(buffer, func(field int, number uint64, data []byte) error {
		if field >= 0 && field < len(m.numbers) {
			m.numbers[field], m.bytes[field] = number, data
		}
		return nil
	})
}

func (m *message) read(r io.Reader, buffer *bytes.Buffer, size, limit uint64) error {
	if size > limit {
		return errDamaged
	}
	buffer.Reset()
	if n, err := buffer.ReadFrom(io.LimitReader(r, int64(size))); err != nil || n < int64(size) {
		return cmp.Or(err, io.ErrUnexpectedEOF)
	}
	return m.parse(buffer.Bytes())
}

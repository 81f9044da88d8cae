package extract

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"io"

	"reparto/geo"
	"reparto/internal/fault"
)

// Read keeps the part of a file that lies in an area. It calls progress with the
// bytes read so far. What is wrong with the file itself comes back as a fault.
func Read(ctx context.Context, file io.ReadSeeker, area geo.Area, progress func(bytes int64)) (*Extract, error) {
	c := &collector{area: area, words: map[string]string{}}
	err := decode(&watched{ctx, file, 0, progress}, c)
	if err == nil && c.unsorted {
		// Ways came before some of their nodes. Now that all the nodes are known, they can be read.
		c.again()
		if _, err = file.Seek(0, io.SeekStart); err == nil {
			err = decode(&watched{ctx, file, 0, progress}, c)
		}
	}
	if err != nil {
		return nil, err
	}
	return c.extract()
}

func decode(file *watched, c *collector) error {
	r := bufio.NewReaderSize(file, 1<<16)
	head, err := r.Peek(16)
	switch {
	case err != nil && !errors.Is(err, io.EOF): // a file that is merely too short fails below
	case len(head) == 0:
		err = errors.New("it is empty")
	case bytes.Contains(head, []byte("OSMHeader")):
		err = decodePBF(r, c)
	case bytes.HasPrefix(head, []byte("BZh")):
		err = decodeCompressed(bzip2.NewReader(r), c)
	case bytes.HasPrefix(head, []byte{0x1f, 0x8b}):
		var unzipped io.Reader
		if unzipped, err = gzip.NewReader(r); err == nil {
			err = decodeCompressed(unzipped, c)
		}
	default:
		err = decodeXML(r, c)
	}
	if failure, ours := errors.AsType[readFailure](err); ours {
		return failure.error
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it ends too soon, as an interrupted download does")
	}
	if err == nil || fault.As(err) != nil {
		return err
	}
	return unusable("this is not a whole .osm.pbf or .osm file: %v", err)
}

// decodeCompressed reads on past the end of the XML, because the checksum comes last.
func decodeCompressed(r io.Reader, c *collector) error {
	err := decodeXML(r, c)
	if err == nil {
		_, err = io.Copy(io.Discard, io.LimitReader(r, maxXMLElement))
	}
	return err
}

func unusable(format string, args ...any) error {
	return fault.New(fault.KindInvalid, format, args...).WithCode("unusable_map")
}

// watched reports progress, and stops when its context does.
type watched struct {
	ctx      context.Context
	file     io.Reader
	read     int64
	progress func(int64)
}

// readFailure is no fault of the file's.
type readFailure struct{ error }

func (w *watched) Read(p []byte) (int, error) {
	n, err := w.file.Read(p)
	w.read += int64(n)
	w.progress(w.read)
	if w.ctx.Err() != nil {
		n, err = 0, w.ctx.Err()
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = readFailure{err}
	}
	return n, err
}

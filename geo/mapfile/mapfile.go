// Package mapfile owns the container of an imported map: a zip archive, not
// compressed, of named slices exactly as they lie in memory. Opening one costs
// a copy and a checksum, and no parsing.
package mapfile

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"sync"
	"unsafe"
)

// Writer takes slices from any number of goroutines, and keeps its first error for Close.
type Writer struct {
	mu  sync.Mutex
	zip *zip.Writer
	err error
}

// NewWriter starts a map file.
func NewWriter(w io.Writer) *Writer { return &Writer{zip: zip.NewWriter(w)} }

// Put adds a slice. T must hold no pointer, string, slice or int, whose size varies between machines.
func Put[T any](w *Writer, name string, items []T) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err != nil {
		return
	}
	var entry io.Writer
	if entry, w.err = w.zip.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store}); w.err == nil {
		_, w.err = entry.Write(bytesOf(items))
	}
}

// Close finishes the file.
func (w *Writer) Close() error { return errors.Join(w.err, w.zip.Close()) }

// Reader keeps its first error for Err. One goroutine uses it.
type Reader struct {
	zip *zip.Reader
	err error
}

// NewReader opens a map file.
func NewReader(r io.ReaderAt, size int64) (*Reader, error) {
	archive, err := zip.NewReader(r, size)
	return &Reader{zip: archive}, err
}

// Fork returns a reader of the same file for another goroutine.
func (r *Reader) Fork() *Reader { return &Reader{zip: r.zip} }

// Verify checks every slice against its checksum, and keeps none.
func (r *Reader) Verify() error {
	for _, file := range r.zip.File {
		entry, err := file.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, struct{ io.Reader }{bufio.NewReaderSize(entry, 1<<18)})
		}
		if err != nil {
			return fmt.Errorf("read %s: %w", file.Name, err)
		}
	}
	return nil
}

// Get reads a slice as Put wrote it. After an error it returns nil.
func Get[T any](r *Reader, name string) []T {
	if r.err != nil {
		return nil
	}
	items, err := read[T](r.zip, name)
	if err != nil {
		r.err = fmt.Errorf("read %s: %w", name, err)
		return nil
	}
	return items
}

// Err reports whether every Get so far has succeeded.
func (r *Reader) Err() error { return r.err }

func read[T any](archive *zip.Reader, name string) ([]T, error) {
	entry, err := archive.Open(name)
	if err != nil {
		return nil, err
	}
	defer entry.Close()
	info, err := entry.Stat()
	if err != nil {
		return nil, err
	}
	items := make([]T, info.Size()/int64(unsafe.Sizeof(*new(T))))
	if _, err := io.ReadFull(entry, bytesOf(items)); err != nil {
		return nil, err
	}
	_, err = io.Copy(io.Discard, entry) // the checksum is compared at the end
	return items, err
}

func bytesOf[T any](items []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(*new(T))))
}

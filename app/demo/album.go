package demo

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"reparto/internal/sample"
)

// Generated photos are as large as those of an 8 MP phone.
const (
	generatedPhotos = 3
	generatedWidth  = 3264
	generatedHeight = 2448
)

// Album is the photos that the drivers take, in turn.
type Album struct {
	photos []func() ([]byte, error)
	taken  atomic.Uint64
}

// OpenAlbum lists the photos in dir. With no dir, it makes some up when they are first needed.
func OpenAlbum(dir string) (*Album, error) {
	a := &Album{}
	if dir == "" {
		for seed := range uint64(generatedPhotos) {
			a.photos = append(a.photos, sync.OnceValues(func() ([]byte, error) { return sample.Photo(seed, generatedWidth, generatedHeight), nil }))
		}
		return a, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		if !entry.IsDir() && name[0] != '.' && slices.Contains([]string{".jpg", ".jpeg", ".heic", ".png", ".webp"}, strings.ToLower(filepath.Ext(name))) {
			a.photos = append(a.photos, func() ([]byte, error) { return os.ReadFile(filepath.Join(dir, name)) })
		}
	}
	if len(a.photos) == 0 {
		return nil, fmt.Errorf("%s holds no JPEG, HEIC, PNG or WebP file", dir)
	}
	return a, nil
}

// next puts a serial number after the image, where decoders do not look,
// because the server takes the same bytes again for the same photo.
func (a *Album) next() ([]byte, error) {
	serial := a.taken.Add(1) - 1
	photo, err := a.photos[serial%uint64(len(a.photos))]()
	return binary.BigEndian.AppendUint64(slices.Clip(photo), serial), err
}

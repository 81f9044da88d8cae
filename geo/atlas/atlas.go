// Package atlas owns the company's map: the one file that holds its roads,
// addresses and tiles, how it is imported, and how a new one replaces the old.
package atlas

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"reparto/geo"
	"reparto/geo/mapfile"
	"reparto/geo/places"
	"reparto/geo/roads"
	"reparto/internal/clock"
)

const (
	fileName = "current.map"
	infoName = "info"
	// format changes with the layout of any slice in the file.
	format = 1
)

// Dir is where the map of a data folder is kept.
func Dir(data string) string { return filepath.Join(data, "map") }

// Info describes a map.
type Info struct {
	Imported   bool                `json:"imported" doc:"Whether there is a map; without one, no other field is present"`
	ID         string              `json:"id,omitempty" doc:"Changes with every import"`
	ImportedAt clock.Time          `json:"imported_at,omitempty"`
	Bounds     []float64           `json:"bounds,omitempty" doc:"Of its streets: west, south, east, north"`
	Centre     geo.Point           `json:"centre,omitzero" doc:"A junction amid its streets"`
	StreetKM   map[geo.Vehicle]int `json:"street_km,omitempty" doc:"How far each vehicle's connected streets run"`
	Addresses  int                 `json:"addresses,omitempty" doc:"How many house numbers it has"`
}

type header struct {
	Format int `json:"format"`
	Info
}

// Map is one import, which never changes. In the zero Map, every trip is a straight line and no address is found.
type Map struct {
	Info   Info
	Roads  *roads.Network
	Places *places.Index

	tiles *tileCache
}

// Load opens the map in dir, or returns the zero Map if there is none.
func Load(dir string) (*Map, error) {
	m, err := load(filepath.Join(dir, fileName))
	if errors.Is(err, errNoFile) {
		return &Map{}, nil
	}
	return m, err
}

var errNoFile = errors.New("there is no map")

func load(path string) (_ *Map, err error) {
	// The map reads from the file for as long as anyone uses it, and the garbage collector then closes it.
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNoFile
	}
	if err != nil {
		return nil, err
	}
	m, err := read(file)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the map %s cannot be used, so import it again: %w", path, err), file.Close())
	}
	return m, nil
}

func read(file *os.File) (*Map, error) {
	stat, err := file.Stat()
	if err != nil {
		return nil, err
	}
	r, err := mapfile.NewReader(file, stat.Size())
	if err != nil {
		return nil, err
	}
	if err := r.Verify(); err != nil {
		return nil, err
	}
	var h header
	if err := json.Unmarshal(mapfile.Get[byte](r, infoName), &h); err != nil || h.Format != format {
		return nil, fmt.Errorf("its format is %d, and this version of Reparto reads %d", h.Format, format)
	}
	m := &Map{Info: h.Info, Roads: roads.Open(r), Places: places.Open(r), tiles: openTiles(r)}
	m.Info.Addresses = m.Places.Addresses()
	return m, r.Err()
}

// Atlas keeps the current map of a folder.
type Atlas struct {
	dir     string
	current atomic.Pointer[Map]

	mu      sync.Mutex
	seen    os.FileInfo // the file that was last tried
	failure error       // of that try
}

// New has no map until it is refreshed.
func New(dir string) *Atlas {
	a := &Atlas{dir: dir}
	a.current.Store(&Map{})
	return a
}

// Map returns the current map, which stays usable after it is replaced.
func (a *Atlas) Map() *Map { return a.current.Load() }

// Refresh takes up a map that has been imported since. One that cannot be read leaves the old in use.
func (a *Atlas) Refresh(context.Context) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	stat, err := os.Stat(filepath.Join(a.dir, fileName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if a.seen == nil || !os.SameFile(stat, a.seen) || !stat.ModTime().Equal(a.seen.ModTime()) {
		var m *Map
		if m, a.failure = Load(a.dir); a.failure == nil {
			a.current.Store(m)
		}
		a.seen = stat
	}
	return a.failure
}

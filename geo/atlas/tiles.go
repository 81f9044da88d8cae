package atlas

import (
	"bytes"
	"context"
	"errors"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/klauspost/compress/gzip"
	"golang.org/x/sync/semaphore"

	"reparto/geo/mapfile"
	"reparto/geo/tiles"
	"reparto/internal/fault"
)

// cachedTiles is some tens of megabytes.
const cachedTiles = 1000

type tileCache struct {
	set *tiles.Set
	cut *lru.Cache[[3]int, []byte]
	// Tiles need no key, so cutting them is held to one core.
	turn *semaphore.Weighted
}

func openTiles(r *mapfile.Reader) *tileCache {
	cut, _ := lru.New[[3]int, []byte](cachedTiles) // fails only for a size below 1
	return &tileCache{tiles.Open(r), cut, semaphore.NewWeighted(1)}
}

// Tile returns a vector tile, compressed with gzip, or nil if nothing is there.
func (m *Map) Tile(ctx context.Context, z, x, y int) ([]byte, error) {
	if m.tiles == nil || z < 0 || z > tiles.MaxZoom || min(x, y) < 0 || max(x, y) >= 1<<z {
		return nil, fault.New(fault.KindNotFound, "there is no such tile; /v1/tiles.json describes those that there are")
	}
	key := [3]int{z, x, y}
	if tile, known := m.tiles.cut.Get(key); known {
		return tile, nil
	}
	if err := m.tiles.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer m.tiles.turn.Release(1)
	plain, err := m.tiles.set.Tile(z, x, y)
	if err != nil || len(plain) == 0 {
		return nil, err
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err = w.Write(plain)
	if err = errors.Join(err, w.Close()); err == nil {
		m.tiles.cut.Add(key, packed.Bytes())
	}
	return packed.Bytes(), err
}

package atlas

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"reparto/geo"
	"reparto/internal/child"
	"reparto/internal/disk"
	"reparto/internal/fault"
)

// A region's file can take gigabytes of memory, which must never be the server's.
const building child.Work = "REPARTO_MAP_CHILD"

func init() { building.Serve(buildForParent) }

// Progress is how far an import has got.
type Progress struct {
	Stage string  `json:"stage" enum:"reading,building"`
	Share float64 `json:"share" doc:"Of the whole import, from 0 to 1"`
}

// commission is what a child is told.
type commission struct {
	From, To string
	Area     geo.Area
}

// news is one line of what a child writes.
type news struct {
	Progress Progress
	Refusal  *fault.Error
}

// Import makes an OpenStreetMap file, cut to an area, the map in dir. Until it
// has wholly succeeded the old map stays. What is wrong with the file comes back as a fault.
func Import(ctx context.Context, dir, file string, area geo.Area, progress func(Progress)) (info Info, err error) {
	if err := disk.MakeDir(dir); err != nil {
		return info, err
	}
	sweepDrafts(dir)
	err = disk.Draft(dir, func(draft *os.File) error {
		if err := buildInChild(ctx, commission{file, draft.Name(), area}, progress); err != nil {
			return err
		}
		m, err := read(draft)
		if err != nil {
			return err
		}
		info = m.Info
		return disk.Keep(draft, filepath.Join(dir, fileName))
	})
	return info, err
}

func buildInChild(ctx context.Context, c commission, progress func(Progress)) error {
	input, err := json.Marshal(c)
	if err != nil {
		return err
	}
	lines, output := io.Pipe()
	defer lines.Close()
	go func() { output.CloseWithError(building.Run(ctx, input, output)) }()
	var latest news
	for decoder := json.NewDecoder(lines); ; progress(latest.Progress) {
		switch err := decoder.Decode(&latest); {
		case latest.Refusal != nil:
			return latest.Refusal
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return cmp.Or(ctx.Err(), fmt.Errorf("the import stopped; if memory ran out, cut the map to your city with a bounding box: %w", err))
		}
	}
}

// sweepDrafts deletes what imports that were killed have left.
func sweepDrafts(dir string) {
	drafts, _ := filepath.Glob(filepath.Join(dir, disk.DraftPrefix+"*"))
	for _, draft := range drafts {
		if stat, err := os.Stat(draft); err == nil && time.Since(stat.ModTime()) > 2*longestImport {
			_ = os.Remove(draft) // the next import tries again
		}
	}
}

// ParseArea reads a bounding box. No text means the whole file.
func ParseArea(text string) (geo.Area, error) {
	if strings.TrimSpace(text) == "" {
		return geo.Everywhere(), nil
	}
	var edges []float64
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(", ;[]()", r) }) {
		edge, err := strconv.ParseFloat(word, 64)
		if edges = append(edges, edge); err != nil {
			edges = nil
			break
		}
	}
	if len(edges) == 4 {
		southWest, northEast := geo.Point{Lat: edges[1], Lon: edges[0]}, geo.Point{Lat: edges[3], Lon: edges[2]}
		if southWest.Valid() && northEast.Valid() && southWest.Lat < northEast.Lat && southWest.Lon < northEast.Lon {
			return geo.AreaOf(southWest.Spot(), northEast.Spot()), nil
		}
	}
	return geo.Area{}, fault.Invalid("bbox", "give west,south,east,north in degrees, such as -6.05,37.32,-5.88,37.45")
}

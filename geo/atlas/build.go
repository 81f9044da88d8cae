package atlas

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"runtime/debug"
	"sync"

	"reparto/geo"
	"reparto/geo/extract"
	"reparto/geo/mapfile"
	"reparto/geo/places"
	"reparto/geo/roads"
	"reparto/geo/tiles"
	"reparto/internal/clock"
	"reparto/internal/disk"
	"reparto/internal/fault"
	"reparto/internal/ids"
)

func buildForParent(input []byte, output io.Writer) error {
	var c commission
	if err := json.Unmarshal(input, &c); err != nil {
		return err
	}
	debug.SetGCPercent(30) // the memory is mostly a few large slices, which cost little to scan
	tell := json.NewEncoder(output)
	err := build(c, func(p Progress) { _ = tell.Encode(news{Progress: p}) })
	if disk.Full(err) {
		err = errNoRoom()
	}
	if refusal := fault.As(err); refusal != nil {
		return tell.Encode(news{Refusal: refusal})
	}
	return err
}

func errNoRoom() error {
	return fault.New(fault.KindNoRoom, "the server's disk has no room for this map; free some space, or use a smaller extract")
}

func build(c commission, progress func(Progress)) error {
	x, err := readExtract(c, progress)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(c.To, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(file, 1<<20)
	w := mapfile.NewWriter(buffer)
	return errors.Join(write(x, w, progress), w.Close(), buffer.Flush(), file.Close())
}

// readingShare is about how much of an import is spent reading.
const readingShare = 0.4

func readExtract(c commission, progress func(Progress)) (*extract.Extract, error) {
	file, err := os.Open(c.From)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	stat, err := file.Stat()
	if err != nil {
		return nil, err
	}
	told := -1.0
	return extract.Read(context.Background(), file, c.Area, func(read int64) {
		if share := math.Floor(100*readingShare*float64(read)/float64(max(1, stat.Size()))) / 100; share > told {
			told = share
			progress(Progress{"reading", share})
		}
	})
}

func write(x *extract.Extract, w *mapfile.Writer, progress func(Progress)) error {
	var mu sync.Mutex
	steps, done := len(geo.Vehicles())+2, 0 //nolint:staticcheck // only the array's length is wanted
	step := func() {
		mu.Lock()
		defer mu.Unlock()
		done++
		progress(Progress{"building", readingShare + (1-readingShare)*float64(done)/float64(steps)})
	}
	var others sync.WaitGroup
	others.Go(func() {
		places.Build(x, w)
		step()
		tiles.Build(x, w)
		step()
	})
	streets := roads.Build(x, w, step)
	others.Wait()
	if len(streets.Metres) == 0 {
		return fault.New(fault.KindInvalid, "the file holds no streets, or none inside the bounding box").WithCode("unusable_map")
	}

	southWest, northEast := streets.Bounds.Min.Point(), streets.Bounds.Max.Point()
	h := header{format, Info{
		Imported: true, ID: ids.New[string]("map"), ImportedAt: clock.System(), Centre: streets.Centre,
		Bounds: []float64{southWest.Lon, southWest.Lat, northEast.Lon, northEast.Lat}, StreetKM: map[geo.Vehicle]int{},
	}}
	for vehicle, metres := range streets.Metres {
		h.StreetKM[vehicle] = int(math.Ceil(metres / 1000))
	}
	text, err := json.Marshal(h)
	mapfile.Put(w, infoName, text)
	return err
}

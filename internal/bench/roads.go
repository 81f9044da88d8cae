package main

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"reparto/geo"
	"reparto/geo/atlas"
	"reparto/geo/roads"
)

// These are in the folder of real data sets.
const (
	heidelbergMap   = "osm/heidelberg.osm.pbf"
	heidelbergTimes = "osm/heidelberg-valhalla-times.csv"
)

// costing is Valhalla's word for a vehicle.
func costing(v geo.Vehicle) string {
	if v == geo.Car {
		return "auto"
	}
	return string(v)
}

// knownTrip is what Valhalla once made of a pair of points.
type knownTrip struct {
	costing         string
	from, to        geo.Point
	seconds, metres float64
}

// heidelberg is the city imported into a data folder that lasts for one benchmark.
type heidelberg struct {
	file, data string
	roads      *roads.Network
	known      []knownTrip
}

// onHeidelberg only says so if there is no data: a generated town has no other engine's answers, and Valhalla reads no XML.
func onHeidelberg(ctx context.Context, r rig, measure func(heidelberg) error) (err error) {
	if r.data == "" {
		fmt.Printf("not run: it needs -data DIR, with %s and %s\n", heidelbergMap, heidelbergTimes)
		return nil
	}
	h := heidelberg{file: filepath.Join(r.data, heidelbergMap)}
	if h.known, err = readKnownTrips(filepath.Join(r.data, heidelbergTimes)); err != nil {
		return err
	}
	if h.data, err = os.MkdirTemp("", "reparto-bench-"); err != nil {
		return err
	}
	defer closing(&err, func() error { return os.RemoveAll(h.data) })
	if _, err := r.binary.Run(ctx, "map", "import", "--data", h.data, h.file); err != nil {
		return err
	}
	m, err := atlas.Load(atlas.Dir(h.data))
	if err != nil {
		return err
	}
	h.roads = m.Roads
	return measure(h)
}

// readKnownTrips takes a heading, then rows of costing, from_lat, from_lon, to_lat, to_lon, seconds, km.
func readKnownTrips(path string) (trips []knownTrip, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.FieldsPerRecord = 7
	rows, err := reader.ReadAll()
	if err == nil && len(rows) < 2 {
		err = errors.New("it has no trips")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, row := range rows[1:] {
		var n [6]float64
		for i := range n {
			if n[i], err = strconv.ParseFloat(row[i+1], 64); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
		}
		trips = append(trips, knownTrip{row[0], geo.Point{Lat: n[0], Lon: n[1]}, geo.Point{Lat: n[2], Lon: n[3]}, n[4], n[5] * 1000})
	}
	return trips, nil
}

// differences are each a share of what the other engine said.
type differences []float64

// add leaves out a trip that goes nowhere, of which there can be no share.
func (d *differences) add(ours, theirs float64) {
	if theirs > 0 {
		*d = append(*d, ours/theirs-1)
	}
}

// bias is the median with its sign.
func (d differences) bias() float64 { return d.percentile(50) }

func (d differences) absolute() differences {
	sizes := make(differences, len(d))
	for i := range d {
		sizes[i] = math.Abs(d[i])
	}
	return sizes
}

// percentile is by nearest rank. Of nothing it is NaN, which meets no target.
func (d differences) percentile(p float64) float64 {
	if len(d) == 0 {
		return math.NaN()
	}
	return slices.Sorted(slices.Values(d))[max(1, int(math.Ceil(p*float64(len(d))/100)))-1]
}

func inPercent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// reaching puts a figure beside the least that it should be.
func reaching(figure, least float64, format func(float64) string) string {
	verdict := "MISSED"
	if figure >= least {
		verdict = "met"
	}
	return fmt.Sprintf("%s (target %s: %s)", format(figure), format(least), verdict)
}

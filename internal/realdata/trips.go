package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"time"

	"reparto/geo"
)

// fixGap is the time between two points of a trip.
const fixGap = 15 * time.Second

// trip is one row of the Porto taxi file.
type trip struct {
	id     string
	points []geo.Point
}

func readTrips(path string) ([]trip, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	if len(rows) < 2 || !slices.Contains(rows[0], "POLYLINE") {
		return nil, fmt.Errorf("%s has no trips under a POLYLINE column", path)
	}
	column := slices.Index(rows[0], "POLYLINE")
	trips := make([]trip, len(rows)-1)
	for i, row := range rows[1:] {
		var line [][2]float64
		if err := json.Unmarshal([]byte(row[column]), &line); err != nil {
			return nil, fmt.Errorf("read row %d of %s: %w", i+2, path, err)
		}
		trips[i].id = row[0]
		for _, lonLat := range line {
			trips[i].points = append(trips[i].points, geo.Point{Lat: lonLat[1], Lon: lonLat[0]})
		}
	}
	return trips, nil
}

// jumps reports whether any point is farther from an earlier one than a vehicle
// could go. The server may keep such a fix from moving the live position.
func (t trip) jumps() bool {
	const slack, topSpeed = 500, 60
	for i, p := range t.points {
		for j, earlier := range t.points[:i] {
			if haversine(earlier, p) > slack+topSpeed*fixGap.Seconds()*float64(i-j) {
				return true
			}
		}
	}
	return false
}

// haversine is the great-circle distance in metres, by another formula than the server's, so that it can judge it.
func haversine(a, b geo.Point) float64 {
	const radius, radians = 6371008.8, math.Pi / 180
	north, east := math.Sin((b.Lat-a.Lat)*radians/2), math.Sin((b.Lon-a.Lon)*radians/2)
	return 2 * radius * math.Asin(math.Sqrt(north*north+math.Cos(a.Lat*radians)*math.Cos(b.Lat*radians)*east*east))
}

// Package town owns the made-up town of the demo and the benchmarks. It is
// written as OpenStreetMap XML, so that it is imported as a real one is.
package town

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"reparto/geo"
)

// Name is what the town is called.
const Name = "Villareparto"

// Small is the number of junctions in a town 2 km across, with two bridges.
const Small = 400

const (
	fewestJunctions = 150 // any fewer and the bridges fall outside
	mostJunctions   = 2_000_000
	// A town with more junctions than this gets one house to a block.
	fullyBuilt = 5000
	// outlineArea is the area within x⁴ + y⁴ = 1, a square with round corners.
	outlineArea = 3.708
)

// Centre is the corner of the main square.
func Centre() geo.Point { return geo.Point{Lat: 37.3891, Lon: -5.9945} }

type town struct {
	sheet
	radius float64 // in blocks
	reach  int     // the greatest coordinate of a junction
	dense  bool
	names  map[stretch]string
}

// Radius is how many metres from the centre a town of so many junctions is sure to reach.
func Radius(junctions int) float64 { return (blocksToEdge(junctions) - 2) * blockMetres }

func blocksToEdge(junctions int) float64 { return math.Sqrt(float64(junctions) / outlineArea) }

// WriteFile is Write to a new file.
func WriteFile(path string, junctions int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(Write(file, junctions), file.Close())
}

// Write writes a town of about so many junctions, the same one every time.
func Write(w io.Writer, junctions int) error {
	if junctions < fewestJunctions || junctions > mostJunctions {
		return fmt.Errorf("a town has from %d to %d junctions, not %d", fewestJunctions, mostJunctions, junctions)
	}
	radius := blocksToEdge(junctions)
	t := &town{radius: radius, reach: int(radius), dense: junctions <= fullyBuilt, names: map[stretch]string{}}
	t.out = bufio.NewWriterSize(w, 1<<16)
	t.printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<osm version=\"0.6\" generator=\"reparto\">\n")
	// A file lists nodes, then ways, then relations. Drawing the town once for each saves holding it in memory.
	for _, t.pass = range []pass{nodes, ways, relations} {
		t.lastID = t.id(junction{t.reach + 1, t.reach + 1})
		for _, draw := range []func(junction){t.drawJunction, t.drawStreets, t.drawRestriction, t.drawBlock, t.drawQuarter} {
			t.eachJunction(draw)
		}
		t.drawRiver()
		t.node(position(0.5, 0.5), "place", "town", "name", Name)
	}
	t.printf("</osm>\n")
	return t.out.Flush()
}

func (t *town) eachJunction(draw func(junction)) {
	for y := -t.reach; y <= t.reach; y++ {
		for x := -t.reach; x <= t.reach; x++ {
			if j := (junction{x, y}); t.holds(j) {
				draw(j)
			}
		}
	}
}

func (t *town) holds(j junction) bool {
	x, y, r := float64(j.x*j.x), float64(j.y*j.y), t.radius*t.radius
	return x*x+y*y <= r*r
}

// id is the first of ringNodes ids that are set aside for a junction's nodes, and for the ways that start there.
func (t *town) id(j junction) int64 {
	return int64((j.y+t.reach)*(2*t.reach+1)+j.x+t.reach)*ringNodes + 1
}

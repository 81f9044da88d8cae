// Package mdrp replays the meal-delivery days of Reyes, Erera, Savelsbergh, Sahasrabudhe and O'Neil (2018)
// through the server's matcher, and scores a solution by their rules. Times are whole minutes.
package mdrp

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// XY is a position in metres.
type XY struct{ X, Y float64 }

// Order is known only from when it is placed.
type Order struct {
	ID, Restaurant string
	From, To       XY
	Placed, Ready  int
}

// Courier can collect orders between two times.
type Courier struct {
	ID      string
	At      XY
	On, Off int
}

// Day is one instance.
type Day struct {
	Orders          []Order
	Couriers        []Courier
	Speed           float64 // metres a minute
	Pickup, Dropoff float64 // minutes at a door
}

func (d *Day) minutes(a, b XY) float64 { return math.Ceil(math.Hypot(a.X-b.X, a.Y-b.Y) / d.Speed) }

// Read loads an instance's folder.
func Read(dir string) (*Day, error) {
	d, restaurants := &Day{}, map[string]XY{}
	err := errors.Join(
		readTable(dir, "instance_parameters.txt", func(r row) {
			d.Speed, d.Pickup, d.Dropoff = r.number("meters_per_minute"), r.number("pickup service minutes"), r.number("dropoff service minutes")
		}),
		readTable(dir, "restaurants.txt", func(r row) { restaurants[r.text("restaurant")] = r.at() }),
		readTable(dir, "couriers.txt", func(r row) {
			d.Couriers = append(d.Couriers, Courier{r.text("courier"), r.at(), int(r.number("on_time")), int(r.number("off_time"))})
		}),
		readTable(dir, "orders.txt", func(r row) {
			from, known := restaurants[r.text("restaurant")]
			if !known {
				r.blame("restaurant", "is not in restaurants.txt")
			}
			d.Orders = append(d.Orders, Order{r.text("order"), r.text("restaurant"), from, r.at(), int(r.number("placement_time")), int(r.number("ready_time"))})
		}),
	)
	if err == nil && !(d.Speed > 0) {
		err = errors.New("instance_parameters.txt gives no speed")
	}
	return d, err
}

// row keeps the first thing that is wrong with its file.
type row struct {
	cells map[string]string
	err   *error
}

func (r row) blame(column, problem string) {
	if *r.err == nil {
		*r.err = fmt.Errorf("%s %q %s", column, r.cells[column], problem)
	}
}

func (r row) text(column string) string {
	if r.cells[column] == "" {
		r.blame(column, "is missing; the columns are separated by tabs")
	}
	return r.cells[column]
}

func (r row) number(column string) float64 {
	value, err := strconv.ParseFloat(r.text(column), 64)
	if err != nil {
		r.blame(column, "is not a number")
	}
	return value
}

func (r row) at() XY { return XY{r.number("x"), r.number("y")} }

func readTable(dir, name string, visit func(row)) error {
	file, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma = '\t'
	records, err := reader.ReadAll()
	for i := 1; err == nil && i < len(records); i++ {
		r := row{map[string]string{}, &err}
		for k, heading := range records[0] {
			r.cells[strings.ToLower(strings.Trim(heading, " \ufeff"))] = strings.TrimSpace(records[i][k])
		}
		visit(r)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

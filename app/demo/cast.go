package demo

import (
	"context"

	"reparto/geo"
)

// shop is a made-up business at an address of the map.
type shop struct {
	name string
	address
}

// A driver starts between these many metres of road from their shop.
const nearestStart, farthestStart = 30, 110

// cast opens the shops round the centre of the map, and starts one driver by
// each, so that the first orders meet each habit. The first two go smoothly, to bring on the photo peak.
func (c *company) cast(ctx context.Context, centre geo.Point) (drivers []*driver, err error) {
	for _, part := range []struct {
		shop        string
		north, east float64 // in the generated town, the two far to the west are across the river
		driver      *driver
	}{
		{"Horno La Espiga", 130, 130, &driver{name: "Lucía", vehicle: geo.Bicycle}},
		{"Bodega Los Arcos", -520, 60, &driver{name: "Pablo", vehicle: geo.Car, habit: poorSignal}},
		{"Flores Azahar", 100, -700, &driver{name: "Manolo", vehicle: geo.Moped, habit: choosy}},
		{"Libros El Faro", 680, 0, &driver{name: "Rocío", vehicle: geo.Bicycle, habit: distracted}},
		{"Farmacia Central", 60, 720, &driver{name: "Inés", vehicle: geo.Foot}},
		{"Quesos La Sierra", -560, -760, &driver{name: "Curro", vehicle: geo.Van, habit: choosy}},
	} {
		premises, err := c.premises(ctx, centre.Moved(part.north, part.east), centre)
		if err != nil {
			return nil, err
		}
		d := part.driver
		if d.at, err = c.approach(ctx, d.vehicle, premises.Point); err != nil {
			return nil, err
		}
		d.haunt = premises.Point
		c.shops, drivers = append(c.shops, shop{part.shop, premises}), append(drivers, d)
	}
	return drivers, nil
}

// approach returns a point on a street from which a vehicle soon reaches a goal, one-way streets and all.
func (c *company) approach(ctx context.Context, v geo.Vehicle, goal geo.Point) (geo.Point, error) {
	way, err := findWay(ctx, c.office, v, around(goal, 2*farthestStart), goal)
	if err != nil {
		return goal, err
	}
	at, _ := way.advance(way.length() - between(nearestStart, farthestStart))
	return at, nil
}

// recipient makes up a name.
func recipient(number int) string {
	given := []string{"Carmen", "Javier", "Linh", "Teresa", "Omar", "Elena", "Diego"}
	family := []string{"Ruiz", "Molina", "Vega", "Serrano", "Ortiz"}
	return given[number%len(given)] + " " + family[number%len(family)]
}

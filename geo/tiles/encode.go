package tiles

import (
	"fmt"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/mvt"
	"github.com/paulmach/orb/geojson"
)

// detailZoom is where one-way streets, bridges and tunnels are first told apart.
const detailZoom = 13

// feature gathers the shapes of a tile that look alike, so that their fields are written once.
type feature struct {
	look
	points   orb.MultiPoint
	lines    orb.MultiLineString
	polygons orb.MultiPolygon
}

func (c *cutter) feature(l look) *feature {
	if c.zoom < l.nameZoom {
		l.name = 0
	}
	if c.zoom < detailZoom {
		l.oneway, l.structure = false, ground
	}
	l.nameZoom = 0
	f := c.features[l]
	if f == nil {
		f = &feature{look: l}
		c.features[l], c.order = f, append(c.order, f)
	}
	return f
}

func (c *cutter) encode() ([]byte, error) {
	if len(c.order) == 0 {
		return nil, nil
	}
	layers := make(mvt.Layers, layerCount)
	for id, layer := range Layers() {
		layers[id] = &mvt.Layer{Name: layer.ID, Version: 2, Extent: extent}
	}
	for _, f := range c.order {
		layer, fields := layers[f.layer], c.fields(f.look)
		add := func(g orb.Geometry) {
			layer.Features = append(layer.Features, &geojson.Feature{Geometry: g, Properties: fields})
		}
		switch {
		case f.layer.holdsAreas():
			// Areas may overlap, which the parts of one feature may not.
			for _, polygon := range f.polygons {
				add(polygon)
			}
		case f.layer.holdsPoints():
			add(f.points)
		default:
			add(f.lines)
		}
	}
	tile, err := mvt.Marshal(slices.DeleteFunc(layers, func(l *mvt.Layer) bool { return len(l.Features) == 0 }))
	if err != nil {
		return nil, fmt.Errorf("encode a tile: %w", err)
	}
	return tile, nil
}

func (c *cutter) fields(l look) geojson.Properties {
	fields := geojson.Properties{}
	if l.class != 0 {
		fields["class"] = c.set.texts.At(l.class)
	}
	if l.layer == numbers {
		fields["number"] = c.set.texts.At(l.name)
	} else if l.name != 0 {
		fields["name"] = c.set.texts.At(l.name)
	}
	if l.oneway {
		fields["oneway"] = true
	}
	if l.structure != ground {
		fields[[...]string{bridge: "bridge", tunnel: "tunnel"}[l.structure]] = true
	}
	return fields
}

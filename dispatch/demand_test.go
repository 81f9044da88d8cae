package dispatch_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/geo"
	"reparto/internal/testkit/company"
)

func TestDemandCountsWhatEachCellHolds(t *testing.T) {
	t.Parallel()
	c := company.Start(t)
	assert.JSONEq(t, `{"cell_m": 500, "cells": []}`, string(c.Get("/v1/demand").OK().Body))
	shop := company.Near(0, 0)
	c.ManualOrder()
	c.HireAt(shop) // falls silent
	c.Wait(31 * time.Minute)

	c.NewOrder()
	c.NewOrder(company.JSON{"pickup": company.JSON{"lat": shop.Lat, "lon": shop.Lon, "after": c.Now().Add(time.Hour)}})
	c.NewOrder(company.JSON{"pickup": company.JSON{"address": "Nowhere 1"}})
	c.OrderFor(c.HireAt(shop, company.JSON{"capacity": 1}))
	c.OrderFor(c.HireAt(company.Near(-60_000, 0)))
	c.HireAt(company.Near(3000, 0))
	c.Settle()

	cells := company.Read[dispatch.Demand](c.Get("/v1/demand")).Cells
	require.Len(t, cells, 2)
	assert.Equal(t, [2][3]int{{1, 4, 0}, {0, 0, 1}}, [2][3]int{
		{cells[0].Waiting, cells[0].Recent, cells[0].Drivers}, {cells[1].Waiting, cells[1].Recent, cells[1].Drivers},
	})
	cell := cells[0]
	assert.True(t, cell.South <= shop.Lat && shop.Lat < cell.North && cell.West <= shop.Lon && shop.Lon < cell.East)
	assert.InDelta(t, 707, geo.Distance(geo.Point{Lat: cell.South, Lon: cell.West}, geo.Point{Lat: cell.North, Lon: cell.East}), 10)
}

func TestHintCallsOnlyAsManyDriversAsThereIsWorkFor(t *testing.T) {
	t.Parallel()
	c := company.Start(t)
	hint := func(d company.Driver) *dispatch.Hint {
		c.Wait(5 * time.Second)
		return company.Read[dispatch.Advice](d.Get("/v1/drivers/me/hint")).Hint
	}
	there, near, next := c.HireAt(company.Near(50, 0)), c.HireAt(company.Near(2000, 0)), c.HireAt(company.Near(0, 3000))
	far, unseen := c.HireAt(company.Near(9000, 0)), c.Hire()
	c.ManualOrder()
	c.ManualOrder()
	assert.Nil(t, hint(near), "two orders would be given away")

	c.ManualOrder()
	c.ManualOrder()
	h := hint(near)
	require.NotNil(t, h)
	assert.Equal(t, 4, h.Orders)
	assert.InDelta(t, 2000, h.Distance, 360)
	assert.NotEqual(t, company.Near(0, 0), h.Point)
	for _, d := range []company.Driver{there, next, far, unseen} {
		assert.Nil(t, hint(d))
	}

	c.OrderFor(near)
	assert.Nil(t, hint(near))
	assert.NotNil(t, hint(next))
}

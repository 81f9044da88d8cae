package demo

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"net/http"
	"slices"
	"time"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/dispatch/intake"
	"reparto/dispatch/rounds"
	"reparto/geo"
	"reparto/internal/client"
	"reparto/internal/ids"
)

const (
	firstMorning = 5 * time.Second
	morningRows  = 24
	// roundRadius is how many metres from the depot the parcels go.
	roundRadius = 700
)

// parcelMorning has a shop send a sheet, and two vans drive its rounds. A second sheet is left for the visitor to plan.
func (c *company) parcelMorning(ctx context.Context) error {
	depot, err := c.premises(ctx, c.shops[0].Moved(-250, 200), c.shops[0].Point)
	if err == nil {
		err = pause(ctx, firstMorning)
	}
	if err != nil {
		return err
	}
	if _, err := client.Call[any](ctx, c.office, http.MethodPatch, "/v1/settings", map[string]any{"depot": depot.pinned("La Veloz")}); err != nil {
		return err
	}
	shop, err := client.Call[dispatch.Merchant](ctx, c.office, http.MethodPost, "/v1/merchants", dispatch.MerchantChanges{Name: new("Bazar El Puente")})
	if err != nil {
		return err
	}
	orders, err := c.sendSheet(ctx, shop, depot.Point, 0)
	if err != nil {
		return err
	}
	vans, request := []*driver{{name: "Paco"}, {name: "Nuria"}}, rounds.Request{Orders: &orders, Search: rounds.Search{Even: true}}
	for _, d := range vans {
		d.vehicle, d.at, d.haunt, d.company = geo.Van, depot.Point, depot.Point, c
		record, err := client.Call[fleet.Driver](ctx, c.office, http.MethodPost, "/v1/drivers", fleet.NewDriver{Name: d.name, Vehicle: &d.vehicle, OnShift: true})
		if err != nil {
			return err
		}
		d.phone, request.Drivers = c.office.As(record.Token), append(request.Drivers, rounds.Shift{Driver: record.ID})
	}
	plan, err := c.publishRounds(ctx, request)
	if err != nil {
		return err
	}
	for i, d := range vans {
		if err := d.load(ctx, plan.Rounds[i]); err != nil {
			return err
		}
		c.actors.Go(func() error { return c.play(ctx, d.name, d.work) })
	}
	if _, err := c.sendSheet(ctx, shop, depot.Point, morningRows); err != nil {
		return err
	}
	c.say("Those are yours to plan, at %s/console/rounds.", c.office.URL)
	return nil
}

func (c *company) sendSheet(ctx context.Context, shop dispatch.Merchant, depot geo.Point, before int) (orders []ids.Order, err error) {
	rows := [][]string{{"Referencia", "Destinatario", "Dirección", "Latitud", "Longitud", "Bultos"}}
	for n := before; n < before+morningRows; n++ {
		door, err := c.addressAt(ctx, around(depot, between(nearestDoor, roundRadius)))
		if err != nil {
			return nil, err
		}
		rows = append(rows, []string{fmt.Sprint("P-", n+1), recipient(n), door.label, fmt.Sprintf("%.6f", door.Lat), fmt.Sprintf("%.6f", door.Lon), fmt.Sprint(1 + n%5/4)})
	}
	var file bytes.Buffer
	if err := csv.NewWriter(&file).WriteAll(rows); err != nil {
		return nil, err
	}
	result, err := client.Call[intake.Result](ctx, c.office, http.MethodPost, "/v1/imports?name=pedidos.csv&merchant_id="+string(shop.ID), file.Bytes())
	if err == nil {
		c.say("%s sends a spreadsheet, which makes %d parcel orders.", shop.Name, result.Created)
	}
	for _, o := range result.Orders {
		orders = append(orders, o.ID)
	}
	return orders, err
}

func (c *company) publishRounds(ctx context.Context, request rounds.Request) (rounds.Plan, error) {
	plan, err := client.Call[rounds.Plan](ctx, c.office, http.MethodPost, "/v1/plans", request)
	path := "/v1/plans/" + string(plan.ID)
	for err == nil && plan.State == rounds.Planning {
		if err = pause(ctx, tick/4); err == nil {
			plan, err = client.Call[rounds.Plan](ctx, c.office, http.MethodGet, path, nil)
		}
	}
	if err != nil {
		return plan, err
	}
	return client.Call[rounds.Plan](ctx, c.office, http.MethodPost, path+"/publish", rounds.Publishing{Version: plan.Version})
}

// load scans a round's parcels into the van.
func (d *driver) load(ctx context.Context, r *rounds.Round) error {
	agenda, err := client.Call[dispatch.Agenda](ctx, d.phone, http.MethodGet, "/v1/drivers/me/agenda", nil)
	var labels []dispatch.Label
	for _, o := range agenda.Orders {
		labels = slices.Concat(labels, o.Labels)
	}
	for i := 0; i < len(labels) && err == nil; i++ {
		_, err = client.Call[dispatch.Scanned](ctx, d.phone, http.MethodPost, "/v1/scans", dispatch.Scan{Barcode: labels[i].Barcode, Step: dispatch.Load})
	}
	if err == nil {
		d.company.say("%s scans %d parcels into the van, for a round of %d doors and %.1f km.", d.name, len(labels), len(agenda.Orders), float64(r.Distance)/1000)
	}
	return err
}

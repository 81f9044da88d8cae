package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"reparto/geo"
	"reparto/geo/roads"
	"reparto/internal/client"
)

// question is a route with its geometry if it has one point each side, and otherwise a matrix.
type question struct {
	From []geo.Point `json:"from"`
	To   []geo.Point `json:"to"`
}

func (q question) isRoute() bool { return len(q.From) == 1 && len(q.To) == 1 }

// noWay stands for the metres of a trip that was not routed by road.
const noWay = -1

// asker answers a question, row by row, and says how long the answer took to come.
type asker func(context.Context, geo.Vehicle, question) (metres []float64, took time.Duration, err error)

// timing is how one system did at some questions.
type timing struct {
	median, slowest time.Duration
	metres          []float64
}

func (ask asker) time(ctx context.Context, v geo.Vehicle, questions []question) (t timing, err error) {
	var took latencies
	for _, q := range questions {
		metres, d, err := ask(ctx, v, q)
		if err != nil {
			return t, err
		}
		took.add(d)
		t.metres = append(t.metres, metres...)
	}
	t.median, t.slowest = took.all().percentile(50), took.all().percentile(100)
	return t, ctx.Err()
}

// timeWarm goes through the questions once before it counts. Neither system remembers answers.
func (ask asker) timeWarm(ctx context.Context, v geo.Vehicle, questions []question) (timing, error) {
	if _, err := ask.time(ctx, v, questions); err != nil {
		return timing{}, err
	}
	return ask.time(ctx, v, questions)
}

func (t timing) routed() float64 {
	return float64(len(slices.DeleteFunc(slices.Clone(t.metres), func(m float64) bool { return m == noWay }))) / float64(len(t.metres))
}

func askNetwork(network *roads.Network) asker {
	return func(ctx context.Context, v geo.Vehicle, q question) (metres []float64, took time.Duration, err error) {
		var rows [][]roads.Trip
		began := time.Now()
		switch {
		case q.isRoute():
			trip, _ := network.Path(v, q.From[0], q.To[0])
			rows = [][]roads.Trip{{trip}}
		case len(q.To) == 1:
			rows = [][]roads.Trip{network.ToOne(v, q.From, q.To[0])}
		default:
			rows, err = network.Matrix(ctx, v, q.From, q.To)
		}
		took = time.Since(began)
		for _, trip := range slices.Concat(rows...) {
			metres = append(metres, byRoad(trip.Metres, trip.Source))
		}
		return metres, took, err
	}
}

// askServer times from the request to the last byte of the answer.
func askServer(server client.Client) asker {
	return func(ctx context.Context, v geo.Vehicle, q question) (metres []float64, took time.Duration, err error) {
		request := client.Request{Method: http.MethodPost, Path: "/v1/matrix", Body: map[string]any{"vehicle": v, "from": q.From, "to": q.To}}
		if from, to := q.From[0], q.To[0]; q.isRoute() {
			request = client.Request{Method: http.MethodGet, Path: fmt.Sprintf("/v1/route?from=%v,%v&to=%v,%v&vehicle=%s&geometry=true", from.Lat, from.Lon, to.Lat, to.Lon, v)}
		}
		began := time.Now()
		response, err := server.Send(ctx, request)
		if took = time.Since(began); err != nil {
			return nil, 0, err
		}
		if refusal := response.Refusal(); refusal != nil {
			return nil, 0, refusal
		}
		var answer struct {
			Distance  float64          `json:"distance_m"`
			Source    roads.Source     `json:"source"`
			Distances [][]float64      `json:"distances_m"`
			Sources   [][]roads.Source `json:"sources"`
		}
		if err := json.Unmarshal(response.Body, &answer); err != nil || q.isRoute() {
			return []float64{byRoad(answer.Distance, answer.Source)}, took, err
		}
		metres = slices.Concat(answer.Distances...)
		for i, source := range slices.Concat(answer.Sources...) {
			metres[i] = byRoad(metres[i], source)
		}
		return metres, took, nil
	}
}

func byRoad(metres float64, source roads.Source) float64 {
	if source != roads.ByRoad {
		return noWay
	}
	return metres
}

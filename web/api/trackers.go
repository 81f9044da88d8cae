package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"reparto/internal/auth"
	"reparto/internal/ids"
	"reparto/web/trackers"
)

func (a *api) trackers() {
	get(a, route{http.MethodPost, "/v1/drivers/{id}/tracker", "create-tracker", "Make a secret and set-up links for a tracker app", staffOrDriver, http.StatusCreated},
		func(ctx context.Context, caller auth.Caller, id ids.Driver) (trackers.TrackerSetup, error) {
			tracker, err := a.Fleet.AddTracker(ctx, caller, id)
			if err != nil {
				return trackers.TrackerSetup{}, err
			}
			return trackers.Setup(a.PublicURL, tracker)
		})

	// Package trackers serves these; they are only described here.
	for _, r := range []route{
		{method: http.MethodGet, path: trackers.OsmAndPath, id: "track-osmand", summary: "Take a fix from OsmAnd"},
		{method: http.MethodPost, path: trackers.OsmAndPath, id: "track-traccar", summary: "Take fixes from Traccar Client"},
		{method: http.MethodPost, path: trackers.OwnTracksPath, id: "track-owntracks", summary: "Take a fix from OwnTracks"},
	} {
		a.huma.OpenAPI().AddOperation(&huma.Operation{
			Method: r.method, Path: r.path + "{secret}", OperationID: r.id, Summary: r.summary, Tags: []string{"track"},
			Parameters: []*huma.Param{{Name: "secret", In: "path", Required: true, Schema: &huma.Schema{Type: huma.TypeString}}},
			Responses: map[string]*huma.Response{
				"200": {Description: "Stored, or dropped for good"},
				"401": {Description: "The secret is not a tracker's"},
				"503": {Description: "Send it again"},
			},
		})
	}
}

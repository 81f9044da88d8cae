package api

import (
	"context"
	"net/http"

	"reparto/geo/atlas"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/place"
	"reparto/internal/settings"
)

// Company is what an app needs of the settings. Only staff get the last group.
type Company struct {
	Name     string `json:"name"`
	Timezone string `json:"timezone"`
	Country  string `json:"country"`
	Currency string `json:"currency"`
	Decimals int    `json:"currency_decimals" doc:"How many places its minor unit has"`

	PhotoExpected bool `json:"photo_expected" doc:"Whether a delivery should come with a photo"`
	PositionDays  int  `json:"position_retention_days" doc:"How long fixes are kept"`

	Depot           *place.Place  `json:"depot,omitempty"`
	PositionMaxAge  clock.Seconds `json:"position_max_age_s,omitempty"`
	TileURL         string        `json:"tile_url,omitempty"`
	TileAttribution string        `json:"tile_attribution,omitempty"`
	Map             *atlas.Info   `json:"map,omitempty"`
}

// CompanyFor returns what a caller may know of the company.
func (s Services) CompanyFor(caller auth.Caller) Company {
	set := s.Settings.Get()
	c := Company{Name: set.Name, Timezone: set.Timezone, Country: set.Country, Currency: set.Currency, Decimals: set.CurrencyDecimals(), PhotoExpected: set.PhotoExpected, PositionDays: set.PositionDays}
	if caller.Staff() {
		c.Depot, c.PositionMaxAge, c.TileURL, c.TileAttribution, c.Map = set.Depot, set.PositionMaxAge, set.TileURL, set.TileAttribution, &s.Atlas.Map().Info
	}
	return c
}

func (a *api) company() {
	handle(a, route{http.MethodGet, "/v1/company", "get-company", "Read the company's name, time zone and currency", partiesToAnOrder, 0},
		func(_ context.Context, caller auth.Caller, _ *struct{}) (Company, error) {
			return a.CompanyFor(caller), nil
		})
	handle(a, route{http.MethodGet, "/v1/settings", "get-settings", "Read the settings", admins, 0},
		func(context.Context, auth.Caller, *struct{}) (*settings.Settings, error) {
			return a.Settings.Get(), nil
		})
	create(a, route{http.MethodPatch, "/v1/settings", "change-settings", "Change settings; a null restores the default", admins, 0},
		func(ctx context.Context, _ auth.Caller, changes settings.Changes) (*settings.Settings, error) {
			if err := a.Addresses.PinDepot(ctx, changes); err != nil {
				return nil, err
			}
			return a.Settings.Change(ctx, changes)
		})

	create(a, route{http.MethodPost, "/v1/keys", "create-key", "Create a key", admins, http.StatusCreated}, anyCaller(a.Keys.Create))
	list(a, route{http.MethodGet, "/v1/keys", "list-keys", "List the keys, without their secrets", admins, 0}, anyCaller(a.Keys.List))
	get(a, route{http.MethodDelete, "/v1/keys/{id}", "revoke-key", "Revoke a key", adminOrMerchant, 0}, a.Keys.Revoke)
}

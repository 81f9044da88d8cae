package api

import (
	"context"
	"net/http"

	"reparto/internal/auth"
	"reparto/internal/settings"
)

func (a *api) company() {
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
	get(a, route{http.MethodDelete, "/v1/keys/{id}", "revoke-key", "Revoke a key", admins, 0}, anyCaller(a.Keys.Revoke))
}

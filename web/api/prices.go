package api

import (
	"context"
	"net/http"

	"reparto/dispatch"
	"reparto/internal/auth"
)

func (a *api) prices() {
	create(a, route{http.MethodPost, "/v1/quotes", "create-quote", "Ask for the price and ETA of an order", staffOrMerchant, http.StatusCreated}, a.Desk.Quote)
	handle(a, route{http.MethodGet, "/v1/demand", "get-demand", "Count orders and idle drivers by map cell", staff, 0},
		func(ctx context.Context, _ auth.Caller, _ *struct{}) (dispatch.Demand, error) {
			return a.Desk.Demand(ctx)
		})
	get(a, route{http.MethodGet, "/v1/drivers/{id}/hint", "get-hint", "Suggest a busier place to an idle driver", staffOrDriver, 0}, a.Desk.Advise)
}

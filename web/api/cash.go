package api

import (
	"context"
	"net/http"

	"reparto/dispatch/ledger"
	"reparto/internal/auth"
)

func (a *api) cash() {
	handle(a, route{http.MethodGet, "/v1/cash", "get-balances", "Read who holds cash and who is owed it", partiesToAnOrder, 0},
		func(ctx context.Context, caller auth.Caller, _ *struct{}) (ledger.Balances, error) {
			return a.Ledger.Balances(ctx, caller)
		})
	list(a, route{http.MethodGet, "/v1/cash/entries", "list-entries", "List the ledger, newest first", partiesToAnOrder, 0}, a.Ledger.Entries)
	create(a, route{http.MethodPost, "/v1/cash/entries", "record-cash", "Record cash handed in, written off or paid out", staff, http.StatusCreated}, a.Ledger.Record)
	act(a, route{http.MethodPost, "/v1/cash/entries/{id}/reverse", "reverse-entry", "Take an entry back, with another", staff, http.StatusCreated}, a.Ledger.Reverse)
	act(a, route{http.MethodPost, "/v1/orders/{id}/cash", "correct-cash", "Correct how much was taken at a door", staff, 0}, a.Desk.CorrectCash)

	get(a, route{http.MethodGet, "/v1/days/{id}", "get-day", "Read a working day, by its date or as `today`", staff, 0}, a.Closing.Day)
	act(a, route{http.MethodPost, "/v1/days/{id}/close", "close-day", "Record how a day stands", staff, 0}, a.Closing.Close)
}

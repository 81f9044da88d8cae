package api

import "net/http"

func (a *api) merchants() {
	const one = "/v1/merchants/{id}"
	create(a, route{http.MethodPost, "/v1/merchants", "create-merchant", "Add a merchant", staff, http.StatusCreated}, anyCaller(a.Desk.AddMerchant))
	list(a, route{http.MethodGet, "/v1/merchants", "list-merchants", "List the merchants", staff, 0}, anyCaller(a.Desk.Merchants))
	get(a, route{http.MethodGet, one, "get-merchant", "Read a merchant; `me` is your own", staffOrMerchant, 0}, a.Desk.Merchant)
	act(a, route{http.MethodPatch, one, "change-merchant", "Change a merchant's name, pickup or proof", staffOrMerchant, 0}, a.Desk.ChangeMerchant)
	listOf(a, route{http.MethodGet, one + "/keys", "list-merchant-keys", "List a merchant's keys; its people must be signed in", adminOrMerchant, 0}, a.Keys.MerchantKeys)
	act(a, route{http.MethodPost, one + "/keys", "create-merchant-key", "Create a merchant's key; its people must be signed in", adminOrMerchant, http.StatusCreated}, a.Keys.CreateMerchantKey)
}

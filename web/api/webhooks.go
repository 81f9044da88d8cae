package api

import "net/http"

func (a *api) webhooks() {
	const one = "/v1/webhooks/{id}"
	create(a, route{http.MethodPost, "/v1/webhooks", "create-webhook", "Have every event posted to a URL", adminOrMerchant, http.StatusCreated}, a.Hooks.Create)
	list(a, route{http.MethodGet, "/v1/webhooks", "list-webhooks", "List the webhooks", adminOrMerchant, 0}, a.Hooks.List)
	get(a, route{http.MethodGet, one, "get-webhook", "Read a webhook", adminOrMerchant, 0}, a.Hooks.Webhook)
	get(a, route{http.MethodDelete, one, "delete-webhook", "Delete a webhook", adminOrMerchant, 0}, a.Hooks.Delete)
	list(a, route{http.MethodGet, one + "/deliveries", "list-deliveries", "Read a webhook's log, newest first", adminOrMerchant, 0}, a.Hooks.Log)
	act(a, route{http.MethodPost, one + "/replay", "replay-webhook", "Send events again", adminOrMerchant, 0}, a.Hooks.Replay)
}

package api

import "net/http"

func (a *api) messages() {
	const setup = "/v1/messaging"
	list(a, route{http.MethodGet, setup, "get-messaging", "Read how messages are sent, without the secrets", admins, 0}, a.Post.Setup)
	create(a, route{http.MethodPut, setup + "/preferences", "set-message-preferences", "Choose the default language, and who gets alerts", admins, 0}, a.Post.SetPreferences)
	create(a, route{http.MethodPut, setup + "/email", "set-email", "Send email through an SMTP server", admins, 0}, a.Post.SetEmail)
	list(a, route{http.MethodDelete, setup + "/email", "remove-email", "Turn email off", admins, 0}, a.Post.RemoveEmail)
	create(a, route{http.MethodPut, setup + "/sms", "set-sms", "Send SMS through an HTTP gateway", admins, 0}, a.Post.SetSMS)
	list(a, route{http.MethodDelete, setup + "/sms", "remove-sms", "Turn SMS off", admins, 0}, a.Post.RemoveSMS)
	create(a, route{http.MethodPost, setup + "/trial", "send-trial", "Send a trial, and learn how it went", admins, 0}, a.Post.SendTrial)
	list(a, route{http.MethodGet, "/v1/messages", "list-messages", "Read the log of messages, newest first", staffOrMerchant, 0}, a.Post.List)
	listOf(a, route{http.MethodGet, "/v1/orders/{id}/messages", "list-order-messages", "Read what an order's recipient was sent, newest first", staffOrMerchant, 0}, a.Post.OfOrder)
}

package api_test

var messageRoutes = map[string]string{
	"GET /v1/messaging": "admin", "PUT /v1/messaging/preferences": "admin", "POST /v1/messaging/trial": "admin",
	"PUT /v1/messaging/email": "admin", "DELETE /v1/messaging/email": "admin", "PUT /v1/messaging/sms": "admin", "DELETE /v1/messaging/sms": "admin",
	"GET /v1/messages": senders, "GET /v1/orders/:id/messages": senders,
}

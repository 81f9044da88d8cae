package api_test

var reportRoutes = map[string]string{
	"GET /v1/merchants/:id/rates": senders, "PUT /v1/merchants/:id/rates": "admin", "DELETE /v1/merchants/:id/rates": "admin",
	"GET /v1/reports/statements": senders, "GET /v1/reports/statements/lines": senders, "POST /v1/reports/statements/price": staff,
	"GET /v1/reports/drivers": staff, "GET /v1/reports/service": senders, "GET /v1/reports/cash": senders,
}

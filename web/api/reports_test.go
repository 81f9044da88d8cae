package api_test

var reportRoutes = map[string]string{}

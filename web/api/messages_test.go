package api_test

var messageRoutes = map[string]string{}

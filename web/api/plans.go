package api

import "net/http"

func (a *api) plans() {
	const one = "/v1/plans/{id}"
	create(a, route{http.MethodPost, "/v1/plans", "create-plan", "Queue the planning of rounds", staff, http.StatusAccepted}, a.Planner.Create)
	list(a, route{http.MethodGet, "/v1/plans", "list-plans", "List the plans, newest first", staff, 0}, anyCaller(a.Planner.Plans))
	get(a, route{http.MethodGet, one, "get-plan", "Read a plan's progress, or its rounds", staff, 0}, anyCaller(a.Planner.Plan))
	act(a, route{http.MethodPost, one + "/move", "move-stop", "Move a stop of a draft", staff, 0}, a.Planner.Move)
	act(a, route{http.MethodPost, one + "/publish", "publish-plan", "Assign or offer a draft's rounds", staff, 0}, a.Planner.Publish)
	get(a, route{http.MethodPost, one + "/cancel", "cancel-plan", "Stop planning, or discard a draft", staff, 0}, anyCaller(a.Planner.Cancel))
}

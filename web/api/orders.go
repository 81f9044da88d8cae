package api

import (
	"context"
	"net/http"

	"reparto/dispatch"
	"reparto/internal/auth"
	"reparto/internal/ids"
)

func (a *api) orders() {
	const one = "/v1/orders/{id}"
	create(a, route{http.MethodPost, "/v1/orders", "create-order", "Create an order", staffOrMerchant, http.StatusCreated}, a.Desk.Create)
	list(a, route{http.MethodGet, "/v1/orders", "list-orders", "List orders, oldest first", partiesToAnOrder, 0}, a.Desk.Orders)
	get(a, route{http.MethodGet, one, "get-order", "Read an order", partiesToAnOrder, 0}, a.Desk.Order)
	act(a, route{http.MethodPatch, one, "edit-order", "Correct an order's places, contact or cash", staffOrMerchant, 0}, a.Desk.Edit)
	listOf(a, route{http.MethodGet, one + "/events", "list-events", "List an order's events, oldest first", partiesToAnOrder, 0}, a.Desk.Events)

	act(a, route{http.MethodPost, one + "/assign", "assign-order", "Give an order to a driver without asking", staff, 0}, a.Desk.Assign)
	act(a, route{http.MethodPost, one + "/unassign", "unassign-order", "Take an order back, or release it", staffOrDriver, 0}, a.Desk.Unassign)
	act(a, route{http.MethodPost, one + "/pickup", "pick-up-order", "Record the pickup", staffOrDriver, 0}, a.Desk.PickUp)
	act(a, route{http.MethodPost, one + "/deliver", "deliver-order", "Record the delivery", staffOrDriver, 0}, a.Desk.Deliver)
	act(a, route{http.MethodPost, one + "/fail", "fail-order", "Record a failed attempt", staffOrDriver, 0}, a.Desk.Fail)
	act(a, route{http.MethodPost, one + "/retry", "retry-order", "Start another attempt", staffOrDriver, 0}, a.Desk.Retry)
	act(a, route{http.MethodPost, one + "/return", "return-order", "Record that the goods are back with the sender", staffOrDriver, 0}, a.Desk.Return)
	act(a, route{http.MethodPost, one + "/follow-up", "follow-up-order", "Choose a day for another attempt, or a return to the sender", partiesToAnOrder, 0}, a.Desk.FollowUp)
	act(a, route{http.MethodPost, one + "/pin", "check-pin", "Check the recipient's PIN", staffOrDriver, 0}, a.Desk.CheckPIN)
	handleFile(a, route{http.MethodGet, one + "/signature", "get-signature", "Download the receiver's signature", partiesToAnOrder, 0}, "image/svg+xml",
		func(ctx context.Context, caller auth.Caller, in *byID[ids.Order]) ([]byte, error) {
			signature, err := a.Desk.Signature(ctx, caller, in.ID)
			return signature.SVG(), err
		})
	create(a, route{http.MethodPost, "/v1/scans", "scan-parcel", "Scan a parcel in, into a van, or at the door", staffOrDriver, 0}, a.Desk.Scan)
	act(a, route{http.MethodPost, one + "/cancel", "cancel-order", "Cancel an order before its pickup", staffOrMerchant, 0}, a.Desk.Cancel)
	act(a, route{http.MethodPost, one + "/correct", "correct-order", "Take back a mis-tap", staff, 0}, a.Desk.Correct)
	act(a, route{http.MethodPost, one + "/acknowledge", "acknowledge-order", "Clear the flags that stay until staff have seen them, and a missing photo", staff, 0}, a.Desk.Acknowledge)
}

func (a *api) offers() {
	const one = "/v1/offers/{id}"
	create(a, route{http.MethodPost, "/v1/offers", "create-offer", "Offer orders to a driver", staff, http.StatusCreated}, a.Desk.Offer)
	list(a, route{http.MethodGet, "/v1/offers", "list-offers", "List open offers", staffOrDriver, 0}, a.Desk.Offers)
	get(a, route{http.MethodGet, one, "get-offer", "Read an offer", staffOrDriver, 0}, a.Desk.GetOffer)
	get(a, route{http.MethodGet, one + "/reasons", "get-reasons", "Read why an offer went to its driver", staffOrDriver, 0}, a.Desk.Reasons)
	handle(a, route{http.MethodGet, "/v1/policy", "get-policy", "Read the settings and weights that decide who is offered what", staffOrDriver, 0},
		func(context.Context, auth.Caller, *struct{}) (dispatch.Policy, error) { return a.Desk.Policy(), nil })
	act(a, route{http.MethodPost, one + "/accept", "accept-offer", "Accept an offer", drivers, 0}, a.Desk.Accept)
	get(a, route{http.MethodPost, one + "/decline", "decline-offer", "Decline an offer", drivers, 0}, a.Desk.Decline)
	get(a, route{http.MethodPost, one + "/withdraw", "withdraw-offer", "Take an offer back", staff, 0}, a.Desk.Withdraw)
}

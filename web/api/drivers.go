package api

import (
	"context"
	"net/http"

	"reparto/dispatch/fleet"
	"reparto/dispatch/notify"
	"reparto/internal/auth"
	"reparto/internal/ids"
	"reparto/internal/page"
	"reparto/web/trackers"
)

type driverBatch struct {
	Items []fleet.NewDriver `json:"items" nullable:"false" maxItems:"1000"`
}

type invitation struct {
	fleet.Enrolment
	Link string `json:"link" doc:"Opens the driver's page with the code"`
	QR   string `json:"qr" doc:"The link as a QR code: a PNG in a data: URL"`
}

type enrolmentCode struct {
	Code string `json:"code" minLength:"1" maxLength:"100"`
}

type shiftCorrectionInput struct {
	Driver ids.Driver    `path:"id"`
	Shift  fleet.ShiftID `path:"shift_id"`
	Body   fleet.ShiftTimes
}

func (a *api) drivers() {
	const one = "/v1/drivers/{id}"
	create(a, route{http.MethodPost, "/v1/drivers", "create-driver", "Add a driver", staff, http.StatusCreated}, anyCaller(a.Fleet.Create))
	create(a, route{http.MethodPost, "/v1/drivers/batch", "create-drivers", "Add drivers, all or none", staff, http.StatusCreated},
		func(ctx context.Context, _ auth.Caller, batch driverBatch) (page.Of[fleet.Driver], error) {
			drivers, err := a.Fleet.CreateBatch(ctx, batch.Items)
			return page.All(drivers), err
		})
	list(a, route{http.MethodGet, "/v1/drivers", "list-drivers", "List the drivers", staff, 0}, anyCaller(a.Fleet.List))
	get(a, route{http.MethodGet, one, "get-driver", "Read a driver, with their live position", staffOrDriver, 0}, a.Fleet.Get)
	act(a, route{http.MethodPatch, one, "edit-driver", "Change a driver's name, vehicle or capacity", staff, 0}, a.Desk.EditDriver)
	get(a, route{http.MethodGet, one + "/agenda", "get-agenda", "Read all that a restarted app needs", staffOrDriver, 0}, a.Desk.Agenda)
	act(a, route{http.MethodPost, one + "/handover", "hand-over", "Give all that a driver holds to another, who is the answer", staff, 0}, a.Desk.HandOver)
	act(a, route{http.MethodPut, one + "/stops", "reorder-stops", "Change the order of a driver's stops", staffOrDriver, 0}, a.Desk.Reorder)

	get(a, route{http.MethodPost, one + "/enrolment", "create-enrolment", "Make a one-time code for a driver's phone", staff, http.StatusCreated},
		func(ctx context.Context, _ auth.Caller, id ids.Driver) (invitation invitation, err error) {
			if invitation.Enrolment, err = a.Fleet.Invite(ctx, id); err == nil {
				invitation.Link = a.PublicURL + "/driver/#code=" + invitation.Code
				invitation.QR, err = trackers.QRCode(invitation.Link)
			}
			return invitation, err
		})
	create(a, route{http.MethodPost, "/v1/enrol", "enrol", "Exchange a code for a driver's token", anyone, 0},
		func(ctx context.Context, _ auth.Caller, in enrolmentCode) (fleet.Driver, error) {
			return a.Fleet.Enrol(ctx, in.Code)
		})
	get(a, route{http.MethodDelete, one + "/devices", "revoke-devices", "Revoke every phone of a driver", staffOrDriver, 0}, a.Fleet.RevokeDevices)

	handle(a, route{http.MethodGet, "/v1/push", "get-push-key", "Read the key that a browser subscribes to pushes with", drivers, 0},
		func(context.Context, auth.Caller, *struct{}) (notify.PushKey, error) { return a.Push.Key(), nil })
	act(a, route{http.MethodPut, one + "/push", "subscribe", "Have offers and assignments pushed to this phone", drivers, 0}, a.Push.Subscribe)
	get(a, route{http.MethodDelete, one + "/push", "unsubscribe", "Stop the pushes to this phone", drivers, 0}, a.Push.Unsubscribe)

	act(a, route{http.MethodPut, one + "/shift", "switch-shift", "Start or end a shift", staffOrDriver, 0}, a.Desk.SwitchShift)
	listOf(a, route{http.MethodGet, one + "/shifts", "list-shifts", "List a driver's shifts, newest first", staffOrDriver, 0}, a.Fleet.Shifts)
	handle(a, route{http.MethodPatch, one + "/shifts/{shift_id}", "correct-shift", "Correct a shift's times, and erase the fixes outside them", staff, 0},
		func(ctx context.Context, caller auth.Caller, in *shiftCorrectionInput) (fleet.Shift, error) {
			return a.Desk.CorrectShift(ctx, caller, in.Driver, in.Shift, in.Body)
		})
}

package match

import (
	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/ids"
)

// Verdict says why a candidate was chosen, or was not.
type Verdict string

// Why a driver was chosen.
const (
	Best        Verdict = "best"         // the lowest cost
	BestOverall Verdict = "best_overall" // one with a lower cost was needed for another order
	LongestIdle Verdict = "longest_idle" // as good as another, and has gone longer without work
)

// Why a driver was not.
const (
	Slower          Verdict = "slower"
	WorkedLater     Verdict = "worked_later" // as good, but has had work more recently
	NeededElsewhere Verdict = "needed_elsewhere"
	Declined        Verdict = "declined"
	NoRoom          Verdict = "no_room"
	ShiftEnds       Verdict = "shift_ends"
	WrongVehicle    Verdict = "wrong_vehicle"
)

// Candidate is a driver who was weighed for an offer.
type Candidate struct {
	Driver   ids.Driver  `json:"driver_id"`
	Vehicle  geo.Vehicle `json:"vehicle" enum:"foot,bicycle,moped,car,van"`
	Verdict  Verdict     `json:"verdict" enum:"best,best_overall,longest_idle,slower,worked_later,needed_elsewhere,declined,no_room,shift_ends,wrong_vehicle"`
	FreeIn   int         `json:"free_in_s" doc:"Until they finish the stops that they have"`
	Approach int         `json:"approach_s" doc:"From where they will then be to the pickup"`
	PickupAt clock.Time  `json:"pickup_at"`
	DoneAt   clock.Time  `json:"delivered_at" doc:"The offer's last drop-off"`
	Cost     int         `json:"cost_s" doc:"The recipients' delay, plus a share of the driver's time; lower is better"`
}

// Reasons is why an offer went to its driver.
type Reasons struct {
	Weighed    int         `json:"weighed" doc:"How many drivers were"`
	Candidates []Candidate `json:"candidates" nullable:"false" doc:"The chosen one, and then the likeliest others"`
}

// Cause is why an order has not been offered.
type Cause string

// The causes that the matcher finds.
const (
	NotDue          Cause = "not_due"          // it is ready too far ahead to plan
	TooEarly        Cause = "too_early"        // its driver need not leave yet
	DriverFinishing Cause = "driver_finishing" // its driver has other stops first
	AllTaken        Cause = "all_taken"        // the drivers who could take it are needed for others
	AllDeclined     Cause = "all_declined"
	NoneSuitable    Cause = "none_suitable" // the vehicle or the end of the shift rules each one out
	NoDriver        Cause = "no_driver"     // none within reach is on shift, fresh, and without an open offer
)

// Wait is why an order waits, and what is planned for it.
type Wait struct {
	Cause   Cause      `json:"cause" enum:"manual,no_pin,not_due,too_early,driver_finishing,all_taken,all_declined,none_suitable,no_driver"`
	Driver  ids.Driver `json:"driver_id,omitempty" doc:"Who is pencilled in; shown to staff"`
	OfferAt clock.Time `json:"offer_at,omitempty" doc:"About when it will be offered"`
}

package fleet

// Reason says why a fix was not stored, or did not move its driver.
type Reason string

// The reasons.
const (
	InvalidFix         Reason = "invalid_fix"
	InvalidCoordinates Reason = "invalid_coordinates"
	InvalidTime        Reason = "invalid_time"
	UnknownDriver      Reason = "unknown_driver"
	FutureTime         Reason = "future_time"
	TooOld             Reason = "too_old"
	OffShift           Reason = "off_shift"
	NotAPosition       Reason = "not_a_position" // only from a tracker app
)

// Message says what to do about it.
func (r Reason) Message() string {
	switch r {
	case InvalidFix:
		return "a fix is an object, in which seq, accuracy_m, speed_mps and heading are numbers"
	case InvalidCoordinates:
		return "lat must be a number from -90 to 90, and lon one from -180 to 180"
	case InvalidTime:
		return "recorded_at must be an RFC 3339 time with its offset"
	case UnknownDriver:
		return "driver_id names no driver that this key may report for"
	case FutureTime:
		return "recorded_at is more than 60 s ahead; set the phone's clock, or give sent_at"
	case OffShift:
		return "recorded_at is outside the driver's shifts"
	case TooOld:
		return "recorded_at is older than the company keeps positions for; check the phone's clock"
	case NotAPosition:
		return "the tracker app sent something that is not a position; if this lasts, set the app up again"
	case "jump":
		return "the fixes are too far from the last good one; three in a row that agree will be believed"
	case "inaccurate":
		return "the phone reports an accuracy worse than 250 m; switch on precise location"
	default:
		return string(r)
	}
}

// Rejection is a fix that was not stored. Sending it again is pointless.
type Rejection struct {
	Index   int    `json:"index"`
	Code    Reason `json:"code" enum:"invalid_fix,invalid_coordinates,invalid_time,unknown_driver,future_time,too_old,off_shift"`
	Message string `json:"message"`
}

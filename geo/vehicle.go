package geo

// Vehicle is how a driver gets about.
type Vehicle string

// The vehicles.
const (
	Foot    Vehicle = "foot"
	Bicycle Vehicle = "bicycle"
	Moped   Vehicle = "moped"
	Car     Vehicle = "car"
	Van     Vehicle = "van"
)

// Vehicles lists them all.
func Vehicles() [5]Vehicle { return [5]Vehicle{Foot, Bicycle, Moped, Car, Van} }

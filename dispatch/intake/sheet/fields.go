package sheet

// Field is what a column holds.
type Field string

// The fields. Those without a prefix are the drop-off's.
const (
	Ignore Field = "ignore"

	Reference Field = "reference"
	Name      Field = "name"
	FirstName Field = "first_name"
	LastName  Field = "last_name"
	Company   Field = "company"
	Phone     Field = "phone"
	Email     Field = "email"
	Language  Field = "language"
	Address   Field = "address"
	Number    Field = "street_number"
	Floor     Field = "floor"
	Address2  Field = "address2"
	Postcode  Field = "postcode"
	City      Field = "city"
	Lat       Field = "lat"
	Lon       Field = "lon"
	LatLon    Field = "coordinates"
	CashDue   Field = "cash_due"
	Date      Field = "date"
	After     Field = "after"
	Before    Field = "before"
	Slot      Field = "time_slot"
	Parcels   Field = "parcels"
	WeightKg  Field = "weight_kg"
	WeightG   Field = "weight_g"
	Notes     Field = "notes"

	PickupName     Field = "pickup_name"
	PickupPhone    Field = "pickup_phone"
	PickupAddress  Field = "pickup_address"
	PickupPostcode Field = "pickup_postcode"
	PickupCity     Field = "pickup_city"
	PickupLat      Field = "pickup_lat"
	PickupLon      Field = "pickup_lon"
	PickupSlot     Field = "pickup_time_slot"
	PickupNotes    Field = "pickup_notes"
)

// These are recognised only in the exports of shops and other dispatch systems.
const (
	Status        Field = "status" // there may be several: of the order, its payment, its fulfilment
	CancelledAt   Field = "cancelled_at"
	PaymentMethod Field = "payment_method"
	Total         Field = "total"
	Balance       Field = "balance"
	Refunded      Field = "refunded"
	Currency      Field = "currency"
	TaskType      Field = "task_type"
)

// Fields lists those that a person may map a column to.
func Fields() []Field {
	return []Field{
		Reference, Name, FirstName, LastName, Company, Phone, Email, Language, Address, Number, Floor, Address2, Postcode, City, Lat, Lon, LatLon,
		CashDue, Date, After, Before, Slot, Parcels, WeightKg, WeightG, Notes,
		PickupName, PickupPhone, PickupAddress, PickupPostcode, PickupCity, PickupLat, PickupLon, PickupSlot, PickupNotes, Ignore,
	}
}

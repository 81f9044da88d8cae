package sheet

// The codes of errors. One about the header's row stops the whole file; any other, only its row.
const (
	CodeNoAddressColumn = "no_address_column"
	CodeColumnConflict  = "column_conflict" // two columns claim one field, and differ in this row
	CodeNoAddress       = "no_address"
	CodeBadQuote        = "bad_quote"
	CodeExtraCells      = "extra_cells"
	CodeBadCell         = "bad_cell" // a formula's error, or one that was never calculated
	CodeTooLong         = "too_long"
	CodeBadPhone        = "bad_phone"
	CodeLostDigits      = "lost_digits" // Excel wrote a phone as 6.00E+08
	CodeBadCoordinate   = "bad_coordinate"
	CodeBadAmount       = "bad_amount"
	CodeWrongCurrency   = "wrong_currency"
	CodeAmbiguousNumber = "ambiguous_number"
	CodeBadDate         = "bad_date"
	CodeAmbiguousDate   = "ambiguous_date"
	CodeBadTime         = "bad_time"
	CodeBadWindow       = "bad_window"
	CodeBadParcels      = "bad_parcels"
	CodeBadWeight       = "bad_weight"
)

// The codes of warnings. CodeExtraCells is one too, when the cells are empty.
const (
	CodePastDate        = "past_date"
	CodeDuplicateColumn = "duplicate_column"
	CodeOtherSheets     = "other_sheets"
	CodeTotalsRow       = "totals_row"
	CodeLeftOut         = "left_out" // cancelled, refunded, already fulfilled, or not a delivery
	CodeSecondPhone     = "second_phone"
	CodeDamagedText     = "damaged_text" // letters or digits that were lost before the file came
	CodeNoOrders        = "no_orders"
	CodeDateOrder       = "date_order"    // a date makes sense only with day and month the other way round
	CodeUnusedAmount    = "unused_amount" // a total that is not taken as cash due
	CodePickupIgnored   = "pickup_ignored"
	CodeBadEmail        = "bad_email"
	CodeUnknownLanguage = "unknown_language"
	CodeHiddenRow       = "hidden_row"
)

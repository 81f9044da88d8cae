package sheet

import (
	"regexp"
	"slices"
	"strings"

	"reparto/dispatch/intake/sheet/grid"
)

// oneLineEach keeps one line of each shop order: the first that has its address.
// Its other lines list items, with that address again or with none.
func (r *reader) oneLineEach(lines []grid.Line) []grid.Line {
	type order struct{ reference, address string }
	var rec record
	orders, addressed := make([]order, len(lines)), map[string]bool{}
	for i, line := range lines {
		rec.load(line, r.byIndex)
		orders[i] = order{rec.first(Reference).Text, rec.first(Address).Text}
		if len(rec.values) == 0 && i > 0 {
			orders[i] = orders[i-1]
		}
		addressed[orders[i].reference] = addressed[orders[i].reference] || orders[i].address != ""
	}
	kept, seen := lines[:0], map[order]bool{}
	for i, o := range orders {
		again := seen[o] || o.address == "" && addressed[o.reference]
		if seen[o] = true; o.reference == "" || !again || lines[i].BadQuote {
			kept = append(kept, lines[i])
		}
	}
	return kept
}

var (
	closedStatus = regexp.MustCompile(`^(wc)?(cancell?ed|refunded|voided|expired|fulfilled|restocked|completed|delivered|failed|trash|(checkout)?draft|` +
		`(cancelad|anulad|reembolsad|completad|entregad|fallid)[oa]|borrador)$`)
	cashOnDelivery = regexp.MustCompile(`\bcod\b|(cash|pay|payment) on delivery|contra[ -]?(r?reembolso|entrega)|^(reembolso|cash|tien mat)$|` +
		`^(pago )?(en )?(efectivo|metalico)$|(pago|efectivo) ((a|en) la entrega|al (recibir|repartidor))|khi nhan hang`)
)

func saysPaid(text string) bool {
	return slices.Contains([]string{"paid", "pagado", "pagada", "cobrado", "cobrada", "dathanhtoan"}, fold(text))
}

// leftOut reports whether a record is nothing to deliver, and says why.
func (r *reader) leftOut(rec *record) bool {
	for _, v := range rec.values {
		switch {
		case v.field == CancelledAt:
			r.warn(v.header, CodeLeftOut, "the order was cancelled, so it was left out")
		case v.field == Status && closedStatus.MatchString(fold(v.Text)):
			r.warn(v.header, CodeLeftOut, "the order is %v, so it was left out", v)
		case v.field == TaskType && fold(v.Text) == "pickup":
			r.warn(v.header, CodeLeftOut, "this task is a pickup, so it was left out; give a pickup in its delivery's row")
		default:
			continue
		}
		return true
	}
	return false
}

// cashDue is the row's own amount, or what is unpaid of an order that is paid at the door.
func (r *reader) cashDue(rec *record) int64 {
	due := r.amount(rec.first(CashDue))
	if slices.ContainsFunc(rec.all(PaymentMethod), func(method string) bool { return cashOnDelivery.MatchString(plain(method)) }) {
		switch balance, refunded := rec.first(Balance), rec.first(Refunded); {
		case slices.ContainsFunc(rec.all(Status), saysPaid):
		case balance.Text != "":
			due = r.amount(balance)
		default:
			refunded.Text = strings.TrimPrefix(refunded.Text, "-")
			due = max(r.amount(rec.first(Total))-r.amount(refunded), 0)
		}
	}
	if v := rec.first(Currency); due > 0 && v.Text != "" && !r.numbers.isOwnCurrency(v.Text) {
		r.wrongCurrency(v)
	}
	return due
}

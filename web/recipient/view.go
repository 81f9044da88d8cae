// Package recipient owns the wording of the recipient's page, which is whole as the server sends it.
package recipient

import (
	"fmt"
	"math"
	"strings"
	"time"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"

	"reparto/dispatch"
	"reparto/internal/clock"
	"reparto/internal/settings"
)

// Language is one that the page is written in.
type Language struct{ Code, Name string }

// Step is a milestone of a delivery. It has no time until it is reached.
type Step struct{ Name, At string }

// View is what the template shows.
type View struct {
	Lang, Company  string
	Languages      []Language
	T              map[string]string
	Library        bool
	MapID          string
	Headline, More string
	AsOf           string

	Order        *dispatch.Tracking // nil for a link that is wrong or has expired
	Steps        []Step
	Window, Cash string
	NextAttempt  string
	Photo        string
	Live         bool // whether it may yet change

	settings *settings.Settings
	now      clock.Time
}

// NewView is the page of a link that leads nowhere, in the language chosen, or else the browser's.
func NewView(chosen, accepted string, s *settings.Settings, now clock.Time) *View {
	v := &View{Company: s.Name, Languages: languages(), T: map[string]string{}, settings: s, now: now}
	tags := make([]language.Tag, len(v.Languages))
	for i, l := range v.Languages {
		tags[i] = language.Make(l.Code)
	}
	_, i := language.MatchStrings(language.NewMatcher(tags), chosen, accepted)
	for name, texts := range catalogue() {
		v.T[name] = texts[i]
	}
	v.Lang, v.Headline, v.More = v.Languages[i].Code, v.T["gone"], v.T["gone_more"]
	return v
}

// Show makes it the page of an order.
func (v *View) Show(t dispatch.Tracking, token string) {
	phase := string(t.State)
	switch {
	case t.Returning:
		phase, t.PIN, t.CashDue, t.ETA = "returning", "", 0, nil // nobody is coming to the door
	case t.NextAttempt != "" && (t.State == dispatch.Failed || t.DriverName == ""):
		phase = "again"
	case t.State == dispatch.Offered:
		phase = string(dispatch.Pending)
	case t.DriverPosition != nil:
		phase = "next"
	}
	v.Order, v.Headline, v.More = &t, strings.Replace(v.T[phase], "%s", t.DriverName, 1), v.T[phase+"_more"]
	if t.State == dispatch.PickedUp && (v.MapID == "" || !v.Library) {
		v.More = ""
	}
	// A photo that was taken offline can come well after the delivery.
	v.Live, v.AsOf = t.EndedAt == 0 || t.State == dispatch.Delivered && (t.PhotoURL == "" || v.now.Sub(t.EndedAt) < 5*time.Minute), fmt.Sprintf(v.T["as_of"], v.when(v.now))
	if t.State != dispatch.Cancelled && t.State != dispatch.Returned && !t.Returning {
		v.Steps = []Step{{v.T["step_received"], v.when(t.CreatedAt)}, {v.T["step_collected"], v.when(t.PickedUpAt)}, {v.T["step_delivered"], v.when(t.EndedAt)}}
	}
	if t.ETA != nil {
		v.Window = v.when(t.ETA.Earliest) + " – " + v.local(t.ETA.Latest).Format("15:04")
	}
	if day, err := time.Parse(time.DateOnly, string(t.NextAttempt)); err == nil && v.Window == "" {
		v.NextAttempt = v.day(day)
	}
	if t.CashDue > 0 {
		v.Cash = v.money(t.CashDue)
	}
	if t.PhotoURL != "" {
		v.Photo = "/v1/tracking/" + token + "/photo" // on whichever host served the page
	}
}

func (v *View) local(t clock.Time) time.Time { return t.UTC().In(v.settings.Location()) }

// when adds the day unless it is today.
func (v *View) when(t clock.Time) string {
	switch first, last := v.settings.Day(v.now); {
	case t == 0:
		return ""
	case t >= first && t <= last:
		return v.local(t).Format("15:04")
	case v.Lang == "en":
		return v.local(t).Format("2 Jan, 15:04")
	default:
		return v.local(t).Format("2/1, 15:04")
	}
}

func (v *View) day(t time.Time) string {
	return strings.Split(v.T["weekdays"], ",")[t.Weekday()] + " " + t.Format(v.T["day_layout"])
}

func (v *View) money(amount dispatch.Money) string {
	unit, printer := currency.MustParseISO(v.settings.Currency), message.NewPrinter(language.Make(v.Lang))
	places := v.settings.CurrencyDecimals()
	figure, symbol := printer.Sprint(number.Decimal(float64(amount)/math.Pow10(places), number.Scale(places))), printer.Sprint(currency.Symbol(unit))
	if v.Lang == "en" {
		return symbol + figure
	}
	return figure + "\u00a0" + symbol
}

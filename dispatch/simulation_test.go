package dispatch_test

import (
	"crypto/rand"
	"encoding/json"
	mathrand "math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/internal/client"
	"reparto/internal/ids"
	"reparto/internal/testkit/company"
)

const (
	simulatedOrders = 1000
	actors          = 8
	capacity        = 3
	forcedDrivers   = 2 // staff force orders only on the first so many
)

// simulation is drivers and dispatchers who act at once on the same few orders.
type simulation struct {
	*company.Company
	t       *testing.T
	drivers []company.Driver

	mu       sync.Mutex
	orders   []ids.Order
	offers   []dispatch.Offer                    // every one seen, to be answered late and again
	accepted map[dispatch.OfferID]dispatch.Offer // as the drivers were told
	outcomes map[string]int
}

// The seeds fix each actor's choices. How they interleave is left to the machine, and must not matter.
func TestRacingActorsNeverShareStrandOrOverloadAnOrder(t *testing.T) {
	s := &simulation{Company: start(t), t: t, accepted: map[dispatch.OfferID]dispatch.Offer{}, outcomes: map[string]int{}}
	s.Patch("/v1/settings", JSON{"position_max_age_s": 86400, "shift_max_s": 604800}).OK()
	for i := range 16 {
		s.drivers = append(s.drivers, s.HireAt(company.Near(float64(i*100), 0), JSON{"capacity": capacity}))
	}
	var acting sync.WaitGroup
	for seed := range uint64(actors) {
		acting.Go(func() {
			r := mathrand.New(mathrand.NewPCG(2027, seed))
			for i := range simulatedOrders / actors {
				s.create(r)
				s.office(r)
				s.drive(r)
				s.drive(r)
				s.answerOldOffer(r)
				if i%10 == 0 {
					auditTables(t, s)
				}
			}
		})
	}
	acting.Wait()
	s.finish()

	auditTables(t, s)
	auditEvents(t, s)
	t.Log(s.outcomes)
	for _, outcome := range []string{
		"accept ok", "accept bundle", "accept offer_expired", "accept offer_withdrawn", "decline ok",
		"assign ok", "assign over_capacity", "unassign ok", "cancel ok",
	} {
		assert.Positive(t, s.outcomes[outcome], "the simulation never met %q", outcome)
	}
}

// post sends a request, sometimes twice at once as an impatient phone would. A deadlock would be a 5xx.
func (s *simulation) post(r *mathrand.Rand, by company.Caller, name, path string, body any) (answer client.Response) {
	request := client.Request{Method: http.MethodPost, Path: path, Body: body, IdempotencyKey: rand.Text()}
	answers := make([]client.Response, 1+r.IntN(4)/3)
	var sending sync.WaitGroup
	for i := range answers {
		sending.Go(func() {
			var err error
			answers[i], err = by.Client().Send(s.t.Context(), request)
			assert.NoError(s.t, err)
		})
	}
	sending.Wait()
	answer = answers[0]
	assert.Equal(s.t, string(answer.Body), string(answers[len(answers)-1].Body), "a retry gets the first answer")
	assert.Contains(s.t, []int{http.StatusOK, http.StatusCreated, http.StatusConflict}, answer.Status, "%s: %s", path, answer.Body)

	outcome := "ok"
	if refusal := answer.Refusal(); refusal != nil {
		outcome = refusal.Code
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outcomes[name+" "+outcome]++
	return answer
}

func (s *simulation) create(r *mathrand.Rand) {
	var o dispatch.Order
	body := company.OrderBody(JSON{"dispatch": []string{"auto", "manual", "manual"}[r.IntN(3)]})
	assert.NoError(s.t, json.Unmarshal(s.post(r, s.Caller, "create", "/v1/orders", body).Body, &o))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.orders = append(s.orders, o.ID)
}

// latest picks up to n different items from the newest few, so that actors collide.
func latest[T any](s *simulation, r *mathrand.Rand, list *[]T, n int) []T {
	s.mu.Lock()
	defer s.mu.Unlock()
	pool := slices.Clone((*list)[max(0, len(*list)-12):])
	r.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	return pool[:min(n, len(pool))]
}

func (s *simulation) office(r *mathrand.Rand) {
	orders, driver := latest(s, r, &s.orders, 1+r.IntN(3)), r.IntN(len(s.drivers))
	d := s.drivers[driver]
	switch roll := r.IntN(100); {
	case roll < 45:
		s.post(r, s.Caller, "offer", "/v1/offers", JSON{"driver_id": d.ID, "order_ids": orders, "ttl_s": 1 + r.IntN(30)})
	case roll < 75:
		s.post(r, s.Caller, "assign", company.OrderPath(orders[0], "/assign"), JSON{"driver_id": d.ID, "force": driver < forcedDrivers})
	case roll < 86:
		s.post(r, s.Caller, "cancel", company.OrderPath(orders[0], "/cancel"), nil)
	case roll < 97:
		s.post(r, s.Caller, "unassign", company.OrderPath(orders[0], "/unassign"), nil)
	default:
		d.Put(d.Path("/shift"), JSON{"on": false}).OK()
		d.Put(d.Path("/shift"), JSON{"on": true}).OK()
	}
	s.Clock.Advance(time.Duration(r.IntN(2000)) * time.Millisecond)
}

func (s *simulation) drive(r *mathrand.Rand) {
	d := s.drivers[r.IntN(len(s.drivers))]
	agenda := d.Agenda()
	for _, offer := range agenda.Offers {
		s.mu.Lock()
		s.offers = append(s.offers, offer)
		s.mu.Unlock()
		if action := []string{"accept", "accept", "decline", ""}[r.IntN(4)]; action != "" {
			s.answer(r, offer, action)
		}
	}
	if len(agenda.Orders) > 0 {
		s.advance(r, d, agenda.Orders[r.IntN(len(agenda.Orders))])
	}
}

func (s *simulation) advance(r *mathrand.Rand, d company.Driver, o *dispatch.Order) {
	action := map[dispatch.State]string{dispatch.Accepted: "pickup", dispatch.PickedUp: "deliver", dispatch.Failed: "retry"}[o.State]
	var body JSON
	if o.State != dispatch.Failed && r.IntN(20) == 0 {
		action, body = "fail", JSON{"reason": "nobody_home"}
	}
	s.post(r, d.Caller, action, company.OrderPath(o.ID, "/"+action), body)
}

func (s *simulation) answerOldOffer(r *mathrand.Rand) {
	for _, offer := range latest(s, r, &s.offers, 1) {
		s.answer(r, offer, "accept")
	}
}

func (s *simulation) answer(r *mathrand.Rand, offer dispatch.Offer, action string) {
	d := s.drivers[slices.IndexFunc(s.drivers, func(d company.Driver) bool { return d.ID == offer.Driver })]
	answer := s.post(r, d.Caller, action, "/v1/offers/"+string(offer.ID)+"/"+action, JSON{"version": offer.Version})
	if action == "accept" && answer.Status == http.StatusOK {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.accepted[offer.ID] = offer; len(offer.Orders) > 1 {
			s.outcomes["accept bundle"]++
		}
	}
}

// finish has willing drivers work until nothing is left but manual orders that nobody was given.
func (s *simulation) finish() {
	r := mathrand.New(mathrand.NewPCG(2027, actors))
	for round := 0; ; round++ {
		require.Less(s.t, round, simulatedOrders, "an order is stranded")
		s.Wait(lease)
		busy := false
		for _, d := range s.drivers {
			agenda := d.Agenda()
			for _, offer := range agenda.Offers {
				s.answer(r, offer, "accept")
			}
			for _, o := range agenda.Orders {
				s.advance(r, d, o)
			}
			busy = busy || len(agenda.Offers)+len(agenda.Orders) > 0
		}
		if !busy && !slices.ContainsFunc(company.List[dispatch.Order](s.Caller, "/v1/orders"), func(o dispatch.Order) bool {
			return o.State != dispatch.Delivered && o.State != dispatch.Cancelled && (o.State != dispatch.Pending || o.Dispatch == dispatch.Auto)
		}) {
			return
		}
	}
}

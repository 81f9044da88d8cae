package dispatch_test

import (
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/internal/auth"
	"reparto/internal/ids"
	"reparto/internal/sample"
	"reparto/internal/testkit/company"
)

// screen applies a board's changes as a page does.
type screen struct {
	t        *testing.T
	board    *dispatch.Board
	states   map[ids.Order]dispatch.State
	outlooks map[ids.Order]dispatch.Outlook
	offers   []dispatch.Lease
}

func watch(t *testing.T, c *company.Company) *screen {
	s := &screen{t: t, board: c.Server.Desk.Board(), states: map[ids.Order]dispatch.State{}, outlooks: map[ids.Order]dispatch.Outlook{}}
	t.Cleanup(s.board.Close)
	return s.look().look()
}

func (s *screen) look() *screen {
	change, err := s.board.Look(s.t.Context())
	require.NoError(s.t, err)
	for _, o := range change.Orders {
		s.states[o.ID] = o.State
	}
	for _, outlook := range change.Outlooks {
		s.outlooks[outlook.Order] = outlook
	}
	for _, id := range change.Dropped {
		delete(s.states, id)
		delete(s.outlooks, id)
	}
	if change.Offers != nil {
		s.offers = *change.Offers
	}
	return s
}

func TestBoardFollowsChangesAndEqualsOneOpenedLater(t *testing.T) {
	c := start(t)
	d, early := c.HireAt(company.Near(0, 0)), watch(t, c)
	held, offered, cancelled := c.OrderFor(d), c.ManualOrder(), c.ManualOrder()
	offer := c.OfferTo(d, offered)
	c.Act(cancelled, "cancel", nil).OK()
	for _, s := range []*screen{early.look(), watch(t, c)} {
		assert.Equal(t, map[ids.Order]dispatch.State{held: dispatch.Accepted, offered: dispatch.Offered, cancelled: dispatch.Cancelled}, s.states)
		assert.Equal(t, c.Order(held).ETA, s.outlooks[held].ETA)
		require.Len(t, s.offers, 1)
		assert.Equal(t, offer.ExpiresAt, s.offers[0].ExpiresAt)
	}
	change, err := early.board.Look(t.Context())
	require.NoError(t, err)
	assert.True(t, change.Quiet())

	c.Wait(13 * time.Hour)
	for _, s := range []*screen{early.look(), watch(t, c)} {
		assert.Equal(t, map[ids.Order]dispatch.State{held: dispatch.Accepted, offered: dispatch.Pending}, s.states)
		assert.Empty(t, s.offers)
		assert.Equal(t, []dispatch.Flag{dispatch.DriverSilent}, s.outlooks[held].Concerns)
	}
}

func TestBoardShowsWhatRunsLateFailedOrLacksItsPhoto(t *testing.T) {
	c := start(t)
	d, s := c.HireAt(company.Near(0, 0), JSON{"capacity": 9}), watch(t, c)
	due := func(in time.Duration) JSON {
		return JSON{"dropoff": JSON{"lat": company.Near(9000, 0).Lat, "lon": company.Near(9000, 0).Lon, "before": c.Now().Add(in)}}
	}
	tight, easy, bare, proven, waved, failed := c.OrderFor(d, due(10*time.Minute)), c.OrderFor(d, due(5*time.Hour)), c.OrderFor(d), c.OrderFor(d), c.OrderFor(d), c.OrderFor(d)
	for _, id := range []ids.Order{bare, proven, waved} {
		d.Act(id, "pickup", nil).OK()
		d.Act(id, "deliver", nil).OK()
	}
	d.Act(failed, "fail", JSON{"reason": "nothing_to_collect"}).OK()
	assert.Empty(t, s.look().outlooks[bare].Concerns, "the photo may be on its way")
	d.Act(proven, "photos", sample.Photo(1, 64, 48)).OK()
	c.Act(waved, "acknowledge", nil).OK()
	c.Clock.Advance(4 * time.Minute)
	d.MoveTo(company.Near(0, 0))
	c.Settle()
	for _, s := range []*screen{s.look(), watch(t, c)} {
		for id, want := range map[ids.Order][]dispatch.Flag{
			tight: {dispatch.RunningLate}, easy: nil, bare: {dispatch.NoPhoto}, proven: nil, waved: nil, failed: {dispatch.AttemptFailed},
		} {
			assert.ElementsMatch(t, want, s.outlooks[id].Concerns)
		}
	}
}

func TestSearchFindsByReferenceNamePhoneOrAddress(t *testing.T) {
	c := start(t)
	shop := c.NewKey(auth.Merchant, "Bar Estrella")
	carmen := c.ManualOrder(JSON{"reference": "A_100%"})
	duc := shop.ManualOrder(JSON{"reference": "AX1007", "dropoff": JSON{"address": "Avda. Colón 3", "name": "Đức Nguyễn", "phone": "655 44 33 22"}})
	found := func(by company.Caller, q string) (list []ids.Order) {
		for _, o := range company.List[dispatch.Order](by, "/v1/orders?newest=true&q="+url.QueryEscape(q)) {
			list = append(list, o.ID)
		}
		return list
	}
	for q, want := range map[string][]ids.Order{
		"estrella": {duc, carmen}, "a_100%": {carmen}, "duc NGUYEN": {duc}, "colon, 3": {duc}, "Ruíz sol": {carmen},
		"600 11 12 22": {carmen}, "+34 655-443-322": {duc}, "#" + string(duc[len(duc)-6:]): {duc}, "carmen nguyen": nil, `\'`: nil,
	} {
		assert.Equal(t, want, found(c.Caller, q), q)
	}
	assert.Equal(t, []ids.Order{duc}, found(shop, "estrella"))
	editDropoff(c.Caller, carmen, JSON{"name": "Pepa"})
	assert.Equal(t, []ids.Order{carmen}, slices.Concat(found(c.Caller, "carmen"), found(c.Caller, "pepa")))
}

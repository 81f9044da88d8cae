package messages_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/testkit/company"
	"reparto/queue"
)

// mailsAfter moves the clock, and counts all the mails so far.
func mailsAfter(t *testing.T, c *company.Company, r *relay, d time.Duration) int {
	t.Helper()
	c.Wait(d)
	require.NoError(t, c.Server.Post.Watch(t.Context()))
	return len(r.all())
}

func TestOrdersNobodyTakesShareAMailToTheAdmins(t *testing.T) {
	c := start(t)
	r := useRelay(t, c)
	for _, role := range []string{"admin", "dispatcher"} {
		c.Post("/v1/staff", JSON{"name": role, "email": role + "@example.com", "role": role}).Is(http.StatusCreated)
	}
	unwanted := func(references ...string) { // there is no driver
		var last ids.Order
		for _, reference := range references {
			last = c.NewOrder(JSON{"reference": reference})
		}
		c.Wait(10 * time.Minute)
		require.Contains(t, c.Order(last).Attention, dispatch.Unaccepted)
	}
	unwanted("A-1", "A-2")
	assert.Zero(t, mailsAfter(t, c, r, 0))
	require.Equal(t, 1, mailsAfter(t, c, r, 2*time.Minute))
	assert.Equal(t, "admin@example.com", r.all()[0].to)
	assert.Regexp(t, `(?s)A-1.*A-2`, r.all()[0].body)

	unwanted("A-3")
	assert.Equal(t, 1, mailsAfter(t, c, r, 5*time.Minute))
	assert.Equal(t, 2, mailsAfter(t, c, r, 15*time.Minute))
	c.Restart()
	c.Server.Post.SetFreeSpace(50e9)
	aboutOrders := func(d time.Duration) (n int) { // the machine's own disk may have been seen meanwhile
		mailsAfter(t, c, r, d)
		for _, m := range r.all() {
			if m.subject == "Pedidos que ningún repartidor acepta: 3" {
				n++
			}
		}
		return n
	}
	assert.Equal(t, []int{1, 1, 2, 2}, []int{aboutOrders(0), aboutOrders(5 * time.Hour), aboutOrders(time.Hour), aboutOrders(time.Hour)})
}

func TestBacklogIsToldOnceAnEpisode(t *testing.T) {
	c := start(t)
	r := useRelay(t, c)
	c.Put("/v1/messaging/preferences", JSON{"language": "en", "alerts_to": []string{"marta@example.com"}}).OK()
	lasts := func(outlook queue.Outlook, d time.Duration) int {
		c.Server.Post.SetBacklog(queue.Backlog{Outlook: outlook, WorkersForDay: new(7)})
		mailsAfter(t, c, r, 0)
		return mailsAfter(t, c, r, d)
	}
	assert.Zero(t, lasts(queue.Peak, time.Hour))
	assert.Zero(t, lasts(queue.Growing, 9*time.Minute))
	require.Equal(t, 1, lasts(queue.Growing, time.Minute))
	assert.Contains(t, r.all()[0].body, "at least 7")
	lasts(queue.Clear, 40*time.Minute)
	assert.Equal(t, 1, lasts(queue.Growing, time.Hour), "a lull ends no episode")
	lasts(queue.Clear, time.Hour)
	require.Equal(t, 2, lasts(queue.Stalled, 10*time.Minute))
	assert.Equal(t, "Photos are not being processed", r.all()[1].subject)
	c.Put("/v1/messaging/preferences", JSON{"alerts_off": true, "alerts_to": []string{"marta@example.com"}}).OK()
	assert.Equal(t, 2, lasts(queue.Stalled, 7*time.Hour))
}

func TestLowDiskIsToldThoughNothingCanBeWritten(t *testing.T) {
	c := start(t)
	r := useRelay(t, c)
	c.Put("/v1/messaging/preferences", JSON{"alerts_to": []string{"busy@example.com"}}).OK()
	assert.Zero(t, mailsAfter(t, c, r, 0))
	for _, table := range []string{"messages", "messaging"} {
		require.NoError(t, c.Server.DB.Write(t.Context(), func(tx *db.Tx) error { return tx.Exec(`DROP TABLE ` + table) }))
	}
	after := func(free uint64, d time.Duration) int {
		c.Server.Post.SetFreeSpace(free)
		c.Clock.Advance(d)
		require.Error(t, c.Server.Post.Watch(t.Context()))
		return len(r.all())
	}
	assert.Zero(t, after(2500e6, 0), "the mail server is busy")
	require.Equal(t, 1, after(2500e6, 5*time.Minute))
	assert.Contains(t, r.all()[0].body, "2500 MB")
	assert.Equal(t, 1, after(2000e6, time.Hour))
	assert.Equal(t, 2, after(900e6, time.Minute), "the reserve is news")
	assert.Equal(t, 2, after(800e6, time.Hour))
}

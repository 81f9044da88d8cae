package app_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/internal/auth"
	"reparto/internal/client"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
	"reparto/internal/testkit/receiver"
)

func TestEveryEventReachesItsMerchantThroughBadReceiversAndCrashes(t *testing.T) {
	t.Parallel()
	server := serve(t, testkit.Config(t))
	call[any](t, server.Admin, http.MethodPatch, "/v1/settings", company.JSON{"webhooks_allow_private": true})
	var mended atomic.Bool
	var dice sync.Mutex
	random := rand.New(rand.NewPCG(1, 2))
	moods := []func(){
		func() { panic(http.ErrAbortHandler) },
		func() { time.Sleep(200 * time.Millisecond) },
		func() {
			dice.Lock()
			defer dice.Unlock()
			if random.IntN(2) == 0 {
				panic(http.ErrAbortHandler)
			}
		},
	}
	shops, receivers := make([]client.Client, len(moods)), make([]*receiver.Receiver, len(moods))
	for i, misbehave := range moods {
		shops[i] = server.Admin.As(call[auth.Key](t, server.Admin, http.MethodPost, "/v1/keys", auth.NewKey{Role: auth.Merchant, Name: fmt.Sprint("Shop ", i)}).Secret)
		r, err := receiver.Start(t.Context(), shops[i], func(*http.Request) int {
			if !mended.Load() {
				misbehave()
			}
			return http.StatusOK
		})
		require.NoError(t, err)
		t.Cleanup(r.Close)
		receivers[i] = r
	}
	for range 2 {
		for n := range 45 {
			order := call[dispatch.Order](t, shops[n%3], http.MethodPost, "/v1/orders", company.OrderBody(company.JSON{"dispatch": "manual"}))
			call[any](t, shops[n%3], http.MethodPost, company.OrderPath(order.ID, "/cancel"), nil)
		}
		require.NoError(t, server.Restart(t.Context()))
	}
	mended.Store(true)

	for i, r := range receivers {
		var wanted, got []string
		for _, order := range list[dispatch.Order](t, shops[i], "/v1/orders") {
			wanted = append(wanted, fmt.Sprint(order.ID, " 1 order.created"), fmt.Sprint(order.ID, " 2 order.cancelled"))
		}
		require.Len(t, wanted, 60)
		testkit.Eventually(t, "the log has nothing pending", func() bool {
			return len(list[company.JSON](t, shops[i], "/v1/webhooks/"+string(r.Hook.ID)+"/deliveries?state=pending")) == 0
		})
		events, err := r.Events()
		require.NoError(t, err)
		for _, e := range events {
			got = append(got, fmt.Sprint(e.Data.Order, " ", e.Data.Seq, " ", e.Type))
		}
		require.ElementsMatch(t, wanted, got, "each under one id")
	}
}

package eta_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/dispatch/eta"
	"reparto/geo"
	"reparto/internal/clock"
	"reparto/internal/testkit/company"
)

func TestETAAfterTheLastWritableTimeCanStillBeRead(t *testing.T) {
	end, err := clock.Parse([]byte("9999-12-31T23:59:59Z"))
	require.NoError(t, err)
	stops := []eta.Stop{{At: company.Near(0, 500), After: end, Pickup: true}, {At: company.Near(0, 900)}}
	for _, a := range company.Start(t).Server.ETAs.Forecast(geo.Car, company.Near(0, 0), stops, nil) {
		for _, at := range []clock.Time{a.Earliest, a.Expected, a.Latest} {
			_, err := clock.Parse([]byte(at.String()))
			require.NoError(t, err)
		}
	}
}

package app_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/internal/clock"
	"reparto/internal/testkit"
)

func TestRunningServerOffersWhatTheImportCommandAdds(t *testing.T) {
	t.Parallel()
	storage := testkit.Config(t)
	admin := serve(t, storage).Admin
	here := map[string]any{"lat": 37.39, "lon": -5.99}
	call[any](t, admin, http.MethodPost, "/v1/merchants", map[string]any{"name": "Óptica Río", "pickup": here})
	driver := call[fleet.Driver](t, admin, http.MethodPost, "/v1/drivers", map[string]any{"name": "Lucía", "on_shift": true})
	here["recorded_at"] = clock.System()
	call[any](t, admin.As(driver.Token), http.MethodPost, "/v1/positions", map[string]any{"positions": []any{here}})

	file := filepath.Join(t.TempDir(), "orders.csv")
	require.NoError(t, os.WriteFile(file, []byte("Quién,lat,lon\nAna,37.391,-5.991\n"), 0o600))
	command := on(storage, "import", file, "--merchant", "óptica río", "--offer", "--column", "Quién=name")
	require.Contains(t, succeeds(t, binary, append(command, "--dry-run")...), "Nothing was stored. Orders that would be created: 1")
	require.Contains(t, succeeds(t, binary, command...), "Orders created: 1")
	require.Contains(t, succeeds(t, binary, command...), "Imported before: 1")
	testkit.Eventually(t, "the order is offered", func() bool {
		orders := list[dispatch.Order](t, admin, "/v1/orders?state=offered")
		return len(orders) == 1 && orders[0].Dropoff.Name == "Ana"
	})

	require.NoError(t, os.WriteFile(file, []byte("name,address\nLuis,\n"), 0o600))
	p := launch(t, binary, command...)
	require.Error(t, p.Wait())
	require.Contains(t, p.Output(), `row 2, column "address"`)
}

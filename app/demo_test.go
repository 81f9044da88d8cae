package app_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/app/demo/town"
	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/geo/atlas"
	"reparto/internal/auth"
	"reparto/internal/client"
	"reparto/internal/db"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
	"reparto/photos"
)

func TestDemoTellsWhatTheServerRecordedAndLeavesNothingBehind(t *testing.T) {
	scratch := t.TempDir()
	p := launch(t, binary.With("TMPDIR="+scratch), "demo", "--listen", "127.0.0.1:0", "--database-url", testkit.Config(t).URL)
	t.Parallel() // only now, so that the story unfolds while other tests run
	admin := client.New(await(t, p, `URL +(\S+)\n`), await(t, p, `Admin key +(\S+)\n`))
	await(t, p, `curl -H 'Authorization: Bearer `+admin.Key+`' `+admin.URL+`/v1/drivers\n`)

	for line, event := range map[string]dispatch.EventType{
		`(\S+) is offered order (\S+), and has accepted it`:            dispatch.OrderAccepted,
		`(\S+) is offered order (\S+), and has declined it`:            dispatch.OfferDeclined,
		`(\S+) answers too late for order (\S+)\. .*409 offer_expired`: dispatch.OfferExpired,
		`(\S+) delivers order (\S+),`:                                  dispatch.OrderDelivered,
	} {
		told, err := p.Await(line)
		require.NoError(t, err)
		drivers := list[fleet.Driver](t, admin, "/v1/drivers")
		driver := drivers[slices.IndexFunc(drivers, func(d fleet.Driver) bool { return d.Name == told[1] })]
		orders := list[dispatch.Order](t, admin, "/v1/orders?reference="+told[2])
		require.Len(t, orders, 1)
		testkit.Eventually(t, "the server has recorded: "+told[0], func() bool {
			return slices.ContainsFunc(list[dispatch.Event](t, admin, company.OrderPath(orders[0].ID, "/events")),
				func(e dispatch.Event) bool { return e.Type == event && e.Driver == driver.ID })
		})
	}
	drivers := list[fleet.Driver](t, admin, "/v1/drivers")
	you := drivers[slices.IndexFunc(drivers, func(d fleet.Driver) bool { return !d.OnShift })]
	phone := admin.As(call[fleet.Driver](t, admin, http.MethodPost, "/v1/enrol", company.JSON{"code": await(t, p, `Driver +\S+/driver/#code=(\w+)`)}).Token)
	call[fleet.Driver](t, phone, http.MethodPut, "/v1/drivers/me/shift", company.JSON{"on": true})
	require.Equal(t, await(t, p, `Recipient +(\S+)`), await(t, p, `You are offered .* sees (\S+)\n`))
	require.Equal(t, you.ID, list[dispatch.Offer](t, phone, "/v1/offers")[0].Driver)
	call[auth.Session](t, admin, http.MethodPost, "/v1/sessions", company.JSON{"email": "demo@example.com", "password": await(t, p, `Console .*password=(\w+)`)})

	await(t, p, `with no pin\. The server finds it`)
	await(t, p, `picks up order .* ETA at a real pace: \w+ to \w+`)
	await(t, p, `arrives out of order.* still one [1-9][0-9.]* s newer`)

	await(t, p, `Nuria scans \d+ parcels into the van, for a round of 1\d doors`)
	await(t, p, `delivers order P-`)

	peak, err := strconv.Atoi(await(t, p, `send (\d+) photos at once`))
	require.NoError(t, err)
	await(t, p, `(?s)Photo backlog: +\d+ #.*has drained, and 0 photos failed`)
	await(t, p, `rush hour is over: 9 of its 9 orders were delivered`)
	ready := 0
	for _, order := range list[dispatch.Order](t, admin, "/v1/orders") {
		ready += len(slices.DeleteFunc(order.Photos, func(p photos.Photo) bool { return p.State != photos.Ready }))
	}
	require.GreaterOrEqual(t, ready, peak)
	require.Equal(t, http.StatusOK, statusOfOrders(t, admin))

	folders := filepath.Join(scratch, "*")
	require.NotEmpty(t, glob(t, folders))
	require.NoError(t, p.Stop())
	require.Empty(t, p.Log())
	require.Empty(t, glob(t, folders))
}

func TestDemoWorksInAMapOfOnesOwnAndItsSampleOrderIsGood(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "mine.osm")
	require.NoError(t, town.WriteFile(file, town.Small))
	// The box leaves out the centre, and is too small for the shops' usual places.
	const bbox = "-5.992,37.390,-5.984,37.397"
	p := launch(t, binary.With("TMPDIR="+t.TempDir()), "demo", "--listen", "127.0.0.1:0", "--map", file, "--bbox", bbox)
	admin := client.New(await(t, p, `URL +(\S+)\n`), await(t, p, `Admin key +(\S+)\n`))
	await(t, p, `company in mine\.osm`)

	order, err := client.Call[dispatch.Order](t.Context(), admin, http.MethodPost, "/v1/orders", json.RawMessage(await(t, p, `-d '([^']+)'\n`)))
	require.NoError(t, err)
	require.True(t, order.Pickup.Pinned() && order.Dropoff.Pinned())
	area, err := atlas.ParseArea(bbox)
	require.NoError(t, err)
	require.True(t, area.Holds(geo.Point{Lat: *order.Pickup.Lat, Lon: *order.Pickup.Lon}.Spot()))
	admin.HTTP.CloseIdleConnections()
	require.NoError(t, p.Stop())
}

func TestDemoRefusesAFileThatIsNoMap(t *testing.T) {
	t.Parallel()
	scratch, file := t.TempDir(), filepath.Join(t.TempDir(), "notes.txt")
	require.NoError(t, os.WriteFile(file, []byte("no map"), 0o600))
	require.Contains(t, fails(t, binary.With("TMPDIR="+scratch), "demo", "--listen", "127.0.0.1:0", "--map", file), "neither PBF nor XML")
	require.Empty(t, glob(t, filepath.Join(scratch, "*")))
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	return paths
}

func TestDemoLeavesARealCompanyAlone(t *testing.T) {
	t.Parallel()
	storage := testkit.Config(t)
	d := testkit.Open(t, storage)
	p := launch(t, binary.With("REPARTO_DATA="+storage.Dir, "REPARTO_DATABASE_URL="+storage.URL, "TMPDIR="+t.TempDir()), "demo", "--listen", "127.0.0.1:0")
	if d.Postgres() {
		require.ErrorContains(t, p.Wait(), "not empty")
		require.Contains(t, p.Log(), "REPARTO_DATABASE_URL")
	} else {
		await(t, p, `drivers are on shift`)
		require.NoError(t, p.Stop())
	}
	rows, err := db.Value[int](d.Reader(t.Context()), `SELECT (SELECT count(*) FROM keys) + (SELECT count(*) FROM drivers) + (SELECT count(*) FROM settings)`)
	require.NoError(t, err)
	require.Zero(t, rows)
}

func TestDemoRefusesAFolderWithoutPhotos(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "notes.txt"), []byte("no photo"), 0o600))
	require.Contains(t, fails(t, binary.With("REPARTO_PHOTOS="+dir), "demo", "--listen", "127.0.0.1:0"), "holds no JPEG, HEIC, PNG or WebP file")
	require.Contains(t, fails(t, binary, "demo", "--listen", "127.0.0.1:0", "--photos", filepath.Join(dir, "missing")), "no such file")
}

package trackers_test

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/client"
	"reparto/internal/ids"
	"reparto/internal/testkit/company"
	"reparto/web"
	"reparto/web/trackers"
)

const (
	form     = "application/x-www-form-urlencoded"
	jsonType = "application/json; charset=utf-8"
)

// phone is a driver with a tracker app. The company's clock starts at 2027-03-15T10:00:00Z, which is 1805104800.
type phone struct {
	company.Driver
	company *company.Company
	setup   trackers.TrackerSetup
}

func start(t *testing.T) phone {
	t.Parallel()
	c := company.Start(t)
	d := c.Hire()
	return phone{d, c, company.Read[trackers.TrackerSetup](c.Post(d.Path("/tracker"), nil).Is(http.StatusCreated))}
}

// request is what an app sends: more follows the secret.
type request struct{ method, path, more, contentType, body string }

func query(method, fields string) request {
	return request{method, trackers.OsmAndPath, "?" + fields, "", ""}
}

func traccar(contentType, body string) request {
	return request{http.MethodPost, trackers.OsmAndPath, "", contentType, body}
}

func ownTracks(body string) request {
	return request{http.MethodPost, trackers.OwnTracksPath, "", jsonType, body}
}

func (p phone) send(r request) company.Answer {
	return p.company.As("").Send(client.Request{Method: r.method, Path: r.path + p.setup.Secret + r.more, ContentType: r.contentType, Body: []byte(r.body)})
}

func TestEachDialectIsReadInItsOwnUnits(t *testing.T) {
	t.Parallel()
	for name, r := range map[string]request{
		"Traccar Client, old Android": query(http.MethodPost,
			"id=123456&timestamp=1805104790&lat=37.3891&lon=-5.9845&speed=19.43844&bearing=90.0&altitude=11.0&accuracy=8.0&batt=77.0&charge=true"),
		"Traccar Client 9": traccar(jsonType, `{"location":{"timestamp":"2027-03-15T09:59:50.000Z",
			"coords":{"latitude":37.3891,"longitude":-5.9845,"accuracy":8,"speed":10,"heading":90,"altitude":11},
			"is_moving":true,"odometer":1520.4,"event":"","battery":{"level":0.77,"is_charging":false},"activity":{"type":"in_vehicle"},"extras":{},
			"_":"&id=123456&lat=37.3891&lon=-5.9845&timestamp=2027-03-15T09:59:50.000Z&"},"device_id":"123456"}`),
		"Traccar Client 10": traccar(form, "id=123456&lat=37.3891&lon=-5.9845&timestamp=1805104790&accuracy=8.0&altitude=11.0&speed=19.43844&bearing=90.0&batt=77"),
		"OsmAnd":            query(http.MethodGet, "lat=37.3891&lon=-5.9845&timestamp=1805104790000&hdop=8.0&speed=10.0&bearing=90.0"),
		"OwnTracks": ownTracks(`{"_type":"location","_id":"5c1e","acc":8,"alt":11,"batt":77,"bs":1,"cog":90,"conn":"m","created_at":1805104791,
			"lat":37.3891,"lon":-5.9845,"m":2,"tid":"lu","topic":"owntracks/driver/phone","tst":1805104790,"vac":3,"vel":36}`),
		"a GET in seconds":             query(http.MethodGet, "location=37.3891,-5.9845&timestamp=1805104790&accuracy=8&hdop=1&speed=19.43844&heading=90"),
		"a time with a bare offset":    query(http.MethodPost, "lat=37.3891&lon=-5.9845&timestamp=2027-03-15T10:59:50+01:00&accuracy=8&speed=19.43844&bearing=90"),
		"a time with no zone":          traccar(form, "lat=37.3891&lon=-5.9845&timestamp=2027-03-15+09%3A59%3A50&accuracy=8&speed=19.43844&bearing=450"),
		"an address ending in a slash": {http.MethodPost, trackers.OsmAndPath, "/", form, "lat=37.3891&lon=-5.9845&timestamp=1805104790&accuracy=8&speed=19.43844&bearing=90"},
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t)
			for range 2 {
				p.send(r).Is(http.StatusOK)
			}
			assert.Equal(t, &fleet.Position{
				Point: geo.Point{Lat: 37.3891, Lon: -5.9845}, RecordedAt: p.company.Now().Add(-10 * time.Second),
				Accuracy: new(8.0), Speed: new(10.0), Heading: new(90.0),
			}, p.Record().Position)
			assert.Len(t, p.Track(), 1)
		})
	}
}

func TestUnknownReadingsStayUnknownAndNoTimeMeansNow(t *testing.T) {
	p := start(t)
	for _, r := range []request{
		traccar(jsonType, `{"location":{"coords":{"latitude":37.3891,"longitude":-5.9845,"accuracy":-1,"speed":-1,"heading":-1}}}`),
		query(http.MethodPost, "lat=37.3891&lon=-5.9845&accuracy=0.0&speed=NaN&bearing=Infinity&bad=%zz"),
	} {
		p.company.Wait(time.Second)
		p.send(r).Is(http.StatusOK)
		assert.Equal(t, &fleet.Position{Point: company.Near(0, 0), RecordedAt: p.company.Now()}, p.Record().Position)
	}
}

func TestBadLocationInATraccarBatchLosesNoOther(t *testing.T) {
	p := start(t)
	p.send(traccar(jsonType, `{"device_id":"1","location":[
		{"timestamp":"2027-03-15T09:59:40Z","coords":{"latitude":37.3891,"longitude":-5.9845}},
		{"timestamp":"2027-03-15T09:59:45Z","coords":{"latitude":91,"longitude":0}}, 7,
		{"timestamp":"2027-03-15T09:59:50Z","coords":{"latitude":"37.3892","longitude":-5.9845,"speed":{}}}]}`)).Is(http.StatusOK)
	assert.Len(t, p.Track(), 2)
	assert.Equal(t, geo.Point{Lat: 37.3892, Lon: -5.9845}, p.Record().Position.Point)
}

func TestWhatCanNeverBeValidGetsSuccessAndIsCounted(t *testing.T) {
	p := start(t)
	for i, hopeless := range []struct {
		request
		reason fleet.Reason
	}{
		{traccar("", ""), fleet.NotAPosition},
		{traccar(jsonType, `{"location":`), fleet.NotAPosition},
		{traccar(jsonType, `{"location":[]}`), fleet.NotAPosition},
		{traccar(jsonType, `{"device_id":"1"}`), fleet.NotAPosition},
		{traccar(form, "lat=1&lon=1&pad="+strings.Repeat("x", 4<<20)), fleet.NotAPosition},
		{query(http.MethodGet, "id=1&accuracy=high&distance=0"), fleet.NotAPosition},
		{query(http.MethodGet, "lat={0}&lon={1}"), fleet.InvalidCoordinates},
		{query(http.MethodPost, "lat=37"), fleet.InvalidCoordinates},
		{query(http.MethodPost, "lat=NaN&lon=0"), fleet.InvalidCoordinates},
		{query(http.MethodPost, "lat=37&lon=-5&timestamp=yesterday"), fleet.InvalidTime},
		{query(http.MethodPost, "lat=37&lon=-5&timestamp=1e300"), fleet.FutureTime},
		{query(http.MethodPost, "lat=37&lon=-5&timestamp=1805100000"), fleet.OffShift},
		{ownTracks(""), fleet.NotAPosition},
		{ownTracks(`{"_type":"waypoint","lat":37,"lon":-5,"tst":1805104790}`), fleet.NotAPosition},
		{ownTracks(`{"_type":"location","lat":null,"lon":-5,"tst":1805104790}`), fleet.InvalidCoordinates},
	} {
		answer := p.send(hopeless.request).Is(http.StatusOK)
		if hopeless.path == trackers.OwnTracksPath {
			assert.Equal(t, "[]", string(answer.Body))
		}
		dropping := p.Record().Dropping
		require.NotNil(t, dropping, i)
		assert.Equal(t, hopeless.reason, dropping.Code, i)
		assert.Equal(t, i+1, dropping.Count)
	}
	assert.Empty(t, p.Track())
}

func TestHeartbeatKeepsAWaitingDriverACandidate(t *testing.T) {
	p := start(t)
	p.MoveTo(company.Near(0, 0))
	for _, beat := range []func(at time.Time) request{
		func(at time.Time) request { return traccar(form, fmt.Sprintf("id=1&timestamp=%d&batt=70", at.Unix())) },
		func(at time.Time) request {
			return traccar(jsonType, fmt.Sprintf(`{"location":{"timestamp":%q,"event":"heartbeat"}}`, at.Format(time.RFC3339)))
		},
		func(at time.Time) request {
			return ownTracks(fmt.Sprintf(`{"_type":"location","t":"p","lat":37.3891,"lon":-5.9845,"tst":1805104800,"created_at":%d}`, at.Unix()))
		},
	} {
		p.company.Wait(3 * time.Minute)
		require.Empty(t, p.company.Nearby(company.Near(0, 0)))
		p.send(beat(p.company.Now().UTC())).Is(http.StatusOK)
		assert.Equal(t, []ids.Driver{p.ID}, p.company.Nearby(company.Near(0, 0)))
	}
	assert.Len(t, p.Track(), 1)
	assert.Nil(t, p.Record().Dropping)
}

func TestPassingFaultAsksForAResendAndLogsNoSecret(t *testing.T) {
	p := start(t)
	p.send(ownTracks("")).Is(http.StatusOK)
	var log bytes.Buffer
	services := p.company.Server.Services
	services.Log = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	p.company.Restart() // which leaves those services without their database

	const fix = "lat=37&lon=-5"
	for _, body := range []io.Reader{strings.NewReader(fix), io.MultiReader(strings.NewReader(fix), iotest.ErrReader(io.ErrUnexpectedEOF))} {
		answer := httptest.NewRecorder()
		web.New(services).Handler.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, trackers.OsmAndPath+p.setup.Secret, body))
		assert.Equal(t, http.StatusServiceUnavailable, answer.Code)
		assert.NotEmpty(t, answer.Header().Get("Retry-After"))
	}
	assert.Contains(t, log.String(), trackers.OsmAndPath)
	assert.NotContains(t, log.String(), p.setup.Secret)
}

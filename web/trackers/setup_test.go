package trackers_test

import (
	"encoding/base64"
	"encoding/json"
	"image/png"
	"net/http"
	"net/url"
	"strings"
	"testing"

	qr "github.com/piglig/go-qr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/internal/db"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
	"reparto/web/trackers"
)

func TestLinksLeadEachAppToAnAddressThatWorks(t *testing.T) {
	p := start(t)
	send := func(method, address, body string) {
		path, ours := strings.CutPrefix(address, p.company.Server.PublicURL)
		require.True(t, ours, address)
		p.company.As("").Do(method, path, []byte(body)).Is(http.StatusOK)
	}

	address, query, _ := strings.Cut(p.setup.Traccar.Link, "?")
	assert.Equal(t, p.setup.Traccar.URL, address)
	assert.Subset(t, strings.Split(query, "&"), []string{"distance=0", "interval=10", "heartbeat=60", "stop_detection=false"}, "it reports while standing")
	send(http.MethodPost, address, "lat=37&lon=-5&timestamp=1805104791")

	filled := strings.NewReplacer("{0}", "37", "{1}", "-5", "{2}", "1805104792000", "{3}", "4", "{5}", "3", "{6}", "2")
	send(http.MethodGet, filled.Replace(p.setup.OsmAnd.URL), "")

	link, err := url.Parse(p.setup.OwnTracks.Link)
	require.NoError(t, err)
	assert.Equal(t, "owntracks /config", link.Scheme+" "+link.Path)
	var configuration struct {
		Type string `json:"_type"`
		Mode int
		URL  string
	}
	require.NoError(t, json.NewDecoder(base64.NewDecoder(base64.StdEncoding, strings.NewReader(link.Query().Get("inline")))).Decode(&configuration))
	assert.Equal(t, []any{"configuration", 3, p.setup.OwnTracks.URL}, []any{configuration.Type, configuration.Mode, configuration.URL})
	send(http.MethodPost, configuration.URL, `{"_type":"location","lat":37,"lon":-5,"tst":1805104793}`)

	assert.Len(t, p.Track(), 3)
}

func TestQRCodesHoldTheLinks(t *testing.T) {
	p := start(t)
	for _, app := range []trackers.AppSetup{p.setup.Traccar, p.setup.OsmAnd, p.setup.OwnTracks} {
		data, isPNG := strings.CutPrefix(app.QR, "data:image/png;base64,")
		require.True(t, isPNG)
		image, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
		require.NoError(t, err)
		text, err := qr.Decode(image)
		require.NoError(t, err)
		assert.Equal(t, app.Link, text)
	}
}

func TestSecretsLastUntilDevicesAreRevoked(t *testing.T) {
	first := start(t)
	second := first
	second.setup = company.Read[trackers.TrackerSetup](first.Post("/v1/drivers/me/tracker", nil))
	first.company.Restart()
	for _, p := range []phone{first, second} {
		p.send(ownTracks("")).Is(http.StatusOK)
	}
	first.company.Do(http.MethodDelete, first.Path("/devices"), nil).OK()
	for _, p := range []phone{first, second} {
		p.send(ownTracks("")).Refused(http.StatusUnauthorized, "unauthenticated")
	}
}

func TestSecretReportsOnlyForItsOwnDriver(t *testing.T) {
	p := start(t)
	other, fix := p.company.Hire(), company.Fix(company.Near(0, 0), p.company.Now())
	receipt := p.company.As(p.setup.Secret).Report(fix, company.Fix(company.Near(0, 0), p.company.Now(), company.JSON{"driver_id": other.ID}))
	assert.Equal(t, 1, receipt.Accepted)
	p.send(traccar(form, "lat=37&lon=-5&timestamp=1805104790&id="+string(other.ID))).Is(http.StatusOK)
	assert.Len(t, p.Track(), 2)
	assert.Empty(t, other.Track())
}

func TestReplayReplacesTheSecretAndNoneIsStored(t *testing.T) {
	lost := start(t)
	c, kept := lost.company, lost
	lost.setup = company.Read[trackers.TrackerSetup](c.Once("k").Post(lost.Path("/tracker"), nil))
	kept.setup = company.Read[trackers.TrackerSetup](c.Once("k").Post(lost.Path("/tracker"), nil).Is(http.StatusCreated))
	lost.send(ownTracks("")).Is(http.StatusUnauthorized)
	kept.send(ownTracks("")).Is(http.StatusOK)
	assert.Contains(t, kept.setup.Traccar.Link, kept.setup.Secret)

	stored, err := db.Value[string](testkit.Open(t, c.Config).Reader(t.Context()), `SELECT answer FROM answers`)
	require.NoError(t, err)
	assert.Contains(t, stored, kept.ID)
	assert.NotContains(t, stored, "rk_")
}

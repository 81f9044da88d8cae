package trackers

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	qr "github.com/piglig/go-qr"

	"reparto/dispatch/fleet"
	"reparto/internal/ids"
)

// TrackerSetup is a tracker's secret, and how to give it to each app.
type TrackerSetup struct {
	fleet.Tracker
	Traccar   AppSetup `json:"traccar" doc:"Scan the code from Traccar Client's settings"`
	OsmAnd    AppSetup `json:"osmand" doc:"Paste the URL as the web address of online tracking"`
	OwnTracks AppSetup `json:"owntracks" doc:"Open the link on the phone"`
}

// AppSetup sets one app up.
type AppSetup struct {
	URL  string `json:"url" doc:"What to type as the server's address"`
	Link string `json:"link" doc:"The address with the app's settings; for OsmAnd, which takes none, the URL"`
	QR   string `json:"qr" doc:"The link as a QR code: a PNG in a data: URL"`
}

// Setup makes the links for a server at publicURL.
func Setup(publicURL string, t fleet.Tracker) (TrackerSetup, error) {
	base := strings.TrimRight(publicURL, "/")
	osmAnd, ownTracks := base+OsmAndPath+t.Secret, base+OwnTracksPath+t.Secret
	template := osmAnd + "?lat={0}&lon={1}&timestamp={2}&hdop={3}&speed={5}&bearing={6}"
	configuration, err := ownTracksLink(ownTracks, t.Driver)
	if err != nil {
		return TrackerSetup{}, err
	}
	s := TrackerSetup{
		Tracker:   t,
		Traccar:   AppSetup{URL: osmAnd, Link: traccarLink(osmAnd, t.Driver)},
		OsmAnd:    AppSetup{URL: template, Link: template},
		OwnTracks: AppSetup{URL: ownTracks, Link: configuration},
	}
	for _, app := range []*AppSetup{&s.Traccar, &s.OsmAnd, &s.OwnTracks} {
		if app.QR, err = QRCode(app.Link); err != nil {
			return TrackerSetup{}, fmt.Errorf("draw a QR code: %w", err)
		}
	}
	return s, nil
}

// traccarLink keeps the app reporting while its driver waits. Left alone, it is silent until the phone moves 75 m.
func traccarLink(address string, driver ids.Driver) string {
	return address + "?" + url.Values{
		"id":               {string(driver)},
		"accuracy":         {"high"},
		"distance":         {"0"}, // with any other, the app ignores the interval
		"interval":         {"10"},
		"fastest_interval": {"5"},
		"heartbeat":        {"60"},
		"stop_detection":   {"false"},
		"buffer":           {"true"},
	}.Encode()
}

func ownTracksLink(address string, driver ids.Driver) (string, error) {
	const overHTTP, moveMode = 3, 2
	configuration, err := json.Marshal(map[string]any{
		"_type": "configuration", "mode": overHTTP, "url": address, "auth": false,
		"username": "driver", "deviceId": driver,
		"monitoring": moveMode, "locatorInterval": 30, "locatorDisplacement": 50,
	})
	return "owntracks:///config?inline=" + url.QueryEscape(base64.StdEncoding.EncodeToString(configuration)), err
}

// QRCode draws text as a PNG in a data: URL.
func QRCode(text string) (string, error) {
	const pixelsPerModule, quietModules = 6, 4
	code, err := qr.EncodeText(text, qr.Medium)
	if err != nil {
		return "", err
	}
	png, err := code.ToPNGBytes(qr.NewQrCodeImgConfig(pixelsPerModule, quietModules))
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(png), err
}

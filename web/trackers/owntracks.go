package trackers

import (
	"encoding/json"
	"net/http"
)

// decodeOwnTracks reads a location. The app posts its other types of message to the same address.
func decodeOwnTracks(_ *http.Request, body []byte) []message {
	var m struct {
		Type      value `json:"_type"`
		Lat       value `json:"lat"`
		Lon       value `json:"lon"`
		Time      value `json:"tst"`
		Accuracy  value `json:"acc"`
		Speed     value `json:"vel"`
		Heading   value `json:"cog"`
		Trigger   value `json:"t"`
		CreatedAt value `json:"created_at"`
	}
	if json.Unmarshal(body, &m) != nil || m.Type != "location" {
		return nil
	}
	messages := []message{{
		kind: position, lat: m.Lat, lon: m.Lon, time: m.Time,
		accuracy: m.Accuracy, speed: m.Speed, speedUnit: kilometreAnHour, heading: m.Heading,
	}}
	if m.Trigger == "p" && m.CreatedAt != "" { // a ping, which may repeat an older fix
		messages = append(messages, message{kind: heartbeat, time: m.CreatedAt})
	}
	return messages
}

package trackers

import (
	"encoding/json"

	"github.com/go-faster/jx"
)

// maxLocations is more than a body can hold of the app's own, which take some 300 bytes each.
const maxLocations = 20_000

// decodeTraccarJSON reads Traccar Client 9, whose location is one object or an array of them.
func decodeTraccarJSON(body []byte) (messages []message) {
	var request struct {
		Location json.RawMessage `json:"location"`
	}
	if json.Unmarshal(body, &request) != nil {
		return nil
	}
	d := jx.DecodeBytes(request.Location)
	if d.Next() != jx.Array {
		return []message{traccarLocation(request.Location)}
	}
	err := d.Arr(func(d *jx.Decoder) error {
		location, err := d.Raw()
		if len(messages) < maxLocations {
			messages = append(messages, traccarLocation(location))
		} else {
			messages = append(messages[:maxLocations], message{kind: unreadable}) // stands for all the rest
		}
		return err
	})
	if err != nil {
		return nil
	}
	return messages
}

func traccarLocation(text []byte) message {
	var location struct {
		Timestamp value `json:"timestamp"`
		Event     value `json:"event"`
		Coords    struct {
			Latitude  value `json:"latitude"`
			Longitude value `json:"longitude"`
			Accuracy  value `json:"accuracy"`
			Speed     value `json:"speed"`
			Heading   value `json:"heading"`
		} `json:"coords"`
	}
	if json.Unmarshal(text, &location) != nil {
		return message{kind: unreadable}
	}
	c := location.Coords
	m := message{
		lat: c.Latitude, lon: c.Longitude, time: location.Timestamp,
		accuracy: c.Accuracy, speed: c.Speed, speedUnit: metreASecond, heading: c.Heading,
	}
	switch {
	case m.lat != "" || m.lon != "":
		m.kind = position
	case m.time != "" || location.Event == "heartbeat":
		m.kind = heartbeat
	}
	return m
}

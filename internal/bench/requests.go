package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"

	"reparto/dispatch/fleet"
	"reparto/geo"
	"reparto/internal/page"
)

const nearbyPath = "/v1/drivers/nearby"

// repartoSession makes the API's requests in buffers that it reuses.
type repartoSession struct {
	*wire
	server       *reparto
	target, body []byte
}

// call tries again after a 503, as the API asks. The wait counts as latency.
func (s *repartoSession) call(ctx context.Context, method string, target []byte, key string, body []byte) ([]byte, error) {
	for began := time.Now(); ; {
		status, answer, err := s.send(method, target, key, body)
		if err != nil || status == http.StatusOK {
			return answer, err
		}
		if status != http.StatusServiceUnavailable || time.Since(began) > patience {
			return nil, fmt.Errorf("%s %s: %d %s", method, string(target), status, answer)
		}
		s.server.turnedAway.Add(1)
		if err := sleep(ctx, time.Second); err != nil {
			return nil, err
		}
	}
}

func (s *repartoSession) store(ctx context.Context, fixes []fix) error {
	s.body = appendFixes(s.body[:0], fixes, s.server.ids)
	answer, err := s.call(ctx, http.MethodPost, []byte("/v1/positions"), s.server.gatewayKey, s.body)
	if err != nil {
		return err
	}
	return checkReceipt(answer, len(fixes))
}

func checkReceipt(answer []byte, sent int) error {
	var receipt fleet.Receipt
	if err := json.Unmarshal(answer, &receipt); err != nil {
		return err
	}
	if err := allAccepted(receipt.Accepted, sent); err != nil {
		return fmt.Errorf("%w: %.300s", err, answer)
	}
	return nil
}

func (s *repartoSession) nearest(ctx context.Context, p geo.Point, found *[]string) error {
	t := appendDecimal(append(s.target[:0], nearbyPath+"?lat="...), p.Lat, 7)
	t = appendDecimal(append(t, "&lon="...), p.Lon, 7)
	t = strconv.AppendInt(append(t, "&radius_m="...), searchRadius, 10)
	s.target = strconv.AppendInt(append(t, "&limit="...), searchLimit, 10)
	answer, err := s.call(ctx, http.MethodGet, s.target, s.server.Admin.Key, nil)
	if err != nil || found == nil {
		return err
	}
	var neighbours page.Of[fleet.Neighbour]
	err = json.Unmarshal(answer, &neighbours)
	for _, n := range neighbours.Items {
		*found = append(*found, string(n.Driver))
	}
	return err
}

func (s *repartoSession) withdraw(ctx context.Context, driver int) error {
	_, err := s.call(ctx, http.MethodPut, []byte("/v1/drivers/"+s.server.ids[driver]+"/shift"), s.server.Admin.Key, []byte(`{"on":false}`))
	return err
}

// appendFixes writes the body of POST /v1/positions. A phone gives no ids.
func appendFixes(b []byte, fixes []fix, ids []string) []byte {
	b = append(b, `{"positions":[`...)
	for i := range fixes {
		f := &fixes[i]
		if i > 0 {
			b = append(b, ',')
		}
		b = append(b, '{')
		if ids != nil {
			b = append(append(append(b, `"driver_id":"`...), ids[f.driver]...), `",`...)
		}
		b = appendDecimal(append(b, `"lat":`...), f.Lat, 7)
		b = appendDecimal(append(b, `,"lon":`...), f.Lon, 7)
		b = f.at.UTC().AppendFormat(append(b, `,"recorded_at":"`...), time.RFC3339Nano)
		b = strconv.AppendInt(append(b, `","seq":`...), int64(f.seq), 10)
		b = appendDecimal(append(b, `,"accuracy_m":`...), f.accuracy, 1)
		b = appendDecimal(append(b, `,"speed_mps":`...), f.speed, 1)
		b = appendDecimal(append(b, `,"heading":`...), f.heading, 1)
		b = append(b, '}')
	}
	return append(b, "]}"...)
}

// appendDecimal writes x to so many places, by way of integers, which format faster.
func appendDecimal(b []byte, x float64, places int) []byte {
	if x < 0 {
		b, x = append(b, '-'), -x
	}
	unit := int64(math.Pow10(places))
	n := int64(math.Round(x * float64(unit)))
	b = strconv.AppendInt(b, n/unit, 10)
	point := len(b)
	b = strconv.AppendInt(b, unit+n%unit, 10) // the leading 1 keeps the zeros after it
	b[point] = '.'
	return b
}

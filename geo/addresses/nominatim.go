package addresses

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"reparto/geo"
	"reparto/geo/places"
	"reparto/internal/fault"
	"reparto/internal/place"
	"reparto/internal/settings"
)

const (
	geocoderPatience = 5 * time.Second
	maxAnswer        = 1 << 20
	// Two answers within this many metres are one house, mapped twice.
	sameHouse = 100
)

var errGeocoder = fault.New(fault.KindUnavailable, "the outside geocoder did not answer; try again, or ask with local=true")

// nominatim asks a server with Nominatim's search API, one question at a time, and each only once.
type nominatim struct {
	url      string
	settings *settings.Store
	turn     *semaphore.Weighted
	answers  *lru.Cache[string, []Candidate]
}

func newNominatim(base string, s *settings.Store) *nominatim {
	if base == "" {
		return nil
	}
	answers, _ := lru.New[string, []Candidate](10_000) // fails only for a size below 1
	return &nominatim{base, s, semaphore.NewWeighted(1), answers}
}

func (n *nominatim) search(ctx context.Context, text string) ([]Candidate, error) {
	target, err := url.Parse(n.url)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(target.Path, "/search") {
		target = target.JoinPath("search")
	}
	query := target.Query() // may hold the provider's key
	for name, value := range map[string]string{"q": text, "format": "json", "addressdetails": "1", "limit": "5", "countrycodes": strings.ToLower(n.settings.Get().Country)} {
		query.Set(name, value)
	}
	target.RawQuery = query.Encode()
	found, known := n.answers.Get(target.RawQuery)
	if !known {
		answers, err := n.ask(ctx, target.String())
		if failure, hasURL := errors.AsType[*url.Error](err); hasURL {
			err = failure.Err // the URL has the key and the address in it
		}
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errGeocoder, err)
		}
		found = candidates(text, answers)
		n.answers.Add(target.RawQuery, found)
	}
	return slices.Clone(found), nil
}

type answer struct {
	Lat     float64 `json:"lat,string"`
	Lon     float64 `json:"lon,string"`
	Label   string  `json:"display_name"`
	Address struct {
		Number string `json:"house_number"`
		Street string `json:"road"`
	} `json:"address"`
}

func (n *nominatim) ask(ctx context.Context, target string) (answers []answer, err error) {
	ctx, cancel := context.WithTimeout(ctx, geocoderPatience)
	defer cancel()
	if err := n.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer n.turn.Release(1)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "Reparto")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body := json.NewDecoder(io.LimitReader(response.Body, maxAnswer))
	switch response.StatusCode {
	case http.StatusOK:
		err = body.Decode(&answers)
		return answers, err
	case http.StatusBadRequest, http.StatusNotFound:
		// Some providers say so of an address that they cannot read or find. It must not hold up the others.
		var refusal struct{ Error any }
		if body.Decode(&refusal) == nil && refusal.Error != nil {
			return nil, nil
		}
	}
	return nil, errors.New(response.Status)
}

// candidates is sure of the first answer if it is the house that was asked for, and no other house is elsewhere.
func candidates(text string, answers []answer) (found []Candidate) {
	for _, a := range answers {
		match := places.Match{Point: geo.Point{Lat: a.Lat, Lon: a.Lon}, Label: strings.ReplaceAll(a.Label, "\x00", ""), Precision: places.Area}
		switch {
		case !match.Valid():
			continue
		case a.Address.Number != "":
			match.Precision, match.Sure = places.House, len(found) == 0 && places.NamesHouse(text, a.Address.Street, a.Address.Number)
			if len(found) > 0 && geo.Distance(found[0].Point, match.Point) > sameHouse {
				found[0].Sure = false
			}
		case a.Address.Street != "":
			match.Precision = places.Street
		}
		found = append(found, Candidate{match, place.ByGeocoder})
	}
	return found
}

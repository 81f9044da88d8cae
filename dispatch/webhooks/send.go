package webhooks

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/ids"
	"reparto/internal/outbound"
)

const (
	secretPrefix = "whsec_"
	atOnce       = 32
	readAhead    = 250
	// Outcomes are stored, and new deliveries read, at most this often, so that many share a transaction.
	beat        = 50 * time.Millisecond
	longestWait = 10 * time.Minute
	// After so many failures in a row an endpoint is taken to be down, and gets one try at a time.
	downAfter    = 20
	longestPause = 10 * time.Second
)

// Run keeps a sender going for each webhook, until ctx ends.
func (h *Hooks) Run(ctx context.Context) {
	var senders sync.WaitGroup
	defer senders.Wait()
	for running := map[*endpoint]context.CancelFunc{}; ctx.Err() == nil; {
		wanted := *h.endpoints.Load()
		for e, stop := range running {
			if !slices.Contains(wanted, e) {
				stop()
				delete(running, e)
			}
		}
		for _, e := range wanted {
			if running[e] == nil {
				own, stop := context.WithCancel(ctx)
				s := &sender{Hooks: h, endpoint: e, inHand: map[string]bool{}, busy: map[ids.Order]bool{}, answers: make(chan *Delivery, atOnce)}
				running[e] = stop
				senders.Go(func() { s.run(own) })
			}
		}
		select {
		case <-h.changed:
		case <-ctx.Done():
		}
	}
}

// sender works through one endpoint's deliveries. Nothing is marked before it is sent, so a crash can only repeat one.
type sender struct {
	*Hooks
	*endpoint
	waiting, answered []*Delivery
	inHand            map[string]bool    // waiting, under way or answered
	busy              map[ids.Order]bool // with a request under way, so that an order's events set out in order
	answers           chan *Delivery
	failures          int // in a row
	resume            time.Time
}

func (s *sender) run(ctx context.Context) {
	defer func() { _ = s.store(context.WithoutCancel(ctx)) }() // if this fails they are sent again
	next := time.NewTimer(0)
	defer next.Stop()
	for idle, troubled := false, false; ; {
		s.launch(ctx)
		news := s.news
		if !idle {
			news = nil
		}
		select {
		case <-ctx.Done():
			return
		case d := <-s.answers:
			s.note(d)
			continue
		case <-news:
		case <-next.C:
		}
		err := errors.Join(s.store(ctx), s.read(ctx))
		if err != nil && !troubled && ctx.Err() == nil {
			s.log.Warn("a webhook's deliveries are waiting for the database", "webhook", s.ID, "error", err)
		}
		troubled, idle = err != nil, len(s.inHand) == 0
		if next.Reset(beat); idle || troubled || s.failures >= downAfter {
			next.Reset(10 * beat)
		}
	}
}

func (s *sender) read(ctx context.Context) error {
	order, count := `due_at, id`, readAhead
	if s.failures >= downAfter {
		// The endpoint may only be refusing certain events, so it is tried with the one that came due last.
		for _, d := range s.waiting {
			delete(s.inHand, d.id)
		}
		s.waiting, order, count = nil, `due_at DESC, id DESC`, 1
	}
	if len(s.waiting) > readAhead/2 || time.Now().Before(s.resume) {
		return nil
	}
	due, err := db.All(s.db.Reader(ctx), (*Delivery).fields, `SELECT `+deliveryColumns+` FROM deliveries
		WHERE webhook_id = $1 AND state = 'pending' AND due_at <= $2 ORDER BY `+order+` LIMIT $3`, s.ID, s.clock(), count+len(s.inHand))
	for i := range due {
		if d := &due[i]; !s.inHand[d.id] {
			s.inHand[d.id], s.waiting = true, append(s.waiting, d)
		}
	}
	return err
}

func (s *sender) launch(ctx context.Context) {
	room := atOnce
	if s.failures >= downAfter {
		room = 1
	}
	if len(s.busy) >= room || time.Now().Before(s.resume) {
		return
	}
	s.waiting = slices.DeleteFunc(s.waiting, func(d *Delivery) bool {
		if len(s.busy) >= room || s.busy[d.Order] {
			return false
		}
		s.busy[d.Order] = true
		go func() {
			if d.Outcome = s.post(ctx, d); ctx.Err() == nil {
				s.answers <- d
			}
		}()
		return true
	})
}

// post returns the status, or why there was none. Neither the answer's body nor the address that was dialled is kept.
func (s *sender) post(ctx context.Context, d *Delivery) string {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL, bytes.NewReader(d.Body))
	if err != nil {
		return "bad URL"
	}
	key, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(s.Secret, secretPrefix))
	now, mac := strconv.FormatInt(time.Now().Unix(), 10), hmac.New(sha256.New, key)
	mac.Write([]byte(d.Event + "." + now + "." + string(d.Body)))
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "User-Agent": {"Reparto"},
		"Webhook-Id": {d.Event}, "Webhook-Timestamp": {now}, "Webhook-Signature": {"v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
	}
	client := s.public
	if s.settings.Get().WebhooksPrivate {
		client = s.private
	}
	response, err := client.Do(request)
	if err == nil {
		defer response.Body.Close()
		_, _ = io.CopyN(io.Discard, response.Body, 16<<10) // so that the connection can be used again
		return strconv.Itoa(response.StatusCode)
	}
	switch failure, _ := errors.AsType[*url.Error](err); {
	case errors.Is(err, outbound.ErrRefused):
		return "private address"
	case failure.Timeout():
		return "timeout"
	case outbound.BadCertificate(err):
		return "bad certificate"
	default:
		return "no connection"
	}
}

func (s *sender) note(d *Delivery) {
	delete(s.busy, d.Order)
	d.Attempts, d.TriedAt, s.answered = d.Attempts+1, s.clock(), append(s.answered, d)
	if strings.HasPrefix(d.Outcome, "2") {
		d.State, s.failures, s.resume = "delivered", 0, time.Time{}
		return
	}
	if d.DueAt = d.TriedAt.Add(min(time.Second<<min(d.Attempts-1, 10), longestWait)); d.TriedAt >= d.expiresAt {
		d.State = "failed"
	}
	if s.failures++; s.failures >= downAfter && len(s.busy) == 0 {
		s.resume = time.Now().Add(min(time.Duration(s.failures-downAfter+1)*beat, longestPause))
	}
}

func (s *sender) store(ctx context.Context) error {
	if len(s.answered) == 0 {
		return nil
	}
	type result struct {
		state, outcome string
		attempts       int
	}
	var expiry clock.Time // a delivery with a later one has been replayed meanwhile
	alike := map[result][]string{}
	latest := map[result]*Delivery{}
	for _, d := range s.answered {
		r := result{d.State, d.Outcome, d.Attempts}
		alike[r], latest[r], expiry = append(alike[r], d.id), d, max(expiry, d.expiresAt)
	}
	s.replaying.RLock()
	defer s.replaying.RUnlock()
	err := s.db.Write(ctx, func(tx *db.Tx) error {
		for r, group := range alike {
			args := db.Args{r.state, r.outcome, r.attempts, latest[r].TriedAt, latest[r].DueAt, expiry}
			where := db.In(tx, "id", &args, group)
			if err := tx.Exec(`UPDATE deliveries SET state = $1, outcome = $2, attempts = $3, tried_at = $4, due_at = $5 WHERE expires_at <= $6 AND `+where, args...); err != nil {
				return err
			}
		}
		if s.failures < downAfter {
			return nil
		}
		// One try stands for all while the endpoint is down.
		return tx.Exec(`UPDATE deliveries SET state = 'failed' WHERE id IN
			(SELECT id FROM deliveries WHERE webhook_id = $1 AND state = 'pending' AND due_at < $2 AND expires_at < $3 LIMIT 5000)`, s.ID, s.clock().Add(longestWait-triedFor), s.clock())
	})
	if err == nil {
		for _, d := range s.answered {
			delete(s.inHand, d.id)
		}
		s.answered = s.answered[:0]
	}
	return err
}

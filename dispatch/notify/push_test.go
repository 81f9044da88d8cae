package notify_test

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/dispatch/notify"
	"reparto/internal/db"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
)

type JSON = company.JSON

const authSecret = "sixteen bytes..."

// decrypt is a browser's side of RFC 8291.
func decrypt(t *testing.T, phone *ecdh.PrivateKey, body []byte) string {
	salt, server, sealed := body[:16], body[21:86], body[86:]
	must := func(value []byte, err error) []byte {
		require.NoError(t, err)
		return value
	}
	serverKey, err := ecdh.P256().NewPublicKey(server)
	require.NoError(t, err)
	secret := must(hkdf.Key(sha256.New, must(phone.ECDH(serverKey)), []byte(authSecret), "WebPush: info\x00"+string(slices.Concat(phone.PublicKey().Bytes(), server)), 32))
	block, err := aes.NewCipher(must(hkdf.Key(sha256.New, secret, salt, "Content-Encoding: aes128gcm\x00", 16)))
	require.NoError(t, err)
	gcm, err := cipher.NewGCM(block)
	require.NoError(t, err)
	return strings.TrimRight(string(must(gcm.Open(nil, must(hkdf.Key(sha256.New, secret, salt, "Content-Encoding: nonce\x00", 12)), sealed, nil))), "\x00\x02")
}

func TestOfferAndAssignmentReachTheSubscribedPhoneAlone(t *testing.T) {
	type push struct {
		*http.Request
		body []byte
	}
	pushes := make(chan push, 10)
	service := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/gone" {
			w.WriteHeader(http.StatusGone)
			return
		}
		body, _ := io.ReadAll(r.Body)
		pushes <- push{r, body}
	}))
	defer service.Close()
	c := company.Start(t)
	phone, err := ecdh.P256().GenerateKey(rand.Reader)
	require.NoError(t, err)
	subscribe := func(d company.Driver, endpoint string) company.Answer {
		keys := JSON{"p256dh": base64.RawURLEncoding.EncodeToString(phone.PublicKey().Bytes()), "auth": base64.RawURLEncoding.EncodeToString([]byte(authSecret))}
		return d.Put("/v1/drivers/me/push", JSON{"endpoint": endpoint, "keys": keys})
	}
	ana, lost, left, gone := c.Hire(), c.Hire(), c.Hire(), c.Hire()
	subscribe(ana, "http://push.example/ana").Blames("endpoint")
	for name, d := range map[string]company.Driver{"/ana": ana, "/lost": lost, "/left": left, "/gone": gone} {
		subscribe(d, service.URL+name).OK()
	}
	key := company.Read[notify.PushKey](ana.Get("/v1/push"))
	c.Do(http.MethodDelete, lost.Path("/devices"), nil).OK()
	left.Do(http.MethodDelete, "/v1/drivers/me/push", nil).OK()
	c.PushClient = service.Client()
	c.Restart()

	for _, d := range []company.Driver{lost, left, gone} {
		c.OfferTo(d, c.ManualOrder())
	}
	testkit.Eventually(t, "the subscription that has gone is forgotten", func() bool {
		n, err := db.Value[int](c.Server.DB.Reader(t.Context()), `SELECT count(*) FROM push_subscriptions WHERE driver_id = $1`, gone.ID)
		return err == nil && n == 0
	})
	offer := c.OfferTo(ana, c.ManualOrder())
	got := <-pushes
	assert.Equal(t, []string{"/ana", "30", "high"}, []string{got.URL.Path, got.Header.Get("TTL"), got.Header.Get("Urgency")})
	assert.Contains(t, got.Header.Get("Authorization"), "k="+key.Public)
	assert.JSONEq(t, `{"type": "offer", "ttl_s": 30}`, decrypt(t, phone, got.body))

	ana.Answer(offer, "accept").OK()
	c.OrderFor(ana)
	assert.JSONEq(t, `{"type": "assigned", "ttl_s": 3600}`, decrypt(t, phone, (<-pushes).body))
	assert.Empty(t, pushes)
}

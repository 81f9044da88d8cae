package app_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"net/url"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/dispatch/fleet"
	"reparto/internal/auth"
	"reparto/internal/client"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/testkit"
	"reparto/internal/testkit/company"
)

func TestSecondServerOnADatabaseIsRefused(t *testing.T) {
	t.Parallel()
	storage := testkit.Config(t)
	first := serve(t, storage, "--log-format", "json")
	require.Contains(t, fails(t, binary, on(storage, "serve", "--listen", "127.0.0.1:0")...), "another `reparto serve` is using this database")
	call[dispatch.Order](t, first.Admin, http.MethodPost, "/v1/orders", company.OrderBody())
}

func TestDatabaseOfANewerFormatIsRefused(t *testing.T) {
	t.Parallel()
	storage := testkit.Config(t)
	require.NoError(t, testkit.Open(t, storage).Write(t.Context(), func(tx *db.Tx) error { return tx.Exec(`UPDATE identity SET format = format + 1`) }))
	require.Contains(t, fails(t, binary, on(storage, "serve", "--listen", "127.0.0.1:0")...), "run the newer release")
	require.Contains(t, fails(t, binary, on(storage, "key", "create", "--role", "admin", "--name", "Ana")...), "run the newer release")
}

// heldBack is a body that does something just before its first byte is sent.
type heldBack struct {
	io.Reader
	first func()
}

func (h *heldBack) Read(p []byte) (int, error) {
	if first := h.first; first != nil {
		h.first = nil
		first()
	}
	return h.Reader.Read(p)
}

func TestSIGTERMFinishesARequestUnderWay(t *testing.T) {
	t.Parallel()
	server := serve(t, testkit.Config(t))
	order, err := json.Marshal(company.OrderBody(company.JSON{"reference": "under way"}))
	require.NoError(t, err)

	// The server says "100 Continue" once its handler starts to read the body.
	reading, closing := make(chan struct{}), make(chan struct{})
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{Got100Continue: func() { close(reading) }})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, server.URL+"/v1/orders", &heldBack{bytes.NewReader(order), func() { <-closing }})
	require.NoError(t, err)
	request.ContentLength = int64(len(order))
	request.Header = http.Header{"Authorization": {"Bearer " + server.Admin.Key}, "Content-Type": {"application/json"}, "Expect": {"100-continue"}}
	answer := make(chan string, 1)
	go func() {
		response, err := (&http.Transport{ExpectContinueTimeout: time.Minute}).RoundTrip(request)
		if err != nil {
			answer <- err.Error()
			return
		}
		defer response.Body.Close()
		answer <- response.Status
	}()

	select {
	case <-reading:
	case early := <-answer:
		require.Fail(t, "the request ended before its body was sent", early)
	}
	require.NoError(t, server.Signal(syscall.SIGTERM))
	testkit.Eventually(t, "the server stops listening", func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(server.URL, "http://"))
		return err != nil || conn.Close() != nil
	})
	close(closing)
	require.Equal(t, "201 Created", <-answer)
	require.NoError(t, server.Wait())

	require.NoError(t, server.Restart(t.Context()))
	require.Len(t, list[dispatch.Order](t, server.Admin, "/v1/orders?reference=under+way"), 1)
}

func TestDebugLogHoldsNoSecret(t *testing.T) {
	t.Parallel()
	storage := testkit.Config(t)
	server := serve(t, storage, "--log-level", "debug")
	admin := server.Admin
	key := call[auth.Key](t, admin, http.MethodPost, "/v1/keys", auth.NewKey{Role: auth.Gateway, Name: "tracker"})
	driver := call[fleet.Driver](t, admin, http.MethodPost, "/v1/drivers", fleet.NewDriver{Name: "Lucía", OnShift: true})
	enrolment := call[fleet.Enrolment](t, admin, http.MethodPost, "/v1/drivers/"+string(driver.ID)+"/enrolment", nil)
	phone := call[fleet.Driver](t, admin.As(""), http.MethodPost, "/v1/enrol", company.JSON{"code": enrolment.Code})
	call[fleet.Receipt](t, admin.As(phone.Token), http.MethodPost, "/v1/positions", company.JSON{"positions": []any{company.Fix(company.Near(0, 0), clock.System())}})

	// A secret is likeliest to be logged when it turns up in the wrong place.
	secrets := []string{admin.Key, key.Secret, driver.Token, enrolment.Code, phone.Token}
	for _, secret := range secrets {
		for _, path := range []string{"/" + secret, "/v1/orders/" + secret, "/v1/orders?limit=" + secret, "/v1/enrol"} {
			for _, c := range []client.Client{admin, admin.As(secret + "x")} {
				for _, method := range []string{http.MethodGet, http.MethodPost} {
					_, err := c.Send(t.Context(), client.Request{Method: method, Path: path, Body: company.JSON{"code": secret}})
					require.NoError(t, err)
				}
			}
		}
	}
	require.NoError(t, server.Stop())

	address, err := url.Parse(storage.URL)
	require.NoError(t, err)
	if password, ok := address.User.Password(); ok {
		secrets = append(secrets, password)
	}
	require.Contains(t, server.Log(), "route=/v1/enrol")
	for _, secret := range secrets {
		require.NotContains(t, server.Log()+server.Output(), secret)
	}
}

func TestDatabasePasswordIsNeverRepeated(t *testing.T) {
	t.Parallel()
	const password = "correct-horse"
	notPostgres := httptest.NewUnstartedServer(nil)
	notPostgres.Config.ReadHeaderTimeout = time.Millisecond
	notPostgres.Start()
	defer notPostgres.Close()
	wrongServer := "postgres://ana:" + password + "@" + notPostgres.Listener.Addr().String() + "/reparto"
	b := binary.With("REPARTO_DATA="+t.TempDir(), "REPARTO_LISTEN=127.0.0.1:0", "REPARTO_LOG_LEVEL=debug")

	for _, command := range []string{"serve", "demo"} {
		for message, args := range map[string][]string{
			"failed to connect":         {"--database-url", wrongServer},
			"database URL is not valid": {"--database-url", wrongServer + "%zz"},
			"unexpected argument":       {wrongServer},
		} {
			log := fails(t, b, append([]string{command}, args...)...)
			require.Contains(t, log, message)
			require.NotContains(t, log, password)
		}
		require.NotContains(t, succeeds(t, b.With("REPARTO_DATABASE_URL="+wrongServer), command, "--help"), password)
	}
}

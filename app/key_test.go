package app_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/internal/client"
	"reparto/internal/testkit"
)

func statusOfOrders(t *testing.T, c client.Client) int {
	t.Helper()
	response, err := c.Send(t.Context(), client.Request{Method: http.MethodGet, Path: "/v1/orders"})
	require.NoError(t, err)
	return response.Status
}

func TestKeyCreatePrintsAWorkingKeyAloneBeforeAndWhileServing(t *testing.T) {
	t.Parallel()
	storage := testkit.Config(t)
	create := on(storage, "key", "create", "--role", "dispatcher", "--name", "Ana")
	before := succeeds(t, binary, create...)
	server := serve(t, storage)
	while := succeeds(t, binary, create...)

	require.NotEqual(t, before, while)
	for _, output := range []string{before, while} {
		require.Regexp(t, `^\S+\n$`, output)
		require.Equal(t, http.StatusOK, statusOfOrders(t, server.Admin.As(strings.TrimSpace(output))))
	}
}

func TestRunningServerNoticesARevokedKey(t *testing.T) {
	t.Parallel()
	storage := testkit.Config(t)
	server := serve(t, storage)
	key, err := binary.CreateKey(t.Context(), storage, "dispatcher", "Ana")
	require.NoError(t, err)
	ana := server.Admin.As(key)
	require.Equal(t, http.StatusOK, statusOfOrders(t, ana))

	keys := succeeds(t, binary, on(storage, "key", "list")...)
	require.NotContains(t, keys, key)
	row := regexp.MustCompile(`(?m)^(\S+) +dispatcher +"Ana" .* active$`).FindStringSubmatch(keys)
	require.NotNil(t, row, keys)
	succeeds(t, binary, on(storage, "key", "revoke", row[1])...)

	testkit.Eventually(t, "the key is refused", func() bool { return statusOfOrders(t, ana) == http.StatusUnauthorized })
	require.Equal(t, http.StatusOK, statusOfOrders(t, server.Admin))
	require.Regexp(t, `"Ana" .* revoked\n`, succeeds(t, binary, on(storage, "key", "list")...))
}

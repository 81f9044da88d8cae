package outbound_test

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reparto/internal/outbound"
)

func TestOnlyTheOpenInternetIsPublic(t *testing.T) {
	for address := range strings.FieldsSeq("127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1%eth0 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::") {
		assert.False(t, outbound.Public(netip.MustParseAddr(address)), address)
	}
	for _, address := range []string{"203.0.113.7", "2001:db8::7"} {
		assert.True(t, outbound.Public(netip.MustParseAddr(address)), address)
	}
}

func TestClientDoesNotDialThisMachine(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it was reached") }))
	defer server.Close()
	_, err := outbound.Client(outbound.Public).Get(server.URL) //nolint:bodyclose // there is no response
	require.ErrorContains(t, err, "not a public address")
}

func TestNearbyNeverAllowsLinkLocal(t *testing.T) {
	for address, allowed := range map[string]bool{"127.0.0.1": true, "10.1.2.3": true, "fd00::1": true, "203.0.113.7": true, "169.254.1.1": false, "fe80::1": false, "0.0.0.0": false} {
		assert.Equal(t, allowed, outbound.Nearby(netip.MustParseAddr(address)), address)
	}
}

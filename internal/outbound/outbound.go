// Package outbound owns requests to a URL that a caller has chosen, which must not reach the server's own network.
package outbound

import (
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
	"time"
)

// patience is set on the dialling too, which outlives a request that has given up.
const patience = 10 * time.Second

// ErrRefused is for an address that a client may not reach.
var ErrRefused = errors.New("this is not a public address")

// Dialer checks the address as it dials, after any name is resolved.
func Dialer(allowed func(netip.Addr) bool) *net.Dialer {
	return &net.Dialer{Timeout: patience, Control: func(_, address string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(address); err != nil || !allowed(to.Addr()) {
			return ErrRefused
		}
		return nil
	}}
}

// Client dials so, and follows no redirect.
func Client(allowed func(netip.Addr) bool) *http.Client {
	return &http.Client{
		Timeout:       patience,
		Transport:     &http.Transport{DialContext: Dialer(allowed).DialContext, TLSHandshakeTimeout: patience, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute, MaxIdleConnsPerHost: 32},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Public reports whether an address is on the open internet.
func Public(a netip.Addr) bool {
	a = a.Unmap().WithZone("")
	// Shared, reserved, or a way to write an IPv4 address as an IPv6 one.
	special := []string{"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "::/96", "64:ff9b::/47", "2001::/32", "2002::/16", "fec0::/10"}
	return a.IsGlobalUnicast() && !a.IsPrivate() && !slices.ContainsFunc(special, func(p string) bool { return netip.MustParsePrefix(p).Contains(a) })
}

// Nearby also allows private networks and this machine. It never allows link-local addresses, where clouds keep a machine's credentials.
func Nearby(a netip.Addr) bool {
	a = a.Unmap().WithZone("")
	cloud := a == netip.MustParseAddr("fd00:ec2::254") || a == netip.MustParseAddr("100.100.100.200")
	return !cloud && (Public(a) || a.IsPrivate() || a.IsLoopback() || netip.MustParsePrefix("100.64.0.0/10").Contains(a))
}

// BadCertificate reports whether a request failed because the other side's certificate was not trusted.
func BadCertificate(err error) bool {
	_, bad := errors.AsType[*tls.CertificateVerificationError](err)
	return bad
}

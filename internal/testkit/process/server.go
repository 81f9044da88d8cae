package process

import (
	"context"
	"errors"
	"slices"

	"reparto/internal/client"
	"reparto/internal/db"
)

// listening finds the address in a log of either format.
const listening = `msg\W+listening\W+address\W+([0-9.]+:[0-9]+)\D`

// Server is `reparto serve` on a loopback port.
type Server struct {
	*Process // the latest one
	URL      string
	Admin    client.Client // holds an admin key, and carries over a restart

	binary  Binary
	flags   []string
	address string
}

// Serve makes an admin key, starts a server with any further flags, and returns
// once it is listening. The log level must be info or debug. It is killed when ctx ends.
func (b Binary) Serve(ctx context.Context, storage db.Config, flags ...string) (*Server, error) {
	key, err := b.CreateKey(ctx, storage, "admin", "owner")
	if err != nil {
		return nil, err
	}
	s := &Server{binary: b, flags: slices.Concat(StorageFlags(storage), flags), address: "127.0.0.1:0"}
	if err := s.start(ctx); err != nil {
		return nil, err
	}
	s.URL = "http://" + s.address
	s.Admin = client.New(s.URL, key)
	return s, nil
}

// Restart kills the server with SIGKILL if it still runs, and starts another on the same data and port.
func (s *Server) Restart(ctx context.Context) error {
	if err := s.Kill(); err != nil {
		return err
	}
	s.Admin.HTTP.CloseIdleConnections()
	return s.start(ctx)
}

// Stop shuts the server down cleanly, and fails unless it exits with 0.
func (s *Server) Stop() error {
	// A shutdown would wait for connections that were opened but never used.
	s.Admin.HTTP.CloseIdleConnections()
	return s.Process.Stop()
}

func (s *Server) start(ctx context.Context) error {
	p, err := s.binary.Start(ctx, append([]string{"serve", "--listen", s.address}, s.flags...)...)
	if err != nil {
		return err
	}
	address, err := p.Address()
	if err != nil {
		return errors.Join(err, p.Kill())
	}
	s.Process, s.address = p, address
	return nil
}

// Address waits until a `reparto serve` is listening, and returns its HOST:PORT.
func (p *Process) Address() (string, error) {
	match, err := p.Await(listening)
	if err != nil {
		return "", err
	}
	return match[1], nil
}

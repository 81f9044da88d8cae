package main

import (
	"context"
	"errors"
	"net"
	"os"
	"time"

	"github.com/redis/go-redis/v9"

	"reparto/internal/testkit/process"
)

// respServer is a peer that speaks Redis's protocol.
type respServer struct {
	process      *process.Process
	address, dir string
	ids          []string
}

func startRESP(ctx context.Context, programs []string, drivers int, args func(host, port, dir string) []string) (*respServer, error) {
	listener, err := listenOnLoopback(ctx)
	if err != nil {
		return nil, err
	}
	s := &respServer{address: listener.Addr().String(), ids: peerIDs(drivers)}
	host, port, err := net.SplitHostPort(s.address)
	if err = errors.Join(err, listener.Close()); err != nil {
		return nil, err
	}
	if s.dir, err = os.MkdirTemp("", "reparto-peer-"); err != nil {
		return nil, err
	}
	if s.process, _, err = startProgram(ctx, programs, "Ready to accept connections", args(host, port, s.dir)...); err != nil {
		return nil, errors.Join(err, os.RemoveAll(s.dir))
	}
	return s, nil
}

func (s *respServer) pids() []int         { return []int{s.process.PID()} }
func (s *respServer) driverIDs() []string { return s.ids }
func (s *respServer) close() error        { return errors.Join(s.process.Kill(), os.RemoveAll(s.dir)) }

// respSession is one connection, which never repeats a command.
type respSession struct {
	client *redis.Client
	ids    []string
}

func (s *respServer) dial() respSession {
	options := &redis.Options{Addr: s.address, Protocol: 2, PoolSize: 1, MaxRetries: -1, ReadTimeout: time.Minute, DisableIdentity: true}
	return respSession{redis.NewClient(options), s.ids}
}

func (s respSession) close() error { return s.client.Close() }

// firstOfEach puts in found, unless that is nil, the id that opens each item of a reply.
func firstOfEach(items []any, found *[]string) error {
	if found == nil {
		return nil
	}
	for _, item := range items {
		fields, _ := item.([]any)
		if len(fields) == 0 {
			return errors.New("an item of the answer has no id")
		}
		id, _ := fields[0].(string)
		*found = append(*found, id)
	}
	return nil
}

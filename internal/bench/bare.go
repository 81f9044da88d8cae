package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"

	"reparto/internal/db"
	"reparto/internal/testkit/postgres"
)

// startBare serves the least that a durable upload can cost: it writes and syncs
// the body, and commits a row to a database of the same kind as the server's.
func startBare(ctx context.Context, s *reparto) (address string, err error) {
	config := db.Config{Schema: `
		CREATE TABLE identity (id TEXT, format BIGINT);
		CREATE TABLE uploads (name TEXT PRIMARY KEY);`}
	if config.Dir, err = os.MkdirTemp(s.storage.Dir, "bare-"); err != nil {
		return "", err
	}
	if s.storage.URL != "" {
		if config.URL, _, err = postgres.NewDatabase(ctx, s.storage.URL); err != nil {
			return "", err
		}
	}
	d, err := db.Open(ctx, config)
	if err != nil {
		return "", err
	}
	listener, err := listenOnLoopback(ctx)
	if err != nil {
		return "", errors.Join(err, d.Close())
	}
	s.cleanUps = append([]func() error{listener.Close, d.Close}, s.cleanUps...)

	keep := func(r *http.Request) error {
		file, err := os.CreateTemp(config.Dir, "")
		if err != nil {
			return err
		}
		_, err = io.Copy(file, r.Body)
		if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
			return err
		}
		return d.Write(r.Context(), func(tx *db.Tx) error { return tx.Exec(`INSERT INTO uploads (name) VALUES ($1)`, file.Name()) })
	}
	go func() {
		_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { // until the listener closes
			if err := keep(r); err != nil {
				http.Error(w, err.Error(), http.StatusInternalServerError)
				return
			}
			w.WriteHeader(http.StatusAccepted)
		}))
	}()
	return listener.Addr().String(), nil
}

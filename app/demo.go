package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/pkg/browser"
	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"reparto/app/demo"
	"reparto/app/demo/town"
	"reparto/geo/atlas"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
)

func (c commands) demo() *cli.Command {
	return &cli.Command{
		Name:  "demo",
		Usage: "watch a simulated company work through the real server",
		Description: "Runs until Ctrl-C. Its data is in a throwaway folder, which is removed at exit.\n" +
			"A Postgres database must be empty, and keeps the demo's tables afterwards.",
		Flags: append([]cli.Flag{
			listenFlag(),
			databaseURLFlag(),
			text("photos", "", "upload the JPEG, HEIC, PNG and WebP files in `DIR` instead of generated photos"),
			text("map", "", "work in the OpenStreetMap extract `FILE` instead of a generated town"),
			bboxFlag(),
			&cli.BoolFlag{Name: "no-browser", Usage: "only print the links to the three pages", Sources: variable("no-browser")},
		}, logFlags("warn")...),
		Action: func(ctx context.Context, cmd *cli.Command) error {
			return unlessInterrupted(c.runDemo(ctx, cmd))
		},
	}
}

func (c commands) runDemo(ctx context.Context, cmd *cli.Command) (err error) {
	// All that can be refused comes before the first write to the database, which would leave Postgres no longer empty.
	log, err := logger(cmd)
	if err != nil {
		return err
	}
	album, err := demo.OpenAlbum(cmd.String("photos"))
	if err != nil {
		return fmt.Errorf("--photos: %w", err)
	}
	storage := db.Config{URL: cmd.String("database-url"), Schema: c.schema}
	if err := checkEmpty(ctx, storage.URL); err != nil {
		return err
	}
	listener, err := listen(ctx, cmd)
	if err != nil {
		return err
	}
	defer listener.Close()

	if storage.Dir, err = os.MkdirTemp("", "reparto-demo-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(storage.Dir)) }()
	name, err := importTown(ctx, storage.Dir, cmd.String("map"), cmd.String("bbox"))
	if err != nil {
		return err
	}
	server, err := Open(ctx, Config{Database: storage, Clock: clock.System, Log: log})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	key, err := server.Keys.Create(ctx, auth.NewKey{Role: auth.Admin, Name: "demo"})
	if err != nil {
		return err
	}
	server.PublicURL = "http://" + listener.Addr().String()
	config := demo.Config{URL: server.PublicURL, Key: key.Secret, Town: name, Album: album, Out: cmd.Root().Writer}
	if !cmd.Bool("no-browser") && term.IsTerminal(int(os.Stdout.Fd())) {
		config.Ready = openPages
	}
	return simulate(ctx, server, listener, config)
}

// openPages does not wait, since starting a browser may not return until that closes. If there is none, the links have been printed.
func openPages(p demo.Pages) {
	browser.Stdout, browser.Stderr = nil, nil
	go func() {
		for _, link := range []string{p.Recipient, p.Driver, p.Console} {
			go browser.OpenURL(link)           //nolint:errcheck // as above
			time.Sleep(700 * time.Millisecond) // so that the console ends up in front
		}
	}()
}

// importTown gives the demo its map, a generated one if there is no file, and returns what to call it.
func importTown(ctx context.Context, data, file, bbox string) (name string, err error) {
	name = filepath.Base(file) + " (map data © OpenStreetMap contributors)"
	if file == "" {
		name, file = town.Name+", a made-up town", filepath.Join(data, "town.osm")
		if err := town.WriteFile(file, town.Small); err != nil {
			return "", err
		}
	}
	_, err = importMap(ctx, atlas.Dir(data), file, bbox)
	return name, err
}

func checkEmpty(ctx context.Context, url string) error {
	if url == "" {
		return nil
	}
	empty, err := db.Empty(ctx, url)
	if err == nil && !empty {
		err = errors.New("the Postgres database is not empty, so the demo has left it untouched; " +
			"give --database-url a newly created one, or leave that flag and REPARTO_DATABASE_URL unset to use a throwaway SQLite file")
	}
	return err
}

// simulate keeps the server up until the simulation has ended, and ends the simulation if the server fails.
func simulate(ctx context.Context, server *Server, listener net.Listener, config demo.Config) error {
	serving, stopServing := context.WithCancel(context.WithoutCancel(ctx))
	simulating, stopSimulating := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() {
		defer stopSimulating()
		served <- server.Serve(serving, listener)
	}()
	err := demo.Run(simulating, config)
	stopServing()
	return errors.Join(err, <-served)
}

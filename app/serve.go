package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"reparto/internal/clock"
)

const defaultAddress = "127.0.0.1:8080"

func listenFlag() cli.Flag {
	return text("listen", defaultAddress, "answer HTTP at `HOST:PORT`; port 0 picks a free one")
}

func (c commands) serve() *cli.Command {
	return &cli.Command{
		Name:        "serve",
		Usage:       "run the pages, the API, dispatch and the photo workers",
		Description: "Needs no set-up: on the first start it creates its database, and prints the link that creates the owner's account.",
		Flags: slices.Concat(storageFlags(
			listenFlag(),
			text("public-url", "", "the `URL` at which phones reach this server, for links; by default the listening address"),
			text("geocoder-url", "", "also look for addresses that the map lacks at the Nominatim-compatible server at `URL`"),
		), s3Flags(), uploadFlags(), logFlags("info")),
		Action: c.runServe,
	}
}

func (c commands) runServe(ctx context.Context, cmd *cli.Command) (err error) {
	log, err := logger(cmd)
	if err != nil {
		return err
	}
	publicURL, err := checkPublicURL(cmd.String("public-url"))
	if err != nil {
		return err
	}
	geocoderURL := cmd.String("geocoder-url")
	if geocoderURL != "" && webURL(geocoderURL) == nil {
		return errors.New("--geocoder-url must be like https://nominatim.example.com")
	}
	storage, err := uploadStorage(cmd)
	if err != nil {
		return err
	}
	server, err := Open(ctx, Config{Database: c.storage(cmd), Photos: storage, GeocoderURL: geocoderURL, Clock: clock.System, Log: log})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	listener, err := listen(ctx, cmd)
	if err != nil {
		return err
	}
	if server.PublicURL = publicURL; publicURL == "" {
		server.PublicURL = "http://" + listener.Addr().String()
	}
	link, err := server.Keys.SetupLink(ctx, server.PublicURL)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	if link != "" { // a secret, so not in the log
		fmt.Fprintf(cmd.Root().Writer, "Open this link to create the owner's account. It works once.\n\n  %s\n\n", link)
	}
	log.Info("listening", "address", listener.Addr().String(), "url", server.PublicURL, "database", server.DB.Kind(), "data", cmd.String("data"), "photos", server.Photos.Where())
	defer log.Info("stopped")
	return server.Serve(ctx, listener)
}

func listen(ctx context.Context, cmd *cli.Command) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmd.String("listen"))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen HOST:PORT", err)
	}
	return listener, nil
}

// webURL is nil for anything but an http or https URL.
func webURL(text string) *url.URL {
	if u, err := url.Parse(text); err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" {
		return u
	}
	return nil
}

func checkPublicURL(text string) (string, error) {
	if u := webURL(text); text != "" && (u == nil || u.User != nil || u.RawQuery != "" || u.Fragment != "") {
		return "", errors.New("--public-url must be like https://dispatch.example.com")
	}
	return strings.TrimRight(text, "/"), nil
}

// Package web owns the HTTP server: its limits, its log and what is mounted on it.
package web

import (
	"embed"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"reparto/web/api"
	"reparto/web/problem"
	"reparto/web/site"
	"reparto/web/trackers"
)

//go:embed assets console driver recipient/*.html recipient/*.css recipient/*.js
var files embed.FS

// pages serves the three screens. They act only through the API.
type pages struct {
	api.Services
	site *site.Site
}

var readSite = sync.OnceValue(func() *site.Site { return site.New(files) })

// New returns the server, not yet listening.
func New(services api.Services) *http.Server {
	e := echo.New()
	e.HTTPErrorHandler = problem.Handler(services.Log)
	e.Use(guard(services.Log))
	api.Mount(e, services)
	trackers.Mount(e, services.Keys, services.Fleet, services.Clock)
	p := pages{services, readSite()}
	p.site.Mount(e)
	p.mountConsole(e)
	p.mountDriver(e)
	p.mountRecipient(e)
	return &http.Server{
		Handler:           e,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      60 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
		ErrorLog:          slog.NewLogLogger(services.Log.Handler(), slog.LevelWarn),
	}
}

// guard wraps every request: safe headers, no panic past it, and a line in the debug log.
func guard(log *slog.Logger) echo.MiddlewareFunc {
	nosniff, noStore := []string{"nosniff"}, []string{"no-store"}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			start, header := time.Now(), c.Response().Header()
			header["X-Content-Type-Options"], header["Cache-Control"] = nosniff, noStore
			defer func() {
				if r := recover(); r != nil {
					c.Error(fmt.Errorf("panic: %v\n%s", r, debug.Stack()))
				}
				if request := c.Request(); log.Enabled(request.Context(), slog.LevelDebug) {
					// The route, not the path, which may hold a secret.
					log.Debug("request", "method", request.Method, "route", c.Path(), "status", c.Response().Status, "took", time.Since(start))
				}
			}()
			if err := next(c); err != nil {
				c.Error(err)
			}
			return nil
		}
	}
}

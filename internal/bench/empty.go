package main

import (
	"context"
	"fmt"
	"net/http"
	"os"

	"github.com/labstack/echo/v4"

	"reparto/internal/testkit/process"
)

const emptyFlag = "serve-empty"

// startEmpty runs serveEmpty in a child, so that its CPU is apart from the load's.
func startEmpty(ctx context.Context) (p *process.Process, address string, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, "", err
	}
	p, match, err := startProgram(ctx, []string{self}, `listening on (\S+)\n`, "-"+emptyFlag)
	if err != nil {
		return nil, "", err
	}
	return p, match[1], nil
}

// serveEmpty is the least that a request through echo can cost.
func serveEmpty(ctx context.Context) error {
	listener, err := listenOnLoopback(ctx)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	e := echo.New()
	e.GET(nearbyPath, func(c echo.Context) error { return c.NoContent(http.StatusOK) })
	fmt.Println("listening on", listener.Addr())
	return http.Serve(listener, e)
}

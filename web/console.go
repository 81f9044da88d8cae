package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"reparto/internal/auth"
	"reparto/internal/fault"
	"reparto/web/api"
)

// consoleBoot saves the console its first round trips.
type consoleBoot struct {
	Member  *auth.Member `json:"member"`
	Company api.Company  `json:"company"`
	Library bool         `json:"library"`
}

func (p pages) mountConsole(e *echo.Echo) {
	e.GET("/", func(c echo.Context) error { return c.Redirect(http.StatusFound, "/console/") })
	e.GET("/console", p.console)
	e.GET("/console/*", p.console)
}

func (p pages) console(c echo.Context) error {
	ctx, boot := c.Request().Context(), consoleBoot{Library: p.site.HasMapLibrary()}
	caller, err := p.Keys.Authenticate(ctx, api.SessionOf(c.Request()))
	if err == nil {
		var member auth.Member
		if member, err = p.Keys.Member(ctx, caller); err == nil {
			boot.Member = &member
		}
	}
	if err != nil && fault.As(err) == nil {
		return err
	}
	boot.Company = p.CompanyFor(caller)
	return p.site.Render(c, http.StatusOK, "console/index.html", boot, p.Settings.Get().TileOrigin())
}

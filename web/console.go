package web

import (
	"net/http"
	"strings"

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

// Preloads keeps the shared modules that the board has no use for out of its first load.
func (consoleBoot) Preloads(url string) bool {
	return !strings.Contains(url, "/assets/scan") && !strings.Contains(url, "/assets/policy")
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
	if boot.Member != nil {
		boot.Company.Map = &p.Atlas.Map().Info // a merchant places pins too, and may read this at /v1/map
	}
	return p.site.Render(c, http.StatusOK, "console/index.html", boot, p.Settings.Get().TileOrigin())
}

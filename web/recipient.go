package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"reparto/dispatch"
	"reparto/internal/fault"
	"reparto/web/recipient"
)

func (p pages) mountRecipient(e *echo.Echo) { e.GET(dispatch.TrackingPath+":token", p.recipient) }

func (p pages) recipient(c echo.Context) error {
	view := recipient.NewView(c.QueryParam("lang"), c.Request().Header.Get("Accept-Language"), p.Settings.Get(), p.Clock())
	view.Library, view.MapID = p.site.HasMapLibrary(), p.Atlas.Map().Info.ID
	status := http.StatusOK
	switch tracking, err := p.Desk.Track(c.Request().Context(), c.Param("token")); {
	case fault.As(err) != nil:
		status = http.StatusNotFound
	case err != nil:
		return err
	default:
		view.Show(tracking, c.Param("token"))
	}
	return p.site.Render(c, status, "recipient/index.html", view, "")
}

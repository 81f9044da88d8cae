package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"reparto/internal/auth"
)

const driverPath = "/driver/"

func (p pages) mountDriver(e *echo.Echo) {
	e.GET("/driver", func(c echo.Context) error { return c.Redirect(http.StatusFound, driverPath) })
	e.GET(driverPath, func(c echo.Context) error {
		return p.site.Render(c, http.StatusOK, "driver/index.html", p.CompanyFor(auth.Caller{}), "")
	})
	e.GET(driverPath+"worker.js", p.driverWorker)
	e.GET(driverPath+"manifest.webmanifest", p.driverManifest)
}

// driverWorker heads the service worker with the files that it must keep. Their
// addresses change with their content, which is how a phone learns of a new version.
func (p pages) driverWorker(c echo.Context) error {
	source, err := files.ReadFile("driver/worker/worker.js")
	if err != nil {
		return err
	}
	shell, err := json.Marshal(map[string]any{
		"base": p.site.URL(""),
		"files": slices.Concat(p.site.URLs("", "driver", "driver/screens", "driver/icons", "assets/vendor/zxing", "assets/vendor/zxing/reader"), slices.DeleteFunc(p.site.URLs("", "assets"), func(url string) bool {
			return url == p.site.URL("assets/map.js") || url == p.site.URL("assets/basemap.js")
		})),
	})
	if err != nil {
		return err
	}
	c.Response().Header().Set("Content-Security-Policy", "default-src 'none'; connect-src 'self'; img-src 'self'")
	return c.Blob(http.StatusOK, "text/javascript; charset=utf-8", fmt.Appendf(nil, "self.shell = %s;\n%s", shell, source))
}

func (p pages) driverManifest(c echo.Context) error {
	icon := func(name, sizes, purpose string) map[string]string {
		return map[string]string{"src": p.site.URL("driver/icons/" + name), "sizes": sizes, "type": "image/png", "purpose": purpose}
	}
	c.Response().Header().Set("Content-Type", "application/manifest+json")
	return c.JSON(http.StatusOK, map[string]any{
		"id": driverPath, "start_url": driverPath, "scope": driverPath,
		"name": "Reparto", "short_name": "Reparto", "display": "standalone",
		"theme_color": "#0b6e63", "background_color": "#0b6e63",
		"icons": []map[string]string{icon("192.png", "192x192", "any"), icon("512.png", "512x512", "any"), icon("maskable.png", "512x512", "maskable")},
	})
}

package web

import "github.com/labstack/echo/v4"

func (p pages) mountDriver(*echo.Echo) {}

package web

import "github.com/labstack/echo/v4"

func (p pages) mountRecipient(*echo.Echo) {}

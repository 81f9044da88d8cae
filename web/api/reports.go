package api

import (
	"context"
	"mime"
	"net/http"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"
	"golang.org/x/sync/semaphore"

	"reparto/dispatch"
	"reparto/dispatch/prices"
	"reparto/dispatch/reports"
	"reparto/dispatch/reports/table"
	"reparto/internal/auth"
	"reparto/internal/ids"
)

const (
	csvType  = "text/csv; charset=utf-8"
	xlsxType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	// workbooksAtOnce bounds the memory that they take. Further requests wait their turn.
	workbooksAtOnce = 3
	// downloadPatience is how long a reader may take over each part of a file. The whole has no limit.
	downloadPatience = time.Minute
)

// Wording is exported so that huma finds its parameter in the inputs that embed it.
type Wording struct {
	Language string `query:"lang" enum:"en,es,vi" doc:"Of a download's headings; by default that of the company's country"`
}

// Shape is the form in which a report is wanted.
type Shape struct {
	Format string `query:"format" enum:"json,csv,xlsx" default:"json" doc:"All but json are downloads"`
	Wording
}

func (a *api) reports() {
	const rates = "/v1/merchants/{id}/rates"
	get(a, route{http.MethodGet, rates, "get-rates", "Read the rate card that a merchant pays by", staffOrMerchant, 0}, a.Desk.Rates)
	act(a, route{http.MethodPut, rates, "set-rates", "Give a merchant a rate card of its own", admins, 0},
		func(ctx context.Context, _ auth.Caller, id ids.Merchant, card prices.Card) (dispatch.Rates, error) {
			return a.Desk.SetRates(ctx, id, &card)
		})
	get(a, route{http.MethodDelete, rates, "delete-rates", "Put a merchant back on the company's rate card", admins, 0},
		func(ctx context.Context, _ auth.Caller, id ids.Merchant) (dispatch.Rates, error) {
			return a.Desk.SetRates(ctx, id, nil)
		})
	create(a, route{http.MethodPost, "/v1/reports/statements/price", "price-statements", "Price a period's unpriced orders from the present card", staff, 0}, a.Reports.Price)

	type (
		statements struct {
			reports.Query
			Shape
		}
		lines struct {
			reports.LineQuery
			Shape
		}
		work struct {
			reports.Days
			Shape
		}
		service struct {
			reports.ServiceQuery
			Shape
		}
		cash struct {
			reports.Query
			Format string `query:"format" enum:"csv,xlsx" default:"csv"`
			Wording
		}
	)
	r, d := a.Reports, downloads{a, semaphore.NewWeighted(workbooksAtOnce)}
	report(d, route{http.MethodGet, "/v1/reports/statements", "get-statements", "Read or download each merchant's charges and cash", staffOrMerchant, 0},
		func(in *statements) (reports.Query, Shape) { return in.Query, in.Shape }, r.Statements, r.StatementTable)
	report(d, route{http.MethodGet, "/v1/reports/statements/lines", "list-statement-lines", "List or download the orders on statements", staffOrMerchant, 0},
		func(in *lines) (reports.LineQuery, Shape) { return in.LineQuery, in.Shape }, r.Lines, r.LineTable)
	report(d, route{http.MethodGet, "/v1/reports/drivers", "get-driver-report", "Read or download each driver's hours, drops and distance", staff, 0},
		func(in *work) (reports.Days, Shape) { return in.Days, in.Shape }, r.Drivers, r.DriverTable)
	report(d, route{http.MethodGet, "/v1/reports/service", "get-service-report", "Read or download on-time and first-attempt rates", staffOrMerchant, 0},
		func(in *service) (reports.ServiceQuery, Shape) { return in.ServiceQuery, in.Shape },
		func(ctx context.Context, caller auth.Caller, q reports.ServiceQuery) (reports.Service, error) {
			return r.Service(ctx, caller, q.Query)
		}, r.ServiceTable)
	report[cash, reports.Query, any](d, route{http.MethodGet, "/v1/reports/cash", "download-entries", "Download the ledger's entries", staffOrMerchant, 0},
		func(in *cash) (reports.Query, Shape) { return in.Query, Shape{in.Format, in.Wording} }, nil, r.CashTable)
}

// report adds a route that answers with a table's file, or with JSON if there is a read.
func report[In, Query, Out any](d downloads, r route, split func(*In) (Query, Shape),
	read func(context.Context, auth.Caller, Query) (Out, error), tabulate func(context.Context, auth.Caller, Query) (table.Table, error),
) {
	handle(d.api, r, func(ctx context.Context, caller auth.Caller, in *In) (func(huma.Context), error) {
		query, shape := split(in)
		c, answered := echoOf(ctx), func(huma.Context) {}
		if shape.Format == "json" {
			out, err := read(ctx, caller, query)
			if err != nil {
				return nil, err
			}
			return answered, c.JSON(http.StatusOK, out)
		}
		t, err := tabulate(ctx, caller, query)
		if err != nil {
			return nil, err
		}
		return answered, d.send(ctx, c, t, shape)
	})
	content := map[string]*huma.MediaType{csvType: {}, xlsxType: {}}
	if read != nil {
		content["application/json"] = &huma.MediaType{Schema: d.huma.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[Out](), true, "")}
	}
	d.huma.OpenAPI().Paths[r.path].Get.Responses["200"].Content = content
}

type downloads struct {
	*api
	workbooks *semaphore.Weighted
}

// send returns a failure that comes before the first byte. After it, it breaks the connection, so that no reader takes a part for the whole.
func (d downloads) send(ctx context.Context, c echo.Context, t table.Table, shape Shape) error {
	write, file := t.CSV, &attachment{c.Response(), http.NewResponseController(c.Response()), csvType, t.Name + "." + shape.Format}
	if err := file.control.SetWriteDeadline(time.Time{}); err != nil {
		return err
	}
	if shape.Format == "xlsx" {
		if err := d.workbooks.Acquire(ctx, 1); err != nil {
			return err
		}
		defer d.workbooks.Release(1)
		write, file.mediaType = t.XLSX, xlsxType
	}
	err := write(file, table.LocaleOf(d.Settings.Get(), shape.Language))
	if err == nil || !file.response.Committed {
		return err
	}
	if ctx.Err() == nil {
		d.Log.Warn("a download was cut short", "file", file.name, "error", err)
	}
	_ = file.control.SetWriteDeadline(time.Unix(1, 0)) // so the body's end is never sent; this fails only if the reader has gone
	return nil
}

// attachment sets its headers with its first bytes, so that until then the answer can still be a problem.
type attachment struct {
	response        *echo.Response
	control         *http.ResponseController
	mediaType, name string
}

func (f *attachment) Write(part []byte) (int, error) {
	if !f.response.Committed {
		f.response.Header().Set("Content-Type", f.mediaType)
		f.response.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": f.name}))
	}
	if err := f.control.SetWriteDeadline(time.Now().Add(downloadPatience)); err != nil {
		return 0, err
	}
	return f.response.Write(part)
}

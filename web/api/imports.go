package api

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-faster/jx"
	"github.com/labstack/echo/v4"

	"reparto/dispatch"
	"reparto/dispatch/intake"
	"reparto/dispatch/intake/sheet"
	"reparto/dispatch/labels"
	"reparto/internal/auth"
	"reparto/internal/fault"
	"reparto/internal/place"
	"reparto/web/problem"
)

// importTime covers a slow upload, a wait for other imports, and the largest of them.
const importTime = 10 * time.Minute

type importInput struct {
	intake.Options
	Columns string `query:"columns" maxLength:"8000" doc:"A JSON object from headers to fields, or to ignore. An import remembers it for the merchant"`
	Dates   string `query:"dates" enum:"dmy,mdy" doc:"The order of day and month; by default the country's"`
}

// batchOrder only describes an item of a batch.
type batchOrder struct {
	Pickup *place.Place `json:"pickup,omitempty" doc:"By default the merchant's address, or else the depot"`
	dispatch.NewOrder
}

func (a *api) imports() {
	handleOwnBody(a, route{http.MethodPost, "/v1/imports", "import-orders", "Create orders from a CSV or XLSX file", staffOrMerchant, 0},
		a.importFile, takesFile("application/octet-stream"))
	list(a, route{http.MethodGet, "/v1/imports", "list-imports", "List the imports that made orders, newest first", staffOrMerchant, 0},
		a.Intake.Imports)
	get(a, route{http.MethodPost, "/v1/imports/{id}/cancel", "cancel-import", "Cancel an import's orders that still wait at the sender's", staffOrMerchant, 0}, a.Intake.Cancel)

	registry := a.huma.OpenAPI().Components.Schemas
	item := registry.Schema(reflect.TypeFor[batchOrder](), true, "")
	handleOwnBody(a, route{http.MethodPost, "/v1/orders/batch", "create-orders", "Create many orders, as an import does", staffOrMerchant, 0},
		func(ctx context.Context, caller auth.Caller, o *intake.Options, body []byte) (intake.Result, error) {
			return a.Intake.Batch(ctx, caller, *o, body, func(body []byte) ([]intake.Row, []sheet.Note, error) { return readBatch(registry, item, body) })
		}, func(op *huma.Operation) {
			items := &huma.Schema{Type: huma.TypeArray, Items: item, MaxItems: new(sheet.MaxRows), Description: "Rows are counted from 1"}
			batch := &huma.Schema{Type: huma.TypeObject, Required: []string{"items"}, Properties: map[string]*huma.Schema{"items": items}}
			op.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"application/json": {Schema: batch}}}
		})

	handleFile(a, route{http.MethodGet, "/v1/labels", "print-labels", "Download a PDF with a label for each parcel", staffOrMerchant, 0}, "application/pdf",
		func(ctx context.Context, caller auth.Caller, r *labels.Request) ([]byte, error) {
			echoOf(ctx).Response().Header().Set("Content-Disposition", `inline; filename="labels.pdf"`)
			return labels.Print(ctx, a.Desk, a.Settings.Get(), caller, *r)
		})
}

// handleOwnBody is handle for a body that is a large file: huma validates the rest of the input.
func handleOwnBody[In, Out any](a *api, r route, fn func(context.Context, auth.Caller, *In, []byte) (Out, error), describe func(*huma.Operation)) {
	register(a, a.validated(r, func(echo.Context) error { return nil }), func(ctx context.Context, caller auth.Caller, in *In) (out Out, err error) {
		file, err := uploadedFile(echoOf(ctx), sheet.MaxBytes, importTime)
		if err != nil {
			return out, err
		}
		body, err := io.ReadAll(file)
		if err != nil {
			return out, err
		}
		return fn(ctx, caller, in, body)
	})
	describe(a.huma.OpenAPI().Paths[r.path].Post) // only now, or huma would read the body itself
}

func (a *api) importFile(ctx context.Context, caller auth.Caller, in *importInput, file []byte) (intake.Result, error) {
	how := intake.Reading{Dates: in.Dates}
	if in.Columns != "" && json.Unmarshal([]byte(in.Columns), &how.Columns) != nil {
		return intake.Result{}, fault.Invalid("columns", `give a JSON object such as {"Cliente": "name"}`)
	}
	return a.Intake.File(ctx, caller, in.Options, how, file)
}

// readBatch checks each item as POST /v1/orders would, so that a bad one fails alone.
func readBatch(registry huma.Registry, schema *huma.Schema, body []byte) (rows []intake.Row, refused []sheet.Note, err error) {
	number := 0
	err = jx.DecodeBytes(bytes.TrimPrefix(body, []byte("\ufeff"))).Obj(func(d *jx.Decoder, name string) error {
		if name != "items" || number > 0 {
			return fault.Invalid("items", "send one list of orders, as items, and nothing else")
		}
		return d.Arr(func(d *jx.Decoder) error {
			raw, err := d.Raw()
			if number++; number > sheet.MaxRows {
				return fault.New(fault.KindTooLarge, "a batch holds up to %d orders; send it in parts", sheet.MaxRows)
			}
			if err != nil {
				return err
			}
			order, blamed := readOrder(registry, schema, raw)
			for _, f := range blamed {
				refused = append(refused, sheet.Note{Row: number, Column: strings.TrimPrefix(strings.TrimPrefix(f.Field, "body"), "."), Code: string(fault.KindInvalid), Message: f.Message})
			}
			if blamed == nil {
				rows = append(rows, intake.Row{Number: number, Order: order})
			}
			return nil
		})
	})
	if fault.As(err) == nil && (err != nil || number == 0) {
		err = fault.Invalid("items", `send JSON such as {"items": [{"dropoff": {"address": "..."}}]}`)
	}
	return rows, refused, err
}

func readOrder(registry huma.Registry, schema *huma.Schema, raw []byte) (order dispatch.NewOrder, blamed []problem.Field) {
	if len(raw) > maxOrder {
		return order, []problem.Field{{Message: "this is too long to be an order"}}
	}
	if f := fault.As(checkValue(jx.DecodeBytes(raw), "body")); f != nil {
		return order, []problem.Field{{Field: f.Field, Message: f.Message}}
	}
	var value any
	var found huma.ValidateResult
	err := json.Unmarshal(raw, &value)
	if huma.Validate(registry, schema, huma.NewPathBuffer([]byte("body"), len("body")), huma.ModeWriteToServer, value, &found); len(found.Errors) > 0 {
		return order, blame(found.Errors)
	}
	if err == nil {
		err = json.Unmarshal(raw, &order)
	}
	if err != nil {
		blamed = []problem.Field{{Message: err.Error()}}
	}
	return order, blamed
}

// maxOrder is more than an order with every field full, and all of it escaped.
const maxOrder = 64 << 10

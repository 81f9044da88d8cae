package app

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"reparto/dispatch"
	"reparto/dispatch/intake"
	"reparto/dispatch/intake/sheet"
	"reparto/dispatch/webhooks"
	"reparto/geo/addresses"
	"reparto/geo/atlas"
	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/settings"
)

func (c commands) imports() *cli.Command {
	toggle := func(name, usage string) cli.Flag {
		return &cli.BoolFlag{Name: name, Usage: usage, Sources: variable(name)}
	}
	return &cli.Command{
		Name:  "import",
		Usage: "create orders from a CSV or XLSX file",
		Description: "This works before and while `reparto serve` runs. Good rows go in, and wait for a round.\n" +
			"Bad rows are listed, and make the exit code 1. Mend them and import the file again: no row goes in twice.",
		Arguments:                 []cli.Argument{&cli.StringArg{Name: "FILE", UsageText: "FILE"}},
		DisableSliceFlagSeparator: true,
		Flags: storageFlags(
			text("merchant", "", "the `MERCHANT` whose orders they are, by name or id"),
			toggle("dry-run", "show what would happen, and store nothing"),
			toggle("repeat", "make orders even of rows that were imported before"),
			toggle("offer", "offer the orders singly, in place of waiting for a round"),
			text("dates", "", "the `ORDER` of day and month, dmy or mdy; by default the country's"),
			&cli.StringSliceFlag{Name: "column", Sources: variable("column"), Usage: "read a column as a field, given as `HEADER=FIELD`; remembered for the merchant"},
		),
		Action: c.importOrders,
	}
}

func (c commands) importOrders(ctx context.Context, cmd *cli.Command) (err error) {
	path := cmd.StringArg("FILE")
	o := intake.Options{DryRun: cmd.Bool("dry-run"), Repeat: cmd.Bool("repeat"), Name: strings.ToValidUTF8(filepath.Base(path), "?")}
	how := intake.Reading{Dates: cmd.String("dates"), Columns: map[string]sheet.Field{}}
	if cmd.Bool("offer") {
		o.Dispatch = dispatch.Auto
	}
	for _, pair := range cmd.StringSlice("column") {
		at := strings.LastIndex(pair, "=")
		how.Columns[pair[:max(at, 0)]] = sheet.Field(pair[at+1:])
	}
	if path == "" || how.Dates != "" && how.Dates != "dmy" && how.Dates != "mdy" {
		return cmd.OnUsageError(ctx, cmd, errors.New("name the file to import; --dates, if given, is dmy or mdy"), false)
	}
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	file, err := io.ReadAll(io.LimitReader(source, sheet.MaxBytes+1))
	if err != nil {
		return err
	}
	d, err := db.Open(ctx, c.storage(cmd))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.Close()) }()
	if name := cmd.String("merchant"); name != "" {
		if o.Merchant, err = auth.FindMerchant(d.Reader(ctx), name); fault.As(err) != nil {
			return fmt.Errorf("no merchant in %s is called %q; add it in the console first", cmd.String("data"), name)
		} else if err != nil {
			return err
		}
	}
	in, err := openIntake(ctx, d, cmd.String("data"))
	if err != nil {
		return err
	}
	result, err := in.File(ctx, auth.Caller{Role: auth.Admin}, o, how, file)
	if f := fault.As(err); f != nil {
		return fmt.Errorf("%s: %s", path, f.Message)
	} else if err != nil {
		return fmt.Errorf("%w; run the same command again to import the rest", err)
	}
	return tell(cmd.Root().Writer, result, o.DryRun)
}

// openIntake opens as much of a desk as making orders needs.
func openIntake(ctx context.Context, d *db.DB, dir string) (*intake.Intake, error) {
	s, err := settings.Open(ctx, d)
	if err != nil {
		return nil, err
	}
	maps := atlas.New(atlas.Dir(dir))
	_ = maps.Refresh(ctx) // without it the orders wait for their pins, which the server looks for again
	desk, err := dispatch.OpenDesk(ctx, d, clock.System, dispatch.Parts{Settings: s, Atlas: maps, Addresses: addresses.New(d, clock.System, s, maps, "", slog.Default())})
	if err != nil {
		return nil, err
	}
	hooks, err := webhooks.Open(ctx, d, clock.System, s, slog.Default()) // the server sends what this stores
	desk.Listen(hooks.Enqueue)
	in := intake.New(d, clock.System, s, desk)
	in.Beside = true
	return in, err
}

func tell(to io.Writer, r intake.Result, dryRun bool) error {
	w, bad := bufio.NewWriter(to), map[int]bool{}
	for _, c := range r.Columns {
		if c.Field != "" && c.Field != sheet.Ignore {
			fmt.Fprintf(w, "column %q: %s\n", c.Header, c.Field)
		} else if c.Sample != "" {
			fmt.Fprintf(w, "column %q: not read\n", c.Header)
		}
	}
	for _, n := range r.Warnings {
		fmt.Fprintf(w, "row %d: warning: %s\n", n.Row, n.Message)
	}
	for _, n := range r.Errors {
		bad[n.Row] = true
		fmt.Fprintf(w, "row %d, column %q: %s\n", n.Row, n.Column, n.Message)
	}
	fmt.Fprintf(w, "%s: %d (waiting for a pin: %d). Imported before: %d. Bad rows: %d.\n",
		map[bool]string{false: "Orders created", true: "Nothing was stored. Orders that would be created"}[dryRun], r.Created, r.Unpinned, r.Duplicates, len(bad))
	if err := w.Flush(); err != nil || len(bad) == 0 {
		return err
	}
	return errors.New("some rows were left out; mend them and import the file again")
}

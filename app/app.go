// Package app owns the commands: their flags, the wiring of the features, and shutdown.
package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"

	"reparto/internal/db"
)

// Main runs the command in args and returns its exit code.
func Main(schema string, args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills at once

	c := commands{schema}
	root := &cli.Command{
		Name:            "reparto",
		Usage:           "dispatch for a courier company: positions, orders, offers and photos",
		Description:     "Start with `reparto demo` to watch a simulated company, or `reparto serve` to run your own.",
		Commands:        []*cli.Command{c.serve(), c.work(), c.demo(), c.key(), c.staff(), c.maps(), c.imports()},
		HideHelpCommand: true,
		ExitErrHandler:  func(context.Context, *cli.Command, error) {},
	}
	explainMistakes(root)
	if err := root.Run(ctx, args); err != nil {
		fmt.Fprintln(os.Stderr, "reparto:", err)
		return 1
	}
	return 0
}

// explainMistakes keeps the help text off standard output, which a script may be reading as a key.
func explainMistakes(cmd *cli.Command) {
	cmd.OnUsageError = func(_ context.Context, cmd *cli.Command, err error, _ bool) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.FullName())
	}
	action, stray := cmd.Action, "unexpected argument"
	if action == nil {
		action, stray = showHelp, "unknown command"
	}
	cmd.Action = func(ctx context.Context, cmd *cli.Command) error {
		if cmd.Args().Present() {
			return cmd.OnUsageError(ctx, cmd, fmt.Errorf("%s %q", stray, withoutPassword(cmd.Args().First())), false)
		}
		return action(ctx, cmd)
	}
	for _, sub := range cmd.Commands {
		explainMistakes(sub)
	}
}

// withoutPassword is for a database URL that was given without its flag.
func withoutPassword(argument string) string {
	if scheme, _, isURL := strings.Cut(argument, "://"); isURL {
		return scheme + "://..."
	}
	return argument
}

func showHelp(_ context.Context, cmd *cli.Command) error {
	if cmd == cmd.Root() {
		return cli.ShowRootCommandHelp(cmd)
	}
	return cli.ShowSubcommandHelp(cmd)
}

// unlessInterrupted makes Ctrl-C during a command's start a clean exit.
func unlessInterrupted(err error) error {
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

type commands struct{ schema string }

// text declares a flag that can also be set by its REPARTO_ variable.
func text(name, fallback, usage string) *cli.StringFlag {
	return &cli.StringFlag{Name: name, Value: fallback, Usage: usage, Sources: variable(name)}
}

func required(name, usage string) *cli.StringFlag {
	flag := text(name, "", usage)
	flag.Required = true
	return flag
}

func variable(flag string) cli.ValueSourceChain {
	return cli.EnvVars("REPARTO_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_")))
}

func databaseURLFlag() cli.Flag {
	return text("database-url", "", "use Postgres at `URL`, such as postgres://user:password@host/reparto, instead of SQLite")
}

func storageFlags(more ...cli.Flag) []cli.Flag {
	return append(more, text("data", "data", "keep photos, and the SQLite database, in `DIR`; created if missing"), databaseURLFlag())
}

func (c commands) storage(cmd *cli.Command) db.Config {
	return db.Config{Dir: cmd.String("data"), URL: cmd.String("database-url"), Schema: c.schema}
}

func logFlags(level string) []cli.Flag {
	return []cli.Flag{
		text("log-level", level, "log from this `LEVEL` up: debug (every request), info, warn or error"),
		text("log-format", "text", "write the log as `FORMAT`: text or json"),
	}
}

func logger(cmd *cli.Command) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(cmd.String("log-level"))) != nil {
		return nil, fmt.Errorf("--log-level is debug, info, warn or error, not %q", cmd.String("log-level"))
	}
	options := &slog.HandlerOptions{Level: level}
	switch format := cmd.String("log-format"); format {
	case "text":
		return slog.New(slog.NewTextHandler(os.Stderr, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(os.Stderr, options)), nil
	default:
		return nil, fmt.Errorf("--log-format is text or json, not %q", format)
	}
}

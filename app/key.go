package app

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"

	"reparto/internal/auth"
	"reparto/internal/clock"
	"reparto/internal/db"
	"reparto/internal/fault"
	"reparto/internal/page"
)

func (c commands) key() *cli.Command {
	return &cli.Command{
		Name:        "key",
		Usage:       "create, list and revoke API keys",
		Description: "These work before and while `reparto serve` runs.",
		Commands: []*cli.Command{{
			Name:        "create",
			Usage:       "print a new key, alone, on standard output",
			Description: "Only the key's hash is stored, so it cannot be shown again.",
			Flags: storageFlags(
				required("role", "what the key may do: `ROLE` is admin, dispatcher, merchant or gateway"),
				required("name", "who or what holds the key, as a `NAME` for lists"),
				text("merchant", "", "the `MERCHANT` that a merchant key belongs to, by name or id; created if new; by default the key's name"),
			),
			Action: c.withKeys(createKey),
		}, {
			Name:   "list",
			Usage:  "list the keys, without their secrets",
			Flags:  storageFlags(),
			Action: c.withKeys(listKeys),
		}, {
			Name:      "revoke",
			Usage:     "end a key for good; a running server notices within a second",
			Arguments: []cli.Argument{&cli.StringArg{Name: "id", UsageText: "ID"}},
			Flags:     storageFlags(),
			Action:    c.withKeys(revokeKey),
		}},
	}
}

func (c commands) withKeys(action func(context.Context, *cli.Command, *auth.Keys) error) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		d, err := db.Open(ctx, c.storage(cmd))
		if err != nil {
			return err
		}
		return errors.Join(action(ctx, cmd, auth.New(d, clock.System)), d.Close())
	}
}

func createKey(ctx context.Context, cmd *cli.Command, keys *auth.Keys) error {
	key, err := keys.Create(ctx, auth.NewKey{Role: auth.Role(strings.ToLower(cmd.String("role"))), Name: cmd.String("name"), Merchant: cmd.String("merchant")})
	if f := fault.As(err); f != nil && f.Field != "" {
		return fmt.Errorf("--%w", f) // each field has a flag of the same name
	}
	if err == nil {
		_, err = fmt.Fprintln(cmd.Root().Writer, key.Secret)
	}
	return err
}

func listKeys(ctx context.Context, cmd *cli.Command, keys *auth.Keys) error {
	all, err := keys.List(ctx, page.Request{Limit: 1 << 30})
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(cmd.Root().Writer, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tROLE\tNAME\tMERCHANT\tCREATED\tSTATE")
	for _, key := range all.Items {
		state := "active"
		if key.RevokedAt != 0 {
			state = "revoked"
		}
		fmt.Fprintf(table, "%s\t%s\t%q\t%s\t%s\t%s\n", key.ID, key.Role, key.Name, key.Merchant, key.CreatedAt, state)
	}
	return table.Flush()
}

func revokeKey(ctx context.Context, cmd *cli.Command, keys *auth.Keys) error {
	if cmd.StringArg("id") == "" {
		return errors.New("give the key's ID, as `reparto key list` shows it")
	}
	key, err := keys.Revoke(ctx, auth.Caller{}, auth.KeyID(cmd.StringArg("id")))
	if err == nil {
		_, err = fmt.Fprintf(cmd.Root().Writer, "revoked the %s key %q\n", key.Role, key.Name)
	}
	return err
}

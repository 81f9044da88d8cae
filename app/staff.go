package app

import (
	"context"
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/urfave/cli/v3"

	"reparto/internal/auth"
	"reparto/internal/fault"
	"reparto/internal/page"
)

func (c commands) staff() *cli.Command {
	return &cli.Command{
		Name:  "staff",
		Usage: "list the console's accounts, and recover a lost password",
		Commands: []*cli.Command{{
			Name:   "list",
			Usage:  "list the accounts",
			Flags:  storageFlags(),
			Action: c.withKeys(listStaff),
		}, {
			Name:      "recover",
			Usage:     "print a link at which a member of staff chooses a new password",
			Arguments: []cli.Argument{&cli.StringArg{Name: "email", UsageText: "EMAIL"}},
			Flags:     storageFlags(text("public-url", "http://"+defaultAddress, "the `URL` at which the console is reached")),
			Action:    c.withKeys(recoverMember),
		}},
	}
}

func listStaff(ctx context.Context, cmd *cli.Command, keys *auth.Keys) error {
	all, err := keys.Staff(ctx, auth.MemberFilter{Request: page.Request{Limit: 1 << 30}})
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(cmd.Root().Writer, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "EMAIL\tROLE\tNAME\tDISABLED")
	for _, m := range all.Items {
		fmt.Fprintf(table, "%s\t%s\t%q\t%t\n", m.Email, m.Role, m.Name, m.Disabled)
	}
	return table.Flush()
}

func recoverMember(ctx context.Context, cmd *cli.Command, keys *auth.Keys) error {
	publicURL, err := checkPublicURL(cmd.String("public-url"))
	if err != nil {
		return err
	}
	m, err := keys.Recover(ctx, publicURL, cmd.StringArg("email"))
	if f := fault.As(err); f != nil && f.Kind == fault.KindNotFound {
		return errors.New("give the email address of an account, as `reparto staff list` shows it")
	}
	if err == nil {
		_, err = fmt.Fprintln(cmd.Root().Writer, m.Link)
	}
	return err
}

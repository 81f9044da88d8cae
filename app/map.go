package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"reparto/geo"
	"reparto/geo/atlas"
)

func bboxFlag() cli.Flag {
	return text("bbox", "", "keep only the part of the map within `WEST,SOUTH,EAST,NORTH`, in degrees")
}

func (commands) maps() *cli.Command {
	return &cli.Command{
		Name:  "map",
		Usage: "manage the map that gives roads, addresses and tiles",
		Commands: []*cli.Command{{
			Name:  "import",
			Usage: "load an OpenStreetMap extract: .osm.pbf, or .osm XML",
			Description: "Download your region from https://download.geofabrik.de, and cut it to your city with --bbox.\n" +
				"A running server takes the new map up within a second. If the import fails, the old map stays.",
			Arguments: []cli.Argument{&cli.StringArg{Name: "FILE", UsageText: "FILE"}},
			Flags:     storageFlags(bboxFlag()),
			Action: func(ctx context.Context, cmd *cli.Command) error {
				if cmd.StringArg("FILE") == "" {
					return cmd.OnUsageError(ctx, cmd, errors.New("name the file to import"), false)
				}
				start, dir := time.Now(), atlas.Dir(cmd.String("data"))
				info, err := importMap(ctx, dir, cmd.StringArg("FILE"), cmd.String("bbox"))
				if err != nil {
					return err
				}
				_, err = fmt.Fprintf(cmd.Root().Writer, "Imported %d km of streets for cars, %d km for bicycles and %d addresses into %s, in %.1f s.\nMap data © OpenStreetMap contributors.\n",
					info.StreetKM[geo.Car], info.StreetKM[geo.Bicycle], info.Addresses, dir, time.Since(start).Seconds())
				return err
			},
		}},
	}
}

// importMap shows a progress bar if someone is there to see it.
func importMap(ctx context.Context, dir, file, bbox string) (atlas.Info, error) {
	area, err := atlas.ParseArea(bbox)
	if err != nil {
		return atlas.Info{}, fmt.Errorf("--%w", err)
	}
	if err := checkReadable(file); err != nil {
		return atlas.Info{}, err
	}
	var screen io.Writer = os.Stderr
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		screen = io.Discard
	}
	bar := progressbar.NewOptions(100, progressbar.OptionSetWriter(screen), progressbar.OptionSetPredictTime(false), progressbar.OptionClearOnFinish())
	info, err := atlas.Import(ctx, dir, file, area, func(p atlas.Progress) {
		bar.Describe(p.Stage)
		_ = bar.Set(int(p.Share * 100))
	})
	if _ = bar.Finish(); errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if err != nil {
		return info, fmt.Errorf("%s: %w; the map has not been changed", file, err)
	}
	return info, nil
}

func checkReadable(path string) error {
	if stat, err := os.Stat(path); err == nil && !stat.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return file.Close()
}

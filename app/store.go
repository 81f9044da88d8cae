package app

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v3"

	"reparto/photos"
)

func s3Flags() []cli.Flag {
	return []cli.Flag{
		text("s3-endpoint", "", "keep photos in the S3-compatible store at `URL`, such as https://s3.example.com, instead of the data folder"),
		text("s3-bucket", "", "the `BUCKET` for photos, which must exist"),
		text("s3-prefix", "", "keep photos under `PATH` in the bucket"),
		text("s3-region", "", "the bucket's `REGION`; by default "+photos.DefaultRegion),
		text("s3-access-key", "", "the `ID` of the store's access key"),
		text("s3-secret-key", "", "that key's `SECRET`; prefer the variable, which other users cannot list"),
	}
}

func s3(cmd *cli.Command) (photos.S3, error) {
	config := photos.S3{
		Endpoint: cmd.String("s3-endpoint"), Bucket: cmd.String("s3-bucket"), Prefix: cmd.String("s3-prefix"), Region: cmd.String("s3-region"),
		AccessKey: cmd.String("s3-access-key"), SecretKey: cmd.String("s3-secret-key"),
	}
	return config, config.Check()
}

// uploadFlags are for the command that receives photos.
func uploadFlags() []cli.Flag {
	return []cli.Flag{
		text("reserve", "auto", "refuse photos when the data folder's disk has less than `SIZE` free, such as 5GB; auto is 1GB, or a twentieth of a small disk"),
		&cli.BoolFlag{
			Name: "adopt-photo-store", Sources: variable("adopt-photo-store"),
			Usage: "accept this folder or bucket in place of the one that the database has used; give it once, after moving the photos",
		},
	}
}

func uploadStorage(cmd *cli.Command) (storage photos.Storage, err error) {
	storage = photos.Storage{Reserve: photos.AutoReserve, Adopt: cmd.Bool("adopt-photo-store")}
	if size := cmd.String("reserve"); size != "auto" {
		bytes, err := humanize.ParseBytes(size)
		// A bare 500 was hardly meant as bytes.
		if err != nil || bytes > math.MaxInt64 || bytes > 0 && bytes < humanize.MByte {
			return storage, fmt.Errorf("--reserve is auto, 0, or a size such as 500MB or 5GB, not %q", size)
		}
		storage.Reserve = int64(bytes)
	}
	storage.S3, err = s3(cmd)
	return storage, err
}

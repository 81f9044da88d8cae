package photos_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/stretchr/testify/require"

	"reparto/internal/testkit/loopback"
	"reparto/internal/testkit/seaweed"
	"reparto/photos"
)

// backDoor reaches a store's files without going through the package.
type backDoor interface {
	names() []string
	put(name string, data []byte)
	remove(name string)
	// cut makes the store unreachable for the package, until mend.
	cut() (mend func())
}

// onEveryStore runs a test on a folder and, if the suite has started one, on an S3 server.
func onEveryStore(t *testing.T, test func(*testing.T, *rig)) {
	t.Parallel()
	t.Run("folder", func(t *testing.T) { test(t, newRig(t)) })
	onS3(t, "S3", test)
}

// onS3 runs a test of what only a bucket can do, if the suite has started an S3 server.
func onS3(t *testing.T, name string, test func(*testing.T, *rig)) {
	if place, there := seaweed.Place(t); there {
		t.Run(name, func(t *testing.T) {
			client, err := seaweed.Client(place)
			require.NoError(t, err)
			door := bucketDoor{t, client, place, loopback.NewProxy(t, place.Endpoint)}
			place.Endpoint = door.proxy.URL
			r := newRigOn(t, photos.Storage{S3: place})
			r.door = door
			test(t, r)
		})
	}
}

type folderDoor struct {
	t   *testing.T
	dir string
}

func (d folderDoor) names() (names []string) {
	require.NoError(d.t, fs.WalkDir(os.DirFS(d.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func (d folderDoor) put(name string, data []byte) {
	require.NoError(d.t, os.MkdirAll(filepath.Dir(filepath.Join(d.dir, name)), 0o700))
	require.NoError(d.t, os.WriteFile(filepath.Join(d.dir, name), data, 0o600))
}

func (d folderDoor) remove(name string) { require.NoError(d.t, os.Remove(filepath.Join(d.dir, name))) }

// cut is like a disk that is no longer mounted: every file is "not found".
func (d folderDoor) cut() func() {
	require.NoError(d.t, os.Rename(d.dir, d.dir+".away"))
	return func() { require.NoError(d.t, os.Rename(d.dir+".away", d.dir)) }
}

type bucketDoor struct {
	t      *testing.T
	client *minio.Client
	place  photos.S3
	proxy  *loopback.Proxy
}

func (d bucketDoor) key(name string) string { return d.place.Prefix + "/" + name }

func (d bucketDoor) names() (names []string) {
	for object := range d.client.ListObjectsIter(d.t.Context(), d.place.Bucket, minio.ListObjectsOptions{Prefix: d.key(""), Recursive: true}) {
		require.NoError(d.t, object.Err)
		names = append(names, strings.TrimPrefix(object.Key, d.key("")))
	}
	return names
}

func (d bucketDoor) put(name string, data []byte) {
	_, err := d.client.PutObject(d.t.Context(), d.place.Bucket, d.key(name), bytes.NewReader(data), int64(len(data)), minio.PutObjectOptions{})
	require.NoError(d.t, err)
}

func (d bucketDoor) remove(name string) {
	require.NoError(d.t, d.client.RemoveObject(d.t.Context(), d.place.Bucket, d.key(name), minio.RemoveObjectOptions{}))
}

func (d bucketDoor) cut() func() {
	d.proxy.Break(loopback.HangUp)
	return d.proxy.Mend
}

func originalOf(id photos.ID) string { return "originals/" + string(id) }

func copiesOf(id photos.ID) []string {
	stem := "copies/" + string(id[len(id)-2:]) + "/" + string(id)
	return []string{stem + ".image.jpg", stem + ".thumbnail.jpg"}
}

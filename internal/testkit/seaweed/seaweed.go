// Package seaweed runs a throwaway SeaweedFS on loopback, as a real S3 server for tests.
package seaweed

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/stretchr/testify/require"

	"reparto/internal/testkit/loopback"
	"reparto/photos"
)

// Variable describes, in JSON, the bucket that tests use. Unset, they keep photos only in folders.
const Variable = "REPARTO_TEST_S3"

// ErrNotInstalled means that this machine has no SeaweedFS.
var ErrNotInstalled = errors.New("SeaweedFS (weed) is not on the PATH")

// Place returns an empty part of the tests' bucket, or false if there is none.
func Place(t testing.TB) (place photos.S3, there bool) {
	t.Helper()
	described := os.Getenv(Variable)
	if described == "" {
		return place, false
	}
	require.NoError(t, json.Unmarshal([]byte(described), &place))
	place.Prefix = rand.Text()
	return place, true
}

// Client reaches a store directly.
func Client(store photos.S3) (*minio.Client, error) {
	return minio.New(strings.TrimPrefix(store.Endpoint, "http://"), &minio.Options{
		Creds: credentials.NewStaticV4(store.AccessKey, store.SecretKey, ""), Region: photos.DefaultRegion, MaxRetries: 1,
	})
}

// Server is a running SeaweedFS with one bucket.
type Server struct {
	Described string // the value for Variable
	cmd       *exec.Cmd
	dir       string
}

// Start returns once the bucket takes files.
func Start(ctx context.Context) (*Server, error) {
	if _, err := exec.LookPath("weed"); err != nil {
		return nil, ErrNotInstalled
	}
	dir, err := os.MkdirTemp("", "reparto-s3-")
	if err != nil {
		return nil, err
	}
	s := &Server{dir: dir}
	if err := s.start(ctx); err != nil {
		log, _ := os.ReadFile(filepath.Join(dir, "log")) // there is none if it never ran
		return nil, errors.Join(fmt.Errorf("start SeaweedFS: %w\n%s", err, log), s.Close())
	}
	return s, nil
}

func (s *Server) start(ctx context.Context) error {
	parts := []string{"s3", "master", "volume", "filer"}
	ports, err := loopback.FreePorts(ctx, 2*len(parts))
	if err != nil {
		return err
	}
	store := photos.S3{Endpoint: fmt.Sprintf("http://127.0.0.1:%d", ports[0]), Bucket: "photos", AccessKey: rand.Text(), SecretKey: rand.Text()}
	identities := fmt.Appendf(nil, `{"identities": [{"name": "tests", "actions": ["Admin"], "credentials": [{"accessKey": %q, "secretKey": %q}]}]}`,
		store.AccessKey, store.SecretKey)
	if err := os.WriteFile(filepath.Join(s.dir, "s3.json"), identities, 0o600); err != nil {
		return err
	}
	args := []string{
		"-logtostderr", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.peers=none",
		"-master.volumeSizeLimitMB=256", "-volume.max=64", "-volume.minFreeSpace=10MiB",
		"-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock",
	}
	for i, part := range parts {
		args = append(args, fmt.Sprintf("-%s.port=%d", part, ports[2*i]), fmt.Sprintf("-%s.port.grpc=%d", part, ports[2*i+1]))
	}
	log, err := os.Create(filepath.Join(s.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.CommandContext(ctx, "weed", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, log, log
	// Without the caller's variables it picks up no real credentials or configuration.
	cmd.Env = []string{"HOME=" + s.dir, "TMPDIR=" + s.dir}
	// One volume is plenty, and a new master is slow to make more.
	cmd.Env = append(cmd.Env, "WEED_MASTER_VOLUME_GROWTH_COPY_1=1")
	if err := cmd.Start(); err != nil {
		return err
	}
	s.cmd = cmd
	described, err := json.Marshal(store)
	s.Described = string(described)
	return errors.Join(err, awaitBucket(ctx, store))
}

func awaitBucket(ctx context.Context, store photos.S3) error {
	client, err := Client(store)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for client.MakeBucket(ctx, store.Bucket, minio.MakeBucketOptions{}) != nil && ctx.Err() == nil {
		time.Sleep(50 * time.Millisecond)
	}
	// A new server takes one file at once, and then stalls or fails for its first 15 s, which would look like an outage.
	for streak := 0; streak < 10; {
		_, err := client.PutObject(ctx, store.Bucket, "warm-up/"+rand.Text(), strings.NewReader("x"), 1, minio.PutObjectOptions{})
		if streak++; err != nil {
			if ctx.Err() != nil {
				return err
			}
			streak = 0
		}
		time.Sleep(50 * time.Millisecond)
	}
	return nil
}

// Close kills the server and deletes its data.
func (s *Server) Close() error {
	if s.cmd != nil {
		_ = s.cmd.Process.Kill() // it may have exited
		_ = s.cmd.Wait()         // which reports the kill
	}
	return os.RemoveAll(s.dir)
}

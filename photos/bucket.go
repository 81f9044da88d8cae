package photos

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
)

const (
	// answerPatience is how long a store may take to connect, or to begin its answer.
	answerPatience = 5 * time.Second
	// slowestTransfer, in bytes a second, bounds a transfer that stalls halfway.
	slowestTransfer = 500_000
)

// DefaultRegion suits most stores that have no regions.
const DefaultRegion = "us-east-1"

// S3 names a place in an S3-compatible store. The zero value means none.
type S3 struct {
	Endpoint, Bucket, Prefix, Region string
	AccessKey, SecretKey             string
}

// Check says what is wrong, without repeating a value, which may be a misplaced secret.
func (c S3) Check() error {
	u, err := url.Parse(c.Endpoint)
	switch {
	case c == S3{}:
		return nil
	case c.Endpoint == "" || c.Bucket == "" || c.AccessKey == "" || c.SecretKey == "":
		return errors.New("an S3 store needs all of --s3-endpoint, --s3-bucket, --s3-access-key and --s3-secret-key")
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.TrimSuffix(c.Endpoint, "/") != u.Scheme+"://"+u.Host:
		return errors.New("--s3-endpoint must be like https://s3.example.com, with no bucket, path or password")
	case s3utils.CheckValidBucketName(c.Bucket) != nil:
		return errors.New("--s3-bucket must be the bare name of a bucket; put any path in --s3-prefix")
	}
	return nil
}

// bucket keeps files in an S3-compatible store.
type bucket struct {
	client       *minio.Client
	name, prefix string // the prefix is empty, or ends in a slash
}

func openBucket(c S3) (*bucket, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	scheme, host, _ := strings.Cut(strings.TrimSuffix(c.Endpoint, "/"), "://")
	transport, err := minio.DefaultTransport(scheme == "https")
	if err != nil {
		return nil, err
	}
	transport.DialContext = (&net.Dialer{Timeout: answerPatience}).DialContext
	transport.TLSHandshakeTimeout, transport.ResponseHeaderTimeout = answerPatience, answerPatience
	client, err := minio.New(host, &minio.Options{
		// Static, so that the library never looks for credentials on the network.
		Creds:      credentials.NewStaticV4(c.AccessKey, c.SecretKey, ""),
		Secure:     scheme == "https",
		Region:     cmp.Or(c.Region, DefaultRegion),
		Transport:  transport,
		MaxRetries: 1, // one try: phones and the queue do the retrying
	})
	if err != nil {
		return nil, fmt.Errorf("--s3-endpoint: %w", err)
	}
	prefix := strings.TrimLeft(path.Clean("/"+c.Prefix)+"/", "/")
	return &bucket{client, c.Bucket, prefix}, nil
}

// location leaves out the endpoint, since each machine may reach the store by another address.
func (b *bucket) location() string { return "s3://" + b.name + "/" + b.prefix }

func withTimeFor(ctx context.Context, size int64) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, 2*answerPatience+time.Duration(size)*time.Second/slowestTransfer)
}

func (b *bucket) keep(ctx context.Context, name string, draft *os.File) error {
	info, err := draft.Stat()
	if err != nil {
		return err
	}
	return b.put(ctx, name, io.NewSectionReader(draft, 0, info.Size()), info.Size())
}

func (b *bucket) write(ctx context.Context, name string, data []byte) error {
	return b.put(ctx, name, bytes.NewReader(data), int64(len(data)))
}

func (b *bucket) put(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	ctx, cancel := withTimeFor(ctx, size)
	defer cancel()
	// One request leaves no parts behind, and the store checks what arrived against its MD5.
	options := minio.PutObjectOptions{DisableMultipart: true, SendContentMd5: true, DisableContentSha256: true}
	_, err := b.client.PutObject(ctx, b.name, b.prefix+name, content, size, options)
	return b.explain("write", name, err)
}

func (b *bucket) read(ctx context.Context, name string) ([]byte, error) {
	ctx, cancel := withTimeFor(ctx, MaxBytes)
	defer cancel()
	body, info, _, err := minio.Core{Client: b.client}.GetObject(ctx, b.name, b.prefix+name, minio.GetObjectOptions{})
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return nil, errMissing
	}
	if err != nil {
		return nil, b.explain("read", name, err)
	}
	defer body.Close()
	data := bytes.NewBuffer(make([]byte, 0, min(max(info.Size, 0), MaxBytes)+bytes.MinRead))
	_, err = data.ReadFrom(body)
	return data.Bytes(), b.explain("read", name, err)
}

func (b *bucket) remove(ctx context.Context, name string) error {
	ctx, cancel := withTimeFor(ctx, 0)
	defer cancel()
	err := b.client.RemoveObject(ctx, b.name, b.prefix+name, minio.RemoveObjectOptions{})
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return nil
	}
	return b.explain("delete", name, err)
}

func (b *bucket) walk(ctx context.Context, dir string, visit func(string, time.Time) error) error {
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: b.prefix + dir + "/", Recursive: true}) {
		if object.Err != nil {
			return b.explain("list", dir, object.Err)
		}
		if err := visit(strings.TrimPrefix(object.Key, b.prefix), object.LastModified); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (b *bucket) explain(verb, name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %s%s: %w", verb, b.location(), name, err)
}

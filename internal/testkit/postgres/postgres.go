// Package postgres runs a throwaway Postgres server on loopback, for tests and benchmarks.
package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5"

	"reparto/internal/testkit/loopback"
)

// ErrNotInstalled means that this machine has no Postgres server binaries.
var ErrNotInstalled = errors.New("no Postgres server binaries (initdb, pg_ctl) are installed")

// Server is a running Postgres.
type Server struct {
	URL   string // of the maintenance database
	bin   string
	dir   string
	owner *syscall.Credential
}

// Start creates a cluster in a temporary folder and starts it with settings such as "fsync=off".
func Start(ctx context.Context, settings ...string) (*Server, error) {
	bin, err := binaries()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "reparto-postgres-")
	if err != nil {
		return nil, err
	}
	s := &Server{bin: bin, dir: dir}
	if err := s.create(ctx, settings); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return s, nil
}

func (s *Server) create(ctx context.Context, settings []string) error {
	password, passwordFile := rand.Text(), filepath.Join(s.dir, "password")
	if err := os.WriteFile(passwordFile, []byte(password), 0o600); err != nil {
		return err
	}
	if err := s.leaveRoot(s.dir, passwordFile); err != nil {
		return err
	}
	if err := s.run(ctx, "initdb", "--no-sync", "-U", "reparto", "-A", "password", "--pwfile", passwordFile, "-E", "UTF8", "--locale", "C"); err != nil {
		return err
	}
	ports, err := loopback.FreePorts(ctx, 1)
	if err != nil {
		return err
	}
	s.URL = fmt.Sprintf("postgres://reparto:%s@127.0.0.1:%d/postgres?sslmode=disable", password, ports[0])
	options := append([]string{"", "listen_addresses=127.0.0.1", "port=" + strconv.Itoa(ports[0]), "unix_socket_directories=''"}, settings...)
	return s.control(ctx, "start", "-o", strings.Join(options, " -c "))
}

// leaveRoot hands the files to an ordinary user, because Postgres refuses to run as root.
func (s *Server) leaveRoot(paths ...string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	s.owner = &syscall.Credential{}
	if _, err := fmt.Sscan(nobody.Uid+" "+nobody.Gid, &s.owner.Uid, &s.owner.Gid); err != nil {
		return err
	}
	for _, path := range paths {
		if err := os.Chown(path, int(s.owner.Uid), int(s.owner.Gid)); err != nil {
			return err
		}
	}
	return nil
}

// PID is the id of the server's first process, the parent of all the others.
func (s *Server) PID() (pid int, err error) {
	text, err := os.ReadFile(filepath.Join(s.dir, "data", "postmaster.pid"))
	if err == nil {
		_, err = fmt.Sscan(string(text), &pid)
	}
	return pid, err
}

// Close stops the server and deletes its data.
func (s *Server) Close() error {
	return errors.Join(s.control(context.Background(), "stop", "-m", "immediate"), os.RemoveAll(s.dir))
}

func (s *Server) control(ctx context.Context, args ...string) error {
	return s.run(ctx, "pg_ctl", append(args, "-w", "-l", filepath.Join(s.dir, "log"))...)
}

func (s *Server) run(ctx context.Context, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, filepath.Join(s.bin, program), append(args, "-D", filepath.Join(s.dir, "data"))...)
	cmd.Dir = s.dir
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.owner}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

// NewDatabase creates an empty database on the server at serverURL.
func NewDatabase(ctx context.Context, serverURL string) (databaseURL string, drop func() error, err error) {
	address, err := url.Parse(serverURL)
	if err != nil {
		return "", nil, err
	}
	execute := func(statement string) error {
		ctx := context.WithoutCancel(ctx)
		conn, err := pgx.Connect(ctx, serverURL)
		if err != nil {
			return err
		}
		_, err = conn.Exec(ctx, statement)
		return errors.Join(err, conn.Close(ctx))
	}
	name := "reparto_" + strings.ToLower(rand.Text())
	address.Path = "/" + name
	return address.String(), func() error { return execute("DROP DATABASE " + name + " WITH (FORCE)") }, execute("CREATE DATABASE " + name)
}

// binaries finds the folder of initdb: on the PATH, or where distributions keep it off the PATH.
func binaries() (string, error) {
	if path, err := exec.LookPath("initdb"); err == nil {
		path, err = filepath.EvalSymlinks(path)
		return filepath.Dir(path), err
	}
	for _, pattern := range []string{"/usr/lib/postgresql/*/bin/initdb", "/usr/pgsql-*/bin/initdb", "/opt/homebrew/opt/postgresql*/bin/initdb"} {
		if found, _ := filepath.Glob(pattern); len(found) > 0 {
			return filepath.Dir(slices.Max(found)), nil
		}
	}
	return "", ErrNotInstalled
}

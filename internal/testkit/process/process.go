package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"
)

// patience only keeps a broken binary from hanging its caller.
const patience = 2 * time.Minute

// Process is one run of the binary.
type Process struct {
	cmd            *exec.Cmd
	stdout, stderr transcript
	exited         chan struct{}
	err            error // set before exited is closed
}

// Start runs a command in the background. It is killed when ctx ends.
func (b Binary) Start(ctx context.Context, args ...string) (*Process, error) {
	p := &Process{cmd: exec.CommandContext(ctx, b.Path, args...), exited: make(chan struct{})}
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = b.Environment(), &p.stdout, &p.stderr
	if err := p.cmd.Start(); err != nil {
		return nil, fmt.Errorf("start reparto: %w", err)
	}
	go func() {
		defer close(p.exited)
		if err := p.cmd.Wait(); err != nil {
			p.err = fmt.Errorf("reparto: %w\n%s", err, p.Log())
		}
	}()
	return p, nil
}

// PID is the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Output is what the process has written to standard output so far.
func (p *Process) Output() string { return p.stdout.String() }

// Log is what the process has written to standard error so far.
func (p *Process) Log() string { return p.stderr.String() }

// Await waits until the output or the log matches a regular expression, and
// returns the match followed by its groups. It fails if the process exits first.
func (p *Process) Await(pattern string) ([]string, error) {
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	deadline := time.Now().Add(patience)
	for over := false; ; {
		text := p.Output() + p.Log()
		if match := wanted.FindStringSubmatch(text); match != nil {
			return match, nil
		}
		if over {
			return nil, fmt.Errorf("reparto never wrote %q, only:\n%s", pattern, text)
		}
		select {
		case <-p.exited:
			over = true
		case now := <-time.After(5 * time.Millisecond):
			over = now.After(deadline)
		}
	}
}

// Signal sends a signal, unless the process has exited.
func (p *Process) Signal(signal os.Signal) error {
	if err := p.cmd.Process.Signal(signal); !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	return nil
}

// Wait waits for the process to exit. An exit code other than 0 is an *exec.ExitError.
func (p *Process) Wait() error {
	select {
	case <-p.exited:
		return p.err
	case <-time.After(patience):
		return errors.Join(fmt.Errorf("reparto did not exit, and was killed:\n%s", p.Log()), p.Kill())
	}
}

// Stop does what Ctrl-C does, and waits.
func (p *Process) Stop() error {
	if err := p.Signal(os.Interrupt); err != nil {
		return err
	}
	return p.Wait()
}

// Kill sends SIGKILL, and returns once the process is gone.
func (p *Process) Kill() error {
	err := p.Signal(os.Kill)
	if err == nil {
		<-p.exited
	}
	return err
}

// transcript is text that can be read while it is being written.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

// Package child runs work in a copy of this program, which can be killed, cannot
// take the server down with it, and returns its memory when it ends.
package child

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
)

// Work is one kind of work. Its name is the variable that tells a process that it was started for it.
type Work string

// Run starts a child, gives it input, and copies what it writes to output until it ends.
func (w Work) Run(ctx context.Context, input []byte, output io.Writer) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, self)
	// It parses a stranger's file, so it is not given the server's settings.
	cmd.Env = []string{fmt.Sprintf("%s=%d", w, len(input)), "GORACE=atexit_sleep_ms=0"}
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = output, &complaint, dieWithParent()
	pipe, err := cmd.StdinPipe() // open until the child ends, or this process does
	if err != nil {
		return err
	}
	runtime.LockOSThread() // to Linux, the parent is the thread that started the child
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		return err
	}
	_, sent := pipe.Write(input)
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("%w: %.200q", err, complaint.Bytes())
	}
	return sent
}

// Serve does the work and exits if this process was started for it, and otherwise returns at once.
// Calling it from init lets any program that imports the work's package, a test too, be its own child.
func (w Work) Serve(work func(input []byte, output io.Writer) error) {
	size := os.Getenv(string(w))
	if size == "" {
		return
	}
	// A signal to the whole group is for the parent, which decides whether its work goes on.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	input, err := w.readInput(size)
	if err == nil {
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin)
			fmt.Fprintln(os.Stderr, "the parent process has ended")
			os.Exit(1)
		}()
		err = work(input, os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func (w Work) readInput(size string) ([]byte, error) {
	var length int
	if _, err := fmt.Sscan(size, &length); err != nil {
		return nil, fmt.Errorf("%s is for Reparto's own use; unset it", w)
	}
	input := make([]byte, length)
	_, err := io.ReadFull(os.Stdin, input)
	return input, err
}

package render

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"
)

// childVariable tells a process that it was started to develop one photo.
const childVariable = "REPARTO_RENDER_CHILD"

// Taking over before main lets any program that imports this package, a test too, be its own child.
func init() {
	if os.Getenv(childVariable) != "" {
		beChild()
	}
}

// answer is what a child writes to its standard output.
type answer struct {
	Developed developed
	Unusable  *Unusable
}

// developInChild runs develop in a process that can be killed, and whose memory is returned when it ends.
func developInChild(ctx context.Context, original []byte, _ header) (developed, error) {
	a, err := askChild(ctx, original)
	if err != nil {
		return developed{}, fmt.Errorf("decode a photo in a child process: %w", err)
	}
	if a.Unusable != nil {
		return developed{}, a.Unusable
	}
	return a.Developed, nil
}

func askChild(ctx context.Context, original []byte) (a answer, err error) {
	self, err := os.Executable()
	if err != nil {
		return a, err
	}
	var output, complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, self)
	// It parses a stranger's file, so it is not given the server's settings.
	cmd.Env = []string{fmt.Sprintf("%s=%d", childVariable, len(original)), "GORACE=atexit_sleep_ms=0"}
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &output, &complaint, dieWithParent()
	input, err := cmd.StdinPipe() // open until the child ends, or this process does
	if err != nil {
		return a, err
	}
	runtime.LockOSThread() // to Linux, the parent is the thread that started the child
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		return a, err
	}
	_, sent := input.Write(original)
	if err := errors.Join(cmd.Wait(), sent); err != nil {
		return a, fmt.Errorf("%w: %.200q", err, complaint.Bytes())
	}
	return a, gob.NewDecoder(&output).Decode(&a)
}

// beChild never returns.
func beChild() {
	// A signal to the whole group asks the parent to finish its work, of which this is part.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	if err := answerParent(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func answerParent() error {
	var length int
	if _, err := fmt.Sscan(os.Getenv(childVariable), &length); err != nil {
		return fmt.Errorf("%s is for Reparto's own use; unset it", childVariable)
	}
	original := make([]byte, length)
	if _, err := io.ReadFull(os.Stdin, original); err != nil {
		return err
	}
	h, err := readHeader(bytes.NewReader(original))
	if err != nil {
		return err
	}
	debug.SetMemoryLimit(h.memory)

	answers, orphaned := make(chan answer), make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		close(orphaned)
	}()
	go func() {
		d, err := develop(context.Background(), original, h)
		unusable, _ := errors.AsType[*Unusable](err)
		answers <- answer{d, unusable}
	}()
	go func() {
		awaitHeapAbove(budget)
		answers <- answer{Unusable: &Unusable{"the image takes far more memory to decode than its header says"}}
	}()
	select {
	case a := <-answers:
		return gob.NewEncoder(os.Stdout).Encode(a)
	case <-orphaned:
		return errors.New("the parent process has ended")
	}
}

// awaitHeapAbove catches a file whose header understates what is coded in it.
func awaitHeapAbove(limit uint64) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for range time.Tick(20 * time.Millisecond) {
		if metrics.Read(heap); heap[0].Value.Uint64() > limit {
			return
		}
	}
}

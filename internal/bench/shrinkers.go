package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/kovidgoyal/imaging"

	"reparto/internal/sample"
)

// The job that every shrinker does, as Reparto does it.
const (
	photoSide     = 1600
	thumbnailSide = 320
	photoQuality  = 82
)

// inProcess charges a job with this process's CPU, including the collection of its garbage.
func inProcess(name string, job func(context.Context, photoFile) error) shrinker {
	return shrinker{name, func(ctx context.Context, photo photoFile) (time.Duration, error) {
		var before, after syscall.Rusage
		runtime.GC()
		err := errors.Join(syscall.Getrusage(syscall.RUSAGE_SELF, &before), job(ctx, photo))
		runtime.GC()
		err = errors.Join(err, syscall.Getrusage(syscall.RUSAGE_SELF, &after))
		return time.Duration(after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano()), err
	}}
}

// shrinkWithImaging uses the same triangle filter as Reparto, and the library's own Go code.
func shrinkWithImaging(_ context.Context, photo photoFile) error {
	pixels, err := imaging.Decode(bytes.NewReader(photo.data),
		imaging.ColorSpace(imaging.NO_CHANGE_OF_COLORSPACE), imaging.Backends(imaging.GO_IMAGE))
	if err != nil {
		return err
	}
	for _, side := range []int{photoSide, thumbnailSide} {
		pixels = imaging.Fit(pixels, side, side, imaging.Linear)
		if err := imaging.Encode(io.Discard, pixels, imaging.JPEG, imaging.JPEGQuality(photoQuality)); err != nil {
			return err
		}
	}
	return nil
}

// vipsShrinkers leaves out, and says so, a program that is not installed.
func vipsShrinkers(ctx context.Context, dir string, programs []string) (shrinkers []shrinker, err error) {
	tiny := sample.Photo(1, 16, 16)
	for _, program := range programs {
		version, err := exec.CommandContext(ctx, program, "--version").Output()
		if errors.Is(err, exec.ErrNotFound) {
			fmt.Printf("%s is not installed, so it is left out\n", program)
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", program, err)
		}
		// The same commands on a tiny photo cost what starting them does, which is taken off.
		shrinkers = append(shrinkers, shrinker{strings.TrimSpace(string(version)), func(ctx context.Context, photo photoFile) (time.Duration, error) {
			starting, err := shrinkWithVips(ctx, program, dir, tiny)
			if err != nil {
				return 0, err
			}
			whole, err := shrinkWithVips(ctx, program, dir, photo.data)
			return whole - starting, err
		}})
	}
	return shrinkers, nil
}

// shrinkWithVips makes the thumbnail from the image, which is cheaper than from the original.
func shrinkWithVips(ctx context.Context, program, dir string, photo []byte) (cpu time.Duration, err error) {
	from := filepath.Join(dir, "original.jpg")
	if err := os.WriteFile(from, photo, 0o600); err != nil {
		return 0, err
	}
	for _, side := range []int{photoSide, thumbnailSide} {
		to := filepath.Join(dir, fmt.Sprint(side, ".jpg"))
		cmd := exec.CommandContext(ctx, program, "thumbnail", from, fmt.Sprintf("%s[Q=%d,strip]", to, photoQuality), fmt.Sprint(side), "--size=down")
		cmd.Env = append(os.Environ(), "VIPS_CONCURRENCY=1")
		if output, err := cmd.CombinedOutput(); err != nil {
			return 0, fmt.Errorf("%w: %s", err, output)
		}
		cpu, from = cpu+cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime(), to
	}
	return cpu, nil
}

package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"reparto/geo"
)

const (
	valhallaPackage = "@valhallajs/valhallajs"
	valhallaVersion = "3.9.2"
)

//go:embed valhalla.js
var valhallaScript string

// valhallaPeer is Valhalla's npm package, and a folder with its tiles.
type valhallaPeer struct{ installed, dir string }

func startValhalla(ctx context.Context, dir, mapFile string) (v valhallaPeer, err error) {
	v.dir = dir
	if v.installed, err = installValhalla(ctx); err != nil {
		return v, err
	}
	if mapFile, err = filepath.Abs(mapFile); err != nil {
		return v, err
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return v, err
	}
	if err := os.WriteFile(filepath.Join(dir, "valhalla.js"), []byte(valhallaScript), 0o600); err != nil {
		return v, err
	}
	return v, v.node(ctx, nil, "build", mapFile)
}

// installValhalla keeps the package in the user's cache, because it is 260 MB.
func installValhalla(ctx context.Context) (string, error) {
	for _, program := range []string{"node", "npm", "python3"} { // it writes its configuration with Python
		if _, err := exec.LookPath(program); err != nil {
			return "", fmt.Errorf("%s is %w", program, errNotInstalled)
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "reparto-bench", "valhalla-"+valhallaVersion)
	installed := filepath.Join(prefix, "node_modules", valhallaPackage)
	// npm writes this file last, so an interrupted install is done again.
	if _, err := os.Stat(filepath.Join(prefix, "package-lock.json")); err == nil {
		return installed, nil
	}
	fmt.Printf("installing %s@%s into %s\n", valhallaPackage, valhallaVersion, prefix)
	npm := exec.CommandContext(ctx, "npm", "install", "--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund", valhallaPackage+"@"+valhallaVersion)
	if output, err := npm.CombinedOutput(); err != nil {
		return "", fmt.Errorf("it is %w, because npm failed: %w\n%s", errNotInstalled, err, output)
	}
	return installed, nil
}

func (v valhallaPeer) node(ctx context.Context, input []byte, args ...string) error {
	cmd := exec.CommandContext(ctx, "node", append([]string{"valhalla.js", v.installed}, args...)...)
	// With one thread in Node's pool, every request finds the caches that the last one warmed.
	cmd.Dir, cmd.Stdin, cmd.Env = v.dir, bytes.NewReader(input), append(os.Environ(), "UV_THREADPOOL_SIZE=1")
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("node: %w\n%s", err, output)
	}
	return nil
}

// fastest times each algorithm that Valhalla has for a contest, and returns the one with the best median.
func (v valhallaPeer) fastest(ctx context.Context, vehicle geo.Vehicle, c contest) (best timing, name string, err error) {
	algorithms := []string{"costmatrix", "timedistancematrix"}
	if c.questions[0].isRoute() {
		algorithms = []string{""}
	}
	for i, algorithm := range algorithms {
		t, err := v.time(ctx, vehicle, algorithm, c.questions)
		if err != nil {
			return best, "", err
		}
		if i == 0 || t.median < best.median {
			best, name = t, algorithm
		}
	}
	return best, name, nil
}

func (v valhallaPeer) time(ctx context.Context, vehicle geo.Vehicle, algorithm string, questions []question) (t timing, err error) {
	job, err := json.Marshal(map[string]any{"costing": costing(vehicle), "algorithm": algorithm, "questions": questions})
	if err != nil {
		return t, err
	}
	if err := v.node(ctx, job, "time"); err != nil {
		return t, err
	}
	written, err := os.ReadFile(filepath.Join(v.dir, "answers.json"))
	if err != nil {
		return t, err
	}
	var answers []struct {
		Nanoseconds time.Duration
		Metres      []float64
	}
	if err := json.Unmarshal(written, &answers); err != nil {
		return t, err
	}
	var took latencies
	for _, answer := range answers {
		took.add(answer.Nanoseconds)
		t.metres = append(t.metres, answer.Metres...)
	}
	t.median = took.all().percentile(50)
	return t, nil
}

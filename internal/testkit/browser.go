package testkit

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// Browser returns the path of Chromium, or says what the browser tests lack.
func Browser() (string, error) {
	if _, err := os.Stat(filepath.Join(Root(), "web", "assets", "vendor", "zxing")); err != nil {
		return "", errors.New("the npm packages are not installed; `make vendor` does that")
	}
	path, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		return "", errors.New("chromium is not on the PATH, and CHROMIUM names no other")
	}
	return path, nil
}

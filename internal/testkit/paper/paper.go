// Package paper reads a PDF as a printer and a scanner would, with programs
// that share no code with Reparto: Poppler and ZBar.
package paper

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Installed says which program is missing, if any is. The other functions then skip their test.
func Installed() error {
	for _, program := range []string{"pdftoppm", "pdftotext", "zbarimg"} {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("%s is not on the PATH; install poppler-utils and zbar-tools", program)
		}
	}
	return nil
}

// Barcodes returns the Code 128 barcodes that can be read at 203 dpi, page by
// page. Those of one page come in no particular order, and equal ones only once.
func Barcodes(t testing.TB, pdf []byte) []string {
	t.Helper()
	args := append([]string{"--quiet", "--raw", "--nodbus", "-Sdisable", "-Scode128.enable"}, render(t, pdf)...)
	out, err := exec.CommandContext(t.Context(), "zbarimg", args...).Output()
	const pageWithoutBarcode = 4
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != pageWithoutBarcode {
		require.NoError(t, err, "zbarimg")
	}
	return strings.Fields(string(out))
}

// Text returns the text in the order in which it is drawn, with a newline after
// each line, also a wrapped one, and a form feed after each page.
func Text(t testing.TB, pdf []byte) string {
	t.Helper()
	return poppler(t, pdf, "pdftotext", "-raw", "-enc", "UTF-8", "-", "-")
}

// Pages returns the pages at 203 dpi, in black and white dots.
func Pages(t testing.TB, pdf []byte) []image.Image {
	t.Helper()
	var pages []image.Image
	for _, file := range render(t, pdf, "-png") {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		page, err := png.Decode(bytes.NewReader(data))
		require.NoError(t, err)
		pages = append(pages, page)
	}
	return pages
}

// render makes a file of each page, with no shades of grey, as a thermal printer has none.
func render(t testing.TB, pdf []byte, options ...string) []string {
	t.Helper()
	dir := t.TempDir()
	poppler(t, pdf, "pdftoppm", append(options, "-r", "203", "-mono", "-", filepath.Join(dir, "page"))...)
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	files := make([]string, len(entries))
	for i, entry := range entries {
		files[i] = filepath.Join(dir, entry.Name())
	}
	return files
}

func poppler(t testing.TB, pdf []byte, program string, args ...string) string {
	t.Helper()
	if err := Installed(); err != nil {
		t.Skip(err) // which `make test STRICT=1` does not let happen
	}
	var out, complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(pdf), &out, &complaints
	require.NoError(t, cmd.Run(), "%s: %s", program, &complaints)
	require.Empty(t, complaints.String(), "%s found fault with the PDF", program)
	return out.String()
}
